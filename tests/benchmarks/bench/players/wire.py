"""The least WebSocket client that will do, so that the driver costs less than the server it drives."""

import os
import select
import socket
import ssl
import time
from base64 import b64encode
from ipaddress import IPv4Address

HOST = "127.0.0.1"
FIRST_SOURCE = IPv4Address("127.1.0.1")
PATIENCE_S = 30
TEXT, BINARY, CLOSE, PING, PONG = 0x81, 0x82, 0x88, 0x89, 0x8A
"""A frame's first byte. None of the servers fragments its messages."""


class Failure(Exception):
    """The run's figures cannot be trusted, for the reason given."""


class Loop:
    def __init__(self, port, certificate=None, spread=False):
        """With a certificate to trust, links use TLS. Spread links each come from an address of their own."""
        self.port = port
        self.tls = ssl.create_default_context(cafile=certificate) if certificate else None
        self._spread = spread
        self._epoll = select.epoll()
        self._links = {}

    @property
    def connections(self):
        return len(self._links)

    def connect(self, source=None):
        source = source or (str(FIRST_SOURCE + len(self._links)) if self._spread else None)
        connection = socket.create_connection((HOST, self.port), PATIENCE_S, source and (source, 0))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.setblocking(False)
        if self.tls:
            return self.tls.wrap_socket(connection, server_hostname=HOST, do_handshake_on_connect=False)
        return connection

    def add(self, link):
        self._links[link.socket.fileno()] = link
        self._epoll.register(link.socket, select.EPOLLIN)

    def drop(self, link):
        del self._links[link.socket.fileno()]
        self._epoll.unregister(link.socket)
        link.socket.close()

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

    source = None
    """Its own address, if it is to share one."""

    def __init__(self, loop, path):
        self.socket = loop.connect(self.source)
        self._mask = os.urandom(4)
        self._unread = b""
        self._upgraded = False
        self._shaking_hands = bool(loop.tls)
        self._upgrade = (
            f"GET {path} HTTP/1.1\r\nHost: {HOST}:{loop.port}\r\nUpgrade: websocket\r\n"
            f"Connection: Upgrade\r\nSec-WebSocket-Key: {b64encode(os.urandom(16)).decode()}\r\n"
            "Sec-WebSocket-Version: 13\r\n\r\n".encode()
        )
        loop.add(self)
        self._open()

    def _open(self):
        if self._shaking_hands:
            try:
                self.socket.do_handshake()
            except ssl.SSLWantReadError:
                return
            self._shaking_hands = False
        self.socket.sendall(self._upgrade)

    def hear(self, message):
        raise NotImplementedError

    def send(self, message, kind=BINARY):
        size, mask = len(message), self._mask
        head = bytes((kind, 0x80 | size)) if size < 126 else bytes((kind, 0xFE)) + size.to_bytes(2)
        masked = int.from_bytes(message) ^ int.from_bytes((mask * (size // 4 + 1))[:size])
        self.socket.sendall(head + mask + masked.to_bytes(size))

    def read(self):
        if self._shaking_hands:
            self._open()
            return
        try:
            data = self.socket.recv(65_536)
        except ssl.SSLWantReadError:  # part of a record, or a session ticket
            return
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
