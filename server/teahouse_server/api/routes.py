"""The requests about the connection, rooms and tables. Each feature has the routes of its own."""

from teahouse_protocol import pb
from teahouse_server.api import chat, development, tables
from teahouse_server.api.rate_limits import LIGHT, USUAL
from teahouse_server.api.request import Request, Route


def _ping(request: Request, ping: pb.Ping) -> None:
    if user := request.client.user:
        request.context.presence.note_ping(user, ping)
    request.answer_at_once(request.done())


ROUTES = {
    "ping": Route(_ping, LIGHT, before_login=True),
    "list_rooms": Route(tables.list_rooms, before_login=True, while_stalled=True),
    "list_tables": Route(tables.list_tables),
    "look": Route(tables.look),
    "watch": Route(tables.watch),
    "sit": Route(tables.sit, 3 * USUAL),
    "leave": Route(tables.leave),
    "ready": Route(tables.ready),
    "begin": Route(tables.begin),
    "script": Route(development.script),
    "provoke": Route(development.provoke, before_login=True),
    "add_bot": Route(tables.add_bot),
    "remove_bot": Route(tables.remove_bot),
    "set_trustee": Route(tables.set_trustee),
    "get_snapshot": Route(tables.get_snapshot),
    "get_hints": Route(tables.get_hints, LIGHT),
    "make_move": Route(tables.make_move, LIGHT),
    "say": Route(chat.say),
}
