"""The `help` command. It lists only what can be done right now, unless more is asked for."""

from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.snapshot import own_decision, seat_at
from teahouse_protocol import pb
from teahouse_terminal.games import display_for
from teahouse_terminal.i18n import Guide
from teahouse_terminal.i18n.not_understood import TypedSay
from teahouse_terminal.typed.vocabulary import PAGES, help_rows

TOPICS = {page: page for page in PAGES} | {
    "全部": "all",
    "管理": "admin",
    "主持": "party",
    "服务器": "server",
}
_ABOVE = {"admin": Guide.ABOVE_ADMIN, "server": Guide.ABOVE_SERVER}
_BELOW = {"all": Guide.BELOW_ALL, "admin": Guide.BELOW_ADMIN, "server": Guide.BELOW_SERVER}
_COLUMNS = 80


def commands_page(page: str) -> str:
    """In two columns, if its rows are short enough."""
    rows = help_rows(page)
    width = sorted(cell_len(use) for use, _ in rows)[len(rows) * 9 // 10 - 1]  # a few long ones stick out
    lines = [f"{use}{' ' * max(0, width - cell_len(use))} {meaning}" for use, meaning in rows]
    if max(map(cell_len, lines)) < _COLUMNS // 2:
        pairs = zip_longest(lines[::2], lines[1::2], fillvalue="")
        lines = [set_cell_size(left, _COLUMNS // 2) + right for left, right in pairs]
    above, below = ([notes[page]()] if page in notes else [] for notes in (_ABOVE, _BELOW))
    return "\n".join([*above, *lines, *below])


def example_at(table: pb.TableSnapshot) -> str:
    """Something that a seated player could type right now."""
    if table.HasField("game"):
        return (
            display_for(table.room.game).example(table.view) if own_decision(table) else TypedSay.NOT_ASKED()
        )
    own = seat_at(table, table.your_seat)
    return TypedSay.GET_READY() if table.room.starts_when_ready and own and not own.ready else TypedSay.CHAT()


def help_page(client: Client, topic: str) -> list[Text]:
    table = client.table
    if topic:
        return [Text(commands_page(TOPICS.get(topic, "all")))]
    if table is None:
        parts = [commands_page("admin")] if client.account.admin else [Guide.MENU(), "", Guide.LOBBY()]
    elif not table.your_seat:
        parts = [Guide.WATCHING(table=table.table_id)]
    elif not table.HasField("game"):
        room = table.room
        offers = {
            Guide.GET_READY(): room.starts_when_ready,
            Guide.BEGIN(): not room.starts_when_ready and (client.account.admin or not room.party),
            Guide.BOTS(): room.bots_allowed and not table.status.rewards,
        }
        parts = [*(line for line, possible in offers.items() if possible), Guide.BETWEEN()]
    elif own_decision(table):
        parts = [display_for(table.room.game).help(table.view), Guide.IN_GAME()]
    else:
        parts = [Guide.NOT_YOUR_TURN(), Guide.IN_GAME()]
    return [Text(Guide.NOW(), "bold"), *map(Text, parts), Text(Guide.FURTHER(), "dim")]
