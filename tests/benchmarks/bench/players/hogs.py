"""Guests at one address, each at a table of fast bots, who play as fast as the limits let them."""

from collections import deque
from time import perf_counter

from teahouse_protocol import pb
from tests.benchmarks.bench.players.teahouse import Client

ROOM = "classic"
SOURCE = "127.2.0.1"
RETRY_S = 0.5


class Hog(Client):
    """It plays its first hint at once, and asks for hints if they do not come by themselves."""

    wants_hints = True
    source = SOURCE

    def __init__(self, loop, retries):
        super().__init__(loop)
        self.table_id = self.seat = self.updates = self._decision_id = 0
        self._retries, self._sent = retries, {}

    def request(self, message):
        super().request(message)
        self._sent[message.id] = message

    def refused(self, reply):
        if reply.error.code != pb.ERROR_CODE_RATE_LIMITED:
            super().refused(reply)
        self._retries.append((perf_counter() + RETRY_S, self, self._sent[reply.id]))

    def answered(self, kind, reply):
        del self._sent[reply.id]
        if kind == "welcome":
            self.request(pb.ClientMessage(sit=pb.Sit(room_id=ROOM, alone=True)))
        elif kind == "hints":
            self._play(reply.hints)

    def shown(self, snapshot):
        self.table_id, self.seat = snapshot.table_id, snapshot.your_seat
        for _ in range(2):
            self.request(pb.ClientMessage(add_bot=pb.AddBot(fast=True)))

    def get_ready(self):
        self.request(pb.ClientMessage(ready=pb.Ready()))

    def updated(self, update):
        self.updates += 1
        if any(event.HasField("result") for event in update.events):
            self.get_ready()
        if self.seat in update.decision.seats and update.decision.id != self._decision_id:
            self._decision_id = update.decision.id
            if self.hints is None:
                self.request(pb.ClientMessage(get_hints=pb.GetHints()))
            else:
                self._play(self.hints)

    def _play(self, hints):
        """It bids the most, or no deal might be played."""
        move = hints.moves[-1 if hints.moves[0].classic.HasField("bid") else 0]
        make = pb.MakeMove(table_id=self.table_id, decision_id=hints.decision_id, move=move)
        self.request(pb.ClientMessage(make_move=make))


class Hogs:
    def __init__(self, loop, count):
        self.all, self._retries = [], deque()
        while len(self.all) < count:
            self.all += [Hog(loop, self._retries) for _ in range(min(20, count - len(self.all)))]
            loop.wait_until(
                lambda: self.retry() or all(each.updates >= 2 for each in self.all), "tables of bots"
            )

    @property
    def updates(self):
        return sum(each.updates for each in self.all)

    def retry(self):
        """Sends again what was refused for its rate."""
        while self._retries and self._retries[0][0] <= perf_counter():
            _, hog, message = self._retries.popleft()
            hog.request(message)
