"""Repeats a finished game's draw from its revealed seed, and compares the result with it."""

from dataclasses import dataclass
from enum import Enum, auto

from teahouse_client.games import game_of
from teahouse_client.receipts import Receipt
from teahouse_protocol import pb
from teahouse_protocol.draw import MAX_ENTROPY_BYTES, Draw, duplicate_draw, seed_hash, table_digest

_DRAWN = 0
"""In place of the seat that began the deal before: this one's is drawn."""


class Check(Enum):
    SEED = auto()
    """The revealed seed has the hash that the result gives."""
    SEEN = auto()
    """It has the hash that this client saw before the game."""
    OWN_BYTES = auto()
    """This client's bytes went into the draw."""
    DRAW = auto()
    """Every card or die in the result follows from the seed and the players' bytes."""


@dataclass(frozen=True, slots=True)
class Verdict:
    checks: dict[Check, bool]
    """Whether each held. One is absent if it lacks what it needs: a receipt, or a known game's view."""
    scripted: bool
    """A development server fixed the game, so DRAW is not checked."""

    @property
    def consistent(self) -> bool:
        """The record agrees with itself, as any that a server made up would too."""
        return Check.DRAW in self.checks and all(self.checks.values())

    @property
    def fair(self) -> bool:
        """And the server committed to its seed beforehand, which takes a receipt to know."""
        return self.consistent and Check.SEEN in self.checks


def verify(result: pb.GameResult, *receipts: Receipt | None) -> Verdict:
    """Without a receipt this shows only that the result agrees with itself."""
    info, game, kept = result.game, game_of(result.view), [each for each in receipts if each]
    if info.HasField("duplicate") and not result.seed:  # void, while others still played its cards
        return Verdict({}, info.scripted)
    revealed = seed_hash(result.seed)
    late = game.late_joiners(result.view) if game else 0  # they come last, and add no bytes
    entropy = {each.seat: each.entropy for each in info.participants[: len(info.participants) - late]}
    checks = {Check.SEED: revealed == info.seed_hash}
    if kept:
        checks[Check.SEEN] = all(each.seed_hash == revealed for each in kept)
    if added := [each for each in kept if each.entropy]:
        checks[Check.OWN_BYTES] = all(entropy.get(each.seat) == each.entropy for each in added)
    if game and not info.scripted:
        if not entropy or any(seat > 255 or len(own) > MAX_ENTROPY_BYTES for seat, own in entropy.items()):
            checks[Check.DRAW] = False
        elif digests := info.duplicate.table_digests:
            is_added = digests[info.duplicate.table - 1 : info.duplicate.table] == [table_digest(entropy)]
            draw = duplicate_draw(result.seed, digests)
            checks[Check.DRAW] = is_added and game.follows_draw(result, draw, [_DRAWN])
        else:
            drawers_before = [
                each.drawer_before for each in kept if each.drawer_before or each.after_viewless_game
            ]
            checks[Check.DRAW] = game.follows_draw(result, Draw(result.seed, entropy), drawers_before)
    return Verdict(checks, info.scripted)
