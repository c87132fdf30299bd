"""Who is connected, online, seated and watching. Nothing else keeps or changes these facts.

- An account has at most one `OnlineUser`, and at most one seat, which outlasts its connections.
- A user views at most one table: from their seat if they have one, or else as a spectator.
- Tables are known here by their ids alone.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from twisted.internet.interfaces import IReactorTime

from teahouse_protocol import pb
from teahouse_server.lobby.close_reasons import REASONS, with_reason
from teahouse_server.lobby.outbox import ClientSocket, Outbox
from teahouse_server.lobby.recent_chat import RecentChat
from teahouse_server.runtime import slices
from teahouse_server.runtime.node import Node, Phase
from teahouse_server.table.game_api import NOBODY
from teahouse_server.table.state import Visibility


@dataclass(slots=True, eq=False)
class OnlineUser:
    """A logged-in connection. Only `Presence` changes one."""

    account_id: int
    name: str
    socket: ClientSocket
    visibility: Visibility
    """Of the tables that are open to them."""
    address: str
    muted_until: int
    login_number: int
    """Numbers the account's latest login among all on this server."""
    admin: bool = False
    """As of the login: for the mark beside their name, never for permission."""
    mute_reason: str = ""
    token_digest: bytes = b""
    own_address: str = ""
    """For fair play: `address`, unless that is only a proxy's. An unknown one is like nobody else's."""
    wants_hints: bool = False
    awake_until: float = math.inf
    """By the reactor's clock. Only a client that can fall asleep says."""
    seen_game: str = ""
    has_been_told: bool = False
    """They have been sent news that the database keeps for a login. Their next request shows that it came."""
    matched: bool = False
    """They left it to the server to choose their last table."""
    viewing: int | None = None
    """The table whose updates they are sent."""
    outbox: Outbox | None = None
    """Of the last table viewed. Even a refusal may reflect what that table has yet to store."""

    @property
    def awaits_a_commit(self) -> bool:
        """Their last table has more to tell them."""
        return self.outbox is not None and self.outbox.owes(self.socket)

    def send(self, message: bytes) -> None:
        if self.outbox is not None and (self.viewing is not None or self.awaits_a_commit):
            self.outbox.post(self.socket, message)
        else:
            self.socket.send(message)

    def answer(self, reply: pb.Reply) -> None:
        self.send(pb.ServerMessage(reply=reply).SerializeToString())


class SeatPlace(NamedTuple):
    table_id: int
    seat: int


@dataclass(slots=True)
class Claim:
    """A seat that the database has been asked for, and has yet to grant."""

    table_id: int
    address: str
    coins_since: int = 0
    """Paid to the account after the claim was queued, and so missing from the balance that it reads."""


LONGEST_AWAKE_MS = 60_000
LONGEST_GAME_ID = 21
REPLACED = with_reason(pb.CLOSE_CODE_REPLACED)
_STOPPING = REASONS[pb.CLOSE_CODE_RESTARTING]
_NO_VIEWERS: Mapping[OnlineUser, int] = {}


