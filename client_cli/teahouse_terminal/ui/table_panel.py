"""The table as it stands: who sits where, the game's board, and what is being waited for."""

from itertools import zip_longest
from math import ceil

from rich.cells import cell_len
from rich.text import Text

from teahouse_client.client import FEWEST_PLAYERS, Client
from teahouse_client.snapshot import own_decision, seat_at
from teahouse_client.tournaments import entrant_of
from teahouse_protocol import pb
from teahouse_protocol.tournament import ROOM_PREFIX
from teahouse_terminal.games import DISPLAYS, display_of, plays_for_rewards
from teahouse_terminal.games.display import Names
from teahouse_terminal.i18n import AccountSay, Guide, PartySay, Say, Sentence
from teahouse_terminal.i18n.tournament import TournamentSay
from teahouse_terminal.text.columns import column, legible, listed
from teahouse_terminal.text.marks import BRIEF_ADMIN_MARK, BRIEF_BOT_MARK, name_of, notice, player_name
from teahouse_terminal.ui import standings

_COLUMNS = 80
_NAME_COLUMNS = 24
_MOST_ROWS = 6  # of seats; more stand in two columns
_HALF_COLUMNS = 39
_SHORT_NAME_COLUMNS = 12
_HURRY_S = 5
_STAKES = {pb.STAKES_POINTS: Say.FOR_POINTS, pb.STAKES_COINS: Say.FOR_COINS}
_PAUSES = {
    pb.PAUSE_ADMIN: Say.PAUSED_ADMIN,
    pb.PAUSE_STORAGE: Say.PAUSED_STORAGE,
    pb.PAUSE_RECOVERY: Say.PAUSED_RECOVERY,
}


def terms_of(room: pb.Room, rewards: bool) -> str:
    """What is played for."""
    if not plays_for_rewards(room) or room.stakes in _STAKES:
        return Say.TERMS(stake=room.stake, stakes=_STAKES.get(room.stakes, Say.FOR_NOTHING)())
    terms = Say.WITH_REWARDS() if rewards else Say.WITHOUT_REWARDS()
    return Say.PARTY(terms=terms) if room.party else terms


def room_name(room: pb.Room) -> str:
    if room.id.startswith(ROOM_PREFIX):
        return TournamentSay.ROOM()
    return Say.PRIVATE_ROOM() if room.id == "private" else legible(room.name, room.id)


def describe_place(table: pb.TableSnapshot, numbered: Sentence, unnumbered: Sentence) -> str:
    """A room of one table needs no table number."""
    sentence = unnumbered if table.room.single_table and not table.code else numbered
    return sentence(table=table.table_id, room=room_name(table.room))


def why_paused(pause: pb.Pause.ValueType) -> str:
    return _PAUSES.get(pause, Say.PAUSED)()


def names_of(table: pb.TableSnapshot) -> Names:
    names = {player.seat: name_of(player) for player in table.game.participants}
    names |= {seat.number: name_of(seat) for seat in table.seats}
    return lambda number: names.get(number) or Say.SEAT_NUMBER(number=number)


def describe_running_score(status: pb.TableStatus) -> str:
    """Empty if the table has none."""
    scores = listed(
        f"{name if each.account_id else Say.BOT(name=name)} {each.score:+}"
        for each in status.running_scores
        for name in [player_name(each.name)]
    )
    return scores and AccountSay.RUNNING_SCORE(scores=scores)


def panel(client: Client, brief: bool = False) -> list[Text]:
    """The heading comes first and the status line last. In brief, the seats are left out."""
    table = client.table
    if table is None:
        account = client.account
        heading = Text(Say.HEADING_NO_SEAT(name=account.name, points=account.points, coins=account.coins))
        return [heading, *([] if brief else Text(Guide.MENU()).split()), status_line(client)]
    heading = Text(Say.HEADING_WATCHING(heading=_heading(table))) if not table.your_seat else _heading(table)
    if table.room.tournament and client.tournament and client.tournament.code == table.room.tournament:
        heading = standings.heading(client.tournament, table, client.account.id)
    board = []
    if display := display_of(table.view):
        board = display.board(
            table.view, table.your_seat, names_of(table), brief or len(table.seats) > 2 * _MOST_ROWS
        )
    if brief:
        return [heading, *board, status_line(client)]
    seats = _two_columns(table) if len(table.seats) > _MOST_ROWS else _one_column(table)
    if table.status.for_nothing and not table.HasField("game"):
        board = [notice(AccountSay.FOR_NOTHING())]
    return [heading, *seats, *board, status_line(client)]


