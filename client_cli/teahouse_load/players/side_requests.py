"""A player's chat and lobby reads. It never waits for their replies before it moves."""

from collections.abc import Callable
from time import perf_counter

from teahouse_client import events
from teahouse_client.errors import TEMPORARY
from teahouse_load import limits
from teahouse_load.figures.stats import ErrorKind, Stats, Timing
from teahouse_load.players.table_group import TableGroup
from teahouse_protocol import pb

_LINES = ("Good luck!", "Well played.", "快点吧，等得花儿都谢了", "好牌！")
_TIMINGS: dict[str | None, Timing] = {
    "say": Timing.CHAT,
    "list_rooms": Timing.LOBBY,
    "list_tables": Timing.LOBBY,
    "get_leaderboard": Timing.LOBBY,
}
_NOBODYS_MISTAKE = {
    *TEMPORARY,
    pb.ERROR_CODE_DRAINING,
    pb.ERROR_CODE_NOT_SEATED,
    pb.ERROR_CODE_NO_SUCH_TABLE,
    pb.ERROR_CODE_PAUSED,
}


def count_refusal(request: pb.ClientMessage, error: pb.Error, stats: Stats) -> None:
    if advice := limits.advice_on_refusal(error.code, error.message):
        stats.add_error(ErrorKind.LIMIT, advice)
    elif error.code not in _NOBODYS_MISTAKE:
        stats.add_error(ErrorKind.REFUSED, f"{request.WhichOneof('request')}: {error.message}")


class SideRequests:
    def __init__(self, group: TableGroup, send: Callable[[pb.ClientMessage], None]) -> None:
        self._group = group
        self._send = send
        self._asked_at: dict[Timing, float] = {}  # one of each is open at most

    def after_move(self) -> None:
        group, plan = self._group, self._group.run.plan
        if group.happens(plan.chat_rate):
            self._ask(Timing.CHAT, pb.ClientMessage(say=pb.Say(text=group.rng.choice(_LINES))))
        if group.happens(plan.lobby_rate):
            reads = (
                pb.ClientMessage(list_rooms=pb.ListRooms()),
                pb.ClientMessage(list_tables=pb.ListTables(room_id=group.room_id)),
                pb.ClientMessage(get_leaderboard=pb.GetLeaderboard(by="points")),
            )
            self._ask(Timing.LOBBY, group.rng.choice(reads))

    def take(self, event: events.Answered | events.Abandoned, now: float) -> bool:
        """False if the request was none of these."""
        if not self._asked_at or (timing := _TIMINGS.get(event.request.WhichOneof("request"))) is None:
            return False
        asked_at, stats = self._asked_at.pop(timing), self._group.run.stats
        if isinstance(event, events.Answered):
            if event.reply.HasField("error"):
                count_refusal(event.request, event.reply.error, stats)
            else:
                stats.timings[timing].add_sample(now - asked_at)
        return True

    def _ask(self, timing: Timing, message: pb.ClientMessage) -> None:
        if timing not in self._asked_at:
            self._asked_at[timing] = perf_counter()
            self._send(message)
