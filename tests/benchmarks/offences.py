"""Misbehaving clients: one for each limit. Each does its worst once, and gives what the server did."""

import itertools
import secrets
import socket
import time

from teahouse_protocol import pb
from tests.support.real.wire import BINARY, CLOSE, MORE, PING, frame, handshake, request

DROPPED = "dropped"


class Offender:
    """Calls the server on loopback, from loopback addresses of its own."""

    def __init__(self, port, network):
        self.port = port
        self.network = network
        self.held = []
        self.token = ""

    def dial(self, host=1, opening=None):
        link = socket.create_connection(("127.0.0.1", self.port), 15, (f"127.0.{self.network}.{host}", 0))
        link.sendall(handshake() if opening is None else opening)
        return link

    def open(self, host=1):
        """Gives the link, and its first message or how it ended."""
        link = Reader(self.dial(host))
        while link.stream.readline().strip():
            pass
        return link, link.next()

    def player(self, *, new=False, host=1, heed=True):
        link, greeting = self.open(host)
        if isinstance(greeting, str):
            raise Stopped(greeting)
        reply = link.ask(heed=heed, login={"token": self.token} if self.token and not new else {"guest": {}})
        self.token = reply.welcome.token or self.token
        return link


class Stopped(Exception):
    """By this close code or error code."""


class Reader:
    def __init__(self, link):
        self.link, self.stream = link, link.makefile("rb")

    def next(self):
        while len(head := self.stream.read(2)) == 2:
            size = int.from_bytes(self.stream.read({126: 2, 127: 8}[head[1]])) if head[1] > 125 else head[1]
            payload = self.stream.read(size)
            if head[0] & 15 == CLOSE:
                return pb.CloseCode.Name(int.from_bytes(payload[:2])).removeprefix("CLOSE_CODE_")
            if head[0] & 15 == BINARY:
                return pb.ServerMessage.FromString(payload)
            self.link.sendall(frame(10))
        return DROPPED

    def ask(self, *, heed=True, **body):
        self.link.sendall(request(**body))
        while not isinstance(message := self.next(), str):
            if heed and message.reply.HasField("error"):
                raise Stopped(pb.ErrorCode.Name(message.reply.error.code).removeprefix("ERROR_CODE_"))
            if message.HasField("reply"):
                return message.reply
        raise Stopped(message)

    def end(self):
        while not isinstance(message := self.next(), str):
            pass
        raise Stopped(message)


def _pour(data):
    def offence(offender):
        link, _ = offender.open()
        link.link.sendall(data)
        link.end()

    return offence


def _repeat(body, *, heed=True, first=None):
    def offence(offender):
        link = offender.player()
        if first:
            link.ask(heed=False, **first)
        for _ in range(5000):
            link.ask(heed=heed, **body())

    return offence


def _hold(body):
    def offence(offender):
        link = offender.player(new=True)
        link.ask(**body)
        offender.held.append(link)

    return offence


def handshake_size(offender):
    with offender.dial(opening=b"GET /ws HTTP/1.1\r\n" + b"x" * 60_000) as link:
        raise Stopped(link.recv(12).decode() or DROPPED)


def _idle(opening):
    def offence(offender):
        links = [offender.dial(opening=opening) for _ in range(200)]
        if opening:
            links[0].recv(1)
            raise Stopped(DROPPED)
        link = Reader(links[0])
        while link.stream.readline().strip():
            pass
        link.end()

    return offence


def _connections(hosts):
    def offence(offender):
        # They log in: while a seat is offline, a caller too many is told so only then.
        for _ in range(10):
            offender.held.append(offender.player(new=True, host=next(hosts), heed=False))

    return offence


def wrong_passwords(offender):
    link, _ = offender.open()
    for _ in range(10):
        reply = link.ask(heed=False, login={"password": {"name": secrets.token_hex(1), "password": "guess"}})
        if reply.error.code == pb.ERROR_CODE_RATE_LIMITED:
            raise Stopped("RATE_LIMITED")


def never_reading(offender):
    link = offender.player()
    for _ in range(1000):
        link.link.sendall(request(list_results={"game": "doudizhu", "page": {"size": 50}}))
        time.sleep(0.01)


SIT = {"sit": {"room_id": "bobing-1"}}
OFFENCES = {
    "message size": (_pour(frame(BINARY, bytes(60_000))), "TOO_BIG"),
    "fragments": (_pour(frame(BINARY, final=False) + frame(MORE, final=False) * 10_000), "TOO_BIG"),
    "handshake size": (handshake_size, "HTTP/1.1 431"),
    "handshake time": (_idle(b"GET /ws"), DROPPED),
    "time to log in": (_idle(None), "LOGIN_TIMEOUT"),
    "pending requests": (_pour(request(login={"token": "x"}) * 3000), "FLOODING"),
    "WebSocket pings": (_pour(frame(PING) * 10_000), "FLOODING"),
    "request rate": (_repeat(lambda: {"ping": {}}, heed=False), "FLOODING"),
    "heavy requests": (
        _repeat(lambda: {"list_results": {"game": "doudizhu", "page": {"size": 50}}}),
        "RATE_LIMITED",
    ),
    "page size": (_repeat(lambda: {"read_board": {"page": {"size": 10**6}}}), "INVALID_ARGUMENT"),
    "chat": (_repeat(lambda: {"say": {"text": "x" * 200}}, first=SIT), "RATE_LIMITED"),
    "posts": (
        _repeat(lambda: {"write_post": {"key": secrets.token_hex(), "text": "x" * 500}}),
        "RATE_LIMITED",
    ),
    "new accounts": (lambda offender: offender.player(new=True), "RATE_LIMITED"),
    "wrong passwords": (wrong_passwords, "RATE_LIMITED"),
    "private tables": (_hold({"sit": {"open_private": {"game": "bobing"}}}), "LIMIT_REACHED"),
    "spectators": (_hold({"watch": {"place": {"table_id": 1}}}), "LIMIT_REACHED"),
    "slow reader": (never_reading, DROPPED),
    "connections from an address": (_connections(itertools.repeat(1)), "TOO_MANY_CONNECTIONS"),
    "connections in all": (_connections(itertools.cycle(range(1, 9))), "SERVER_FULL"),
}
