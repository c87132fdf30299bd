"""Turns the session's events into the lines of the log."""

from collections.abc import Iterator

from rich.text import Text

from teahouse_client import events
from teahouse_client.errors import TEMPORARY, Closed
from teahouse_client.net.close_codes import close_cause
from teahouse_client.snapshot import share_of
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.games import DISPLAYS, display_of
from teahouse_terminal.i18n import AccountSay, Say, explain
from teahouse_terminal.i18n.durations import describe_term, with_reason
from teahouse_terminal.i18n.tournament import TournamentSay
from teahouse_terminal.text.marks import name_of, notice, player_name, quoted
from teahouse_terminal.ui.missed_moves import MissedMoves
from teahouse_terminal.ui.table_panel import describe_running_score, why_paused

_DEPARTURES = {
    pb.SeatVacated.REASON_ESCAPED: Say.ESCAPED,
    pb.SeatVacated.REASON_OFFLINE: Say.LEFT_OFFLINE,
    pb.SeatVacated.REASON_SHORT_OF_COINS: Say.LEFT_SHORT,
    pb.SeatVacated.REASON_TABLE_CLOSED: Say.TABLE_CLOSED,
    pb.SeatVacated.REASON_KICKED: Say.KICKED,
}
_ESCAPE_CAUSES = {
    pb.ESCAPE_CAUSE_TIMEOUTS: AccountSay.ESCAPED_BY_TIMEOUTS,
    pb.ESCAPE_CAUSE_OFFLINE: AccountSay.ESCAPED_BY_ABSENCE,
}


