"""The fast paths give, byte for byte, what the libraries' own paths give."""

import random
import socket
import ssl
from contextlib import suppress

import pytest
import trustme
from twisted.internet import tcp
from twisted.internet.testing import MemoryReactor
from twisted.protocols.tls import TLSMemoryBIOFactory

from teahouse_protocol import pb
from teahouse_server.net import fast_path, http
from teahouse_server.net.tls import Certificate
from teahouse_server.settings.schema import Mode
from tests.support.real.wire import (
    BINARY,
    CLOSE,
    MORE,
    PAGE,
    PING,
    TEXT,
    Wire,
    add_factory,
    frame,
    handshake,
    request,
)
from tests.support.world import World


def stream_of_frames(chance):
    for number in range(1, 40):
        message = pb.ClientMessage(id=number, say={"text": "x" * chance.choice([0, 5, 118, 119, 120, 300])})
        payload, mask = message.SerializeToString(), chance.randbytes(4)
        disguised = request(ping={})
        yield from chance.choices(
            [
                [frame(BINARY, payload, mask=mask)],
                [frame(BINARY, payload[:2], final=False), frame(PING, b"hi"), frame(MORE, payload[2:])],
                [frame(BINARY)],
                [
                    bytes([0x82, 128 | len(disguised)]) + bytes(4),
                    disguised,
                ],  # a payload that looks like a frame
                [frame(BINARY, payload[:2], final=False), frame(BINARY, payload)],
                [frame(TEXT, b"hi")],
                [frame(CLOSE)],
                [b"\x82\x02\x08\x01"],  # not masked
                [b"\xc2" + frame(BINARY, payload)[1:]],  # a reserved bit
            ],
            weights=[100, 20, 5, 1, 1, 1, 1, 1, 1],
        )[0]


def heard(seed):
    """What the server writes when the frames arrive whole, split or joined."""
    chance = random.Random(seed)
    wire, held = Wire(add_factory(World())), b""
    for data in stream_of_frames(chance):
        held += data
        cut = chance.choice([0, len(held), len(held), len(held), chance.randrange(len(held))])
        wire.feed(held[:cut])
        held = held[cut:]
    return wire.response, wire.value()


@pytest.mark.parametrize("seed", range(25))
def test_reading(seed, monkeypatch):
    with_fast_paths = heard(seed)
    monkeypatch.setattr(fast_path, "ENABLED", False)
    assert heard(seed) == with_fast_paths


def test_the_fast_path_is_really_taken():
    connection = Wire(add_factory(World())).protocol
    assert fast_path.whole_message(connection, frame(BINARY, b"\0tea")) == b"\0tea"


class Socketed:
    """The adapter on Twisted's real TCP transport, with a small socket buffer that a test drains."""

    def __init__(self, opening=None):
        self.opening = opening or handshake()
        self.world = World(mode=Mode(load_test=True))
        ours, self.theirs = socket.socketpair()
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        self.theirs.setblocking(False)
        adapter = self.adapter(add_factory(self.world))
        self.transport = tcp.Server(ours, adapter, ("127.0.0.1", 1), None, 0, MemoryReactor())
        self.transport.getHost = self.transport.getPeer
        adapter.makeConnection(self.transport)
        self.shake_hands()

    def adapter(self, factory):
        self.connection = factory.buildProtocol(None)
        return self.connection

    def shake_hands(self):
        self.connection.dataReceived(self.opening)

    def drain(self, turns):
        received = b""
        for _ in range(turns):
            self.transport.doWrite()
            try:
                received += self.theirs.recv(3000)
            except BlockingIOError:
                break
        return received


def written(seed, kind=Socketed):
    chance, link, received = random.Random(seed), kind(), b""
    assert bool(link.connection._fast_write) == fast_path.ENABLED
    for _ in range(60):
        link.connection.send(chance.randbytes(chance.choice([1, 30, 125, 126, 5000, 65_535, 65_536])))
        if chance.random() < 0.2:
            link.connection.sendPing()
        received += link.drain(chance.choice([0, 1, 100, 100]))
    link.connection.close(pb.CLOSE_CODE_RESTARTING, "")
    link.connection.send(b"too late")
    return received + link.drain(10_000)


@pytest.mark.parametrize("seed", range(5))
def test_writing_in_parts(seed, monkeypatch):
    with_fast_paths = written(seed)
    monkeypatch.setattr(fast_path, "ENABLED", False)
    assert written(seed) == with_fast_paths
    assert with_fast_paths.endswith(b"\x88\x02\x03\xf4")


def test_the_limit_on_queued_bytes_holds_and_a_broken_socket_raises_nothing():
    link = Socketed()
    for _ in range(3000):
        link.connection.send(bytes(1000))
    assert 2**20 < link.transport._tempDataLen < 2**20 + 2**17
    assert link.world.context.counters.closes == {pb.CLOSE_CODE_TOO_SLOW: 1}
    broken = Socketed()
    broken.drain(10)
    broken.theirs.close()
    broken.connection.send(b"anyone?")
    assert broken.transport.doWrite() is not None  # Twisted learns that the connection is lost


class Encrypted(Socketed):
    """The same, through Twisted's real TLS, with the standard library's at the other end."""

    def adapter(self, factory):
        authority = trustme.CA()
        with authority.issue_cert("teahouse.test").private_key_and_cert_chain_pem.tempfile() as path:
            tls = TLSMemoryBIOFactory(Certificate(path, ""), False, factory, self.world.clock)
            self.tls = tls.buildProtocol(None)
            self.incoming, self.outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
            context = ssl.create_default_context(cadata=authority.cert_pem.bytes().decode())
            self.client = context.wrap_bio(self.incoming, self.outgoing, server_hostname="teahouse.test")
            self.connection = self.tls.wrappedProtocol
            return self.tls

    def shake_hands(self):
        for _ in range(2):
            with suppress(ssl.SSLWantReadError):
                self.client.do_handshake()
            self.tls.dataReceived(self.outgoing.read())
            self.incoming.write(super().drain(10))
        self.client.write(self.opening)
        self.tls.dataReceived(self.outgoing.read())

    def drain(self, turns):
        if turns:
            self.world.clock.advance(0)
        self.incoming.write(super().drain(turns))
        received = b""
        with suppress(ssl.SSLWantReadError):
            while data := self.client.read(2**16):
                received += data
        return received


@pytest.mark.parametrize("seed", range(3))
def test_tls_carries_the_same_bytes_in_the_same_order(seed):
    assert written(seed, Encrypted) == written(seed)


def test_a_message_over_tls_waits_for_no_turn_of_the_reactor():
    link = Encrypted()
    link.drain(10)
    link.connection.send(b"tea")
    link.incoming.write(sent := link.theirs.recv(3000))
    assert b"tea" not in sent and link.client.read() == b"\x82\x03tea"


@pytest.mark.parametrize("kind", [Socketed, Encrypted])
def test_a_slow_reader_of_the_page_holds_a_piece_of_it_and_gets_the_whole(kind):
    link = kind(b"GET / HTTP/1.1\r\nHost: teahouse.test\r\n\r\n")
    received, most_held = b"", 0
    for _ in range(400):
        received += link.drain(1)
        most_held = max(most_held, len(link.transport.dataBuffer) + link.transport._tempDataLen)
    assert received.partition(b"\r\n\r\n")[2] == PAGE.by_path["/"].plain
    assert most_held < 2 * http.PIECE_BYTES
