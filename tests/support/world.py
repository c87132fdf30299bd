"""The real server and the client's real table state, joined in memory on a fake clock."""

import random
import sqlite3
from contextlib import nullcontext, suppress

import pytest
from msgspec.structs import replace
from sqlalchemy import StaticPool, create_engine, event, text
from sqlalchemy.exc import OperationalError
from twisted.internet.defer import Deferred
from twisted.internet.task import Clock

from teahouse_client.snapshot import Gap, apply_update
from teahouse_protocol import pb
from teahouse_protocol.cards import rank_of, read_ranks
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.session import Session
from teahouse_server.app import GAMES, assemble
from teahouse_server.cluster.membership import SIGN_OF_LIFE_S
from teahouse_server.moderation import act_log, acts
from teahouse_server.settings.schema import ORDINARY, Limits, Rate, Rates, Settings
from teahouse_server.storage import audit, database, recent_entries
from teahouse_server.table import inputs

MOMENT = 0.03
"""Enough for a few commits in a row."""
EPOCH = 1_800_000_000
UNHURRIED = Settings(
    limits=Limits(fast_bot_ms=0), rates=Rates(**dict.fromkeys(Rates.__struct_fields__, Rate(10**7, 1)))
)
"""On a fake clock, tests ask faster than any client may."""


def memory_engine():
    options = {"isolation_level": None, "check_same_thread": False}
    engine = create_engine("sqlite://", poolclass=StaticPool, connect_args=options)
    event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA foreign_keys=ON"))
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    database.migrate(engine)
    return engine


def refused(code):
    return pytest.raises(Refusal, check=lambda refusal: refusal.code == code)


class World:
    def __init__(
        self, *rooms, seed=1, games=GAMES, mode=ORDINARY, settings=None, engine=None, clock=None, workers=None
    ):
        self.settings = replace(settings or UNHURRIED, rooms=rooms)
        self.engine = engine or memory_engine()
        self.random = random.Random(seed)
        self.games = games
        self.mode = mode
        self.workers = workers
        self.broken = False
        """While set, every commit fails as on a full disk."""
        self.clients = []
        self.epoch = EPOCH
        event.listen(self.engine, "commit", self._commit)
        self.start(clock)

    def _commit(self, connection):
        if self.broken:
            connection.connection.rollback()
            raise OperationalError("COMMIT", None, sqlite3.OperationalError("database or disk is full"))

    def start(self, clock=None):
        self.clock = clock or Clock()
        self.context = assemble(
            self.settings,
            self.engine,
            self.clock,
            mode=self.mode,
            games=self.games,
            epoch=lambda: self.epoch,
            random_bytes=self.random.randbytes,
            workers=self.workers,
        )
        recovered = []
        Deferred.fromCoroutine(self.context.deployment.start(self.settings.advertise)).addBoth(
            recovered.append
        )
        self.wait(MOMENT)
        if not recovered:  # a node looks for a sign of life in the one that had its URL
            self.wait(SIGN_OF_LIFE_S + MOMENT)
        (outcome,) = recovered
        if outcome is not None:
            outcome.raiseException()

    def crash(self):
        """As `kill -9`: nothing more is stored or sent."""
        for client in self.clients:
            client.session = None
        self.context.store.close()
        self.clock = None

    def restart(self):
        self.crash()
        self.start()

    def wait(self, seconds=MOMENT):
        """Let time pass, with each timer firing at its own instant."""
        clock = self.clock
        end = clock.seconds() + seconds
        while (due := min((call.getTime() for call in clock.getDelayedCalls()), default=end)) < end:
            clock.advance(max(0, due - clock.seconds()))
        clock.advance(end - clock.seconds())

    def commit_once(self):
        """And not the next, which may be due at the same instant."""
        call = self.context.store._timer
        commit = call.func
        call.cancel()
        commit()

    def connect(self, address="", **details):
        return Client(self).connect(address, **details)

    def guest(self, name="", **guest):
        client = self.connect()
        client.log_in(guest=pb.Login.Guest(name=name, **guest))
        return client

    def admin(self):
        client = self.guest()
        self.sql("UPDATE accounts SET admin = true WHERE id = :id", id=client.id)
        return client

    def seated(self, room, count):
        """New guests at one table, in seat order."""
        clients = [self.guest() for _ in range(count)]
        clients[0].ask(sit=pb.Sit(room_id=room, alone=True))
        for client in clients[1:]:
            client.ask(sit=pb.Sit(table_id=clients[0].table.table_id))
        return clients

    def watching(self):
        """The table that each spectator watches."""
        presence = self.context.presence
        return {user: user.viewing for user in presence.online.values() if presence.is_watching(user)}

    def sql(self, statement, **values):
        """A statement on `journal` finds every entry there."""
        with self.engine.begin() as connection:
            if "journal" in statement and self.engine.dialect.name == "sqlite":
                recent_entries.file_without_index(connection)
                last = "SELECT max(id) FROM recent_entries"  # it stays, so that ids go on from it
                connection.execute(text(f"DELETE FROM recent_entries WHERE id < ({last})"))
            result = connection.execute(text(statement), values)
            return [tuple(row) for row in result] if result.returns_rows else None

    def logged_acts(self, language="en"):
        """Each in words, with the id of the player whom it concerns."""
        rows = self.sql("SELECT act, reason, player_id FROM admin_acts ORDER BY id")
        return [(act_log.in_words(acts.decode(act), why, language), player) for act, why, player in rows]

    def audit(self):
        with self.engine.begin() as connection:
            return list(audit.discrepancies(connection))


