"""One simulated spectator, who follows a table and checks that no update is skipped."""

from teahouse_client import events
from teahouse_load.figures.stats import ErrorKind, Timing
from teahouse_load.players.side_requests import count_refusal
from teahouse_load.players.table_group import Activity
from teahouse_load.players.visitor import RETRY_S, Visitor
from teahouse_protocol import pb


class Spectator(Visitor):
    def act(self) -> None:
        group, table = self._group, self.session.table
        if not self._free or group.activity is not Activity.PLAYING:
            return
        if not group.table_id:
            self._wait(RETRY_S)
        elif table is None or table.table_id != group.table_id:
            self._request(pb.ClientMessage(watch=pb.Watch(place=pb.Place(table_id=group.table_id))))

    def _on_event(self, event: events.Event, now: float) -> None:
        match event:
            case events.Updated():
                self._stats.spectator_updates += 1
            case events.Answered(request, reply):
                waited_s = self._request_ended(now)
                if reply.HasField("error"):
                    count_refusal(request, reply.error, self._stats)
                    self._wait(RETRY_S)
                else:
                    self._stats.timings[Timing.WATCH].add_sample(waited_s)
            case events.Abandoned():
                self._request_ended(now)
            case events.UpdateMissed(update):
                cause = f"table {update.table_id}: a spectator never got the update before {update.seq}"
                self._stats.add_error(ErrorKind.GAP, cause)
            case _:
                self._on_connection_event(event, now)
