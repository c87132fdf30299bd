"""Repeats a finished game's draw from its revealed seed, and compares the record with it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from teahouse_client.games.doudizhu import kitty_holder, unplayed
from teahouse_client.receipts import Receipt
from teahouse_protocol import dice, pb
from teahouse_protocol.deal import deal, random_first_drawer
from teahouse_protocol.draw import MAX_ENTROPY_BYTES, Draw, seed_hash


class Check(Enum):
    SEED = auto()
    """The revealed seed has the hash that the record gives."""
    SEEN = auto()
    """It has the hash that this client saw before the game."""
    OWN_BYTES = auto()
    """This client's bytes went into the draw."""
    DRAW = auto()
    """Every card or die in the record follows from the seed and the players' bytes."""


@dataclass(frozen=True, slots=True)
class Verdict:
    checks: dict[Check, bool]
    """Whether each held. One that could not be made, for want of a receipt or a view, is absent."""
    scripted: bool
    """A development server fixed the game, so DRAW is not checked."""

    @property
    def fair(self) -> bool:
        return Check.DRAW in self.checks and all(self.checks.values())


def verify(result: pb.GameResult, *receipts: Receipt | None) -> Verdict:
    """Without a receipt this shows only that the record agrees with itself."""
    game, kept = result.game, [each for each in receipts if each]
    revealed = seed_hash(result.seed)
    late = sum(deed.joined for deed in result.view.bobing.history)  # they come last, and add no bytes
    entropy = {each.seat: each.entropy for each in game.participants[: len(game.participants) - late]}
    checks = {Check.SEED: revealed == game.seed_hash}
    if kept:
        checks[Check.SEEN] = all(each.seed_hash == revealed for each in kept)
    if added := [each for each in kept if each.entropy]:
        checks[Check.OWN_BYTES] = all(entropy.get(each.seat) == each.entropy for each in added)
    if (kind := result.view.WhichOneof("game")) and not game.scripted:
        if not entropy or any(seat > 255 or len(own) > MAX_ENTROPY_BYTES for seat, own in entropy.items()):
            checks[Check.DRAW] = False
        elif kind == "doudizhu":
            checks[Check.DRAW] = _cards_follow(result, Draw(result.seed, entropy), kept)
        else:
            checks[Check.DRAW] = _dice_follow(result.view.bobing, Draw(result.seed, entropy), list(entropy))
    return Verdict(checks, game.scripted)


def _cards_follow(result: pb.GameResult, draw: Draw, receipts: Sequence[Receipt]) -> bool:
    view, seats = result.view.doudizhu, len(result.game.participants)
    drawers = {each.drawer_before % seats + 1 for each in receipts if each.drawer_before}
    if result.game.id.endswith("-1"):
        drawers.add(random_first_drawer(draw, seats))
    if not 1 <= view.first_drawer <= seats or drawers - {view.first_drawer}:
        return False
    dealt = deal(draw, seats, view.first_drawer)
    holder = kitty_holder(view)
    due = {seat: sorted(hand + (dealt.kitty if seat == holder else ())) for seat, hand in dealt.hands.items()}
    return (
        unplayed(view) == due
        and [(hand.seat, hand.count) for hand in view.hands] == [(h.seat, len(h.cards)) for h in view.hands]
        and tuple(view.kitty) == dealt.kitty
        and (view.marked_card, view.marked_seat) == (dealt.marked_card, dealt.marked_seat)
    )


def _dice_follow(view: pb.Bobing.View, draw: Draw, starters: Sequence[int]) -> bool:
    opening = dice.opening_throw(draw)
    if list(view.opening_dice) != opening or view.first_seat != starters[(sum(opening) - 1) % len(starters)]:
        return False
    rolls: Counter[int] = Counter()
    for deed in view.history:
        if deed.HasField("rolled"):
            rolls[deed.seat] += 1
            if list(deed.rolled.dice) != dice.roll(draw, deed.seat, rolls[deed.seat]):
                return False
    return True
