"""One seed's run: a fresh database, a few dozen players, a storm, and the calm after it."""

import gc
import hashlib
import logging
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random
from unittest.mock import patch

import msgspec
from msgspec.structs import replace
from twisted.logger import LogLevel, globalLogPublisher

from teahouse_server.runtime import slices
from teahouse_server.settings.schema import FairPlay, Settings
from teahouse_server.storage import audit
from teahouse_server.table.room import Room
from tests.simulation.auditor import Auditor
from tests.simulation.complaint import Complaint, require
from tests.simulation.games import bobing, classic, doudizhu
from tests.simulation.machine import Machine
from tests.simulation.onlookers import Admin, Spectator
from tests.simulation.player import Player
from tests.simulation.storm import Storm
from tests.simulation.timeline import Timeline
from tests.support.world import UNHURRIED, memory_engine

GAMES = {"doudizhu": doudizhu, "classic": classic, "bobing": bobing}
"""Each has rooms, choose, check_view, still_in, moves, scores, rewards, check_story and rarities."""

PLAYERS = 36
SPECTATORS = 3
CROWD_CHANCE = 0.25
"""That half of an episode's players make for its largest room."""
TIGHT_DAILY_GAIN = 2
"""In every other episode, so that many games are for nothing. The rest run as a load test, with no limit."""
SLICE = 2
"""So that a few tables are told of a commit or an outage over several turns, as thousands would be."""
STORM_S = 200
"""Of service time."""
TIME_LIMIT_S = 4 * 3600
"""For the storm and again for the calm: far beyond the longest outage and the slowest game."""
BRISK = {"turn": 15, "ready": 8, "offline": 4, "grace": 30, "recovery": 10}
_EXPECTED_LOGS = (
    "Cannot write to the database (database or disk is full)",
    "Cannot write to the database (database is locked)",
    "Cannot write to the database (no answer in",
    "Cannot write to the database (deleted, moved or replaced: teahouse.db)",
    "The database can be written again",
)


class Failed(Exception):
    def __init__(self, seed, now, cause):
        self.seed = seed
        self.complaint = str(cause) if isinstance(cause, Complaint) else repr(cause)
        super().__init__(
            f"seed {seed}, at {now:.3f} s: {self.complaint}\n"
            f"Repeat it with: python -m tests.simulation --seed {seed} --games 1"
        )


@dataclass
class Figures:
    endings: Counter = field(default_factory=Counter)
    rarities: Counter = field(default_factory=Counter)
    moves: Counter = field(default_factory=Counter)
    faults: Counter = field(default_factory=Counter)
    checks: Counter = field(default_factory=Counter)
    simulated_s: float = 0
    digests: list = field(default_factory=list)
    """For each episode, of every byte that the server sent."""

    @property
    def digest(self):
        return hashlib.sha256("".join(self.digests).encode()).hexdigest()


def simulate(seed, games):
    """Whole episodes, of this seed and those after it, until so many games have ended."""
    figures = Figures()
    while figures.endings.total() < games:
        Episode(seed + len(figures.digests)).run(figures)
    return figures


