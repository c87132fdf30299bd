"""The transitions of a table whose cards other tables play too.

- Whoever runs the tables gives each the same seed, begins each deal, and says when all have finished it.
- Until then a deal that has been played out stays the table's game in progress. So no result exists that
  could show its cards. One that is void ends at once, with no seed and no view.
- Every seat is always filled. A stand-in holds it for a person who is not at the table.
"""

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.table import checks, inputs, seats
from teahouse_server.table.effects import SeatTaken
from teahouse_server.table.game_api import NOBODY
from teahouse_server.table.match import Duplicate
from teahouse_server.table.state import Seat
from teahouse_server.table.table import Table

TIMEOUTS_BEFORE_TRUSTEE = 2


def fill_seats(table: Table, given: inputs.FillSeats) -> None:
    for number in range(1, table.state.room.seats + 1):
        if number in given.stand_ins:
            seats.seat_stand_in(table, number, given.pause_ms)
        else:
            seats.seat_bot(table, number, pb.BOT_LEVEL_NORMAL, given.pause_ms)


def may_relieve(table: Table, account_id: int, number: int) -> bool:
    """During a deal, only someone who was dealt into it."""
    return table.seat(number).stand_in and (table.match is None or table.match.seat_of(account_id) == number)


def relieve(table: Table, given: inputs.Relieve) -> None:
    if not may_relieve(table, given.player.account_id, given.seat):
        raise Refusal(pb.ERROR_CODE_GAME_IN_PROGRESS, "The deal has begun without you; you play the next.")
    seats.take(table, Seat(given.seat, given.player, table.absence_time))
    table.emit(SeatTaken(given.player.account_id, given.seat))


def expect(table: Table, given: inputs.Expect) -> None:
    table.seat(given.seat).left = False


def deal(table: Table, given: inputs.Deal) -> None:
    checks.between_games(table)
    match = table.begin()
    match.info.duplicate.CopyFrom(
        pb.Duplicate(deal=given.number, table=given.table, table_digests=given.table_digests)
    )
    match.duplicate = Duplicate(
        given.next_seed, table.state.turn_clock.read(table.state.now) + given.limit_ms
    )
    table.start(match)


def reveal(table: Table, _: inputs.Reveal) -> None:
    match = table.in_game()
    assert match.duplicate is not None and match.game.outcome is not None
    match.duplicate.sealed = False
    table.finish(match, match.game.outcome, match.game.view(NOBODY))


def count_timeout(table: Table, seat: Seat) -> None:
    seat.timeouts += 1
    seat.trustee = seat.timeouts >= TIMEOUTS_BEFORE_TRUSTEE
    table.changed(seat)