class Presence:
    def __init__(self, node: Node, clock: IReactorTime) -> None:
        self._clock = clock
        self.recent_chat = RecentChat()
        self._node = node
        self._sockets: set[ClientSocket] = set()
        self._online: dict[int, OnlineUser] = {}
        self._seats: dict[int, SeatPlace] = {}
        self._offline_seats: dict[int, str] = {}
        self._offline_seats_at: Counter[str] = Counter()
        self._only_to_a_seat: dict[ClientSocket, tuple[pb.CloseCode.ValueType, str]] = {}
        self._viewers: dict[int, dict[OnlineUser, int]] = {}
        self._claims: dict[int, Claim] = {}
        self._claims_at: Counter[int] = Counter()

    # Connections

    @property
    def sockets(self) -> Collection[ClientSocket]:
        """Logged in or not."""
        return self._sockets

    def connect(self, socket: ClientSocket) -> None:
        self._sockets.add(socket)

    def disconnect(self, socket: ClientSocket) -> None:
        self._sockets.discard(socket)
        self._only_to_a_seat.pop(socket, None)

    def admit_only_to_a_seat(self, socket: ClientSocket, code: pb.CloseCode.ValueType, reason: str) -> None:
        """The connection is past a limit, and is to be closed so if its login adds a user with no seat."""
        self._only_to_a_seat[socket] = code, reason

    def turn_away_if_surplus(self, user: OnlineUser) -> bool:
        closing = self._only_to_a_seat.get(user.socket)
        if closing is None or user.account_id in self._seats or user.account_id in self._online:
            return False
        user.socket.close(*closing)
        return True

    def send_everyone_away(self) -> None:
        """To reconnect, here or to whichever server has their table next."""
        stopping = self._node.phase is Phase.STOPPING
        reason = _STOPPING if stopping else "Games are moving to another server."
        for socket in list(self._sockets):
            socket.close(pb.CLOSE_CODE_RESTARTING, reason)

    def close(self, account_id: int, code: pb.CloseCode.ValueType, reason: str) -> None:
        if user := self._online.get(account_id):
            user.socket.close(code, reason)

    def tell(self, account_id: int, message: pb.ServerMessage) -> None:
        """At once, and so before any `close`."""
        if user := self._online.get(account_id):
            user.socket.send(message.SerializeToString())

    def tell_everyone(self, message: pb.ServerMessage) -> None:
        data = message.SerializeToString()
        for user in list(self._online.values()):
            user.socket.send(data)

    def server_status(self) -> pb.ServerStatus:
        return pb.ServerStatus(storage_failing=self._node.storage_failing, draining=self._node.draining)

    def announce_server_status(self) -> None:
        slices.for_each(self._clock, list(self._online.values()), self._tell_server_status)

    def _tell_server_status(self, user: OnlineUser) -> None:
        """As it is by now: it may have changed again since the first user was told."""
        user.socket.send(pb.ServerMessage(server_status=self.server_status()).SerializeToString())

    # Accounts

    @property
    def online(self) -> Mapping[int, OnlineUser]:
        """By account."""
        return self._online

    def is_current(self, user: OnlineUser) -> bool:
        """False once they have logged out, lost their connection or been replaced."""
        return self._online.get(user.account_id) is user

    def log_in(self, user: OnlineUser) -> None:
        """The login replaces the account's older one, whose connection is closed."""
        older = self._online.get(user.account_id)
        self._online[user.account_id] = user
        self._forget_offline_seat(user.account_id)
        if older is not None:
            self.stop_viewing(older)
            user.outbox, user.matched = older.outbox, older.matched
            older.socket.close(*REPLACED)

    def log_out(self, user: OnlineUser) -> None:
        del self._online[user.account_id]
        if user.account_id in self._seats:
            self._note_offline_seat(user.account_id, user.address)
        self.stop_viewing(user)

    def renumber_login(self, account_id: int, login_number: int) -> None:
        self._online[account_id].login_number = login_number

    def rename(self, account_id: int, name: str) -> None:
        if user := self._online.get(account_id):
            user.name = name

    def note_ping(self, user: OnlineUser, ping: pb.Ping) -> None:
        if ping.awake_ms:
            user.awake_until = self._clock.seconds() + min(ping.awake_ms, LONGEST_AWAKE_MS) / 1000
        user.seen_game = ping.seen_game[:LONGEST_GAME_ID] or user.seen_game

    def dismiss_sleepers(self, table_id: int, seats: Collection[int]) -> bool:
        """Those in these seats whose connections are open and whose clients are asleep. Were there any?"""
        now = self._clock.seconds()
        asleep = [
            user for user, seat in self.viewers(table_id).items() if seat in seats and user.awake_until < now
        ]
        for user in asleep:
            user.socket.close(*with_reason(pb.CLOSE_CODE_ASLEEP))
        return bool(asleep)

    def note_told(self, account_id: int, told: bool = True) -> None:
        if user := self._online.get(account_id):
            user.has_been_told = told

    def mute(self, account_id: int, until: int, reason: str) -> None:
        if user := self._online.get(account_id):
            user.muted_until, user.mute_reason = until, reason

    # Seats

    @property
    def seats(self) -> Mapping[int, SeatPlace]:
        """By account."""
        return self._seats

    @property
    def offline_seats(self) -> Mapping[int, str]:
        """By account, the address that each player was last at; empty for a seat that was recovered."""
        return self._offline_seats

    def has_offline_seat(self, address: str) -> bool:
        return address in self._offline_seats_at

    def _note_offline_seat(self, account_id: int, address: str) -> None:
        self._forget_offline_seat(account_id)
        self._offline_seats[account_id] = address
        self._offline_seats_at[address] += 1

    def _forget_offline_seat(self, account_id: int) -> None:
        if (address := self._offline_seats.pop(account_id, None)) is not None:
            self._offline_seats_at[address] -= 1
            if not self._offline_seats_at[address]:
                del self._offline_seats_at[address]

    @contextmanager
    def claiming(self, account_id: int, table_id: int, address: str = "") -> Iterator[Claim]:
        claim = self._claims[account_id] = Claim(table_id, address)
        self._claims_at[table_id] += 1
        try:
            yield claim
        finally:
            if self._claims.get(account_id) is claim:  # a newer login may have made its own
                del self._claims[account_id]
            self._claims_at[table_id] -= 1
            if not self._claims_at[table_id]:
                del self._claims_at[table_id]

    def claims_at(self, table_id: int) -> int:
        return self._claims_at[table_id]

    def addresses_at(self, table_id: int, seated: Iterable[int]) -> dict[int, str]:
        """By account, of those who sit at a table or are about to."""
        online, offline = self._online, self._offline_seats
        found = {each: online[each].address if each in online else offline.get(each, "") for each in seated}
        if self._claims_at[table_id]:
            found |= {
                each: claim.address for each, claim in self._claims.items() if claim.table_id == table_id
            }
        return found

    def note_matched(self, user: OnlineUser, matched: bool) -> None:
        user.matched = matched

    def credit_claim(self, account_id: int, coins: int) -> None:
        if claim := self._claims.get(account_id):
            claim.coins_since += coins

    def take_seat(self, account_id: int, place: SeatPlace) -> None:
        self._seats[account_id] = place
        if account_id not in self._online:
            self._note_offline_seat(account_id, "")

    def release_seat(self, account_id: int, table_id: int) -> None:
        place = self._seats.get(account_id)
        if place and place.table_id == table_id:  # a half-replayed table holds some who have moved on
            del self._seats[account_id]
            self._forget_offline_seat(account_id)
            if user := self._online.get(account_id):
                self.stop_viewing(user)

    # Viewers

    def viewers(self, table_id: int) -> Mapping[OnlineUser, int]:
        """Each with their seat, which is `NOBODY` for a spectator."""
        return self._viewers.get(table_id, _NO_VIEWERS)

    def spectators(self, table_id: int) -> int:
        return sum(seat == NOBODY for seat in self.viewers(table_id).values())

    def is_watching(self, user: OnlineUser) -> bool:
        return user.viewing is not None and self._viewers[user.viewing][user] == NOBODY

    def start_viewing(self, user: OnlineUser, table_id: int, seat: int, outbox: Outbox) -> None:
        self.stop_viewing(user)
        self._viewers.setdefault(table_id, {})[user] = seat
        user.viewing, user.outbox = table_id, outbox

    def stop_viewing(self, user: OnlineUser) -> None:
        if user.viewing is not None:
            viewers = self._viewers[user.viewing]
            del viewers[user]
            if not viewers:
                del self._viewers[user.viewing]
            user.viewing = None

    # Tables that go away

    def dismiss_viewers(self, table_id: int) -> None:
        for user in self._viewers.pop(table_id, ()):
            user.viewing = None

    def release_seats_at(self, table_ids: Collection[int]) -> None:
        """For tables that stop without vacating their seats."""
        self._seats = {each: place for each, place in self._seats.items() if place.table_id not in table_ids}
        for account_id in self._offline_seats.keys() - self._seats.keys():
            self._forget_offline_seat(account_id)
        for table_id in table_ids:
            self.dismiss_viewers(table_id)
