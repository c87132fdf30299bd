"""Arbitrary input to every parser, and to the dispatcher. FUZZ=200 runs two hundred times as much."""

import os
import random
import re
from contextlib import suppress

import pytest
from google.protobuf.descriptor import FieldDescriptor

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.app import GAMES
from teahouse_server.lobby.runner import Runner
from teahouse_server.net.client_address import ClientAddresses
from teahouse_server.settings import load
from teahouse_server.settings.default_rooms import DEFAULT_ROOMS
from teahouse_server.settings.schema import Mode
from teahouse_server.storage.schema import metadata
from teahouse_server.table import journal
from teahouse_server.validation import clean_name, name_key
from tests.support.real.wire import Wire, add_factory, frame, handshake, request
from tests.support.settings import EXAMPLE
from tests.support.world import World, begun, deal

SEEDS = range(2 * int(os.environ.get("FUZZ", 1)))
SCRAPS = [
    *"34456TJQKA2SX01 ,+.:[]{}=\"'#\\\n\0\x1b%-_/小大王３İß\u202e\U0010ffff",
    " over ",
    "10",
    "::",
    "1e999",
    "9" * 20,
]


def scribble(chance, most=12):
    return "".join(chance.choices(SCRAPS, k=chance.randrange(most)))


def mutated(chance, data):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data) + 1)
        data[at : at + chance.choice([0, 1, 1, 8])] = chance.choice(
            [chance.randbytes(1), scribble(chance, 3).encode()]
        )
    return bytes(data)


@pytest.fixture(params=SEEDS)
def chance(request):
    return random.Random(request.param)


def test_the_readers_of_text(chance):
    peers = ClientAddresses(["10.0.0.0/8"], [])
    for _ in range(1000):
        text = scribble(chance, 20)
        for rules in GAMES.values():
            verdict, reason = rules.judge(text)
            assert re.fullmatch("[a-z_-]+", verdict)
            assert reason.isprintable()
        assert peers.address("10.0.0.1", text) != "None"
        assert not peers.allows_origin(f"http://{text}x", "tea.example")
        with suppress(Refusal):
            name = clean_name(text)
            assert name.isprintable()
            assert name_key(clean_name(name)) == name_key(name)


def test_the_settings_reader(chance):
    lines = re.findall(r"(?m)^#([\w\[].*)", EXAMPLE)
    values = [
        "-1",
        "0",
        "1e400",
        "nan",
        "true",
        '""',
        '"~nobody"',
        "[]",
        "[1]",
        "{}",
        "{a = 1}",
        "[{}]",
        "2026-01-01",
        "9" * 30,
    ]
    for _ in range(60):
        changed, at = list(lines), chance.randrange(len(lines))
        key = changed[at].partition("=")[0].strip("[] ")
        changed[at] = chance.choice([f"{key} = {chance.choice(values)}", f"[{key}]", f"[[{key}]]", ""])
        text = "\n".join(changed).encode()
        for data in (text, mutated(chance, text), chance.randbytes(20)):
            try:
                load.to_toml(load.parse(data, GAMES, DEFAULT_ROOMS), GAMES)
            except load.SettingsError as fault:
                assert str(fault).isprintable()


def test_handshakes_and_frames(chance, caplog):
    world = World(mode=Mode(load_test=True))
    entrance = add_factory(world)
    for _ in range(60):
        Wire(entrance, opening=mutated(chance, handshake(Origin="http://localhost", X_Forwarded_For="::1")))
        wire = Wire(entrance)
        frames = [
            request(login={"guest": {}}),
            frame(chance.randrange(16), chance.randbytes(3), chance.random() < 0.5),
        ]
        for _ in range(5):
            data = chance.choice(
                [*frames, mutated(chance, frames[0]), frame(2, chance.randbytes(chance.randrange(9)))]
            )
            cut = chance.randrange(len(data) + 1)
            wire.feed(data[:cut])
            wire.feed(data[cut:])
    world.wait(100)
    assert (entrance.sockets, world.context.presence.online, world.context.counters.faults) == (0, {}, 0)
    assert [each for each in caplog.messages if "through a proxy" not in each] == []


