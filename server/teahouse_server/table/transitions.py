"""What each input does to a table.

- Every change goes through `apply`, whoever makes it, and is one numbered update and one journal entry.
- The same header and entries give the same table. The only chance is the next seed, drawn as a game
  ends; that transition writes a header, so replay never draws one.
- A refusal changes nothing: every transition checks before it writes.
- After any other exception the caller applies `Void`, which completes the broken transition.
"""

from collections.abc import Callable
from itertools import count
from typing import Any

from msgspec.structs import replace

from teahouse_protocol import pb
from teahouse_protocol.draw import MAX_ENTROPY_BYTES
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.table import checks, inputs, names, running_scores
from teahouse_server.table.effects import (
    Effects,
    EndLockOuts,
    EscapedWhileAway,
    ResultMissed,
    SeatTaken,
    TableClosed,
)
from teahouse_server.table.game_api import NOBODY, TURN, Departure, GameEvents
from teahouse_server.table.inputs import Input, Mover
from teahouse_server.table.match import Match
from teahouse_server.table.room import ms
from teahouse_server.table.state import Hold, Player, Seat
from teahouse_server.table.table import TIMEOUT_LIMIT, Table

DEAD_CONNECTION_MS = 30_000
"""A connection found dead may have been so for this long."""

MAX_PARTICIPANTS = 48
"""In one game, however many come late and go."""

_Vacated = pb.SeatVacated


def apply(table: Table, cause: Input, now: int) -> Effects:
    before, table.state.now = table.state.now, now
    try:
        _TRANSITIONS[type(cause)](table, cause)
    except Refusal:
        table.state.now = before
        raise
    return table.take_effects(cause)


# Seats


def _sit(table: Table, sit: inputs.Sit) -> None:
    match = table.match
    checks.not_out_of_game(table, sit.player.account_id)
    if sit.player.declared_bot:
        checks.bots_may_sit(table)
    state = table.state
    bots = [seat for seat in state.seats.values() if seat.bot]
    if bots and match is None and state.room.single_table and len(state.seats) == state.room.seats:
        checks.coins(table, Seat(NOBODY, sit.player, 0))
        table.vacate(bots[-1], _Vacated.REASON_LEFT)  # or one idler's bots could keep a whole room
    seat = Seat(_free_number(table), sit.player, table.absence_time, untimed=sit.untimed)
    checks.coins(table, seat)
    if match is not None:
        events = match.game.join(seat.number)
        match.enrol(seat)
        match.untimed = False
        table.announce(game=match.info)
        table.apply_game_events(match, events)
    _take(table, seat)
    state.running_scores = running_scores.renamed(
        state.running_scores, sit.player.account_id, sit.player.name
    )
    table.emit(SeatTaken(seat.player.account_id, seat.number))


def _add_bot(table: Table, bot: inputs.AddBot) -> None:
    checks.bots_may_sit(table)
    number = _free_number(table)
    checks.between_games(table)
    player = Player(0, f"Bot {number}")
    _take(table, Seat(number, player, table.absence_time, bot.level, bot.pause_ms, ready=True))


def _free_number(table: Table) -> int:
    seats = table.state.seats
    if len(seats) >= table.state.room.seats:
        raise Refusal(pb.ERROR_CODE_TABLE_FULL, "Every seat at this table is taken.")
    # A leaver's number stays theirs until the game ends: their cakes and their dice go by it.
    used = {each.seat for each in table.match.info.participants} if table.match else set(seats)
    if not table.admits_players or len(used) >= MAX_PARTICIPANTS:
        checks.between_games(table)
    return next(number for number in count(1) if number not in used)


def _take(table: Table, seat: Seat) -> None:
    table.state.seats[seat.number] = seat
    table.changed(seat)


def _remove_bot(table: Table, removal: inputs.RemoveBot) -> None:
    seat = table.seat(removal.seat)
    if not seat.bot:
        raise Refusal(pb.ERROR_CODE_NO_SUCH_SEAT, f"Seat {seat.number} has a person in it, not a bot.")
    checks.between_games(table)
    table.vacate(seat, _Vacated.REASON_LEFT)


def _leave(table: Table, leave: inputs.Leave) -> None:
    seat = table.seat(leave.seat)
    if table.quote(seat) is None:
        _depart(table, seat, Departure.LEFT, _Vacated.REASON_LEFT)
    else:
        checks.unpaused(table)
        _escape(table, seat)


def _unseat(table: Table, unseat: inputs.Unseat) -> None:
    seat = table.seat(unseat.seat)
    reason = _Vacated.REASON_SHORT_OF_COINS if seat.online else _Vacated.REASON_OFFLINE
    _depart(table, seat, Departure.LEFT, reason)


def _put_out(table: Table, put_out: inputs.PutOut) -> None:
    seat = table.seat(put_out.seat)
    if table.match is not None and table.is_playing(seat) and not put_out.unseat:
        table.apply_game_events(table.match, table.match.game.remove(seat.number, Departure.KICKED))
    else:
        _depart(table, seat, Departure.KICKED, _Vacated.REASON_KICKED)


