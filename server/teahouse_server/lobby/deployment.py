"""Everything that depends on whether this server is alone: `SingleServer` and `Cluster` implement it."""

from collections.abc import Collection
from typing import Protocol

from sqlalchemy import Connection, Select

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.notices import Notice
from teahouse_server.lobby.runner import Runner
from teahouse_server.storage.engine.batch import Work
from teahouse_server.table.inputs import Input
from teahouse_server.table.room import Room
from teahouse_server.table.state import Visibility
from teahouse_server.table.table import Table

HostQuery = Select[int | None]
"""Finds the `node_id` of a party or a tournament."""


class Redirect(Refusal):
    """The client must reconnect to another server."""

    def __init__(self, url: str) -> None:
        super().__init__(pb.ERROR_CODE_REDIRECT, f"That is on another server: reconnect to {url}")
        self.url = url

    def to_error(self) -> pb.Error:
        return pb.Error(code=self.code, message=self.message, url=self.url)


class Conflict(Exception):
    """This server cannot run beside another of its cluster, for the reason given."""


class Deployment(Protocol):
    """Methods that take a connection run inside a transaction, perhaps on another thread."""

    @property
    def node_urls(self) -> Collection[str]:
        """Where clients may be redirected, and whose pages may call here."""

    # Starting and stopping

    async def start(self, url: str) -> None:
        """`url` is where clients reach this very server. Raises `Conflict`."""

    async def stop(self) -> None:
        """The tables have been halted. Returns once all that they did is stored."""

    async def drain(self, draining: bool) -> None: ...

    # Accounts

    def register_login(self, connection: Connection, account_id: int, number: int) -> None:
        """Part of a login, which it may refuse."""

    def user_left(self, account_id: int, login_number: int) -> None:
        """The connection that made this login has gone."""

    def check_claim(self, connection: Connection, account_id: int) -> None:
        """Part of a claim to a seat, which it may refuse."""

    def call_to_seat(self, connection: Connection, account_id: int) -> None:
        """Part of seating an account that did not ask, and may be online at another server."""

    def call_from_table(self, account_id: int) -> None:
        """That failed, perhaps because it sits at another server."""

    async def is_online(self, account_id: int) -> bool: ...

    # Going to a table: these may refuse, or redirect

    async def check_seating(self) -> None: ...

    async def check_new_table(self, room: Room, visibility: Visibility, single_table: bool) -> None:
        """Before a table is opened for whoever comes next."""

    async def go_to(self, place: pb.Place, visibility: Visibility) -> Runner: ...

    async def code_is_free(self, code: str) -> bool: ...

    def check_hosted_here(self, connection: Connection, host: HostQuery) -> None:
        """One server runs all of a party or a tournament. Part of a request, which it may redirect."""

    # Acts that may concern other servers

    async def table(self, place: pb.Place) -> Table:
        """For an admin to read, and then to `act` on at once."""

    def act(self, table: Table, cause: Input, admin_id: int, key: str) -> Work | None:
        """Apply an admin's input or raise `Refusal`. At another node, returns the work that sends it."""

    def begin_everywhere(self) -> bool:
        """Begin this server's tables. Returns whether any table, here or elsewhere, may begin."""

    def broadcast(self, connection: Connection, notice: Notice) -> None:
        """Tell the other servers."""
