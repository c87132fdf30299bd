"""Everything that depends on whether this server is alone. `Cluster` overrides it for one that is not.

Methods that take a connection run inside a transaction, perhaps on another thread.
"""

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_server.lobby.lobby import Lobby
from teahouse_server.lobby.notices import Notice
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.visitor import Visitor
from teahouse_server.storage.accounts import Account
from teahouse_server.storage.batch import Work
from teahouse_server.storage.paging import Paging
from teahouse_server.table import checks, views
from teahouse_server.table.game_api import NOBODY
from teahouse_server.table.inputs import Input
from teahouse_server.table.room import Room
from teahouse_server.table.state import Visibility
from teahouse_server.table.table import Table


def listing(runner: Runner) -> pb.TableList.Entry:
    table = runner.table
    return pb.TableList.Entry(
        table_id=runner.id,
        seats=views.seats(table),
        playing=table.match is not None,
        open=table.has_room,
        spectators=len(runner.spectators),
    )


class Venue:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._floor = lobby.floor
        self._store = lobby.services.store

    # Starting and stopping

    async def open(self, url: str) -> None:
        """`url` is where clients reach this very server."""
        await self._floor.recover()

    async def close(self) -> None:
        await self._store.flush()

    async def drain(self, draining: bool) -> None:
        self._lobby.drain(draining)

    # Accounts

    def check_in(self, connection: Connection, account: Account, visit: int, address: str) -> None:
        """Part of a login, which it may refuse."""

    def check_out(self, account_id: int, visit: int) -> None:
        """The connection that logged in has gone."""

    def check_claim(self, connection: Connection, visitor: Visitor) -> None:
        """Part of a claim to a seat, which it may refuse."""

    async def is_online(self, account_id: int) -> bool:
        return account_id in self._lobby.online

    # Going to a table: these refuse, or send the caller elsewhere

    async def check_seating(self) -> None:
        checks.not_draining(self._floor.house)

    async def check_new_table(self, room: Room, audience: Visibility, single_table: bool) -> None:
        """Before a table is opened for whoever comes next."""

    async def go_to(self, place: pb.Place, audience: Visibility) -> Runner:
        return self._floor.at(place, audience)

    async def code_is_free(self, code: str) -> bool:
        return code not in self._floor.private

    # Any table, from afar

    async def look(self, place: pb.Place, audience: Visibility) -> pb.TableSnapshot:
        return self._floor.at(place, audience).snapshot(NOBODY)

    async def table(self, place: pb.Place) -> Table:
        """For an admin to read, and then to `act` on at once."""
        return self._floor.at(place).table

    def act(self, table: Table, cause: Input) -> Work | None:
        """Apply an admin's input or raise `Refusal`. Returns what must be stored to make it happen."""
        self._floor.at(pb.Place(table_id=table.state.id)).submit(cause)
        return None

    def spread(self, connection: Connection, notice: Notice) -> None:
        """Tell the other nodes."""

    # Lists

    async def room_counts(self, audience: Visibility) -> dict[str, tuple[int, int, int]]:
        """Tables, players and games, by room."""
        sections = {room_id: self._floor.sections[room_id, audience] for room_id in self._floor.rooms}
        return {room_id: (len(each.runners), each.players, each.games) for room_id, each in sections.items()}

    async def table_list(self, room: Room, audience: Visibility, paging: Paging) -> pb.TableList:
        section = self._floor.sections[room.id, audience]
        runners, following = paging.lowest_first({runner.id: runner for runner in section.runners})
        return pb.TableList(tables=map(listing, runners), next=following)

    async def overview(self, game: str, paging: Paging) -> pb.Overview:
        theirs = {each.id: each for each in self._floor.runners.values() if each.table.rules.name == game}
        runners, following = paging.lowest_first(theirs)
        return pb.Overview(tables=[runner.snapshot(NOBODY) for runner in runners], next=following)

    async def online(self, paging: Paging) -> pb.Online:
        visitors, following = paging.lowest_first(self._lobby.online)
        games = sum(bool(runner.table.match) for runner in self._floor.runners.values())
        online = pb.Online(next=following, total=len(self._lobby.online), games=games)
        for visitor in visitors:
            runner = self._floor.seated.get(visitor.account_id)
            online.players.add(
                account_id=visitor.account_id,
                name=visitor.name,
                address=visitor.address,
                table_id=runner.id if runner else 0,
                room_id=runner.table.state.room.id if runner else "",
                muted=visitor.muted_until > self._lobby.services.epoch(),
            )
        return online
