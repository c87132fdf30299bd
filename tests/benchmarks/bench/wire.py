"""The least WebSocket client that will do, so that the driver costs less than the server it drives."""

import os
import select
import socket
import time
from base64 import b64encode

HOST = "127.0.0.1"
PATIENCE_S = 30
TEXT, BINARY, CLOSE, PING, PONG = 0x81, 0x82, 0x88, 0x89, 0x8A
"""A frame's first byte. None of the servers fragments its messages."""


class Failure(Exception):
    """The run's figures cannot be trusted, for the reason given."""


class Loop:
    def __init__(self, port):
        self.port = port
        self._epoll = select.epoll()
        self._links = {}

    def add(self, link):
        self._links[link.socket.fileno()] = link
        self._epoll.register(link.socket, select.EPOLLIN)

    def turn(self, wait_s):
        ready = self._epoll.poll(0, 64)
        # epoll waits in whole milliseconds, which would send evenly spread moves in clumps.
        if not ready and wait_s > 0 and select.select([self._epoll], (), (), wait_s)[0]:
            ready = self._epoll.poll(0, 64)
        for descriptor, _ in ready:
            self._links[descriptor].read()

    def wait_until(self, condition, what):
        deadline = time.perf_counter() + PATIENCE_S
        while not condition():
            if time.perf_counter() > deadline:
                raise Failure(f"waited {PATIENCE_S} s for {what}")
            self.turn(0.01)

    def close(self):
        for link in self._links.values():
            link.socket.close()
        self._epoll.close()


class Link:
    """One connection. Subclasses take its messages in `hear`."""

    def __init__(self, loop, path):
        self.socket = socket.create_connection((HOST, loop.port), PATIENCE_S)
        self.socket.settimeout(None)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._mask = os.urandom(4)
        self._unread = b""
        self._upgraded = False
        self.socket.sendall(
            f"GET {path} HTTP/1.1\r\nHost: {HOST}:{loop.port}\r\nUpgrade: websocket\r\n"
            f"Connection: Upgrade\r\nSec-WebSocket-Key: {b64encode(os.urandom(16)).decode()}\r\n"
            "Sec-WebSocket-Version: 13\r\n\r\n".encode()
        )
        loop.add(self)

    def hear(self, message):
        raise NotImplementedError

    def send(self, message, kind=BINARY):
        size, mask = len(message), self._mask
        head = bytes((kind, 0x80 | size)) if size < 126 else bytes((kind, 0xFE)) + size.to_bytes(2)
        masked = int.from_bytes(message) ^ int.from_bytes((mask * (size // 4 + 1))[:size])
        self.socket.sendall(head + mask + masked.to_bytes(size))

    def read(self):
        data = self.socket.recv(65_536)
        if not data:
            raise Failure("the server dropped a connection")
        data = self._unread + data
        if not self._upgraded:
            head, complete, rest = data.partition(b"\r\n\r\n")
            if not complete:
                self._unread = data
                return
            if not head.startswith(b"HTTP/1.1 101"):
                raise Failure(f"the server refused a connection: {head[:200]}")
            self._upgraded, data = True, rest
        self._unread = self._take_frames(data)

    def _take_frames(self, data):
        while len(data) >= 2:
            kind, size, start = data[0], data[1], 2
            if size >= 126:
                start = 4 if size == 126 else 10
                size = int.from_bytes(data[2:start])
            if len(data) < start + size:
                break
            message, data = data[start : start + size], data[start + size :]
            if kind in (BINARY, TEXT):
                self.hear(message)
            elif kind == PING:
                self.send(message, PONG)
            elif kind == CLOSE:
                raise Failure(f"the server closed a connection: {int.from_bytes(message[:2])} {message[2:]}")
            else:
                raise Failure(f"an unexpected frame, beginning {kind:#x}")
        return data
