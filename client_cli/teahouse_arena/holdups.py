"""Says why a bot at a server is not playing, and when that is over."""

from collections.abc import Callable

from teahouse_client import events
from teahouse_client.client import Client
from teahouse_protocol import pb

_OFFLINE = "The connection is lost; reconnecting.", "Reconnected."
_DRAINING = "The server is about to stop, and begins no new game.", "The server begins games again."
_STORAGE = "Play stands still: the server cannot write to its database.", "The server can save again."
_TOURNAMENT = "The tournament is paused.", "The tournament goes on."
_RESUMED = "Play goes on."
_PAUSED = "Play is paused."
_PAUSES = {
    pb.PAUSE_RECOVERY: "Play is paused: the server has restarted, and waits for the players.",
    pb.PAUSE_DESERTED: "Play is paused: every player is offline.",
    pb.PAUSE_ADMIN: "Play is paused by an admin.",
}


class Holdups:
    """Each is a pair of sentences: one for its beginning, and one for its end."""

    def __init__(self, client: Client, say: Callable[[str], None]) -> None:
        self._client = client
        self._say = say
        self._told: list[tuple[str, str]] = []

    def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Disconnected) and _OFFLINE not in self._told:
            self._tell([*self._told, _OFFLINE])
        elif self._client.online:
            self._tell(self._current())

    def _current(self) -> list[tuple[str, str]]:
        status, table, tournament = self._client.status, self._client.table, self._client.tournament
        pause = table.status.pause if table else pb.PAUSE_UNSPECIFIED
        holds = {
            _DRAINING: status.draining,
            _STORAGE: status.storage_failing or pause == pb.PAUSE_STORAGE,
            _TOURNAMENT: tournament and tournament.progress.paused,
            (_PAUSES.get(pause, _PAUSED), _RESUMED): pause not in (pb.PAUSE_UNSPECIFIED, pb.PAUSE_STORAGE),
        }
        return [holdup for holdup, held in holds.items() if held]

    def _tell(self, current: list[tuple[str, str]]) -> None:
        for _, end in reversed(self._told):
            if end not in (each for _, each in current):
                self._say(end)
        for holdup in current:
            if holdup not in self._told:
                self._say(holdup[0])
        self._told = current
