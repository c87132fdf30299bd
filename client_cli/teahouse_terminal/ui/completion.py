"""What Tab offers: the hints in turn, or the ends of a word that has been begun."""

from collections.abc import Callable, Iterable

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.snapshot import own_decision
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.games import display_for
from teahouse_terminal.i18n import Say
from teahouse_terminal.typed.parsing import normalised


class TabCompletion:
    def __init__(self, client: Client, vocabulary: Callable[[str], Iterable[str]]) -> None:
        """`vocabulary` returns the words that may follow a command; for none, the commands."""
        self._client = client
        self._vocabulary = vocabulary
        self._turn: tuple[int, int] | None = None  # the one that the hints are for
        self._hints = pb.Hints()
        self._place: int | None = None

    @property
    def turn(self) -> tuple[int, int] | None:
        """The table and decision that await the player, if any do."""
        table = self._client.table
        return (table.table_id, table.decision.id) if table and own_decision(table) else None

    def completions(self, line: str) -> list[str]:
        """The words that the line's last could become."""
        *before, begun = line.lstrip().replace("\u3000", " ").split(" ")
        words = list(self._vocabulary(normalised(before[0]) if before else ""))
        if not before and self.turn and (table := self._client.table):
            words = display_for(table.room.game).words(table.view) + words
        return [word for word in dict.fromkeys(words) if word.startswith(normalised(begun))]

    async def hint(self, step: int) -> tuple[str, str] | None:
        """The next hint (1) or the one before (-1) as it is typed, and a remark; None if there is no turn."""
        turn = self.turn
        if turn is None or not self._client.online:
            return None
        if turn != self._turn:
            try:
                self._hints, self._turn, self._place = await self._client.hints(), turn, None
            except (Refusal, ClientError):
                return None
        moves, table = self._hints.moves, self._client.table
        if table is None or turn != self.turn or not moves:
            return None
        self._place = (min(step, 0) if self._place is None else self._place + step) % len(moves)
        remark = (
            Say.NOTHING_BEATS_BRIEFLY()
            if self._hints.nothing_beats
            else Say.HINT_PLACE(place=self._place + 1, count=len(moves))
        )
        return display_for(table.room.game).write_move(moves[self._place]), remark
