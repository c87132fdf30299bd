"""Checks on the server: what a player has been told must stay true, and a result must balance."""

from collections import deque
from dataclasses import dataclass

from teahouse_client.games.game_api import Game
from teahouse_load.figures.stats import ErrorKind, Stats
from teahouse_protocol import pb

_GAMES_REMEMBERED = 16  # more than a Welcome can repeat


@dataclass(frozen=True, slots=True)
class Position:
    """Where a game stood when a player was asked to move."""

    table_id: int
    game_id: str
    seat: int
    history_length: int

    @classmethod
    def of(cls, game: Game, table: pb.TableSnapshot) -> "Position":
        return cls(table.table_id, table.game.id, table.your_seat, len(game.history(table.view)))


@dataclass(frozen=True, slots=True)
class _AcceptedMove:
    seq: int
    place: int
    entry: bytes


def check_result(result: pb.GameResult, stats: Stats) -> None:
    """Rewards come from the system account, so coins need balance only without them."""
    for name in ("score", "points") if result.rewarded else ("score", "points", "coins"):
        if total := sum(getattr(share, name) for share in result.shares):
            stats.add_error(
                ErrorKind.UNBALANCED, f"game {result.game.id}: the shares' {name} sum to {total}, not 0"
            )
            break
    if result.ending == pb.ENDING_VOID:
        stats.add_error(ErrorKind.VOID_GAME, f"game {result.game.id} was declared void")


class PlayerChecks:
    def __init__(self, game: Game, stats: Stats) -> None:
        self._game = game
        self._stats = stats
        self._game_id = ""  # of the accepted moves
        self._table_id = 0
        self._moves: list[_AcceptedMove] = []
        self._result = pb.GameResult()
        self._last_seen = (0, 0)  # a table and an update, when the connection broke
        self._expected_escapes: deque[str] = deque(maxlen=_GAMES_REMEMBERED)

    def expect_escape(self, game_id: str) -> None:
        """The player leaves this game or lets a turn run out, so an escape from it is no error."""
        if game_id not in self._expected_escapes:
            self._expected_escapes.append(game_id)

    def accepted(self, asked: Position, move: pb.GameMove, seq: int, table: pb.TableSnapshot | None) -> None:
        if asked.game_id != self._game_id:
            self._game_id, self._table_id, self._moves = asked.game_id, asked.table_id, []
        if table is not None and table.game.id == asked.game_id:
            history = self._game.history(table.view)
        elif self._result.game.id == asked.game_id and self._result.HasField("view"):
            history = self._game.history(self._result.view)
        else:
            return  # the player was away too long to be shown that game again
        for place in range(asked.history_length, len(history)):
            if self._game.shows_move(entry := history[place], asked.seat, move):
                self._moves.append(_AcceptedMove(seq, place, entry.SerializeToString()))
                return
        self._stats.add_error(
            ErrorKind.LOST_MOVE, f"game {asked.game_id}: move {seq} is accepted but not in the history"
        )

    def gap(self, update: pb.TableUpdate) -> None:
        self._stats.add_error(
            ErrorKind.GAP, f"table {update.table_id}: the update before {update.seq} never came"
        )

    def connection_lost(self, table: pb.TableSnapshot | None) -> None:
        self._last_seen = (0, 0) if table is None else (table.table_id, table.seq)

    def synced(self, table: pb.TableSnapshot) -> None:
        table_id, seq = self._last_seen
        if table.table_id == table_id and table.seq < seq:
            self._stats.add_error(
                ErrorKind.REWOUND, f"table {table_id} went back from update {seq} to {table.seq}"
            )
        if table.table_id == self._table_id:
            self._keep([each for each in self._moves if each.seq <= table.seq], "after a resume")
        if table.game.id == self._game_id:
            self._compare(table.view, "after a resume")

    def game_ended(self, result: pb.GameResult, own: pb.GameResult.Share) -> None:
        self._result = result
        if result.game.id == self._game_id and result.HasField("view"):
            self._compare(result.view, "from the result")
        if own.escaped and result.game.id not in self._expected_escapes:
            self._stats.add_error(
                ErrorKind.UNEARNED_ESCAPE, f"game {result.game.id}: seat {own.seat} is charged"
            )

    def seat_vanished(self) -> None:
        """A resume found no seat, or no account. A game must not go without a result."""
        if self._game_id != self._result.game.id and self._game_id not in self._expected_escapes:
            self._keep([], "with the whole game")

    def _compare(self, view: pb.GameView, when: str) -> None:
        history = self._game.history(view)
        found = [
            each
            for each in self._moves
            if each.place < len(history) and history[each.place].SerializeToString() == each.entry
        ]
        self._keep(found, when)

    def _keep(self, found: list[_AcceptedMove], when: str) -> None:
        if lost := len(self._moves) - len(found):
            seq = next(each.seq for each in self._moves if each not in found)
            self._stats.add_error(
                ErrorKind.LOST_MOVE, f"game {self._game_id}: move {seq} is missing {when}", lost
            )
            self._moves = found
