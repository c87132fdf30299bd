"""The open tables that one room has for one kind of account, with running totals."""

from bisect import bisect_left, insort

from teahouse_server.lobby.runner import Runner


class TablePool:
    def __init__(self) -> None:
        self.runners: dict[Runner, tuple[int, bool]] = {}
        """Oldest first, each with what it adds to the next two."""
        self.players = 0
        self.games = 0
        self.ids: list[int] = []
        """In order, for listing a page at a time."""
        self.vacant: dict[Runner, None] = {}
        """Those that would take a player. There are few, however many are playing."""

    def oldest(self) -> Runner | None:
        return next(iter(self.runners), None)

    def update(self, runner: Runner) -> None:
        if runner not in self.runners:
            insort(self.ids, runner.id)
        self._count(runner, len(runner.table.people), runner.table.match is not None)
        if runner.table.has_room:
            self.vacant[runner] = None
        else:
            self.vacant.pop(runner, None)

    def remove(self, runner: Runner) -> None:
        self._count(runner, 0, False)
        del self.runners[runner]
        del self.ids[bisect_left(self.ids, runner.id)]
        self.vacant.pop(runner, None)

    def _count(self, runner: Runner, players: int, playing: bool) -> None:
        counted, was_playing = self.runners.get(runner, (0, False))
        self.players += players - counted
        self.games += playing - was_playing
        self.runners[runner] = players, playing
