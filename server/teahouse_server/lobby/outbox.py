"""Where a table's messages wait until the state that they reflect is stored."""

from collections.abc import Callable
from typing import Protocol

from teahouse_protocol import pb


class ClientSocket(Protocol):
    """A connection to a client. Neither method raises, whatever has become of it."""

    def send(self, message: bytes) -> None: ...

    def close(self, code: pb.CloseCode.ValueType, reason: str, *, provoked: bool = False) -> None:
        """A close that is `provoked` was asked for, and is not held against the address."""


class Outbox:
    """Sends one table's messages in order, each once the journal entries before it are stored."""

    __slots__ = ("_holds", "_stored", "_waiting", "_written")

    def __init__(self, seq: int) -> None:
        self._written = seq
        self._stored = seq
        self._holds = 0
        self._waiting: list[tuple[int, ClientSocket, bytes]] = []

    def owes(self, socket: ClientSocket) -> bool:
        return any(owed is socket for _, owed, _ in self._waiting)

    def wait_for(self, seq: int) -> None:
        """What is posted from now on reflects this journal entry."""
        self._written = seq

    def hold(self) -> Callable[[object], None]:
        """Send nothing, stored or not, until the returned function is called."""
        self._holds += 1

        def end_hold(_: object) -> None:
            self._holds -= 1
            self.release(self._stored)

        return end_hold

    def post(self, socket: ClientSocket, message: bytes) -> None:
        if self._stored == self._written and not self._holds:
            socket.send(message)
        else:
            self._waiting.append((self._written, socket, message))

    def release(self, stored: int) -> None:
        self._stored = stored
        waiting, self._waiting = self._waiting, []
        for held in waiting:
            seq, socket, message = held
            if seq <= stored and not self._holds:
                socket.send(message)
            else:
                self._waiting.append(held)

    def discard(self) -> set[ClientSocket]:
        """What waits will never be stored. Returns the sockets that were owed something."""
        owed = {socket for _, socket, _ in self._waiting}
        self._waiting.clear()
        self._written = self._stored
        return owed