def describe_table(table: pb.TableSnapshot) -> list[Text]:
    """Any table, for someone who asks (joiner)."""
    lines, names = [_heading(table)], names_of(table)
    if (display := display_of(table.view)) is None:
        table_only = pb.TableSnapshot(room=table.room, seats=table.seats, your_seat=table.your_seat)
        state = Say.CANNOT_SHOW(game=table.room.game) if table.HasField("view") else Say.NO_GAME()
        return [*lines, *_one_column(table_only), Text(state)]
    lines += display.standings(table.view, names)
    if table.status.pause:
        return [*lines, Text(why_paused(table.status.pause), "yellow")]
    return [*lines, Text(Say.WAIT_FOR(names=listed(map(names, table.decision.seats))))]


def alone_with_bots(table: pb.TableSnapshot) -> bool:
    return len(table.seats) > 1 and sum(not seat.bot for seat in table.seats) == 1


def awaits_a_seat(client: Client) -> bool:
    """In a tournament, which will give it."""
    tournament = client.tournament
    if tournament is None or tournament.progress.phase == pb.Tournament.PHASE_FINISHED:
        return False
    own = entrant_of(tournament, client.account.id)
    return own is not None and own.status == pb.Tournament.STATUS_ENTERED


def status_line(client: Client) -> Text:
    """What the player should do, or is waiting for."""
    table = client.table
    if not client.online:
        return Text(Say.CONNECTION_DOWN(), "bold red")
    if client.status.storage_failing:
        return Text(Say.PAUSED_STORAGE(), "yellow")
    if table is None:
        return Text(TournamentSay.WAITING() if awaits_a_seat(client) else Say.WAIT_SIT(), "bold")
    if table.status.pause:
        return Text(why_paused(table.status.pause), "yellow")
    if table.room.tournament and not table.decision.seats:
        return standings.waiting_for(client.tournament, table)
    if not table.HasField("game"):
        if not table.your_seat:
            return Text(Say.WATCHED_WAITS())
        return _between_games(table) if table.room.starts_when_ready else _before_beginning(table, client)
    if table.status.auto_play:
        return Text((TournamentSay.TIME_IS_UP if table.room.tournament else PartySay.AUTO_PLAY)(), "yellow")
    line = Text()
    if (left_s := client.time_left()) is not None:
        line.append(Say.COUNTDOWN(seconds=ceil(left_s)), "bold red" if left_s <= _HURRY_S else "")
    if (own := seat_at(table, table.your_seat)) and own.trustee:
        return line.append(Say.WAIT_TRUSTEE(), "yellow")
    if own_decision(table):
        if display := DISPLAYS.get(table.room.game):
            return line.append(display.question(table.view), "bold green")
        return line.append(Say.CANNOT_SHOW(game=table.room.game), "red")
    return line.append(Say.WAIT_FOR(names=listed(map(names_of(table), table.decision.seats))))


def _between_games(table: pb.TableSnapshot) -> Text:
    if missing := table.room.seats - len(table.seats):
        return Text(
            (Say.WAIT_PLAYERS_OR_BOTS if table.room.bots_allowed else Say.WAIT_PLAYERS)(count=missing)
        )
    if (own := seat_at(table, table.your_seat)) and not own.ready:
        return Text(Say.WAIT_READY(), "bold green")
    awaited = [name_of(seat) for seat in table.seats if not (seat.bot or (seat.ready and seat.online))]
    return Text(Say.WAIT_FOR(names=listed(awaited)))


def _before_beginning(table: pb.TableSnapshot, client: Client) -> Text:
    seated = len(table.seats)
    if table.room.party and not client.account.admin:
        return Text(Say.WAIT_ORGANISER(count=seated, seats=table.room.seats))
    if seated < FEWEST_PLAYERS:
        bots = table.room.bots_allowed and not table.status.rewards
        return Text((Say.WAIT_PLAYERS_OR_BOTS if bots else Say.WAIT_PLAYERS)(count=FEWEST_PLAYERS - seated))
    sentence = Say.WAIT_BEGIN_ALONE if alone_with_bots(table) else Say.WAIT_BEGIN
    return Text(sentence(count=seated, seats=table.room.seats), "bold green")


