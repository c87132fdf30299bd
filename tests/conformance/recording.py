"""A table on the real server, whose viewers keep what they are sent and what the server says it leads to."""

from copy import deepcopy
from dataclasses import dataclass
from hashlib import sha256

from teahouse_protocol import pb
from teahouse_server.settings.schema import Mode
from teahouse_server.table.room import Room
from tests.support.club_night import PLAYING, ClubNight
from tests.support.world import Client, World, on_turn, step

NAMES = ["Ada", "小明", "Chen", "Dara"]
ROOMS = [
    Room("doudizhu-3", "doudizhu", 3, "斗地主 三人", bots=True),
    Room("doudizhu-4", "doudizhu", 4, "斗地主 四人"),
    Room("classic", "classic", 3, "经典斗地主"),
    Room("bobing-1", "bobing", 12, "博饼", late_join=True),
]


@dataclass
class Step:
    message: pb.ServerMessage
    table: pb.TableSnapshot | None = None
    """The server's own snapshot at this point, if it gave one."""
    state: str = "current"


class Viewer(Client):
    """Asks for a snapshot after every update, so that no expected table comes from a client's code."""

    def __init__(self, world, name):
        super().__init__(world)
        self.steps = []
        self.entropy = b""
        self.before = None
        """The server's snapshot from just before the last game."""
        self._checks = set()
        self.connect().log_in(guest=pb.Login.Guest(name=name))

    def send(self, data):
        super().send(data)
        message = pb.ServerMessage.FromString(data)
        if message.reply.id in self._checks:
            table = message.snapshot if message.HasField("snapshot") else message.reply.table
            if table.seq == self.steps[-1].message.update.seq:
                self.steps[-1].table = table
        elif message.HasField("snapshot"):
            self.steps.append(Step(pb.ServerMessage(snapshot=message.snapshot), message.snapshot))
        elif message.HasField("update"):
            seat = self.steps[0].table.your_seat
            ended = any(each.closed or (seat and each.vacated.seat == seat) for each in message.update.events)
            self.steps.append(
                Step(pb.ServerMessage(update=message.update), state="ended" if ended else "current")
            )
            self.world.clock.callLater(0, self._check, ended)

    def _check(self, ended):
        if ended and self.table.room.tournament:
            return
        request = {"look": {"place": {"table_id": self.table.table_id}}} if ended else {"get_snapshot": {}}
        if self.session:
            self._checks.add(self._last_id + 1)
            self.post(**request)


class Scene:
    """Players in seat order, and a spectator."""

    def __init__(self, room, seats=3, *, seed=1, development=False):
        self.world = World(*ROOMS, seed=seed, mode=Mode(development=development))
        self.admin = self.world.admin()
        self.players = [Viewer(self.world, NAMES[0])]
        self.players[0].ask(sit=pb.Sit(room_id=room, alone=True))
        self.game = self.players[0].table.room.game
        self.place = pb.Place(table_id=self.players[0].table.table_id)
        self.spectator = Viewer(self.world, "Spectator")
        self.spectator.ask(watch=pb.Watch(place=self.place))
        for name in NAMES[1:seats]:
            self.join(name)
        self.viewer = self.players[0]
        """The player whose side of the scene goes into the kit."""

    def join(self, name):
        self.players.append(Viewer(self.world, name))
        self.players[-1].ask(sit=pb.Sit(table_id=self.place.table_id))

    def start(self, *, after=None):
        """Everyone but seat 2 adds bytes. With `after`, the server cheats: it begins after that seat."""
        if after:
            self.world.context.tables.runners[self.place.table_id].table.state.memo = after
        for each in (*self.players, self.spectator):
            each.before = deepcopy(each.steps[-1].table)
        for player in self.players:
            seen = player.before.status.seed_hash
            player.entropy = b"" if player.seat == 2 else sha256(seen + bytes([player.seat])).digest()
            player.ask(ready=pb.Ready(entropy=player.entropy, seed_hash=seen))
        if self.game == "bobing":
            self.players[0].ask(begin=pb.Begin())
        return self

    @property
    def table(self):
        return self.spectator.table

    @property
    def on_turn(self):
        return on_turn(self.players)

    @property
    def waiting(self):
        """A seated player other than the viewer, who is not on turn."""
        return next(
            each for each in self.players if each.seat and not each.deciding and each is not self.viewer
        )

    @property
    def result(self):
        return deepcopy(self.spectator.events("result")[-1])

    def move(self, **choice):
        self.on_turn.move(pb.GameMove(**{self.game: choice}))
        return self

    def play(self, moves):
        for _ in range(moves):
            step(self.players)
        return self

    def play_out(self):
        while self.table.HasField("game"):
            self.play(1)
        return self

    def administer(self, **act):
        key = self.world.random.randbytes(8).hex()
        self.admin.ask(administer=pb.Administer(key=key, place=self.place, **act))
        return self

    def ended(self, ending, *, escapes=0):
        """Holds a scene to what its description says."""
        self.world.wait()
        assert not self.table.HasField("game")
        assert (self.result.ending, sum(share.escaped for share in self.result.shares)) == (ending, escapes)
        return self


class TournamentScene(Scene):
    """The first table of two. Nobody can watch it, so the viewer stands for the spectator."""

    def __init__(self, game, *, seed=1):
        self.world, self.game = World(seed=seed), game
        self.night = ClubNight(self.world, 0, game=game, rounds=1, deals=3)
        for name in (*NAMES, "Eve", "Finn"):
            self.night.enter(Viewer(self.world, name))
        self.night.act(begin=True)
        self.players = sorted(self.night.at_table(1), key=lambda each: each.seat)
        self.viewer = self.spectator = self.players[0]

    def start(self):
        self.night.at_table(2)[0].ask(
            ready={"entropy": b"other table", "seed_hash": self.table.status.seed_hash}
        )
        super().start()
        self.night.until(lambda progress: progress.phase == PLAYING)
        return self

    def play_out(self):
        """This table finishes first."""
        while self.table.decision.seats:
            self.play(1)
        self.night.play(self.night.entrants)
        return self