class Client:
    """A raw client: it sends what it is told to, and keeps all that it hears."""

    may_miss_updates = False

    def __init__(self, world, token=""):
        self.world = world
        self.token = token
        self.table = None
        self.heard = []
        self.replies = {}
        self.session = None
        self.close_code = None
        self._last_id = 0
        world.clients.append(self)

    # The server's socket

    def send(self, data):
        if self.session is None and self.heard:
            return
        message = pb.ServerMessage.FromString(data)
        self.heard.append(message)
        if message.HasField("snapshot"):
            self.table = pb.TableSnapshot.FromString(message.snapshot.SerializeToString())
        elif message.HasField("update"):
            with suppress(Gap) if self.may_miss_updates else nullcontext():
                assert apply_update(self.table, message.update)
        if message.HasField("reply"):
            assert message.reply.id not in self.replies
            self.replies[message.reply.id] = message.reply

    def close(self, code, reason, provoked=False):
        if self.session is not None:
            self.close_code = code
            self.hang_up()

    # The connection

    def connect(self, address="", **details):
        self.session = Session(self, self.world.context, address, **details)
        return self

    def hang_up(self):
        session, self.session = self.session, None
        session.closed()

    def drop(self):
        self.hang_up()
        self.world.wait()

    def log_in(self, **method):
        self.welcome = self.ask(login=pb.Login(**method)).welcome
        self.token = self.welcome.token or self.token
        self.id = self.welcome.account.id
        return self.welcome

    def again(self):
        """The same player on a new connection."""
        client = Client(self.world, self.token).connect()
        client.log_in(token=self.token)
        return client

    # Requests

    def post(self, **request):
        """Send without waiting; gives the request's id."""
        self._last_id += 1
        self.session.receive(pb.ClientMessage(id=self._last_id, **request).SerializeToString())
        return self._last_id

    def ask(self, **request):
        request_id = self.post(**request)
        for _ in range(20):  # a few take more commits than a moment has, or wait for another node
            self.world.wait()
            if request_id in self.replies:
                break
        reply = self.replies[request_id]
        if reply.HasField("error"):
            raise Refusal.from_error(reply.error)
        return reply

    def answer(self, move):
        """A MakeMove for the open decision."""
        return pb.MakeMove(table_id=self.table.table_id, decision_id=self.table.decision.id, move=move)

    def move(self, move):
        return self.ask(make_move=self.answer(move))

    def hint(self):
        return self.ask(get_hints=pb.GetHints()).hints.moves[0]

    def account(self):
        return self.ask(get_account=pb.GetAccount()).account

    def administer(self, room=None, **act):
        place = pb.Place(room_id=room) if room else None
        key = self.world.random.randbytes(8).hex()
        return self.ask(administer=pb.Administer(key=key, place=place, **act))

    def escape(self):
        quote = self.ask(leave=pb.Leave()).quote
        assert self.ask(leave=pb.Leave(accept=quote)).HasField("done")
        return quote

    # What it knows

    @property
    def seat(self):
        return self.table.your_seat

    @property
    def deciding(self):
        return self.session is not None and self.seat in self.table.decision.seats

    @property
    def ranks(self):
        return [
            rank_of(card)
            for hand in self.table.view.doudizhu.hands
            if hand.seat == self.seat
            for card in hand.cards
        ]

    def sees(self, number):
        return next((seat for seat in self.table.seats if seat.number == number), None)

    def events(self, kind):
        return [getattr(e, kind) for message in self.heard for e in message.update.events if e.HasField(kind)]

    def timeless(self):
        """The table, less the one field that changes by itself."""
        table = pb.TableSnapshot.FromString(self.table.SerializeToString())
        if table.HasField("decision"):
            table.decision.ClearField("remaining_ms")
        return table


