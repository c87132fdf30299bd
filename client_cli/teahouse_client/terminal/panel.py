"""The table as it stands: who sits where, the game's board, and what is being waited for."""

from math import ceil

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.state import own_decision, seat_at
from teahouse_client.terminal.display import Names
from teahouse_client.terminal.games import DISPLAYS
from teahouse_client.words import Say, harmless
from teahouse_protocol import pb

_NAME_COLUMNS = 24
_HURRY_S = 5
_STAKES = {pb.STAKES_POINTS: Say.FOR_POINTS, pb.STAKES_COINS: Say.FOR_COINS}
_PAUSES = {pb.PAUSE_STORAGE: Say.PAUSED_STORAGE, pb.PAUSE_RECOVERY: Say.PAUSED_RECOVERY}


def stakes_of(room: pb.Room) -> str:
    return _STAKES.get(room.stakes, Say.FOR_NOTHING)()


def why_paused(pause: pb.Pause.ValueType) -> str:
    return _PAUSES.get(pause, Say.PAUSED)()


def names_of(table: pb.TableSnapshot) -> Names:
    names = {player.seat: player.name for player in table.game.participants}
    names |= {seat.number: seat.name for seat in table.seats}
    return lambda number: harmless(names.get(number) or Say.SEAT_NUMBER(number=number))


def panel(client: Client) -> list[Text]:
    """The heading comes first and the call to act last."""
    table = client.table
    if table is None:
        return [Text(), call(client)]
    room = table.room
    heading = Say.HEADING(room=room.name, table=table.table_id, stake=room.stake, stakes=stakes_of(room))
    width = min(_NAME_COLUMNS, max((cell_len(_label(table, seat)) for seat in table.seats), default=0))
    lines = [Text(heading), *(_seat_line(table, number, width) for number in range(1, room.seats + 1))]
    if table.HasField("view"):
        lines += DISPLAYS[room.game].board(table.view, table.your_seat, names_of(table))
    return [*lines, call(client)]


def call(client: Client) -> Text:
    """What the player should do, or is waiting for."""
    table = client.table
    if not client.online:
        return Text(Say.LINK_DOWN(), "bold red")
    if table is None:
        return Text(Say.WAIT_SIT(), "bold")
    if table.status.pause:
        return Text(why_paused(table.status.pause), "yellow")
    if not table.HasField("game"):
        return _between_games(table)
    line = Text()
    if (left_s := client.time_left()) is not None:
        line.append(Say.COUNTDOWN(seconds=ceil(left_s)), "bold red" if left_s <= _HURRY_S else "")
    if (own := seat_at(table, table.your_seat)) and own.trustee:
        return line.append(Say.WAIT_TRUSTEE(), "yellow")
    if own_decision(table):
        return line.append(DISPLAYS[table.room.game].question(table.view), "bold green")
    return line.append(Say.WAIT_FOR(names=", ".join(map(names_of(table), table.decision.seats))))


def _between_games(table: pb.TableSnapshot) -> Text:
    if missing := table.room.seats - len(table.seats):
        return Text(
            (Say.WAIT_PLAYERS_OR_BOTS if table.room.bots_allowed else Say.WAIT_PLAYERS)(count=missing)
        )
    if (own := seat_at(table, table.your_seat)) and not own.ready:
        return Text(Say.WAIT_READY(), "bold green")
    awaited = [seat.name for seat in table.seats if not (seat.bot or (seat.ready and seat.online))]
    return Text(Say.WAIT_FOR(names=", ".join(awaited)))


def _label(table: pb.TableSnapshot, seat: pb.Seat) -> str:
    if seat.number == table.your_seat:
        return Say.YOU(name=seat.name)
    return Say.BOT(name=seat.name) if seat.bot else harmless(seat.name)


def _seat_line(table: pb.TableSnapshot, number: int, name_columns: int) -> Text:
    seat = seat_at(table, number)
    if seat is None:
        return Text(f"  {number} {Say.EMPTY_SEAT()}", "dim")
    on_turn = number in table.decision.seats
    name = set_cell_size(_label(table, seat), name_columns)
    parts = [Text(f"{'>' if on_turn else ' '} {number} {name}", "bold" if on_turn else "")]
    if table.HasField("view"):
        parts.append(DISPLAYS[table.room.game].seat_note(table.view, number))
    else:
        if not seat.bot:
            parts.append(Text(Say.STANDING(title=seat.title, points=seat.points)))
        if seat.ready:
            parts.append(Text(Say.IS_READY(), "green"))
    if not seat.online and not seat.bot:
        parts.append(Text(Say.IS_OFFLINE(), "red"))
    if seat.trustee:
        parts.append(Text(Say.IS_TRUSTEE(), "yellow"))
    if seat.timeouts:
        parts.append(Text(Say.HAS_TIMEOUTS(count=seat.timeouts), "red"))
    return Text("  ").join(parts)