def _amend(table: Table, amend: inputs.Amend) -> None:
    seat = table.seat(amend.seat)
    player = seat.player
    seat.player = replace(player, points=player.points + amend.points, coins=player.coins + amend.coins)
    if amend.name:
        names.rename(table, inputs.Rename(player.account_id, amend.name))
    table.changed(seat)


def _escape(table: Table, seat: Seat) -> None:
    match = table.in_game()
    match.escaped |= {seat.number}
    _depart(table, seat, Departure.ESCAPED, _Vacated.REASON_ESCAPED)
    if table.match is match and (not seat.online or seat.timeouts >= TIMEOUT_LIMIT):
        table.emit(EscapedWhileAway(seat.player.account_id, match.info.id))


def _depart(table: Table, seat: Seat, why: Departure, reason: _Vacated.Reason.ValueType) -> None:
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


def _close(table: Table, _: inputs.Close) -> None:
    _clear(table, _Vacated.REASON_TABLE_CLOSED)
    table.state.closed = True
    table.announce(closed=True)
    table.emit(TableClosed())


def _abandon(table: Table, _: inputs.Abandon) -> None:
    for seat in table.people:
        seat.offline_since = table.absence_time  # so they are told at their next login
    if table.match is not None:
        table.void(table.match, trust_game=False)
    _close(table, inputs.Close())


# Games


def _ready(table: Table, ready: inputs.Ready) -> None:
    seat = table.seat(ready.seat)
    if len(ready.entropy) > MAX_ENTROPY_BYTES:
        raise because(pb.CAUSE_FIELD_OUT_OF_RANGE, field="len(entropy)", limit=MAX_ENTROPY_BYTES)
    if ready.entropy or ready.seed_hash:
        checks.seed(table, ready.seed_hash)
    checks.between_games(table)
    checks.coins(table, seat)
    seat.ready, seat.entropy = True, seat.entropy or ready.entropy
    if not ready.automatic:
        seat.unconfirmed_game = ""
    table.changed(seat)


def _script(table: Table, script: inputs.Script) -> None:
    given, rules = pb.GameScript.FromString(script.script), table.rules
    if given.WhichOneof("game") != rules.name:
        raise because(pb.CAUSE_BAD_SCRIPT, message=f"This table needs a script for {rules.name}.")
    checks.between_games(table)
    rules.check_script(given, table.state.room.seats)
    table.state.script = script.script


def _begin(table: Table, begin: inputs.Begin) -> None:
    state = table.state
    if begin.on_command:
        checks.command_to_begin(table, begin)
    state.games_begun += 1
    table.match = match = Match(state)
    for seat in state.seats.values():
        seat.ready, seat.entropy = False, b""
        seat.blameless = not seat.online  # they never saw the game begin
        table.changed(seat)
    table.announce(game=match.info)
    script, state.script = state.script, b""
    match.start(table.rules, state.memo, script)
    assert match.game.question is not None
    table.open_decision(match, match.game.question)
    table.apply_game_events(match, GameEvents(new_views=True))


def _move(table: Table, move: inputs.Move) -> None:
    match, seat = table.match, table.seat(move.seat)
    if match is None or move.decision != match.decision.id:
        raise Refusal(pb.ERROR_CODE_STALE_DECISION, f"Too late: decision {move.decision} is not open.")
    question = match.decision.question
    if seat.number not in question.seats:
        raise Refusal(pb.ERROR_CODE_NOT_YOUR_TURN, "It is not your turn.")
    if move.by is not Mover.ADMIN:
        checks.unpaused(table)
    counts = move.by is Mover.TIMEOUT and question.clock == TURN and not table.state.room.policies.no_escapes
    if counts and _count_timeout(table, seat):
        _escape(table, seat)
        return
    events = match.game.skip(seat.number) if move.move is None else match.game.move(seat.number, move.move)
    if events.actions:
        match.note_mover(move.by)
    if move.by is Mover.PLAYER:
        seat.unconfirmed_game = ""
        if seat.trustee:
            seat.trustee = False
            table.changed(seat)
    table.apply_game_events(match, events)


def _count_timeout(table: Table, seat: Seat) -> bool:
    """Warn the seat, and say whether that was its last chance."""
    seat.timeouts += 1
    table.changed(seat)
    warning = pb.TimedOut(seat=seat.number, count=seat.timeouts, limit=TIMEOUT_LIMIT)
    table.announce(timed_out=warning)
    return seat.timeouts >= TIMEOUT_LIMIT


def _set_trustee(table: Table, trustee: inputs.SetTrustee) -> None:
    seat = table.seat(trustee.seat)
    if not table.is_playing(seat):
        raise Refusal(pb.ERROR_CODE_NO_GAME, "Trusteeship is for a game that you are playing in.")
    seat.trustee = trustee.on
    table.changed(seat)


def _set_rewards(table: Table, rewards: inputs.SetRewards) -> None:
    table.state.rewards = rewards.on
    if table.match is not None and table.match.rewarded and not rewards.on:
        table.match.rewarded = False
        table.emit(EndLockOuts())
    table.dismiss_bots_if_rewarded()


