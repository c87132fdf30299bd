"""What a table does next if nobody does anything, and when.

For a game in progress the first of these that applies decides:

1. A hold (storage, admin, recovery): nothing happens.
2. Every person in the game is offline, with no auto-play: nothing is played until a grace period ends.
3. A seat's grace period ends.
4. The seat is under trusteeship, or the whole table on auto-play: the trustee moves after a pause.
5. The seat has been offline a while, or its turn runs out while it is: the offline move.
6. The turn runs out: a timeout.

A duplicate deal has neither 2 nor 3, and goes on auto-play at its time limit.
"""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from teahouse_protocol import pb
from teahouse_server.table import inputs
from teahouse_server.table.game_api import Absence
from teahouse_server.table.inputs import Input, Mover
from teahouse_server.table.match import Match
from teahouse_server.table.room import ms
from teahouse_server.table.state import Hold, Seat
from teahouse_server.table.table import Table

GRACES_PER_DECISION = 3
"""Looking in for an instant renews a grace period, but cannot keep one decision open for ever."""

IDLE_ALONE_MS = 30 * 60_000
"""A table closes when its only person has not got ready for this long."""
AUTO_PLAY_PAUSE_MS = 250

_ABSENCE = {Mover.TRUSTEE: Absence.TRUSTEE, Mover.OFFLINE: Absence.OFFLINE, Mover.TIMEOUT: Absence.TIMEOUT}


class PendingMove(NamedTuple):
    """A move yet to be chosen: most deadlines never come, and choosing costs."""

    seat: Seat
    by: Mover


_Due = tuple[int, Input | PendingMove]


def next_wake(table: Table) -> int | None:
    """The table time at which something falls due."""
    state, match = table.state, table.match
    if match is not None and _only_the_turn_can_run_out(table, match):  # as after nearly every move
        return None if match.decision.deadline is None else state.turn_clock.when(match.decision.deadline)
    first = _first_due(table)
    return None if first is None else first[0]


def _only_the_turn_can_run_out(table: Table, match: Match) -> bool:
    for seat in table.state.seats.values():
        if seat.bot or seat.trustee or seat.offline_since is not None:
            return False
    return not (table.state.holds or match.auto_play or match.duplicate)


def due(table: Table, now: int) -> Input | PendingMove | None:
    first = _first_due(table)
    return None if first is None or first[0] > now else first[1]


def _first_due(table: Table) -> _Due | None:
    return min(_everything_due(table), key=itemgetter(0), default=None)


def _everything_due(table: Table) -> Iterator[_Due]:
    """In order of precedence, for things due at the same instant."""
    state, match = table.state, table.match
    if state.holds:
        if state.holds == {Hold.RECOVERY}:
            yield state.recovery_ends, inputs.Resume(Hold.RECOVERY)
    elif not state.seats:
        if state.kept_until:
            yield state.absence_clock.when(state.kept_until), inputs.Close()
    elif state.room.policies.duplicate:
        if match is not None and match.duplicate is not None and match.decision.question.seats:
            if not match.auto_play:
                yield state.turn_clock.when(match.duplicate.ends_at), inputs.AutoPlay(True)
            yield from _turns(table, match)
    elif match is None:
        yield from _getting_ready(table) if table.rules.starts_when_ready else _awaiting_begin(table)
    elif match.deserted_since is not None:
        yield _desertion(table, match, match.deserted_since)
    else:
        grace = ms(state.room.durations.grace)
        for seat in state.seats.values():
            if seat.offline_since is not None and not seat.excused:
                yield state.absence_clock.when(seat.offline_since + grace), inputs.GraceEnds(seat.number)
        yield from _turns(table, match)


def _turns(table: Table, match: Match) -> Iterator[_Due]:
    asked = [table.state.seats[number] for number in match.decision.question.seats]
    # Bots answer a shared question last: people have the whole window, and the delay tells nothing.
    for seat in [each for each in asked if not each.bot] or asked:
        yield from _turn(table, match, seat)


def _awaiting_begin(table: Table) -> Iterator[_Due]:
    state = table.state
    for seat in state.seats.values():
        if seat.offline_since is not None:
            deadline = seat.offline_since + ms(state.room.durations.grace)
            yield state.absence_clock.when(deadline), inputs.Unseat(seat.number)


