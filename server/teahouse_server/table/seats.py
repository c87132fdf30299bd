"""The transitions that fill and empty seats."""

from itertools import count

from msgspec.structs import replace

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.table import checks, inputs, names, running_scores
from teahouse_server.table.effects import (
    EscapedWhileAway,
    SeatTaken,
    TableClosed,
)
from teahouse_server.table.game_api import NOBODY, Departure
from teahouse_server.table.state import Player, Seat
from teahouse_server.table.table import Table

MAX_PARTICIPANTS = 48
"""In one game, however many come late and go."""
_Vacated = pb.SeatVacated


def sit(table: Table, given: inputs.Sit) -> None:
    match = table.match
    returning = match is not None and match.seat_of(given.player.account_id) != NOBODY
    if returning and not given.may_return:
        raise Refusal(pb.ERROR_CODE_OUT_OF_GAME, "You are out of this game; join again when it ends.")
    if given.player.declared_bot:
        checks.bots_may_sit(table)
    state = table.state
    bots = [seat for seat in state.seats.values() if seat.bot]
    if bots and match is None and state.room.single_table and len(state.seats) == state.room.seats:
        checks.coins(table, Seat(NOBODY, given.player, 0))
        table.vacate(bots[-1], _Vacated.REASON_LEFT)  # or one idler's bots could keep a whole room
    seat = Seat(
        free_number(table, given.player.account_id), given.player, table.absence_time, untimed=given.untimed
    )
    checks.coins(table, seat)
    if match is not None:
        events = match.game.join(seat.number)
        if not returning:
            match.enrol(seat)
            table.announce(game=match.info)
        match.untimed = False
        table.apply_game_events(match, events)
    elif len(people := table.people) == 1 and people[0].online:  # nobody was waiting for them until now
        people[0].idle_since = table.absence_time
    take(table, seat)
    state.running_scores = running_scores.renamed(
        state.running_scores, given.player.account_id, given.player.name
    )
    table.emit(SeatTaken(seat.player.account_id, seat.number))


def add_bot(table: Table, bot: inputs.AddBot) -> None:
    checks.bots_may_sit(table)
    number = free_number(table)
    checks.between_games(table)
    seat_bot(table, number, bot.level, bot.pause_ms)


def seat_bot(table: Table, number: int, level: int, pause_ms: int | None = None) -> Seat:
    seat = Seat(number, Player(0, f"Bot {number}"), table.absence_time, level, pause_ms, ready=True)
    take(table, seat)
    return seat


def seat_stand_in(table: Table, number: int, pause_ms: int | None = None, *, left: bool = False) -> None:
    seat = seat_bot(table, number, pb.BOT_LEVEL_EASY, pause_ms)
    seat.stand_in, seat.left = True, left


def free_number(table: Table, account_id: int = 0) -> int:
    seats = table.state.seats
    if len(seats) >= table.state.room.seats:
        raise Refusal(pb.ERROR_CODE_TABLE_FULL, "Every seat at this table is taken.")
    if account_id and table.match and (former := table.match.seat_of(account_id)):
        return former
    # A leaver's number stays theirs until the game ends: their cakes and their dice go by it.
    used = {each.seat for each in table.match.info.participants} if table.match else set(seats)
    if not table.admits_players or len(used) >= MAX_PARTICIPANTS:
        checks.between_games(table)
    return next(number for number in count(1) if number not in used)


def take(table: Table, seat: Seat) -> None:
    table.state.seats[seat.number] = seat
    table.changed(seat)


def remove_bot(table: Table, removal: inputs.RemoveBot) -> None:
    checks.not_duplicate(table)
    seat = table.seat(removal.seat)
    if not seat.bot:
        raise Refusal(pb.ERROR_CODE_NO_SUCH_SEAT, f"Seat {seat.number} has a person in it, not a bot.")
    checks.between_games(table)
    table.vacate(seat, _Vacated.REASON_LEFT)


def leave(table: Table, given: inputs.Leave) -> None:
    seat = table.seat(given.seat)
    if table.quote(seat) is None:
        depart(table, seat, Departure.LEFT, _Vacated.REASON_LEFT)
    else:
        checks.unpaused(table)
        escape(table, seat, pb.ESCAPE_CAUSE_LEFT)


def unseat(table: Table, given: inputs.Unseat) -> None:
    seat = table.seat(given.seat)
    reason = _Vacated.REASON_SHORT_OF_COINS if seat.online else _Vacated.REASON_OFFLINE
    depart(table, seat, Departure.LEFT, reason)


def put_out(table: Table, given: inputs.PutOut) -> None:
    seat = table.seat(given.seat)
    if table.match is not None and table.is_playing(seat) and not given.unseat:
        table.apply_game_events(table.match, table.match.game.remove(seat.number, Departure.KICKED))
    else:
        depart(table, seat, Departure.KICKED, _Vacated.REASON_KICKED)


def amend(table: Table, given: inputs.Amend) -> None:
    seat = table.seat(given.seat)
    player = seat.player
    seat.player = replace(player, points=player.points + given.points, coins=player.coins + given.coins)
    if given.name:
        names.rename(table, inputs.Rename(player.account_id, given.name))
    table.changed(seat)


def escape(table: Table, seat: Seat, cause: pb.EscapeCause.ValueType) -> None:
    match = table.in_game()
    match.escaped = {**match.escaped, seat.number: cause}
    depart(table, seat, Departure.ESCAPED, _Vacated.REASON_ESCAPED)
    if table.match is match and cause != pb.ESCAPE_CAUSE_LEFT:
        table.emit(EscapedWhileAway(seat.player.account_id, match.info.id, cause))


def depart(table: Table, seat: Seat, why: Departure, reason: _Vacated.Reason.ValueType) -> None:
    if table.state.room.policies.duplicate:  # nothing that one player does may end the deal
        table.vacate(seat, reason)
        seat_stand_in(table, seat.number, left=True)
        return
    if table.match is not None and table.is_playing(seat):
        table.apply_game_events(table.match, table.match.game.remove(seat.number, why))
    table.vacate(seat, reason)
    if not table.people:
        _clear(table, _Vacated.REASON_LEFT)


def _clear(table: Table, reason: _Vacated.Reason.ValueType) -> None:
    if table.match is not None:
        table.apply_game_events(table.match, table.match.game.stop())
    for seat in list(table.state.seats.values()):
        table.vacate(seat, reason)


def close(table: Table, _: inputs.Close) -> None:
    _clear(table, _Vacated.REASON_TABLE_CLOSED)
    table.state.closed = True
    table.announce(closed=True)
    table.emit(TableClosed())


def abandon(table: Table, _: inputs.Abandon) -> None:
    for seat in table.people:
        seat.offline_since = table.absence_time  # so they are told at their next login
    if table.match is not None:
        table.void(table.match, trust_game=False)
    close(table, inputs.Close())
