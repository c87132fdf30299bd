"""Clients that sit at no table, and time the server's answers to one request at a time."""

from http import HTTPStatus
from secrets import token_hex
from time import perf_counter

from teahouse_protocol import pb
from tests.benchmarks.bench.players.teahouse import Client
from tests.benchmarks.bench.players.wire import HOST, Failure

GAP_S = 0.005


def ping():
    return pb.ClientMessage(ping=pb.Ping())


def read():
    return pb.ClientMessage(get_profile=pb.GetProfile())


def write():
    return pb.ClientMessage(write_post=pb.WritePost(text="Anyone for a game?", key=token_hex(8)))


class Probe:
    def __init__(self):
        self.waits_ms = []
        self.waiting = False
        self._since = 0.0

    def ask(self):
        raise NotImplementedError

    def poll(self):
        """Asks again, once the last answer is a few milliseconds old."""
        if not self.waiting and perf_counter() - self._since > GAP_S:
            self.waiting, self._since = True, perf_counter()
            self.ask()

    def finish(self):
        now = perf_counter()
        self.waits_ms.append(1000 * (now - self._since))
        self.waiting, self._since = False, now


class RequestProbe(Client, Probe):
    def __init__(self, loop, new_request):
        Client.__init__(self, loop)
        Probe.__init__(self)
        self._new_request = new_request
        loop.wait_until(lambda: self.welcomed, "a login")

    def ask(self):
        self.request(self._new_request())

    def answered(self, kind, reply):
        if kind != "welcome":
            self.finish()


class HealthProbe(Probe):
    """Makes a new connection for each check, as a load balancer does."""

    def __init__(self, loop):
        super().__init__()
        self.socket = None
        self._loop = loop

    def ask(self):
        self.socket = self._loop.connect()
        self.socket.sendall(f"GET /healthz HTTP/1.1\r\nHost: {HOST}\r\nConnection: close\r\n\r\n".encode())
        self._loop.add(self)

    def read(self):
        response = self.socket.recv(4096)
        if not response.startswith(b"HTTP/1.1 %d" % HTTPStatus.OK):
            raise Failure(f"the health check got {response[:200]}")
        self.finish()
        self._loop.drop(self)