def _getting_ready(table: Table) -> Iterator[_Due]:
    state = table.state
    wait, when = ms(state.room.durations.ready), state.absence_clock.when
    kept_offline = ms(state.room.durations.grace) if state.code else wait
    all_set = len(state.seats) == state.room.seats
    for seat in state.seats.values():
        if seat.offline_since is not None:
            yield (
                when(max(seat.offline_since + kept_offline, seat.idle_since + wait)),
                inputs.Unseat(seat.number),
            )
        elif table.short_of_coins(seat):
            yield when(seat.idle_since + wait), inputs.Unseat(seat.number)
        elif (ready_at := table.ready_at(seat)) is not None:
            yield when(ready_at), inputs.Ready(seat.number, automatic=True)
        elif not seat.ready:
            yield when(max(seat.idle_since + IDLE_ALONE_MS, state.kept_until)), inputs.Close()
        else:
            continue
        all_set = False
    if all_set and table.environment.stakes_known(state.id) and not table.environment.is_draining():
        yield state.now, inputs.Begin()


def _desertion(table: Table, match: Match, since: int) -> _Due:
    state = table.state
    playing = [state.seats[number] for number in match.game.playing]
    people = [seat for seat in playing if not seat.bot]
    # An excused seat has used its grace up; it gets another, lest a moment's desertion end the game.
    first = min(
        since if seat.excused or seat.offline_since is None else seat.offline_since for seat in people
    )
    grace = ms(state.room.durations.grace)
    when = state.absence_clock.when(
        min(first + grace, since + GRACES_PER_DECISION * grace - match.decision.deserted_ms)
    )
    if len(people) == 1 < len(playing) and table.may_escape(people[0]):
        return when, inputs.GraceEnds(people[0].number)
    return when, inputs.Stop()


def _turn(table: Table, match: Match, seat: Seat) -> Iterator[_Due]:
    state, decision = table.state, match.decision
    durations, clock = state.room.durations, state.turn_clock
    if match.auto_play:
        yield clock.when(decision.opened + AUTO_PLAY_PAUSE_MS), PendingMove(seat, Mover.TRUSTEE)
        return
    if seat.bot:
        pause = ms(durations.bot_pause)
        if seat.pause_ms is not None:
            pause = min(pause, seat.pause_ms)
        yield (
            clock.when(decision.opened + pause),
            PendingMove(seat, Mover.OFFLINE if seat.stand_in else Mover.BOT),
        )
        return
    if seat.trustee:
        by = Mover.TRUSTEE
        yield clock.when(decision.opened + ms(durations.trustee_pause)), PendingMove(seat, by)
    elif seat.offline_since is not None:
        by = Mover.OFFLINE
        yield state.absence_clock.when(seat.offline_since + ms(durations.offline)), PendingMove(seat, by)
    else:
        by = Mover.TIMEOUT
    if decision.deadline is not None:
        yield clock.when(decision.deadline), PendingMove(seat, by)


def thinking(table: Table, pending: PendingMove) -> Callable[[], pb.GameMove] | None:
    """The choosing of a move, if that takes long. It can be pickled."""
    seat, level = pending.seat.number, pb.BotLevel.ValueType(pending.seat.bot)
    if pending.by is not Mover.BOT or level == pb.BOT_LEVEL_EASY or not table.rules.bots_think:
        return None
    return partial(table.rules.bot_move, table.in_game().game.view(seat), seat, level)


def choose(table: Table, pending: PendingMove) -> inputs.Move:
    """At once. A bot plays at the easy level."""
    assert table.match is not None
    seat, by = pending
    view = table.match.game.view(seat.number)
    move: pb.GameMove | None
    if by is Mover.BOT or (table.match.duplicate and by is not Mover.TIMEOUT):
        move = table.rules.bot_move(view, seat.number, pb.BOT_LEVEL_EASY)
    else:
        why = Absence.TRUSTEE if table.state.room.policies.trustee_for_absent else _ABSENCE[by]
        move = table.rules.absent_move(view, seat.number, why)
    return inputs.Move(seat.number, table.match.decision.id, move, by)


def must_be_awake(table: Table, cause: Input) -> Collection[int]:
    """The seats that something which has fallen due would blame, or commit to a game."""
    match cause:
        case inputs.Move(seat=seat, by=Mover.TIMEOUT) | inputs.Ready(seat=seat):
            return [seat]
        case inputs.Begin():
            return table.state.seats
    return ()
