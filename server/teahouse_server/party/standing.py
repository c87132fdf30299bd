"""How the party stands, and so which games count, who is in the final, who is left out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from teahouse_protocol import pb
from teahouse_protocol.party import FINAL
from teahouse_protocol.refusal import Refusal
from teahouse_server.party.prizes import FinishedGame
from teahouse_server.party.setup import SEATS, all_tables
from teahouse_server.party.stored import Guest, Handout
from teahouse_server.party.tables import PartyTables, no_such_table

WAITING, PLAYING, FINISHED = pb.Party.STATUS_WAITING, pb.Party.STATUS_PLAYING, pb.Party.STATUS_FINISHED


@dataclass(slots=True)
class Standing:
    setup: pb.Party.Setup
    last_table: int
    guests: dict[int, Guest]
    finished: dict[str, FinishedGame]
    """Oldest first, without the void."""
    struck: set[str]
    handouts: set[Handout]
    running: PartyTables

    # Games

    @property
    def games(self) -> list[FinishedGame]:
        """Those of a table that has been taken away were all struck, and went with it."""
        numbers = all_tables(self.setup)
        return [game for game in self.finished.values() if game.table in numbers]

    @property
    def counted(self) -> list[FinishedGame]:
        """Of the finals only the latest counts, and only while its winner has won a game that does."""
        standing = [game for game in self.games if game.id not in self.struck]
        counted = [game for game in standing if game.table != FINAL]
        winners = {None, *(game.progress.leader for game in counted)}
        finals = [game for game in standing if game.table == FINAL]
        return counted + [game for game in finals[-1:] if game.progress.leader in winners]

    @property
    def winners(self) -> set[int | None]:
        return {game.progress.leader for game in self.counted if game.table != FINAL}

    @property
    def finalists(self) -> list[int]:
        winners = self.winners
        return [each for each, guest in self.guests.items() if each in winners and not guest.removed]

    @property
    def champion(self) -> int | None:
        """The 王中王."""
        return next((game.progress.leader for game in self.counted if game.table == FINAL), None)

    # Tables

    def table(self, number: int) -> pb.Party.Setup.Table:
        if (table := all_tables(self.setup).get(number)) is None:
            raise no_such_table(number)
        return table

    @property
    def statuses(self) -> dict[int, pb.Party.Status.ValueType]:
        played = {game.table for game in self.counted}
        return {
            each: PLAYING if self.running.is_playing(each) else FINISHED if each in played else WAITING
            for each in all_tables(self.setup)
        }

    @property
    def guests_at(self) -> Counter[int]:
        return Counter(guest.table for guest in self.guests.values() if not guest.removed)

    def listed_at(self, number: int) -> list[int]:
        return [each for each, guest in self.guests.items() if guest.table == number and not guest.removed]

    def tables_that_are(self, status: pb.Party.Status.ValueType) -> list[int]:
        """Other than the final."""
        return [number for number, each in self.statuses.items() if each == status and number != FINAL]

    @property
    def has_begun(self) -> bool:
        return len(self.tables_that_are(WAITING)) < len(self.setup.tables)

    @property
    def is_over(self) -> bool:
        guests_at = self.guests_at
        to_come = any(guests_at[number] >= SEATS[0] for number in self.tables_that_are(WAITING))
        return self.has_begun and not (to_come or self.tables_that_are(PLAYING))

    def emptiest(self, numbers: Iterable[int]) -> int | None:
        """Of those that have room."""
        guests_at, tables = self.guests_at, all_tables(self.setup)
        free = [number for number in numbers if guests_at[number] < tables[number].seats]
        return min(free, key=guests_at.__getitem__, default=None)

    def table_for_newcomer(self) -> int:
        """Once games have begun, an unused table is the last choice: nobody might join them there."""
        waiting, playing, finished = map(self.tables_that_are, (WAITING, PLAYING, FINISHED))
        guests_at, choices = self.guests_at, [waiting]
        if self.is_over:
            choices = [finished, waiting]
        elif self.has_begun:
            choices = [[number for number in waiting if guests_at[number]], playing, waiting, finished]
        for choice in choices:
            if number := self.emptiest(choice):
                return number
        raise Refusal(pb.ERROR_CODE_PARTY_FULL, "Every table of the party is full.")

    def check_has_room(self, number: int, account_id: int) -> None:
        if account_id not in self.listed_at(number) and not self.emptiest([self.table(number).number]):
            raise Refusal(pb.ERROR_CODE_TABLE_FULL, "Every seat at that table is taken.")

    # Guests

    @property
    def left_out(self) -> set[int]:
        if self.is_over or not self.has_begun:
            return set()
        statuses, guests_at = self.statuses, self.guests_at
        played = {each for game in self.counted for each in game.players}

        def is_left_out(guest: Guest) -> bool:
            if statuses.get(guest.table) == PLAYING:
                return self.running.seated_at(guest.account_id) != guest.table
            has_company = statuses.get(guest.table) == WAITING and guests_at[guest.table] >= SEATS[0]
            return not (has_company or guest.account_id in played)

        return {each for each, guest in self.guests.items() if not guest.removed and is_left_out(guest)}