def doudizhu(**choice):
    return pb.GameMove(doudizhu=pb.Doudizhu.Move(**choice))


def play(cards):
    return doudizhu(play=pb.Doudizhu.Selection(ranks=read_ranks(cards) if isinstance(cards, str) else cards))


PASS = doudizhu(pass_turn=pb.Doudizhu.Pass())


def deal(world, room="doudizhu-3", seats=3):
    """Players who have just been dealt their cards."""
    players = world.seated(room, seats)
    for player in players:
        player.ask(ready=pb.Ready())
    return players


def on_turn(players):
    return next(player for player in players if player.deciding)


def step(players):
    """Whoever is to decide plays their first hint."""
    player = on_turn(players)
    return player.move(player.hint())


def in_play(world, room="doudizhu-3", seats=3):
    """Players in the order of play, the landlord first and on lead."""
    players = deal(world, room, seats)
    while players[0].table.view.doudizhu.phase != pb.Doudizhu.PHASE_PLAY:
        step(players)
    first = players.index(on_turn(players))
    return players[first:] + players[:first]


def play_out(players):
    while any(player.deciding for player in players):
        step(players)
    return players[0].table.last_result


ROLL = pb.GameMove(bobing={})


def begun(world, room="bobing-1", seats=3):
    """Players of a Bo Bing game that has just begun, in the order of play."""
    players = world.seated(room, seats)
    players[0].ask(begin=pb.Begin())
    first = players.index(on_turn(players))
    return players[first:] + players[:first]


def leaver_with_a_reward_due(world):
    """A player who has left a rewarded game with cakes, and a function that ends that game at once."""
    world.admin().administer(rewards=True)
    leaver, *_ = players = begun(world)
    for _ in range(15):
        step(players)
    leaver.ask(leave=pb.Leave())
    runner = world.context.tables.runners[leaver.table.table_id]
    return leaver, lambda: runner.submit(inputs.Stop())


def keep_playing(world, players, seconds):
    """Those present play slowly, never timing out, and pass when they can so that the deal lasts."""
    end = world.clock.seconds() + seconds
    while (left := end - world.clock.seconds()) > 0:
        world.wait(min(left, 20))
        if left > 21 and (player := next((each for each in players if each.deciding), None)):
            player.move(PASS if player.table.view.doudizhu.HasField("to_beat") else player.hint())


def refused_because(cause, field=None):
    return pytest.raises(Refusal, check=lambda each: each.cause == cause and field in (None, each.field))
