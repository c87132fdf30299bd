"""The transitions for players who go offline and come back, and for pauses."""

from teahouse_protocol import pb
from teahouse_protocol.refusal import because
from teahouse_server.table import checks, inputs
from teahouse_server.table.effects import (
    ResultMissed,
)
from teahouse_server.table.game_api import Departure
from teahouse_server.table.room import ms
from teahouse_server.table.seats import (
    depart,
    escape,
)
from teahouse_server.table.state import Hold, Seat
from teahouse_server.table.table import Table

TIME_TO_LOOK_MS = 10_000
"""A player who comes back has at least this long before they are made ready."""
DEAD_CONNECTION_MS = 30_000
"""A connection found dead may have been so for this long."""


def connect(table: Table, given: inputs.Connect) -> None:
    seat = table.seat(given.seat)
    wait = ms(table.state.room.durations.ready)
    seat.idle_since = max(seat.idle_since, table.absence_time - wait + min(wait, TIME_TO_LOOK_MS))
    seat.offline_since, seat.blameless, seat.awaited, seat.excused = None, False, False, False
    table.changed(seat)


def disconnect(table: Table, given: inputs.Disconnect) -> None:
    seat = table.seat(given.seat)
    if seat.unconfirmed_game == given.seen_game:
        seat.unconfirmed_game = ""
    _go_offline(table, seat)


def _go_offline(table: Table, seat: Seat) -> None:
    seat.offline_since = table.absence_time
    if seat.unconfirmed_game and seat.offline_since - seat.idle_since <= DEAD_CONNECTION_MS:
        table.emit(ResultMissed(seat.player.account_id, seat.unconfirmed_game))
    seat.unconfirmed_game = ""
    table.changed(seat)


def shut_out(table: Table, given: inputs.ShutOut) -> None:
    table.seat(given.seat).blameless = True


def grace_ends(table: Table, grace: inputs.GraceEnds) -> None:
    match, seat = table.in_game(), table.seat(grace.seat)
    if not table.is_playing(seat):
        depart(table, seat, Departure.LEFT, pb.SeatVacated.REASON_OFFLINE)
    elif table.may_escape(seat):
        escape(table, seat, pb.ESCAPE_CAUSE_OFFLINE)
    elif table.state.room.policies.absent_play_on:
        seat.excused = True
    else:
        seat.excused = True
        table.apply_game_events(match, match.game.remove(seat.number, Departure.CUT_OFF))
        if table.match is not None and not table.is_playing(seat):
            depart(table, seat, Departure.CUT_OFF, pb.SeatVacated.REASON_OFFLINE)


def restart(table: Table, _: inputs.Restart) -> None:
    state = table.state
    state.holds.discard(Hold.STORAGE)
    for seat in table.people:
        if seat.online:
            _go_offline(table, seat)
            seat.blameless, seat.awaited, seat.idle_since = True, table.is_playing(seat), table.absence_time
    pause(table, inputs.Pause(Hold.RECOVERY))  # lifted at once if nobody is awaited


def await_seat(table: Table, wait: inputs.AwaitSeat) -> None:
    state, longest = table.state, ms(table.state.room.durations.recovery)
    if not 1 <= wait.wait_ms <= longest:
        raise because(pb.CAUSE_FIELD_OUT_OF_RANGE, field="recovery_pause_ms", needed=1, limit=longest)
    table.in_game()
    checks.unpaused(table)
    table.seat(wait.seat).awaited = True
    state.holds.add(Hold.RECOVERY)
    state.recovery_ends = state.now + wait.wait_ms


def pause(table: Table, given: inputs.Pause) -> None:
    state = table.state
    state.holds.add(given.hold)
    state.recovery_ends = state.now + ms(state.room.durations.recovery)


def resume(table: Table, given: inputs.Resume) -> None:
    state = table.state
    state.holds.discard(given.hold)
    if given.hold is Hold.RECOVERY:
        for seat in state.seats.values():
            seat.awaited = False
    else:  # nobody could come back meanwhile, or had reason to
        state.recovery_ends = state.now + ms(state.room.durations.recovery)
