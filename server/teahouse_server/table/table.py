"""A table of any game, and the bookkeeping that its transitions share."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from teahouse_protocol import pb
from teahouse_protocol.draw import seed_hash
from teahouse_protocol.refusal import Refusal
from teahouse_server.table import journal, running_scores
from teahouse_server.table.effects import (
    Change,
    Effects,
    EndLockOuts,
    LockOut,
    NewHeader,
    ResultHeld,
    SeatReleased,
)
from teahouse_server.table.game_api import NOBODY, TURN, GameEvents, Outcome, Question, Rules
from teahouse_server.table.inputs import Input, Rename, Restart
from teahouse_server.table.match import Decision, Match
from teahouse_server.table.room import Room, Stakes, ms
from teahouse_server.table.state import Hold, Seat, TableState, Visibility
from teahouse_server.table.titles import title

TIMEOUT_LIMIT = 3

KEPT_FOR_THE_ABSENT_MS = 30 * 60_000
"""A private table outlasts its last offline seat by this long, so that the link to it still works."""
IDLE_ENTRIES_PER_HEADER = 200
"""Bounds the replay of a table where people come and go but no game ends."""

_PAUSES = {Hold.STORAGE: pb.PAUSE_STORAGE, Hold.ADMIN: pb.PAUSE_ADMIN, Hold.RECOVERY: pb.PAUSE_RECOVERY}


@dataclass(frozen=True, slots=True)
class TableEnvironment:
    """From outside. Transitions ask it only for seeds: a replay would get other answers."""

    new_seed: Callable[[], bytes]
    is_draining: Callable[[], bool]
    """No game may begin."""
    stakes_known: Callable[[int], bool] = lambda _table_id: True
    """False while it is being looked up whether the table's next game is for nothing."""


def coins_needed(room: Room, rules: Rules) -> int:
    return rules.largest_loss(room.stake, room.seats, room.options) if room.stakes is Stakes.COINS else 0


def starts_when_ready(room: Room, rules: Rules) -> bool:
    return rules.starts_when_ready and not room.policies.duplicate