def _heading(table: pb.TableSnapshot) -> Text:
    room, terms = table.room, terms_of(table.room, table.status.rewards)
    if table.status.for_nothing:
        terms = AccountSay.BRIEFLY_FOR_NOTHING()
    if table.code:
        return Text(Say.HEADING_PRIVATE(code=table.code, terms=terms), "bold")
    if room.single_table:
        name = room_name(room) if room.party else f"{legible(room.name, room.game)} ({room.id})"
        return Text(Say.HEADING_ONE_TABLE(room=name, terms=terms), "bold")
    return Text(
        Say.HEADING(room=legible(room.name, room.game), id=room.id, table=table.table_id, terms=terms), "bold"
    )


def _one_column(table: pb.TableSnapshot) -> list[Text]:
    width = min(_NAME_COLUMNS, max((cell_len(_label(table, seat)) for seat in table.seats), default=0))
    numbers = [seat.number for seat in table.seats]
    if table.room.starts_when_ready:
        numbers = list(range(1, table.room.seats + 1))
    return [*_over_notes(table, width + 6), *(_seat_line(table, number, width) for number in numbers)]


def _two_columns(table: pb.TableSnapshot) -> list[Text]:
    cells = [_seat_cell(table, seat) for seat in table.seats]
    over, half = _over_notes(table, _SHORT_NAME_COLUMNS + 5), ceil(len(cells) / 2)
    rows = zip_longest(over + cells[:half], over + cells[half:], fillvalue=Text())
    return [column(left, _HALF_COLUMNS + 1) + column(right, _HALF_COLUMNS) for left, right in rows]


def _over_notes(table: pb.TableSnapshot, indent: int) -> list[Text]:
    heading = display.seat_heading() if (display := display_of(table.view)) else ""
    return [Text(" " * indent + heading, "dim")] if heading else []


def _seat_start(table: pb.TableSnapshot, number: int, name: Text) -> Text:
    on_turn = number in table.decision.seats
    style = f"{'bold' if on_turn else ''} {'cyan' if number == table.your_seat else ''}".strip()
    return Text.assemble(Text.assemble(f"{'>' if on_turn else ' '}{number:2} ", name, style=style))


def _seat_cell(table: pb.TableSnapshot, seat: pb.Seat) -> Text:
    """Half a line, so only the most important remark is made, and the name gives way to it."""
    if (display := display_of(table.view)) is None:
        return _seat_line(table, seat.number, _NAME_COLUMNS)
    remark = Text()
    if not seat.online and not seat.bot:
        remark.append(Say.BRIEFLY_OFFLINE(), "red")
    elif seat.trustee:
        remark.append(Say.BRIEFLY_TRUSTEE(), "yellow")
    elif seat.timeouts:
        remark.append(Say.BRIEFLY_TIMEOUTS(count=seat.timeouts), "red")
    elif seat.number == table.your_seat:
        remark.append(Say.BRIEFLY_YOU())
    mark = (BRIEF_ADMIN_MARK if seat.admin else "") + (BRIEF_BOT_MARK if seat.declared_bot else "")
    name = column(mark + player_name(seat.name), _SHORT_NAME_COLUMNS - remark.cell_len) + remark
    note = display.seat_note(table.view, seat.number)
    return Text.assemble(_seat_start(table, seat.number, name), " ", note)


def _label(table: pb.TableSnapshot, seat: pb.Seat) -> str:
    name = name_of(seat, admin=seat.admin)
    if seat.number == table.your_seat:
        return Say.YOU(name=name)
    return Say.BOT(name=name) if seat.bot else name


def _seat_line(table: pb.TableSnapshot, number: int, name_columns: int) -> Text:
    seat = seat_at(table, number)
    if seat is None:
        return Text(f" {number:2} {Say.EMPTY_SEAT()}", "dim")
    parts = [_seat_start(table, number, column(_label(table, seat), name_columns))]
    if display := display_of(table.view):
        parts.append(display.seat_note(table.view, number))
    else:
        if not (seat.bot or plays_for_rewards(table.room)):
            parts.append(Text(Say.STANDING(title=legible(seat.title), points=seat.points)))
        if seat.ready and table.room.starts_when_ready:
            parts.append(Text(Say.IS_READY(), "green"))
    if not seat.online and not seat.bot:
        parts.append(Text(Say.IS_OFFLINE(), "red"))
    if seat.trustee:
        parts.append(Text(Say.IS_TRUSTEE(), "yellow"))
    if seat.timeouts:
        parts.append(Text(Say.HAS_TIMEOUTS(count=seat.timeouts), "red"))
    if display and number not in table.decision.seats:
        parts.append(display.latest(table.view, number))
    line = Text("  ").join(filter(None, parts))
    return column(line, _COLUMNS) if line.cell_len > _COLUMNS else line
