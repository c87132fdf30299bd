"""A WebSocket connection to the real adapter, byte by byte, with no socket."""

from http.client import parse_headers
from io import BytesIO
from types import SimpleNamespace

from twisted.internet.address import IPv4Address
from twisted.internet.error import ConnectionDone
from twisted.internet.testing import StringTransport
from twisted.python.failure import Failure

from teahouse_protocol import pb
from teahouse_server.net.client_address import ClientAddresses
from teahouse_server.net.page import Page
from teahouse_server.net.websocket import ServerFactory

MORE, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
PAGE = Page()


def add_factory(world):
    addresses = ClientAddresses(world.settings.trusted_proxies, world.settings.origins)
    page = PAGE if world.settings.serve_page else None
    world.factory = ServerFactory(world.context, world.clock, addresses, page)
    world.factory.world = world
    world.factory._batched_timer = SimpleNamespace(
        call_later=world.clock.callLater
    )  # or it uses the real reactor
    return world.factory


def handshake(**headers):
    fields = {
        "Host": "tea.example:8765",
        "Upgrade": "websocket",
        "Connection": "Upgrade",
        "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Extensions": "permessage-deflate; client_max_window_bits",  # as browsers offer
    } | {name.replace("_", "-"): value for name, value in headers.items()}
    return ("GET /ws HTTP/1.1\r\n" + "".join(f"{k}: {v}\r\n" for k, v in fields.items()) + "\r\n").encode()


def frame(opcode, payload=b"", final=True, mask=b"\x13\x57\x9b\xdf"):
    size = bytes([128 | len(payload)]) if len(payload) < 126 else b"\xfe" + len(payload).to_bytes(2)
    return bytes([final << 7 | opcode]) + size + mask + bytes(b ^ mask[i % 4] for i, b in enumerate(payload))


def request(number=1, **body):
    return frame(BINARY, pb.ClientMessage(id=number, **body).SerializeToString())


class Wire(StringTransport):
    def __init__(self, factory, host="192.0.2.1", opening=None, **headers):
        super().__init__(peerAddress=IPv4Address("TCP", host, 1), lenient=True)
        self.world = factory.world
        self.connected = True
        self.protocol = factory.buildProtocol(self.getPeer())
        self.protocol.makeConnection(self)
        self.feed(handshake(**headers) if opening is None else opening)
        self.response, _, rest = self.value().partition(b"\r\n\r\n")
        self.clear()
        self.write(rest)

    def registerProducer(self, producer, streaming):
        super().registerProducer(producer, streaming)
        while self.producer and not streaming:
            producer.resumeProducing()

    def unregisterProducer(self):
        self.producer = None

    def loseConnection(self):
        if self.connected:
            self.connected = False
            self.world.clock.callLater(0, self.protocol.connectionLost, Failure(ConnectionDone()))

    abortConnection = loseConnection

    def feed(self, data):
        if self.connected and self.producerState == "producing":
            self.protocol.dataReceived(data)

    def put(self, *args, **options):
        self.feed(frame(*args, **options))

    def frames(self):
        """Takes what has been written."""
        data, found = self.value(), []
        self.clear()
        while data:
            start = {126: 4, 127: 10}.get(data[1], 2)
            end = start + (data[1] if start == 2 else int.from_bytes(data[2:start]))
            found.append((data[0] & 15, data[start:end]))
            data = data[end:]
        return found

    def messages(self):
        return [pb.ServerMessage.FromString(payload) for opcode, payload in self.frames() if opcode == BINARY]

    def close_code(self):
        return next(
            (int.from_bytes(payload[:2]) for opcode, payload in self.frames() if opcode == CLOSE), None
        )

    def ask(self, **body):
        self.feed(request(**body))
        self.world.wait()
        return next(message for message in self.messages() if message.HasField("reply"))

    def logged_in(self, token=""):
        self.welcome = self.ask(login={"token": token} if token else {"guest": {}})
        return self


def get(factory, line="GET /", **headers):
    """A plain HTTP request's status, headers and body."""
    fields = {"Host": "tea.example:8765"} | {name.replace("_", "-"): value for name, value in headers.items()}
    head = f"{line} HTTP/1.1\r\n" + "".join(f"{k}: {v}\r\n" for k, v in fields.items()) + "\r\n"
    wire = Wire(factory, opening=head.encode())
    assert not wire.connected
    factory.world.wait(0)
    status, _, rest = wire.response.partition(b"\r\n")
    return int(status.split()[1]), parse_headers(BytesIO(rest)), wire.value()
