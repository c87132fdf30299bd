"""A loopback proxy to a test's PostgreSQL, which can go silent without closing anything."""

import socket
from contextlib import suppress
from threading import Event, Thread

from sqlalchemy import make_url


class Proxy:
    def __init__(self, url, silent_from=None):
        """It goes silent by itself at the first bytes that hold `silent_from`."""
        self._target = make_url(url)
        self._silent_from = silent_from
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = [self._listener]
        self._flowing = Event()
        self._flowing.set()
        self.url = str(self._target.set(port=self._listener.getsockname()[1]))

    def __enter__(self):
        Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for each in self._sockets:
            with each, suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        self.resume()

    def go_silent(self):
        self._flowing.clear()

    def resume(self):
        """What was held back is delivered late."""
        self._flowing.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.create_connection(("127.0.0.1", self._target.port))
                self._sockets += near, far
                for ends in ((near, far), (far, near)):
                    Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                if self._silent_from and self._silent_from in data:
                    self.go_silent()
                self._flowing.wait()
                sink.sendall(data)
            self._flowing.wait()
            sink.shutdown(socket.SHUT_WR)
