"""Reading how the party stands, and letting guests in."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from hmac import compare_digest

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.party import FINAL, room_id
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.deployment import Deployment
from teahouse_server.lobby.services import Services
from teahouse_server.party import stored
from teahouse_server.party.prizes import FinishedGame
from teahouse_server.party.setup import all_tables, read_door_code
from teahouse_server.party.stored import Guest, StoredGame, StoredParty
from teahouse_server.party.tables import PartyTables, no_such_table
from teahouse_server.storage.engine.group_commit import Store


@dataclass(frozen=True, slots=True)
class Standing:
    """The party as one request found it."""

    setup: pb.Party.Setup
    last_table: int
    guests: Mapping[int, Guest]
    games: Sequence[tuple[StoredGame, FinishedGame]]
    """Oldest first, without the void."""
    running: PartyTables

    @property
    def counted(self) -> list[FinishedGame]:
        return [game for entry, game in self.games if not entry.struck]

    @property
    def guests_at(self) -> Counter[int]:
        return Counter(guest.table for guest in self.guests.values() if not guest.removed)

    def table(self, number: int) -> pb.Party.Setup.Table:
        if (table := all_tables(self.setup).get(number)) is None:
            raise no_such_table(number)
        return table

    def status(self, number: int) -> pb.Party.Status.ValueType:
        if self.running.is_playing(number):
            return pb.Party.STATUS_PLAYING
        finished = any(game.table == number for game in self.counted)
        return pb.Party.STATUS_FINISHED if finished else pb.Party.STATUS_WAITING

    def opens_to(self, door_code: str) -> bool:
        wanted = self.setup.door_code
        return not wanted or compare_digest(read_door_code(door_code).encode(), wanted.encode())

    async def assign(self, store: Store, account_id: int, number: int) -> int:
        """With 0, to the emptiest table: one that is waiting if possible, and a finished one last."""
        if number:
            choices = [{number: self.table(number).seats}]
        else:
            choices = [
                {each.number: each.seats for each in self.setup.tables if self.status(each.number) == status}
                for status in (pb.Party.STATUS_WAITING, pb.Party.STATUS_PLAYING, pb.Party.STATUS_FINISHED)
            ]
        assigned = await store.run(stored.assign, account_id, choices)
        if assigned is None and number:
            raise Refusal(pb.ERROR_CODE_TABLE_FULL, "Every seat at that table is taken.")
        if assigned is None:
            raise Refusal(pb.ERROR_CODE_PARTY_FULL, "Every table of the party is full.")
        return assigned


class Party:
    def __init__(self, services: Services, deployment: Deployment, tables: PartyTables) -> None:
        self.tables = tables
        self._store = services.store
        self._deployment = deployment
        self._finished: dict[str, FinishedGame | None] = {}
        """Results never change, so each is read once."""
        self.last_standing: Standing | None = None
        """Out of date, but it foretells what the next will cost."""

    async def standing(self) -> Standing:
        """Refused if there is no party, and redirected if another server runs it."""
        found, guests, games, records = await self._store.run(self._read, set(self._finished))
        for result in map(pb.GameResult.FromString, records):
            self._finished[result.game.id] = FinishedGame.of(result)
        finished = [(entry, game) for entry in games if (game := self._finished[entry.id])]
        self.last_standing = Standing(found.setup, found.last_table, guests, finished, self.tables)
        return self.last_standing

    def _read(
        self, connection: Connection, known: Collection[str]
    ) -> tuple[StoredParty, dict[int, Guest], list[StoredGame], list[bytes]]:
        self._deployment.check_party_is_here(connection)
        found = stored.get(connection)
        games = stored.games(connection, list(map(room_id, all_tables(found.setup))), found.after_result)
        unknown = [game.id for game in games if game.id not in known]
        return (
            found,
            stored.guests(connection),
            games,
            stored.stored_results(connection, unknown) if unknown else [],
        )

    async def join(self, standing: Standing, account_id: int, wish: int) -> None:
        """`wish` is a table's number, or 0. The caller has checked the door code."""
        guest = standing.guests.get(account_id)
        if guest and guest.removed:
            raise Refusal(pb.ERROR_CODE_REMOVED_FROM_PARTY, "The organiser has removed you from the party.")
        if wish == FINAL:
            raise no_such_table(wish)
        if guest is None or _may_choose_again(standing, guest, wish):
            self.tables.check_not_seated_elsewhere(account_id)
            number = await standing.assign(self._store, account_id, wish)
        else:
            number = guest.table
        if not self.tables.is_playing(number):
            await self.tables.seat(standing.setup, account_id, number)


def _may_choose_again(standing: Standing, guest: Guest, wish: int) -> bool:
    """Not once their table has begun, or a guest could win at one table after another."""
    if guest.table not in all_tables(standing.setup):  # it was taken away just as they joined
        return True
    waiting = standing.status(guest.table) == standing.status(wish) == pb.Party.STATUS_WAITING
    return bool(wish) and guest.table != FINAL and waiting
