"""A loopback relay between a phone and its server, which can fail as a phone's network does."""

import socket
import threading
import time
from contextlib import contextmanager, suppress


class Network:
    def __init__(self, server_port):
        self._server_port = server_port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.delay_s = 0
        """Of all that passes, in each direction."""
        self.stalled = []
        """The connections that were taken and will never be answered."""
        self._pairs, self._unheard, self._up, self._stalling = [], set(), True, False

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for each in (self._listener, *self.stalled):
            _close(each)
        self.break_all()

    @contextmanager
    def down(self, *, silently=False):
        self._up = False
        self.silence_open_connections() if silently else self.break_all()
        yield
        self._up = True

    @contextmanager
    def stalling_handshakes(self):
        self._stalling = True
        self.break_all()
        yield
        self._stalling = False

    def silence_open_connections(self, *, only_answers=False):
        """They stay open and carry nothing, not even their closing. New connections work."""
        for phone, server in self._pairs:
            self._unheard.update([server] if only_answers else [server, phone])

    def break_all(self):
        pairs, self._pairs = self._pairs, []
        for pair in pairs:
            for each in pair:
                _close(each)

    def _accept(self):
        with suppress(OSError):
            while True:
                phone, _ = self._listener.accept()
                if self._stalling:
                    self.stalled.append(phone)
                elif not (self._up and self._join(phone)):
                    _close(phone)

    def _join(self, phone):
        try:
            server = socket.create_connection(("127.0.0.1", self._server_port))
        except OSError:
            return False
        self._pairs.append((phone, server))
        for ends in ((phone, server), (server, phone)):
            threading.Thread(target=self._relay, args=ends, daemon=True).start()
        return True

    def _relay(self, source, target):
        with suppress(OSError):
            while data := source.recv(1 << 20):
                time.sleep(self.delay_s)
                if source not in self._unheard:
                    target.sendall(data)
        if source not in self._unheard:
            _close(target)


def _close(each):
    with suppress(OSError):
        each.shutdown(socket.SHUT_RDWR)
    each.close()
