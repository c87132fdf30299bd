"""Files what one process measures under the run, the stage and the second. It is told the time."""

from math import ceil, inf

from teahouse_load.figures.series import Interval, Slot
from teahouse_load.figures.stalls import SHORTEST_STALL_S, Stall, joined
from teahouse_load.figures.stats import Stats
from teahouse_load.plan import Phase

_MOST_SAMPLES = 200  # for one run of held-back moves, so that counting them does not hold the driver up


class Recorder:
    def __init__(self, origin: float = 0, share: int = 0) -> None:
        self.total = Stats()
        self.stage = Stats()
        self.slot = Slot(1, Phase.RAMP_UP, 0)
        self.interval = Interval()
        self.since = self.until = inf
        """The measured time of the stage, until the stage is closed."""
        self._origin = self._phase_began = origin
        self._share = share
        self._ended: list[tuple[Slot, Interval]] = []
        self._stalls: list[Stall] = []
        self._counted = (0, 0)  # resumes and errors, in the intervals that have ended

    @property
    def second_ends_at(self) -> float:
        return self._phase_began + self.slot.number + 1

    def is_measured(self, due: float, sent: float) -> bool:
        """Moves that are behind their time count even if they are made after the measured time."""
        return due < self.until and max(due, sent) >= self.since

    def move_accepted(self) -> None:
        self.total.all_moves += 1
        self.interval.moves += 1
        if self.slot.phase is Phase.MEASURING:
            self.total.moves += 1
            self.stage.moves += 1

    def move_took(self, due: float, sent: float, now: float, *, dropped: bool = False) -> None:
        if not dropped:
            self.interval.add_latency(now - due)
        if self.is_measured(due, sent):
            for stats in (self.total, self.stage):
                (stats.dropped_latency if dropped else stats.latency).add_sample(now - max(due, self.since))

    def moves_held_back(self, first_due: float, end: float, gap_s: float, now: float) -> None:
        """Moves fell due `gap_s` apart until `end`, and none could be made before `now`."""
        first_due, end = max(first_due, self.since), min(end, self.until)
        if first_due >= end:
            return
        moves = ceil((end - first_due) / gap_s)
        step = ceil(moves / _MOST_SAMPLES)
        for number in range(0, moves, step):
            seconds, count = now - first_due - number * gap_s, min(step, moves - number)
            self.interval.add_latency(seconds, count)
            for stats in (self.total, self.stage):
                stats.latency.add_sample(seconds, count)
                stats.held_back_moves += count

    def waited(self, since: float, now: float, closing_since: float = inf) -> None:
        """A table waited for the server. Tables that close overload it on purpose, which is no stall."""
        if now - since < SHORTEST_STALL_S or since >= closing_since:
            return
        self._stalls.append(Stall(since - self._origin, now - self._origin))
        if since < self.until and now > self.since:
            for stats in (self.total, self.stage):
                stats.longest_stall_s = max(stats.longest_stall_s, now - since)

    def end_interval(self, now: float, players: int) -> None:
        ended, counts = self.interval, (self.total.resumes, self.total.errors.total())
        ended.end_s, ended.players = now - self._origin, {self._share: players}
        ended.resumes, ended.errors = counts[0] - self._counted[0], counts[1] - self._counted[1]
        self._ended.append((self.slot, ended))
        self._counted, self.interval = counts, Interval(start_s=ended.end_s)
        self.slot = self.slot._replace(number=int(now - self._phase_began))

    def begin_phase(self, stage: int, phase: Phase, now: float, players: int) -> None:
        self.end_interval(now, players)
        self.slot, self._phase_began = Slot(stage, phase, 0), now

    def take_news(self) -> tuple[list[tuple[Slot, Interval]], list[Stall]]:
        """The intervals and the stalls since the last call."""
        news = self._ended, joined(self._stalls)
        self._ended, self._stalls = [], []
        return news
