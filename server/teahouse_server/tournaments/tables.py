"""A tournament's tables as they run: opening and filling them, dealing, and collecting the results."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection
from twisted.internet.defer import Deferred, gatherResults

from teahouse_protocol.draw import table_digest
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.deployment import Deployment
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.presence import Presence
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.seating import Seating
from teahouse_server.storage import journal
from teahouse_server.table import duplicate, inputs
from teahouse_server.table.room import Room, ms
from teahouse_server.table.state import Seat, Visibility
from teahouse_server.tournaments.matchpoints import BOT, Deal, SeatResult, TableResult
from teahouse_server.tournaments.tournament import ENTERED, Phase, Tournament

NO_TABLE = 0
"""In place of the id of a table that is yet to be opened."""


class _Place(NamedTuple):
    account_id: int
    runner: Runner
    seat: Seat


def new_ids(connection: Connection, count: int) -> list[int]:
    return [journal.new_table_id(connection) for _ in range(count)]


def fetch(account_id: int, presence: Presence, tables: OpenTables) -> None:
    """From an ordinary table at which they are passing the time, between its games."""
    if place := presence.seats.get(account_id):
        other = tables.runners[place.table_id]
        if other.table.match is None and not other.table.state.room.policies.seats_assigned:
            other.tell(inputs.Leave(place.seat))


class TournamentTables:
    """Tables go by their numbers in the round. One that has failed is gone, until it is opened again."""

    def __init__(
        self,
        tournament: Tournament,
        room: Room,
        presence: Presence,
        tables: OpenTables,
        seating: Seating,
        deployment: Deployment,
    ) -> None:
        self._tournament = tournament
        self._room = room
        self._presence = presence
        self._tables = tables
        self._seating = seating
        self._deployment = deployment

    def runner(self, number: int) -> Runner | None:
        return self._tables.runners.get(self._tournament.progress.table_ids[number - 1])

    def _numbered(self) -> Iterator[tuple[int, Runner | None]]:
        return enumerate(map(self._tables.runners.get, self._tournament.progress.table_ids), 1)

    @property
    def missing(self) -> list[int]:
        return [number for number, runner in self._numbered() if runner is None]

    @property
    def playing(self) -> list[int]:
        if self._tournament.progress.phase is not Phase.PLAYING:
            return []
        return [
            number
            for number, runner in self._numbered()
            if runner and runner.table.match and runner.table.match.decision.question.seats
        ]

    def open(self, number: int, table_id: int, seed: bytes) -> None:
        tournament = self._tournament
        tournament.progress.table_ids[number - 1] = table_id
        visibility = Visibility.TEST if tournament.for_tests else Visibility.TOURNAMENT
        held = [seat for seat, each in enumerate(tournament.progress.seating[number - 1], 1) if each != BOT]
        runner = self._tables.open(table_id, self._room, visibility, seed=seed)
        runner.tell(inputs.FillSeats(held, None if held else 0))

    def close(self) -> None:
        for _, runner in self._numbered():
            if runner:
                runner.tell(inputs.Close())

    # People

    async def seat_everyone(self) -> None:
        """A stand-in stays for whoever cannot come, or has left their table in this round."""
        places = [each for each in self._places(self._tournament.entered) if not each.seat.left]
        await gatherResults([Deferred.fromCoroutine(self._seat(each)) for each in places], consumeErrors=True)

    async def seat(self, account_id: int) -> None:
        """Now, or else for the first deal that they are free for."""
        for place in self._places([account_id]):
            if place.seat.left:
                place.runner.tell(inputs.Expect(place.seat.number))
            await self._seat(place)

    def fetch_from(self, other: Runner) -> None:
        """An ordinary game has ended, and the next must not keep an entrant from their seat here."""
        for place in self._places(seat.player.account_id for seat in other.table.people):
            if not place.seat.left:
                fetch(place.account_id, self._presence, self._tables)

    def unseat(self, account_id: int, *, put_out: bool) -> None:
        place = self._presence.seats.get(account_id)
        if place and place.table_id in self._tournament.progress.table_ids:
            cause = inputs.PutOut(place.seat, unseat=True) if put_out else inputs.Leave(place.seat)
            self._tables.runners[place.table_id].tell(cause)

    def _places(self, account_ids: Iterable[int]) -> list[_Place]:
        """Those that stand-ins hold for these accounts."""
        entrants = self._tournament.entrants
        wanted = {each for each in account_ids if each in entrants and entrants[each].status == ENTERED}
        return [
            _Place(account_id, runner, seat)
            for account_id, number, direction in (self._tournament.places() if wanted else ())
            if account_id in wanted
            and (runner := self.runner(number))
            and (seat := runner.table.seat(direction)).stand_in
        ]

    async def _seat(self, place: _Place) -> None:
        account_id, runner, seat = place
        if duplicate.may_relieve(runner.table, account_id, seat.number):
            fetch(account_id, self._presence, self._tables)
            try:
                await self._seating.place(account_id, runner, partial(inputs.Relieve, seat=seat.number))
            except Refusal:  # they sit elsewhere
                self._deployment.call_from_table(account_id)

    # A deal

    def deal(self, next_seed: bytes) -> None:
        tournament, runners = self._tournament, [runner for _, runner in self._numbered() if runner]
        digests = [
            table_digest({number: seat.entropy for number, seat in runner.table.state.seats.items()})
            for runner in runners
        ]
        limit_ms = ms(tournament.setup.deal_seconds)
        for number, runner in enumerate(runners, 1):
            runner.tell(inputs.Deal(tournament.deal, number, digests, limit_ms, next_seed))

    def has_game(self, number: int) -> bool:
        runner = self.runner(number)
        return runner is not None and runner.table.match is not None

    def void(self, number: int) -> None:
        if runner := self.runner(number):
            runner.tell(inputs.Void())

    def reveal(self) -> Deal:
        """No table may be playing."""
        progress, deal = self._tournament.progress, []
        for (number, runner), accounts in zip(self._numbered(), progress.seating, strict=True):
            result = TableResult(list(map(SeatResult, accounts)), struck=number in progress.struck)
            if runner and (match := runner.table.match) and (moves := match.duplicate):
                result.game_id = match.info.id
                result.seats = [
                    SeatResult(account_id, score, moves.own_moves[seat], moves.server_moves[seat])
                    for seat, (account_id, score) in enumerate(
                        zip(accounts, match.held_scores, strict=True), 1
                    )
                ]
                runner.tell(inputs.Reveal())
            deal.append(result)
        return deal