def _set_for_nothing(table: Table, change: inputs.SetForNothing) -> None:
    checks.between_games(table)
    table.state.for_nothing = change.on


def _auto_play(table: Table, auto_play: inputs.AutoPlay) -> None:
    if not table.state.room.policies.auto_play_allowed:
        raise because(pb.CAUSE_NO_AUTO_PLAY_THERE)
    table.in_game().auto_play = auto_play.on


def _reconfigure(table: Table, change: inputs.Reconfigure) -> None:
    checks.between_games(table)
    table.state.room = change.room


def _stop(table: Table, _: inputs.Stop) -> None:
    match = table.in_game()
    table.apply_game_events(match, match.game.stop())


def _void(table: Table, _: inputs.Void) -> None:
    table.void(table.in_game())


# Presence


def _connect(table: Table, connect: inputs.Connect) -> None:
    seat = table.seat(connect.seat)
    seat.offline_since, seat.blameless, seat.awaited, seat.excused = None, False, False, False
    table.changed(seat)


def _disconnect(table: Table, disconnect: inputs.Disconnect) -> None:
    _go_offline(table, table.seat(disconnect.seat))


def _go_offline(table: Table, seat: Seat) -> None:
    seat.offline_since = table.absence_time
    if seat.unconfirmed_game and seat.offline_since - seat.idle_since <= DEAD_CONNECTION_MS:
        table.emit(ResultMissed(seat.player.account_id, seat.unconfirmed_game))
    seat.unconfirmed_game = ""
    table.changed(seat)


def _shut_out(table: Table, shut_out: inputs.ShutOut) -> None:
    table.seat(shut_out.seat).blameless = True


def _grace_ends(table: Table, grace: inputs.GraceEnds) -> None:
    match, seat = table.in_game(), table.seat(grace.seat)
    if not table.is_playing(seat):
        _depart(table, seat, Departure.LEFT, _Vacated.REASON_OFFLINE)
    elif table.may_escape(seat):
        _escape(table, seat)
    elif table.state.room.policies.absent_play_on:
        seat.excused = True
    else:
        seat.excused = True
        table.apply_game_events(match, match.game.remove(seat.number, Departure.CUT_OFF))
        if table.match is not None and not table.is_playing(seat):
            _depart(table, seat, Departure.CUT_OFF, _Vacated.REASON_OFFLINE)


def _restart(table: Table, _: inputs.Restart) -> None:
    state = table.state
    state.holds.discard(Hold.STORAGE)
    for seat in table.people:
        if seat.online:
            _go_offline(table, seat)
            seat.blameless, seat.awaited, seat.idle_since = True, table.is_playing(seat), table.absence_time
    _pause(table, inputs.Pause(Hold.RECOVERY))  # lifted at once if nobody is awaited


def _await_seat(table: Table, wait: inputs.AwaitSeat) -> None:
    state, longest = table.state, ms(table.state.room.durations.recovery)
    if not 1 <= wait.wait_ms <= longest:
        raise because(pb.CAUSE_FIELD_OUT_OF_RANGE, field="recovery_pause_ms", needed=1, limit=longest)
    table.in_game()
    checks.unpaused(table)
    table.seat(wait.seat).awaited = True
    state.holds.add(Hold.RECOVERY)
    state.recovery_ends = state.now + wait.wait_ms


def _pause(table: Table, pause: inputs.Pause) -> None:
    state = table.state
    state.holds.add(pause.hold)
    state.recovery_ends = state.now + ms(state.room.durations.recovery)


def _resume(table: Table, resume: inputs.Resume) -> None:
    state = table.state
    state.holds.discard(resume.hold)
    if resume.hold is Hold.RECOVERY:
        for seat in state.seats.values():
            seat.awaited = False
    else:  # nobody could come back meanwhile, or had reason to
        state.recovery_ends = state.now + ms(state.room.durations.recovery)


_TRANSITIONS: dict[type[Input], Callable[[Table, Any], None]] = {
    inputs.Sit: _sit,
    inputs.AddBot: _add_bot,
    inputs.RemoveBot: _remove_bot,
    inputs.Leave: _leave,
    inputs.Unseat: _unseat,
    inputs.Close: _close,
    inputs.Abandon: _abandon,
    inputs.Ready: _ready,
    inputs.Script: _script,
    inputs.Begin: _begin,
    inputs.Move: _move,
    inputs.SetTrustee: _set_trustee,
    inputs.PutOut: _put_out,
    inputs.Amend: _amend,
    inputs.Rename: names.rename,
    inputs.SetRewards: _set_rewards,
    inputs.SetForNothing: _set_for_nothing,
    inputs.AutoPlay: _auto_play,
    inputs.Reconfigure: _reconfigure,
    inputs.Stop: _stop,
    inputs.Void: _void,
    inputs.Connect: _connect,
    inputs.Disconnect: _disconnect,
    inputs.ShutOut: _shut_out,
    inputs.GraceEnds: _grace_ends,
    inputs.Restart: _restart,
    inputs.AwaitSeat: _await_seat,
    inputs.EmptyUpdate: lambda _table, _input: None,
    inputs.Pause: _pause,
    inputs.Resume: _resume,
}
