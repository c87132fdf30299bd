"""The `help` command. It lists only what can be done right now, unless more is asked for."""

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.i18n import Guide
from teahouse_client.i18n.not_understood import TypedSay
from teahouse_client.snapshot import own_decision, seat_at
from teahouse_client.terminal.games import display_for
from teahouse_protocol import pb

TOPICS = {
    **dict.fromkeys(("all", "全部"), Guide.ALL),
    **dict.fromkeys(("admin", "管理"), Guide.ADMIN),
    **dict.fromkeys(("party", "主持"), Guide.PARTY),
    **dict.fromkeys(("server", "服务器"), Guide.SERVER),
}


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
        return [Text(TOPICS.get(topic, Guide.ALL)())]
    if table is None:
        parts = [Guide.ADMIN()] if client.account.admin else [Guide.MENU(), "", Guide.LOBBY()]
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
