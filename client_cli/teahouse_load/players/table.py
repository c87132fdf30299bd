"""One table's players and spectators, from connecting to the count of what they left unfinished."""

import asyncio

from teahouse_load.figures.stats import ErrorKind
from teahouse_load.players.player import Player
from teahouse_load.players.spectator import Spectator
from teahouse_load.players.table_group import Activity, Run, TableGroup
from teahouse_load.players.visitor import Visitor

STOOD_STILL_S = 5


class Table:
    def __init__(self, run: Run, number: int, delay_s: float) -> None:
        self.group = group = TableGroup(run, number)
        self.players = [Player(group, place) for place in range(group.kind.seats)]
        group.members += self.players
        self._visitors: list[Visitor] = [*self.players]
        self._visitors += (Spectator(group, place) for place in range(run.plan.spectators))
        self._opening = asyncio.create_task(self._connect(delay_s))

    @property
    def gone(self) -> bool:
        return all(player.gone for player in self.players)

    async def _connect(self, delay_s: float) -> None:
        await asyncio.sleep(delay_s)
        await asyncio.gather(*(visitor.connect() for visitor in self._visitors))

    def finish(self, activity: Activity, now: float) -> None:
        self._opening.cancel()
        self.group.activity = activity
        self.group.schedule.closing_since = min(now, self.group.schedule.closing_since)
        for player in self.players:
            player.act_now()

    def close_stage(self, now: float) -> None:
        """Whatever the server still owes has taken at least until now."""
        self._time_open_waits(now)
        self.group.schedule.close_stage(now)

    def count_unfinished(self, now: float, *, interrupted: bool) -> None:
        group, stats = self.group, self.group.run.stats
        self._time_open_waits(now)
        group.schedule.close_stage(group.last_message_at if self.gone else now)
        if staying := [player for player in self.players if not player.gone]:
            stats.tables_left_behind += 1
            since = min(
                max(group.last_message_at, group.schedule.closing_since),
                *(each.asked_at or now for each in staying),
            )
            if offline := [each for each in staying if not (each.session.current or each.cut)]:
                cause = f"a player is offline at the end: {offline[0].dialler.last_failure}"
                stats.add_error(ErrorKind.STALLED, cause)
            elif now - since > STOOD_STILL_S:
                cause = f"table {group.table_id} has stood still for {now - since:.0f} s"
                stats.add_error(ErrorKind.STALLED, cause)
        elif not interrupted and (absent := [each for each in self._visitors if not each.session.token]):
            stats.add_error(ErrorKind.STALLED, f"a player never got in: {absent[0].dialler.last_failure}")

    async def disconnect(self) -> None:
        self.group.activity = Activity.OVER
        await asyncio.gather(*(visitor.disconnect() for visitor in self._visitors))

    def _time_open_waits(self, now: float) -> None:
        for player in self.players:
            if not player.gone:
                player.time_unanswered_move(now)
            player.note_open_waits(now)