class Episode:
    def __init__(self, seed):
        self._seed = seed
        self._timeline = Timeline()
        self._engine = memory_engine()
        random = Random(seed)
        rooms = tuple(_rooms(random))
        paying = {room.id for room in rooms if room.game == "bobing"}
        fair_play = FairPlay(daily_gain=0 if seed % 2 else TIGHT_DAILY_GAIN)
        with self._engine.connect() as connection:
            self._auditor = Auditor(
                connection.connection.driver_connection, self._timeline, GAMES, paying, fair_play.daily_gain
            )
        settings = Settings(rooms=rooms, fair_play=fair_play)
        if fair_play.daily_gain:
            settings = replace(settings, limits=UNHURRIED.limits, rates=UNHURRIED.rates)
        self._machine = Machine(settings, self._engine, self._timeline, self._auditor, random, Counter())
        visited = rooms
        if random.random() < CROWD_CHANCE:
            visited += (max(random.sample(rooms, len(rooms)), key=lambda room: room.seats),) * len(rooms)
        cast = [(Admin, rooms)] + [(Spectator, visited)] * SPECTATORS + [(Player, visited)] * PLAYERS
        self._players = [role(self._machine, GAMES, choice, random) for role, choice in cast]
        Storm(self._machine, self._players, random)

    def run(self, figures):
        auditor = self._auditor
        try:
            with _logs_watched(self._timeline), patch.object(slices, "SIZE", SLICE):
                self._machine.boot()
                self._run_until(lambda: auditor.blame.now >= STORM_S, "the server never came back")
                self._calm_down()
                self._check_nothing_left()
        except Exception as cause:
            raise Failed(self._seed, self._timeline.now, cause) from cause
        finally:
            self._machine.process.alive = False
            self._engine.dispose()
        figures.endings += auditor.endings
        figures.rarities += auditor.rarities
        figures.moves += auditor.moves
        figures.checks += auditor.checks
        figures.faults += self._machine.tally
        figures.simulated_s += self._timeline.now
        figures.digests.append(auditor.digest.hexdigest())

    def _run_until(self, condition, complaint):
        deadline = self._timeline.now + TIME_LIMIT_S
        while not condition():
            require(self._timeline.now < deadline, complaint)
            self._timeline.run(5)

    def _calm_down(self):
        machine = self._machine
        machine.stormy = False
        machine.process.doom = None
        machine.next_stall_s = 0
        for player in self._players:
            player.wake()
        self._run_until(self._all_gone, "a table never finished")
        self._run_until(self._all_answered, "a client never came to rest")
        gc.collect()  # Twisted reports an unhandled failure only when it is collected
        self._timeline.run(5)

    def _all_gone(self):
        process = self._machine.process
        return process.listening and not process.context.tables.runners

    def _all_answered(self):
        idle = all(player.at_rest for player in self._players)
        return idle and self._all_gone() and self._auditor.blame.in_service

    def _check_nothing_left(self):
        process = self._machine.process
        context = process.context
        self._auditor.close(process.unexplained_faults)
        require(not context.tables.runners, "a runner is left")
        require(not context.presence.seats, "a seat is left in the lobby")
        require(not process.timers, "a timer is left")
        if self._machine.board_lost:
            self._machine.toggle_board()
        with self._engine.connect() as connection:
            for fault in audit.discrepancies(connection):
                raise Complaint(f"the server's own audit says: {fault}")


def _rooms(random):
    for name, game in GAMES.items():
        for number, settings in enumerate(game.rooms(random)):
            durations = BRISK if random.random() < 0.6 else {}
            yield msgspec.convert(
                {"id": f"{name}-{number}", "game": name, "durations": durations, **settings}, Room
            )


@contextmanager
def _logs_watched(timeline):
    """Both the server's log and Twisted's, where an exception that nobody handled ends up."""

    class Watch(logging.Handler):
        def emit(self, record):
            text, cause = record.getMessage(), record.exc_info and record.exc_info[1]
            lost_board = text == "A request failed" and "no such table: posts" in str(cause)
            if not (lost_board or text.startswith(_EXPECTED_LOGS)):
                complain(text, cause)

    def observe(event):
        if (failure := event.get("log_failure")) and event["log_level"] is LogLevel.critical:
            complain(f"unhandled {failure.value!r}", failure.value)

    def complain(text, cause):
        complaint = Complaint(f"the server logged: {text}")
        complaint.__cause__ = cause or None
        timeline.abort(complaint)

    log, watch = logging.getLogger("teahouse_server"), Watch(logging.WARNING)
    log.addHandler(watch)
    globalLogPublisher.addObserver(observe)
    try:
        yield
    finally:
        globalLogPublisher.removeObserver(observe)
        log.removeHandler(watch)
