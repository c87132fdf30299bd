"""The tables that one room has for one audience, and which of them a newcomer should join."""

from teahouse_server.lobby.runner import Runner


def load(runner: Runner) -> int:
    return len(runner.table.state.seats) + runner.expected


class Section:
    def __init__(self) -> None:
        self.runners: dict[Runner, None] = {}
        """Oldest first."""
        self._vacant: dict[Runner, None] = {}
        """Those that would take a player. There are few, however many are playing."""

    def oldest(self) -> Runner | None:
        return next(iter(self.runners), None)

    def fullest_with_a_seat(self) -> Runner | None:
        free = (runner for runner in self._vacant if load(runner) < runner.table.state.room.seats)
        return max(free, key=load, default=None)

    def review(self, runner: Runner) -> None:
        self.runners[runner] = None
        if runner.table.has_room:
            self._vacant[runner] = None
        else:
            self._vacant.pop(runner, None)

    def remove(self, runner: Runner) -> None:
        self.runners.pop(runner, None)
        self._vacant.pop(runner, None)
