"""A loopback relay between a phone and its server, which can fail as a phone's network does."""

import socket
import threading
from contextlib import contextmanager, suppress


class Network:
    def __init__(self, server_port):
        self._server_port = server_port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._pairs, self._unheard, self._up = [], set(), True

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        _close(self._listener)
        self._break_all()

    @contextmanager
    def down(self):
        self._up = False
        self._break_all()
        yield
        self._up = True

    def silence_open_connections(self, *, only_answers=False):
        """They stay open and carry nothing, not even their closing. New connections work."""
        for phone, server in self._pairs:
            self._unheard.update([server] if only_answers else [server, phone])

    def _break_all(self):
        for pair in self._pairs:
            for each in pair:
                _close(each)

    def _accept(self):
        with suppress(OSError):
            while True:
                phone, _ = self._listener.accept()
                if not self._up:
                    _close(phone)
                    continue
                server = socket.create_connection(("127.0.0.1", self._server_port))
                self._pairs.append((phone, server))
                for ends in ((phone, server), (server, phone)):
                    threading.Thread(target=self._relay, args=ends, daemon=True).start()

    def _relay(self, source, target):
        with suppress(OSError):
            while data := source.recv(65_536):
                if source not in self._unheard:
                    target.sendall(data)
        if source not in self._unheard:
            _close(target)


def _close(each):
    with suppress(OSError):
        each.shutdown(socket.SHUT_RDWR)
    each.close()