def fill(chance, message, words, numbers):
    """Well-formed, and often meaningful: its values are mostly ones that the server knows."""
    descriptor = message.DESCRIPTOR
    chosen = [chance.choice(oneof.fields) for oneof in descriptor.oneofs]
    for field in descriptor.fields:
        if (field.containing_oneof and field not in chosen) or chance.random() < 0.1:
            continue
        if field.type == FieldDescriptor.TYPE_MESSAGE:
            inner = getattr(message, field.name).add() if field.is_repeated else getattr(message, field.name)
            inner.SetInParent()
            fill(chance, inner, words, numbers)
            continue
        match field.type:
            case FieldDescriptor.TYPE_STRING:
                value = chance.choice(words) if chance.random() < 0.7 else scribble(chance)
            case FieldDescriptor.TYPE_BYTES:
                value = chance.randbytes(chance.choice([0, 0, 0, 32, 40]))
            case FieldDescriptor.TYPE_BOOL:
                value = chance.random() < 0.6
            case FieldDescriptor.TYPE_UINT32:
                value = chance.choice([*numbers, 2**31, 2**32 - 1])
            case FieldDescriptor.TYPE_UINT64:
                value = chance.choice([*numbers, 2**53, 2**64 - 1])
            case _:
                value = chance.choice([0, 1, 1, 2, -1, 2**31 - 1, -(2**31)])
        if field.is_repeated:
            getattr(message, field.name).extend([value] * chance.randrange(7))
        else:
            setattr(message, field.name, value)


def state_of(world):
    """All but the traces of a refused Sit: an id, a table opened and closed, and where to look for a name."""
    traces = {"counters", "tables", "headers", "journal", "recent_entries", "sittings"}
    tables = sorted(set(metadata.tables) - traces)
    context = world.context
    presence = context.presence
    return (
        [sorted(world.sql(f"SELECT * FROM {name}"), key=repr) for name in tables],
        [(journal.encode(each.table.state), dict(each.viewers)) for each in context.tables.runners.values()],
        (dict(presence.seats), world.watching(), dict(presence.online), context.node.draining),
    )


@pytest.mark.parametrize(
    "engine", ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)], indirect=True
)
def test_well_formed_requests_in_any_order_and_state(engine, chance, monkeypatch):
    monkeypatch.setattr("teahouse_server.accounts.passwords.digest", lambda password: f"hash of {password}")
    monkeypatch.setattr(
        "teahouse_server.accounts.passwords._matches", lambda stored, typed: stored == f"hash of {typed}"
    )
    monkeypatch.setattr("tests.support.world.Client.may_miss_updates", True)
    world = World(seed=chance.random(), mode=Mode(development=True), engine=engine)
    clients = [*begun(world), *deal(world), world.admin(), world.admin(), world.guest()]
    # From here the tables' timers ring only between requests, so that any change is the request's.
    ring = Runner._on_timer
    monkeypatch.setattr(Runner, "schedule_timer", lambda runner: None)
    for runner in world.context.tables.runners.values():
        runner.halt()
        runner.running = True
    accepted = 0
    for _ in range(400):
        world.wait(chance.choice([0, 0, 0, 2]))
        for runner in list(world.context.tables.runners.values()):
            ring(runner)
        world.wait()
        place = chance.randrange(len(clients))
        client = clients[place]
        if client.session is None:
            client = clients[place] = world.connect()
        table = client.table or pb.TableSnapshot()
        words = ["bobing", "doudizhu", "bobing-1", "doudizhu-3", "coins", "1-1", "1", "", "", table.code]
        words += [
            chance.choice(clients).token,
            chance.choice(world.sql("SELECT name FROM accounts ORDER BY id"))[0],
        ]
        message = pb.ClientMessage()
        fill(chance, message, words, [0, 0, 1, 2, 3, 4, 12, table.table_id, table.decision.id])
        if not (kind := message.WhichOneof("request")):
            continue
        client.session.client.welcomed_through = None  # any request at all marks missed results as told
        before = state_of(world)
        try:
            client.ask(**{kind: getattr(message, kind)})
            accepted += 1
        except Refusal as refusal:
            assert refusal.message.isprintable()
            if refusal.code != pb.ERROR_CODE_REDIRECT:  # which ends the connection
                assert state_of(world) == before, message
    assert (world.context.counters.faults, world.audit()) == (0, [])
    assert accepted > 20
