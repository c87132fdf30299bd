"""The WebSocket adapter, on the real reactor and real sockets."""

import gc
from collections import Counter
from types import SimpleNamespace

import pytest
import pytest_twisted
from twisted.internet import reactor, threads
from twisted.internet.defer import Deferred
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from teahouse_protocol import pb
from teahouse_server.api.session import Session
from teahouse_server.app import build_server
from teahouse_server.net.server import wait_until
from teahouse_server.net.websocket import Connection
from teahouse_server.settings.schema import Listener, Settings
from teahouse_server.table.table import Table
from tests.support.real.raw import Raw
from tests.support.world import memory_engine, refused


@pytest_twisted.async_yield_fixture()
async def server():
    server = build_server(reactor, Settings(listeners=(Listener(port=0),)), memory_engine())
    await Deferred.fromCoroutine(server.start())
    yield server
    await Deferred.fromCoroutine(server.stop())


def converse(server, *sent, path="/ws"):
    """Send from another thread; gives the greeting and the first reply or the close frame."""

    def talk():
        with connect(f"ws://127.0.0.1:{server.port_numbers[0]}{path}", proxy=None) as socket:
            greeting = pb.ServerMessage.FromString(socket.recv(10)).greeting
            try:
                for message in sent:
                    socket.send(message)
                return greeting, pb.ServerMessage.FromString(socket.recv(10)).reply
            except ConnectionClosed as closed:
                return greeting, closed.rcvd

    return threads.deferToThread(talk)


@pytest_twisted.ensureDeferred
async def test_the_greeting_comes_first_and_a_ping_needs_no_login(server):
    greeting, reply = await converse(server, pb.ClientMessage(id=7, ping={}).SerializeToString())
    assert (greeting.protocol_version, greeting.limits.message_bytes) == (1, 4096)
    assert reply == pb.Reply(id=7, done={})


@pytest.mark.parametrize(
    ("sent", "code", "cause"),
    [
        (b"\xff\xff\xff", pb.CLOSE_CODE_MALFORMED, "not a ClientMessage"),
        ('{"login": {}}', pb.CLOSE_CODE_TEXT_MESSAGE, "binary"),
        (bytes(4097), pb.CLOSE_CODE_TOO_BIG, "at most 4096 bytes"),
        ([bytes(3000), bytes(3000)], pb.CLOSE_CODE_TOO_BIG, "at most 4096 bytes"),
    ],
    ids=["garbage", "text", "big", "big in fragments"],
)
@pytest_twisted.ensureDeferred
async def test_what_is_no_request_gets_a_close_code_and_its_cause(server, sent, code, cause):
    _, close = await converse(server, sent)
    assert close.code == code
    assert cause in close.reason


@pytest.mark.parametrize("sent", [b"", b"\x08\x01", b"\x08\x01\xfa\x7f\x00", b"\x12\x00"])
@pytest_twisted.ensureDeferred
async def test_an_empty_unknown_or_unnumbered_request_is_refused(server, sent):
    _, reply = await converse(server, sent)
    assert reply.error.code == pb.ERROR_CODE_UNKNOWN_REQUEST


@pytest_twisted.ensureDeferred
async def test_other_paths_are_not_found(server):
    with pytest.raises(InvalidStatus, match="404"):
        await converse(server, path="/")


@pytest_twisted.ensureDeferred
async def test_connections_and_tables_are_freed_though_frozen(server):
    def come_and_go():
        player = Raw(SimpleNamespace(url=f"ws://127.0.0.1:{server.port_numbers[0]}/ws"))
        player.ask(sit={"room_id": "doudizhu-3"})
        for body in ({"add_bot": {}}, {"add_bot": {}}, {"ready": {}}):
            player.ask(**body)
        player.until(lambda table: table.HasField("game"))
        gc.freeze()
        with refused(pb.ERROR_CODE_STALE_DECISION):
            player.ask(make_move={})
        player = player.again()
        player.ask(leave={"accept": {"points": 99}})
        player.socket.close()

    def alive():
        return [
            type(each).__name__
            for each in gc.get_objects()
            if issubclass(type(each), Connection | Session | Table)
        ]

    gc.collect()
    before = alive()
    try:
        await threads.deferToThread(come_and_go)
        await Deferred.fromCoroutine(wait_until(reactor, lambda: not server.factory.sockets, 10))
        for _ in range(2):  # a commit holds the table that it closes, until it has answered all its jobs
            await server.context.store.flush()
        gc.collect()
    finally:
        gc.unfreeze()
    assert Counter(alive()) - Counter(before) == {}
