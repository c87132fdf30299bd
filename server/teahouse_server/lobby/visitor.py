"""A logged-in connection, as the lobby sees it, and the outbox that its messages wait in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from teahouse_protocol import pb
from teahouse_server.table.state import Visibility


class Link(Protocol):
    """A connection to a client. Neither method raises, whatever has become of it."""

    def send(self, message: bytes) -> None: ...

    def close(self, code: pb.CloseCode.ValueType, reason: str) -> None: ...


class Outbox:
    """A table's messages, each held until the state that it reflects is stored, and sent in order."""

    __slots__ = ("_shut", "_stored", "_waiting", "written")

    def __init__(self, seq: int) -> None:
        self.written = seq
        self._stored = seq
        self._shut = 0
        self._waiting: list[tuple[int, Link, bytes]] = []

    def __len__(self) -> int:
        return len(self._waiting)

    def shut(self) -> Callable[[object], None]:
        """Hold everything, stored or not, until what this gives is called."""
        self._shut += 1

        def reopen(_: object) -> None:
            self._shut -= 1
            self.release(self._stored)

        return reopen

    def post(self, link: Link, message: bytes) -> None:
        if self._stored == self.written and not self._shut:
            link.send(message)
        else:
            self._waiting.append((self.written, link, message))

    def release(self, stored: int) -> None:
        self._stored = stored
        waiting, self._waiting = self._waiting, []
        for held in waiting:
            seq, link, message = held
            if seq <= stored and not self._shut:
                link.send(message)
            else:
                self._waiting.append(held)

    def discard(self) -> set[Link]:
        """What waits will never be stored. Returns the links that were owed something."""
        owed = {link for _, link, _ in self._waiting}
        self._waiting.clear()
        self.written = self._stored
        return owed


@dataclass(slots=True, eq=False)
class Visitor:
    account_id: int
    name: str
    link: Link
    audience: Visibility
    address: str
    muted_until: int
    visit: int
    """Numbers the account's latest login among all on this server."""
    outbox: Outbox | None = None
    """Of the last table visited. Even a refusal may reflect what that table has yet to store."""
    present: bool = True

    def send(self, message: bytes) -> None:
        if self.outbox is None:
            self.link.send(message)
        else:
            self.outbox.post(self.link, message)

    def answer(self, reply: pb.Reply) -> None:
        self.send(pb.ServerMessage(reply=reply).SerializeToString())