class Table:
    __slots__ = (
        "_changed",
        "_effects",
        "_header_seq",
        "_new_views",
        "_status",
        "environment",
        "idle_from_seq",
        "match",
        "rules",
        "state",
    )

    def __init__(self, state: TableState, rules: Rules, environment: TableEnvironment) -> None:
        self.state = state
        self.rules = rules
        self.environment = environment
        self.match: Match | None = None
        self.idle_from_seq = state.seq
        """No game has ended since this update."""
        self._effects = Effects.empty()
        """The effects so far of the input being applied."""
        self._changed: tuple[int, ...] = ()
        self._new_views = False
        self._header_seq = state.seq
        self._status = self._status_now()

    # Questions

    @property
    def pause(self) -> pb.Pause.ValueType:
        if self.state.holds:
            return next(pause for hold, pause in _PAUSES.items() if hold in self.state.holds)
        deserted = self.match is not None and self.match.deserted_since is not None
        return pb.PAUSE_DESERTED if deserted else pb.PAUSE_UNSPECIFIED

    @property
    def rewards(self) -> bool:
        return self.state.rewards if self.match is None else self.match.rewarded

    @property
    def auto_play(self) -> bool:
        return self.match is not None and self.match.auto_play

    @property
    def moves_points(self) -> bool:
        """Other than between test accounts. Fair play applies at such a table."""
        room = self.state.room
        return (
            self.state.visibility is Visibility.PUBLIC
            and room.stakes is not Stakes.NONE
            and self.rules.largest_loss(room.stake, room.seats, room.options) > 0
        )

    @property
    def admits_players(self) -> bool:
        return self.match is None or (self.state.room.late_join and not self.match.rewarded)

    @property
    def has_room(self) -> bool:
        return self.admits_players and len(self.state.seats) < self.state.room.seats

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self.state.seats.values() if not seat.bot]

    @property
    def absence_time(self) -> int:
        return self.state.absence_clock.read(self.state.now)

    @property
    def is_kept(self) -> bool:
        """It is to stay open even if it is empty."""
        return self.absence_time < self.state.kept_until

    def ready_at(self, seat: Seat) -> int | None:
        """On the absence clock. A seat is made ready for others' sake, so the only person never is."""
        waited_for = (
            self.match is None and starts_when_ready(self.state.room, self.rules) and len(self.people) > 1
        )
        if not waited_for or seat.ready or not seat.online or self.short_of_coins(seat):
            return None
        return seat.idle_since + ms(self.state.room.durations.ready)

    def seat_of(self, account_id: int) -> int:
        for seat in self.state.seats.values():
            if seat.player.account_id == account_id:
                return seat.number
        return NOBODY

    def seat(self, number: int) -> Seat:
        seat = self.state.seats.get(number)
        if seat is None:
            raise Refusal(pb.ERROR_CODE_NO_SUCH_SEAT, f"Nobody has seat {number}.")
        return seat

    def in_game(self) -> Match:
        if self.match is None:
            raise Refusal(pb.ERROR_CODE_NO_GAME, "No game is in progress at this table.")
        return self.match

    def is_playing(self, seat: Seat) -> bool:
        return self.match is not None and seat.number in self.match.game.playing

    def short_of_coins(self, seat: Seat) -> bool:
        return not seat.bot and seat.player.coins < coins_needed(self.state.room, self.rules)

    def may_escape(self, seat: Seat) -> bool:
        """Whether this seat's staying away is to be held against it."""
        return not seat.blameless and not self.state.room.policies.no_escapes

    def quote(self, seat: Seat) -> pb.Quote | None:
        """What leaving now would cost; None if it is no escape."""
        if self.match is None or not self.is_playing(seat) or self.state.room.policies.no_escapes:
            return None
        cost = self.match.game.escape_cost(seat.number)
        if cost is None:
            return None
        points, coins = self.match.worth(cost)
        return pb.Quote(points=points, coins=coins, score=0 if points else cost.score)

    # Messages

    def seat_message(self, seat: Seat) -> pb.Seat:
        player = seat.player
        return pb.Seat(
            number=seat.number,
            account_id=player.account_id,
            name=player.name,
            bot=pb.BotLevel.ValueType(seat.bot),
            points=player.points,
            coins=player.coins,
            title="" if seat.bot else title(player.points),
            online=seat.online,
            ready=seat.ready,
            entropy=seat.entropy,
            trustee=seat.trustee,
            timeouts=seat.timeouts,
            admin=player.admin,
            declared_bot=player.declared_bot,
            stand_in=seat.stand_in,
        )

    def _status_now(self) -> tuple[object, ...]:
        state = self.state
        scores = state.running_scores, self.match.held_scores if self.match else ()
        return self.pause, state.seed, self.rewards, self.auto_play, state.for_nothing, scores

    def status_message(self) -> pb.TableStatus:
        return pb.TableStatus(
            pause=self.pause,
            seed_hash=seed_hash(self.state.seed),
            rewards=self.rewards,
            auto_play=self.auto_play,
            for_nothing=self.state.for_nothing,
            running_scores=running_scores.messages(self.state.running_scores),
            held_scores=self.match.held_scores if self.match else (),
        )

    def describe_decision(self, message: pb.Decision, decision: Decision, now: int) -> None:
        message.id = decision.id
        message.seats.extend(decision.question.seats)
        if decision.deadline is not None:
            message.remaining_ms = max(0, decision.deadline - self.state.turn_clock.read(now))

    def add_countdowns(self, message: pb.ServerMessage, now: int) -> None:
        for seat in self.state.seats.values():
            if (at := self.ready_at(seat)) is not None:
                message.ready_in_ms[seat.number] = max(0, at - self.state.absence_clock.read(now))

    # Changes

    def announce(self, **event: Any) -> None:
        """Add a public event to the update."""
        self._effects.update.events.add(**event)

    def emit(self, change: Change) -> None:
        self._effects.changes.append(change)

    def changed(self, seat: Seat) -> None:
        if seat.number not in self._changed:
            self._changed += (seat.number,)

    def vacate(self, seat: Seat, reason: pb.SeatVacated.Reason.ValueType) -> None:
        del self.state.seats[seat.number]
        self.announce(vacated=pb.SeatVacated(seat=seat.number, reason=reason))
        if self.state.code and not seat.online:
            self.state.kept_until = self.absence_time + KEPT_FOR_THE_ABSENT_MS
        if not seat.bot:
            self.emit(SeatReleased(seat.player.account_id))
            if self.match is not None and self.match.rewarded:
                self.emit(LockOut(seat.player.account_id, self.rules.name))

    def dismiss_bots_if_rewarded(self) -> None:
        if self.state.rewards and self.match is None:
            for seat in [seat for seat in self.state.seats.values() if seat.bot or seat.player.declared_bot]:
                self.vacate(seat, pb.SeatVacated.REASON_LEFT)

    def apply_game_events(self, match: Match, events: GameEvents) -> None:
        """Pass on what the game has to tell, and follow it to its next question or its end."""
        for action in events.actions:
            self._effects.update.events.add(action=action)
        match.steps += len(events.actions)
        self._new_views |= events.new_views
        game = match.game
        if game.outcome is not None and match.sealed and game.outcome.ending == pb.ENDING_PLAYED:
            match.decision, self._new_views = Decision(self.state.seq + 1, Question(0, ()), 0, None), True
            self.emit(ResultHeld())
        elif game.outcome is not None:
            self.finish(match, game.outcome, game.view(NOBODY))
        elif game.question is None:
            raise ValueError(f"game {match.info.id} has neither a question nor an outcome")
        elif game.question.serial == match.decision.question.serial:
            match.decision.question = game.question
        else:
            self.open_decision(match, game.question)

    def begin(self) -> Match:
        """Fix who plays the next game. `start` follows."""
        state = self.state
        state.games_begun += 1
        self.match = Match(state)
        for seat in state.seats.values():
            seat.ready, seat.entropy = False, b""
            seat.blameless = not seat.online  # they never saw the game begin
            self.changed(seat)
        return self.match

    def start(self, match: Match) -> None:
        self.announce(game=match.info)
        script, self.state.script = self.state.script, b""
        match.start(self.rules, self.state.memo, script)
        assert match.game.question is not None
        self.open_decision(match, match.game.question)
        self.apply_game_events(match, GameEvents(new_views=True))

    def open_decision(self, match: Match, question: Question) -> None:
        state, room = self.state, self.state.room
        if question.clock == TURN:
            seconds = room.durations.turn
        else:
            seconds = room.clocks.get(question.clock, self.rules.clocks[question.clock])
        opened = state.turn_clock.read(state.now)
        match.decision = Decision(
            state.seq + 1, question, opened, None if match.untimed else opened + ms(seconds)
        )

    def void(self, match: Match, *, trust_game: bool = True) -> None:
        view = None
        if trust_game:
            with suppress(Exception):  # the game may be what failed
                match.game.void()
                view = match.game.view(NOBODY)
        memo = self.rules.memo_after_void(view or pb.GameView())
        self.finish(match, Outcome(pb.ENDING_VOID, {}, memo), view)

    def finish(self, match: Match, outcome: Outcome, view: pb.GameView | None) -> None:
        state = self.state
        present = [s.player.account_id for s in self.people if s.online and s.timeouts < TIMEOUT_LIMIT]
        settlement = match.settle(outcome, view, present)
        self.emit(settlement)
        self.announce(result=settlement.result)
        self.match, self.idle_from_seq = None, state.seq + 1
        if match.duplicate is None:
            state.seed, state.memo = self.environment.new_seed(), outcome.memo
        else:
            state.seed = match.duplicate.next_seed
        state.last_result = settlement.result.SerializeToString()
        if state.visibility is Visibility.PRIVATE:
            seated = {seat.player.account_id: seat.player.name for seat in self.people}
            state.running_scores = running_scores.after(state.running_scores, settlement.result, seated)
        shares = {share.seat: share for share in settlement.result.shares}
        for seat in state.seats.values():
            if share := shares.get(seat.number):
                player = seat.player
                seat.player = replace(
                    player, points=player.points + share.points, coins=player.coins + share.coins
                )
                seat.unconfirmed_game = match.info.id if player.account_id in present else ""
            seat.idle_since, seat.ready, seat.entropy = self.absence_time, bool(seat.bot), b""
            seat.trustee, seat.timeouts, seat.excused, seat.awaited = False, 0, False, False
            self.changed(seat)
        if match.rewarded:
            self.emit(EndLockOuts())
        self.dismiss_bots_if_rewarded()

    def take_effects(self, cause: Input) -> Effects:
        """Finish the input just handled: set the clocks, complete its update, and return its effects."""
        self._set_clocks()
        state, effects, match = self.state, self._effects, self.match
        if self._new_views and match is not None:
            effects.views = {viewer: match.view(viewer) for viewer in (NOBODY, *state.seats)}
        update = effects.update
        for number in self._changed:
            if number in state.seats:
                update.events.add(seat=self.seat_message(state.seats[number]))
        if self._status != (status := self._status_now()):
            self._status = status
            update.events.add(status=self.status_message())
        if match is not None:
            self.describe_decision(update.decision, match.decision, state.now)
        else:
            self.add_countdowns(effects.message, state.now)

        state.seq += 1
        update.table_id, update.seq = state.id, state.seq
        effects.entry = journal.encode(journal.Entry(state.now, cause))
        overdue = state.seq - self._header_seq >= IDLE_ENTRIES_PER_HEADER
        restarted, renamed = isinstance(cause, Restart), isinstance(cause, Rename) and cause.in_games
        if match is None and not state.closed and (effects.ends_game or overdue or restarted or renamed):
            self.emit(NewHeader(state.seq, self.header()))
        self._effects, self._changed, self._new_views = Effects.empty(), (), False
        return effects

    def header(self) -> bytes:
        self._header_seq = self.state.seq
        return journal.encode(self.state)

    def _set_clocks(self) -> None:
        state, match = self.state, self.match
        if Hold.RECOVERY in state.holds and not any(seat.awaited for seat in state.seats.values()):
            state.holds.remove(Hold.RECOVERY)
        deserted = False
        if match is not None:
            for number in () if match.auto_play or match.duplicate else match.game.playing:
                seat = state.seats[number]
                if not seat.bot:
                    deserted = seat.offline_since is not None
                    if not deserted:
                        break
            if match.deserted_since is None:
                match.deserted_since = self.absence_time if deserted else None
            elif not deserted:
                match.decision.deserted_ms += self.absence_time - match.deserted_since
                match.deserted_since = None
        state.absence_clock.run(not state.holds, state.now)
        state.turn_clock.run(not state.holds and not deserted, state.now)
