"""What a client saw of a draw before it was made, which is what lets it verify the game afterwards."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace

from teahouse_client import events
from teahouse_client.games import game_of
from teahouse_client.snapshot import seat_at
from teahouse_protocol import pb
from teahouse_protocol.draw import MAX_ENTROPY_BYTES

RECEIPTS_IN_MEMORY = 100


@dataclass(frozen=True, slots=True)
class Receipt:
    game_id: str
    seed_hash: bytes
    """As the table showed it before the game."""
    seat: int = 0
    entropy: bytes = b""
    """The bytes that the server took from this client, if any."""
    drawer_before: int = 0
    """Who drew first in the table's deal before, if there was one."""
    after_viewless_game: bool = False
    """The table's game before left no view, so this one draws for its first drawer."""


class ReceiptTracker:
    """Chooses the client's bytes for each draw, and issues a receipt when that game begins."""

    def __init__(self) -> None:
        self.receipts: dict[str, Receipt] = {}
        self.listeners: list[Callable[[Receipt], None]] = []
        self._position: tuple[int, str] | None = None  # the table, and the game that the draft's follows
        self._draft = Receipt("", b"")
        self._offer = pb.Ready()

    def offer(self, table: pb.TableSnapshot) -> pb.Ready:
        """The same bytes however often it is asked, since the first that reach a draw stand."""
        if self._offer.seed_hash != table.status.seed_hash:
            own = seat_at(table, table.your_seat)
            entropy = b"" if own and own.entropy else secrets.token_bytes(MAX_ENTROPY_BYTES)
            self._offer = pb.Ready(entropy=entropy, seed_hash=table.status.seed_hash)
        return self._offer

    def on_event(self, event: events.Event) -> None:
        match event:
            case events.Synced(table) | events.Updated(table):
                self._observe(table)
            case events.Answered(request, reply) if reply.HasField("done"):
                if request.HasField("ready") and request.ready == self._offer:
                    self._offer_accepted()
            case events.GameEnded(result) if result.game.seed_hash == self._draft.seed_hash:
                self._amend(replace(self._draft, game_id=result.game.id))  # it may all have been missed
            case events.Unseated():
                self._position, self._offer = None, pb.Ready()

    def _observe(self, table: pb.TableSnapshot) -> None:
        position = (table.table_id, table.last_result.game.id)
        # Once the server has our bytes, a new hash for the same game is no commitment.
        if not table.HasField("game") and not (position == self._position and self._draft.entropy):
            self._position = position
            self._draft = Receipt(
                "",
                table.status.seed_hash,
                table.your_seat,
                drawer_before=_first_drawer(table.last_result),
                after_viewless_game=table.HasField("last_result") and not table.last_result.HasField("view"),
            )
        if position != self._position:
            return
        if (own := seat_at(table, table.your_seat)) and own.entropy == self._offer.entropy:
            self._offer_accepted()
        self._amend(replace(self._draft, game_id=table.game.id))

    def _offer_accepted(self) -> None:
        if self._offer.seed_hash == self._draft.seed_hash:
            self._amend(replace(self._draft, entropy=self._offer.entropy))

    def _amend(self, draft: Receipt) -> None:
        before, self._draft = self._draft, draft
        if draft.game_id and draft != before:
            self.receipts[draft.game_id] = draft
            if len(self.receipts) > RECEIPTS_IN_MEMORY:
                del self.receipts[next(iter(self.receipts))]
            for keep in self.listeners:
                keep(draft)


def _first_drawer(result: pb.GameResult) -> int:
    game = game_of(result.view)
    return game.first_drawer(result.view) if game else 0
