"""What each input does to a table.

- Every change goes through `apply`, whoever makes it, and is one numbered update and one journal entry.
- The same header and entries give the same table. The only chance is the next seed, drawn as a game
  ends; that transition writes a header, so replay never draws one.
- A refusal changes nothing: every transition checks before it writes.
- After any other exception the caller applies `Void`, which completes the broken transition.
"""

from collections.abc import Callable
from typing import Any

from teahouse_protocol import pb
from teahouse_protocol.draw import MAX_ENTROPY_BYTES
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.table import absence, checks, duplicate, inputs, names, seats
from teahouse_server.table.effects import (
    Effects,
    EndLockOuts,
)
from teahouse_server.table.game_api import TURN
from teahouse_server.table.inputs import Input, Mover
from teahouse_server.table.state import Seat
from teahouse_server.table.table import TIMEOUT_LIMIT, Table


def apply(table: Table, cause: Input, now: int) -> Effects:
    before, table.state.now = table.state.now, now
    try:
        _TRANSITIONS[type(cause)](table, cause)
    except Refusal:
        table.state.now = before
        raise
    return table.take_effects(cause)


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
    checks.not_duplicate(table)
    given, rules = pb.GameScript.FromString(script.script), table.rules
    if given.WhichOneof("game") != rules.name:
        raise because(pb.CAUSE_BAD_SCRIPT, message=f"This table needs a script for {rules.name}.")
    checks.between_games(table)
    rules.check_script(given, table.state.room.seats)
    table.state.script = script.script


def _begin(table: Table, begin: inputs.Begin) -> None:
    if begin.on_command:
        checks.command_to_begin(table, begin)
    table.start(table.begin())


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
    if move.by is Mover.TIMEOUT and match.duplicate:
        duplicate.count_timeout(table, seat)
    elif counts and _count_timeout(table, seat):
        seats.escape(table, seat, pb.ESCAPE_CAUSE_TIMEOUTS)
        return
    events = match.game.skip(seat.number) if move.move is None else match.game.move(seat.number, move.move)
    if events.actions:
        match.note_mover(seat.number, move.by)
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
    warning = pb.TimedOut(seat=seat.number, count=seat.timeouts, limit=TIMEOUT_LIMIT, price=table.quote(seat))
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
    if len(people := table.people) > 1:  # they agreed to other stakes
        for seat in people:
            seat.ready, seat.idle_since = False, table.absence_time
            table.changed(seat)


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


_TRANSITIONS: dict[type[Input], Callable[[Table, Any], None]] = {
    inputs.Sit: seats.sit,
    inputs.Relieve: duplicate.relieve,
    inputs.Expect: duplicate.expect,
    inputs.FillSeats: duplicate.fill_seats,
    inputs.Deal: duplicate.deal,
    inputs.Reveal: duplicate.reveal,
    inputs.AddBot: seats.add_bot,
    inputs.RemoveBot: seats.remove_bot,
    inputs.Leave: seats.leave,
    inputs.Unseat: seats.unseat,
    inputs.Close: seats.close,
    inputs.Abandon: seats.abandon,
    inputs.Ready: _ready,
    inputs.Script: _script,
    inputs.Begin: _begin,
    inputs.Move: _move,
    inputs.SetTrustee: _set_trustee,
    inputs.PutOut: seats.put_out,
    inputs.Amend: seats.amend,
    inputs.Rename: names.rename,
    inputs.SetRewards: _set_rewards,
    inputs.SetForNothing: _set_for_nothing,
    inputs.AutoPlay: _auto_play,
    inputs.Reconfigure: _reconfigure,
    inputs.Stop: _stop,
    inputs.Void: _void,
    inputs.Connect: absence.connect,
    inputs.Disconnect: absence.disconnect,
    inputs.ShutOut: absence.shut_out,
    inputs.GraceEnds: absence.grace_ends,
    inputs.Restart: absence.restart,
    inputs.AwaitSeat: absence.await_seat,
    inputs.EmptyUpdate: lambda _table, _input: None,
    inputs.Pause: absence.pause,
    inputs.Resume: absence.resume,
}
