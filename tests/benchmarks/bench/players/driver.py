"""Seating tables and making their moves on a schedule, whatever the server."""

import math
import random
from collections import deque
from dataclasses import dataclass
from time import perf_counter, process_time

from tests.benchmarks.bench.players.wire import Failure

SEATS = 3
DIALLED_TOGETHER = 16
"""Tables. Their connections fit the smallest listen backlog, Twisted's 50."""
WARM_UP_BACKLOG = 2000
"""Moves. Seating goes on while earlier tables warm up, unless this many are still to be made."""
LONGEST_IDLE_S, LONGEST_HURRIED_S = 12, 3
"""Well within a turn, so that no clock runs out while other tables are being seated."""


class Table:
    """Three seats, with one move under way at a time. A move that falls due meanwhile waits."""

    hurried = False
    """The open decision has a short clock."""

    def __init__(self, driver):
        self.driver = driver
        self.free = False
        self.waiting = deque()
        self.moved_at = 0.0
        self._due = 0.0

    def warm_up_moves(self, chance):
        raise NotImplementedError

    def send_move(self):
        raise NotImplementedError

    def ask(self, due):
        self.driver.unfinished += 1
        self.waiting.append(due)
        if self.free:
            self.release()

    def delivered(self):
        """The last seat has the move."""
        self.moved_at = now = perf_counter()
        self.driver.latencies.append(now - self._due)
        self.driver.unfinished -= 1

    def release(self):
        """The table can take a move."""
        self.free = not self.waiting
        if self.waiting:
            self._due = self.waiting.popleft()
            self.send_move()


@dataclass(frozen=True)
class Window:
    """A stretch of play at a steady rate. CPU and bytes are for one move; shares are of one core."""

    rate: float
    moves: int
    deals: int
    cpu_us: float
    written_bytes: float
    p50_ms: float
    p99_ms: float
    max_ms: float
    server_share: float
    driver_share: float


class Driver:
    def __init__(self, loop, server):
        self.loop = loop
        self.server = server
        self.tables = []
        self.latencies = []
        self.unfinished = 0
        self.deals = 0
        self.warm = False
        self._turn = 0

    def seat(self, kind, count):
        chance = random.Random(0)
        while len(self.tables) < count:
            new = []
            for _ in range(min(DIALLED_TOGETHER, count - len(self.tables))):
                new.append(kind(self))
                self.tables.append(new[-1])
            self.loop.wait_until(lambda new=new: all(table.free for table in new), "seats")
            now = perf_counter()
            for table in new:
                table.moved_at = now
                for _ in range(table.warm_up_moves(chance)):
                    table.ask(now)
            self._beat_the_clocks()
            self.loop.wait_until(lambda: self.unfinished < WARM_UP_BACKLOG, "the tables to warm up")
        self._drain()
        self.warm = True

    def _beat_the_clocks(self):
        now = perf_counter()
        for table in self.tables:
            if table.free and now - table.moved_at > (LONGEST_HURRIED_S if table.hurried else LONGEST_IDLE_S):
                table.ask(now)

    def play(self, rate, seconds, each_turn=None):
        """The tables move in turn, on a schedule that does not wait for a slow server.

        `each_turn` is called at every turn of the loop, and ends the schedule early by returning True.
        """
        self.latencies, self.deals = [], 0
        total, asked, tables = max(1, round(rate * seconds)), 0, self.tables
        written = self.server.written_bytes()
        server_cpu, driver_cpu, began = self.server.cpu_s(), process_time(), perf_counter()
        while asked < total:
            now = perf_counter()
            while asked < total and (due := began + asked / rate) <= now:
                tables[(self._turn + asked) % len(tables)].ask(due)
                asked += 1
            if each_turn and each_turn():
                break
            self.loop.turn(began + asked / rate - perf_counter())
        self._turn += asked
        self._drain()
        elapsed, driver_cpu = perf_counter() - began, process_time() - driver_cpu
        server_cpu = self.server.cpu_s() - server_cpu
        costs = 1e6 * server_cpu / asked, (self.server.written_bytes() - written) / asked
        if len(self.latencies) != asked:
            raise Failure(f"{asked} moves were made, and {len(self.latencies)} reached every seat")
        self.latencies.sort()
        p50, p99, worst = (1000 * self.latencies[math.ceil(asked * part) - 1] for part in (0.5, 0.99, 1))
        shares = server_cpu / elapsed, driver_cpu / elapsed
        return Window(rate, asked, self.deals, *costs, p50, p99, worst, *shares)

    def _drain(self):
        self.loop.wait_until(lambda: not self.unfinished, "moves to reach every seat")
        self.loop.wait_until(lambda: all(table.free for table in self.tables), "the next deals")
