"""The tables that one room has for one audience, and which of them a newcomer should join."""

from teahouse_server.lobby.runner import Runner


def load(runner: Runner) -> int:
    return len(runner.table.state.seats) + runner.expected


class Section:
    def __init__(self) -> None:
        self.runners: dict[Runner, tuple[int, bool]] = {}
        """Oldest first, each with what it adds to the next two."""
        self.players = 0
        self.games = 0
        self._vacant: dict[Runner, None] = {}
        """Those that would take a player. There are few, however many are playing."""

    @property
    def has_vacancy(self) -> bool:
        return bool(self._vacant)

    def oldest(self) -> Runner | None:
        return next(iter(self.runners), None)

    def fullest_with_a_seat(self) -> Runner | None:
        free = (runner for runner in self._vacant if load(runner) < runner.table.state.room.seats)
        return max(free, key=load, default=None)

    def review(self, runner: Runner) -> None:
        self._count(runner, len(runner.table.people), runner.table.match is not None)
        if runner.table.has_room:
            self._vacant[runner] = None
        else:
            self._vacant.pop(runner, None)

    def remove(self, runner: Runner) -> None:
        self._count(runner, 0, False)
        del self.runners[runner]
        self._vacant.pop(runner, None)

    def _count(self, runner: Runner, players: int, playing: bool) -> None:
        counted, was_playing = self.runners.get(runner, (0, False))
        self.players += players - counted
        self.games += playing - was_playing
        self.runners[runner] = players, playing
