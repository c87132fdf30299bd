"""Which handler takes each request, and what the request weighs against the rate limits."""

from typing import NamedTuple

from teahouse_protocol import pb
from teahouse_server.net import admin, login, play, records
from teahouse_server.net.call import Call, Handler
from teahouse_server.net.rations import HEAVY, LIGHT, USUAL


class Route(NamedTuple):
    handler: Handler
    weight: int = USUAL


def _ping(call: Call, _: pb.Ping) -> None:
    call.answer_at_once(call.done())


BEFORE_LOGIN = ("ping", "login", "list_rooms")

ROUTES = {
    "ping": Route(_ping, LIGHT),
    "login": Route(login.login),
    "register": Route(login.register, HEAVY),
    "change_password": Route(login.change_password, HEAVY),
    "get_account": Route(login.get_account),
    "logout": Route(login.logout),
    "list_rooms": Route(play.list_rooms),
    "list_tables": Route(play.list_tables),
    "look": Route(play.look),
    "watch": Route(play.watch),
    "sit": Route(play.sit),
    "leave": Route(play.leave),
    "ready": Route(play.ready),
    "begin": Route(play.begin),
    "script": Route(play.script),
    "add_bot": Route(play.add_bot),
    "remove_bot": Route(play.remove_bot),
    "set_trustee": Route(play.set_trustee),
    "get_snapshot": Route(play.get_snapshot),
    "get_hints": Route(play.get_hints, LIGHT),
    "make_move": Route(play.make_move, LIGHT),
    "say": Route(play.say),
    "list_results": Route(records.list_results, HEAVY),
    "get_profile": Route(records.get_profile),
    "get_leaderboard": Route(records.get_leaderboard),
    "read_ledger": Route(records.read_ledger),
    "read_board": Route(records.read_board),
    "write_post": Route(records.write_post),
    "administer": Route(admin.administer),
    "get_overview": Route(admin.get_overview, HEAVY),
    "list_online": Route(admin.list_online),
}
