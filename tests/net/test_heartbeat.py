import pytest
from twisted.internet.address import IPv4Address
from twisted.internet.testing import StringTransportWithDisconnection

from teahouse_server.net.websocket import Listener
from teahouse_server.steady_time import SteadyTime

HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
PING, PONG = b"\x89\x00", b"\x8a\x80\0\0\0\0"


@pytest.fixture
def wire(world):
    connection = Listener(world.context, world.clock).buildProtocol(IPv4Address("TCP", "127.0.0.1", 1))
    transport = StringTransportWithDisconnection()
    transport.protocol = connection
    transport.unregisterProducer = lambda: None  # as a real transport allows
    connection.makeConnection(transport)
    connection.dataReceived(HANDSHAKE)
    transport.clear()
    return transport


def test_a_silent_link_is_pinged_and_found_dead_within_25_seconds(world, wire):
    world.wait(15)
    assert wire.value().startswith(PING)
    assert wire.connected
    world.wait(10)
    assert not wire.connected


def test_a_link_that_answers_pings_lives(world, wire):
    for _ in range(20):
        world.wait(5)
        if wire.value():
            wire.clear()
            wire.protocol.dataReceived(PONG)
    assert wire.connected


def test_the_servers_own_stalls_cost_nobody_time():
    readings = iter([100.0, 100.5, 160.5, 161.0])
    time = SteadyTime(lambda: next(readings))
    assert [time.seconds() for _ in range(3)] == [0.5, 0.5, 1.0]
