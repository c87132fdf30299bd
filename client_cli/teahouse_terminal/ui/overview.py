"""The overview: one line for each table of the party, and for each room."""

from rich.cells import cell_len
from rich.text import Text

from teahouse_protocol import pb
from teahouse_terminal.games import display_of
from teahouse_terminal.games.bobing_dice import claim_digits, counts
from teahouse_terminal.i18n import PartySay, Say, sanitised
from teahouse_terminal.party.party_lookup import table_name
from teahouse_terminal.text.columns import column, in_columns, legible, listed
from teahouse_terminal.ui.table_panel import names_of

_NAME_COLUMNS = 11
_OVERVIEW_COLUMNS = (10, 10, 8, 22, 7, 6)
_STATUSES = {pb.Party.STATUS_PLAYING: PartySay.PLAYING, pb.Party.STATUS_FINISHED: PartySay.FINISHED}


def party_overview(party: pb.Party) -> list[Text]:
    lines = in_columns(PartySay.OVERVIEW_COLUMNS(), [_party_row(party, each) for each in party.tables])
    return [Text(sanitised(party.setup.name), "bold"), *lines]


def _party_row(party: pb.Party, table: pb.Party.Table) -> list[str]:
    status = PartySay.FINISHING if table.auto_play else _STATUSES.get(table.status, PartySay.WAITING)
    guests = f"{table.guests}/{table.seats}"
    if unseated := sum(
        each.table == table.number and not (each.seated or each.removed) for each in party.guests
    ):
        guests += PartySay.OVERVIEW_UNSEATED(count=unseated)
    return [
        table_name(party, table.number),
        guests,
        f"{status()}, {Say.IS_PAUSED()}" if table.paused else status(),
        sanitised(table.on_turn),
        str(sum(counts(table.stock).values())) if table.game_id else "",
        f"{sanitised(table.leader)} {claim_digits(table.claim)}",
    ]


def rooms_overview(rooms: list[pb.RoomList.Entry], tables: list[pb.TableSnapshot]) -> list[Text]:
    shown = [
        (entry, table)
        for entry in rooms
        for table in [each for each in tables if each.room.id == entry.room.id] or [pb.TableSnapshot()]
    ]
    width = max((cell_len(_place(entry.room, table)) for entry, table in shown), default=0)
    name, place, *headings = Say.OVERVIEW_COLUMNS().split(",")
    lines = [
        Text.assemble(column(name, _NAME_COLUMNS), " ", _overview_row(place, width, *headings), style="bold")
    ]
    for entry, table in shown:
        start = column(legible(entry.room.name), _NAME_COLUMNS)
        lines.append(Text.assemble(start, " ", overview_line(entry, table, width)))
    return lines


def _place(room: pb.Room, table: pb.TableSnapshot) -> str:
    return sanitised(room.id if room.single_table or not table.table_id else f"#{table.table_id} {room.id}")


def overview_line(entry: pb.RoomList.Entry, table: pb.TableSnapshot, place_columns: int = 0) -> Text:
    room, names = entry.room, names_of(table)
    players = Text(f"{len(table.seats):2}")
    if offline := sum(not (seat.online or seat.bot) for seat in table.seats):
        players.append(Say.OVERVIEW_OFFLINE(count=offline), "red")
    state = Text(Say.OVERVIEW_WAITING() if table.seats else Say.EMPTY_SEAT(), "dim")
    rewards = Say.IS_ON() if entry.rewards else Say.IS_OFF()
    if display := display_of(table.view):
        state = display.summary(table.view, names)
        if entry.rewards and not table.status.rewards:
            rewards = Say.FROM_NEXT_GAME()
    return _overview_row(
        _place(room, table),
        place_columns,
        players,
        listed(map(names, table.decision.seats)),
        state,
        rewards,
        Text(Say.IS_PAUSED() if entry.paused or table.status.pause else "", "yellow"),
    )


def _overview_row(room: str, place_columns: int, *cells: str | Text) -> Text:
    """A long id widens its column rather than lose the number that ends it."""
    first, *widths = _OVERVIEW_COLUMNS
    return Text(" ").join(
        [column(room, max(first, place_columns, cell_len(room))), *map(column, cells, widths)]
    )