class EventLog:
    """Events carry only the new state, so it remembers the old in order to say what changed."""

    def __init__(self) -> None:
        self._account_id = 0
        self._seats: dict[int, pb.Seat] = {}
        self._own_seat = 0
        self._watching = self._in_tournament = False
        self._pause = pb.PAUSE_UNSPECIFIED
        self._rewards = False
        self._game = pb.GameInfo()
        self._stage = ""
        self._disconnected = False
        self._status = pb.ServerStatus()
        self._escaped_from = ""
        self._for_nothing = False
        self._running_score = ""
        self._escape_costs = True
        self._missed = MissedMoves()

    def lines_for(self, event: events.Event) -> Iterator[Text]:
        yield from self._server_lines(event)
        yield from self._table_lines(event)

    def _server_lines(self, event: events.Event) -> Iterator[Text]:
        match event:
            case events.LoggedIn(welcome, resumed):
                self._account_id, self._disconnected = welcome.account.id, False
                if resumed:
                    yield Text(Say.RECONNECTED(), "green")
                if welcome.escaped_from not in ("", self._escaped_from):
                    self._escaped_from = welcome.escaped_from
                    yield notice(Say.ESCAPED_FROM(id=welcome.escaped_from))
                    yield from _why_escaped(welcome.escape_cause)
                if welcome.HasField("correction"):
                    yield notice(describe_correction(welcome.correction))
            case events.Disconnected(code) if self._account_id and not self._disconnected:
                self._disconnected = True
                yield Text(Say.CONNECTION_DOWN(), "red")
                if code and code in pb.CloseCode.values():
                    yield Text(Say.DISCONNECT_CAUSE(cause=explain(Closed(close_cause(code), code))), "red")
            case events.Announced(word):
                said = Say.ANNOUNCEMENT(name=word.admin, text=word.text)
                yield notice(f"{AccountSay.ADMIN_MARK()} {said}", "bold yellow")
            case events.Restricted(restricted) if restricted.WhichOneof("kind"):
                yield notice(describe_restriction(restricted), "bold yellow")
            case events.AccountChanged(account):
                yield notice(AccountSay.ADJUSTED(points=account.points, coins=account.coins))
            case events.LoginRefused(refusal) if self._account_id and refusal.code == pb.ERROR_CODE_BANNED:
                yield notice(explain(refusal), "bold yellow")
            case events.StatusChanged(status):
                before, self._status = self._status, status
                if status.draining != before.draining:
                    yield notice(Say.DRAINING() if status.draining else Say.DRAINING_OVER(), "bold yellow")
                if status.storage_failing != before.storage_failing:
                    yield notice(Say.PAUSED_STORAGE() if status.storage_failing else Say.SAVING_AGAIN())
            case events.LoginRefused(temporary=True):
                yield Text(Say.TRYING_AGAIN(cause=explain(event.refusal)), "yellow")
            case events.Answered(request, reply) if reply.error.code in TEMPORARY and (
                request.WhichOneof("request") not in ("write_post", "report_player")
            ):
                yield Text(Say.TRYING_AGAIN(cause=explain(Refusal.from_error(reply.error))), "yellow")

    def _table_lines(self, event: events.Event) -> Iterator[Text]:
        match event:
            case events.Chatted(chat):
                name = player_name(chat.name, declared_bot=self._seats.get(chat.seat, pb.Seat()).declared_bot)
                said = (Say.CHAT if chat.seat else Say.CHAT_SPECTATOR)(name=name, text=chat.text)
                yield quoted(Text(said, "magenta"), admin=chat.admin)
            case events.WatchEnded(closed):
                yield Text(Say.TABLE_CLOSED() if closed else Say.WATCH_OVER(), "yellow")
            case events.Synced(table):
                self._seats = {seat.number: _copy(seat) for seat in table.seats}
                self._own_seat, self._pause = table.your_seat, table.status.pause
                self._rewards, self._watching = table.status.rewards, not table.your_seat
                self._in_tournament = bool(table.room.tournament)
                self._game.CopyFrom(table.game)
                yield from self._missed.tell(table)
                self._for_nothing = False  # so each table says it afresh
                yield from self._terms_change(table)
            case events.Updated(table, update) if table.room.game in DISPLAYS:
                self._missed.note(table)
                ending = any(each.HasField("result") for each in update.events)
                if not ending:  # before the deal that this update may begin
                    yield from self._terms_change(table)
                for each in update.events:
                    yield from self._table_event(table.room.game, each, ending)
                if table.status.held_scores and any(each.HasField("action") for each in update.events):
                    yield Text(
                        TournamentSay.SCORED(score=f"{table.status.held_scores[table.your_seat - 1]:+}")
                    )
                yield from self._terms_change(table)
            case events.GameEnded(result, missed=True):
                yield Text(Say.WHILE_AWAY(), "yellow")
                yield from describe_result(result, self._account_id)
            case events.Unseated(pb.SeatVacated.REASON_UNSPECIFIED) if not self._in_tournament:
                yield Text(Say.SEAT_LOST(), "yellow")

    def _terms_change(self, table: pb.TableSnapshot) -> Iterator[Text]:
        status = table.status
        if status.for_nothing != self._for_nothing and (table.your_seat or self._watching):
            self._for_nothing = status.for_nothing
            yield notice(AccountSay.FOR_NOTHING() if status.for_nothing else AccountSay.COUNTS_AGAIN())
        before, self._running_score = self._running_score, describe_running_score(status)
        if self._running_score not in ("", before):
            yield Text(self._running_score, "cyan")
        if table.HasField("game"):
            self._escape_costs = not (table.code or status.for_nothing)

    def _name(self, number: int) -> str:
        return name_of(self._seats[number]) if number in self._seats else Say.SEAT_NUMBER(number=number)

    def _table_event(self, game: str, event: pb.TableEvent, ending: bool) -> Iterator[Text]:
        match event.WhichOneof("kind"):
            case "action":
                if line := DISPLAYS[game].action(event.action, self._name):
                    yield line
            case "view":
                stage, self._stage = self._stage, DISPLAYS[game].stage(event.view, self._name)
                if self._stage and self._stage != stage:
                    yield Text(self._stage, "cyan")
            case "game":
                if event.game.id != self._game.id:  # or else someone has joined late
                    self._stage = ""
                    yield Text(Say.GAME_BEGINS(id=event.game.id), "bold")
                    if event.game.scripted:
                        yield Text(Say.IS_SCRIPTED(), "yellow")
                self._game.CopyFrom(event.game)
            case "seat":
                yield from self._seat_change(event.seat, ending)
            case "vacated":
                yield from self._departure(event.vacated)
            case "result":
                yield from describe_result(event.result, self._account_id)
            case "status":
                yield from self._status_change(event.status)
            case "timed_out":
                late = event.timed_out
                warned = late.seat == self._own_seat and late.count < late.limit
                sentence = Say.TIMEOUT_WARNING if warned else Say.TIMED_OUT
                warning = sentence(name=self._name(late.seat), count=late.count, limit=late.limit)
                yield Text(warning, "bold red" if warned else "")
                if warned and (late.price.points or late.price.coins):
                    yield Text(
                        AccountSay.PRICE_IN_POINTS(points=late.price.points, coins=late.price.coins), "red"
                    )
                elif warned and late.price.score:
                    yield Text(AccountSay.PRICE_IN_SCORE(score=late.price.score), "red")

    def _status_change(self, status: pb.TableStatus) -> Iterator[Text]:
        # A table can tell of an outage only once it is over; the server's status has told of it in time.
        if status.pause not in (self._pause, pb.PAUSE_STORAGE):
            self._pause = status.pause
            yield notice(why_paused(status.pause) if status.pause else Say.RESUMED())
        if status.rewards != self._rewards:
            yield notice(Say.REWARDS_NOW_ON() if status.rewards else Say.REWARDS_NOW_OFF())
        self._rewards = status.rewards

    def _departure(self, vacated: pb.SeatVacated) -> Iterator[Text]:
        new_round = self._in_tournament and vacated.reason == pb.SeatVacated.REASON_TABLE_CLOSED
        if (
            self._own_seat or self._watching
        ) and not new_round:  # who follows the player out is of no interest
            free = vacated.reason == pb.SeatVacated.REASON_ESCAPED and not self._escape_costs
            sentence = AccountSay.ESCAPED if free else _DEPARTURES.get(vacated.reason, Say.LEFT)
            yield Text(sentence(name=self._name(vacated.seat)))
        if vacated.seat == self._own_seat:
            self._own_seat = 0
        self._seats.pop(vacated.seat, None)

    def _seat_change(self, seat: pb.Seat, ending: bool) -> Iterator[Text]:
        before, self._seats[seat.number] = self._seats.get(seat.number), _copy(seat)
        if before is None:
            yield Text(Say.SAT_DOWN(name=name_of(seat, admin=seat.admin)))
            return
        if seat.online != before.online and seat.number != self._own_seat:
            yield Text((Say.CAME_BACK if seat.online else Say.WENT_OFFLINE)(name=name_of(seat)), "yellow")
        if seat.trustee != before.trustee and not ending:
            yield Text((Say.TRUSTEE_ON if seat.trustee else Say.TRUSTEE_OFF)(name=name_of(seat)), "yellow")


def describe_account(account: pb.Account) -> str:
    return Say.ACCOUNT(name=name_of(account), title=account.title, points=account.points, coins=account.coins)


def describe_result(result: pb.GameResult, account_id: int) -> Iterator[Text]:
    names = {player.seat: name_of(player) for player in result.game.participants}
    own = share_of(result, account_id) if account_id else None  # 0 is nobody here, but a bot there
    if result.ending == pb.ENDING_VOID:
        yield Text(Say.ENDED_VOID(id=result.game.id), "bold")
    elif display := display_of(result.view):
        yield from display.result(result, own.seat if own else 0, names.__getitem__)
    else:
        yield Text(Say.ENDED(id=result.game.id), "bold")
    if own:
        yield from _why_escaped(own.escape_cause)
    if result.for_nothing:
        yield notice(AccountSay.WAS_FOR_NOTHING())


def _why_escaped(cause: pb.EscapeCause.ValueType) -> Iterator[Text]:
    if cause in _ESCAPE_CAUSES:
        yield notice(_ESCAPE_CAUSES[cause]())


def describe_correction(correction: pb.Correction) -> str:
    said = AccountSay.CORRECTED(points=f"{correction.points:+}", coins=f"{correction.coins:+}")
    return with_reason(said, correction.reason)


def describe_restriction(restricted: pb.Restricted) -> str:
    banned = restricted.HasField("ban")
    restriction = restricted.ban if banned else restricted.mute
    if not restriction.seconds:
        return AccountSay.UNMUTED()
    sentence = AccountSay.BANNED if banned else AccountSay.MUTED
    return with_reason(sentence(term=describe_term(restriction.seconds)), restriction.reason)


def _copy(seat: pb.Seat) -> pb.Seat:
    copy = pb.Seat()
    copy.CopyFrom(seat)
    return copy
