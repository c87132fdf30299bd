"""Which handler takes each request, and what the request weighs against the rate limits."""

from typing import NamedTuple

from teahouse_protocol import pb
from teahouse_server.api import (
    accounts,
    admin,
    chat,
    daily_figures,
    development,
    invitations,
    moderation,
    party,
    personal_data,
    records,
    relief,
    reports,
    tables,
)
from teahouse_server.api.rate_limits import HEAVY, LIGHT, USUAL
from teahouse_server.api.request import Handler, Request


class Route(NamedTuple):
    handler: Handler
    weight: int = USUAL


def _ping(request: Request, _: pb.Ping) -> None:
    request.answer_at_once(request.done())


BEFORE_LOGIN = ("ping", "login", "list_rooms", "get_party", "provoke")
WHILE_STALLED = (
    *("get_account", "get_profile", "get_leaderboard", "list_results", "read_ledger", "read_board"),
    *("list_rooms", "find_accounts", "inspect_account", "list_reports"),
)
"""These only read, and are served however long a commit to SQLite takes."""

ROUTES = {
    "ping": Route(_ping, LIGHT),
    "login": Route(accounts.login),
    "register": Route(accounts.register, HEAVY),
    "change_password": Route(accounts.change_password, HEAVY),
    "get_account": Route(accounts.get_account),
    "create_login_code": Route(accounts.create_login_code, 2 * USUAL),
    "logout": Route(accounts.logout),
    "claim_relief": Route(relief.claim_relief, 2 * USUAL),
    "get_account_data": Route(personal_data.get_account_data, 2 * HEAVY),
    "delete_account": Route(personal_data.delete_account, HEAVY),
    "list_rooms": Route(tables.list_rooms),
    "list_tables": Route(tables.list_tables),
    "look": Route(tables.look),
    "watch": Route(tables.watch),
    "get_party": Route(party.get_party),
    "join_party": Route(party.join_party, 3 * USUAL),
    "sit": Route(tables.sit, 3 * USUAL),
    "leave": Route(tables.leave),
    "ready": Route(tables.ready),
    "begin": Route(tables.begin),
    "script": Route(development.script),
    "provoke": Route(development.provoke),
    "add_bot": Route(tables.add_bot),
    "remove_bot": Route(tables.remove_bot),
    "set_trustee": Route(tables.set_trustee),
    "get_snapshot": Route(tables.get_snapshot),
    "get_hints": Route(tables.get_hints, LIGHT),
    "make_move": Route(tables.make_move, LIGHT),
    "say": Route(chat.say),
    "list_results": Route(records.list_results, HEAVY),
    "get_profile": Route(records.get_profile),
    "get_leaderboard": Route(records.get_leaderboard, 2 * USUAL),
    "read_ledger": Route(records.read_ledger),
    "read_board": Route(records.read_board),
    "write_post": Route(records.write_post),
    "report_player": Route(reports.report_player, HEAVY),
    "administer": Route(admin.administer),
    "get_overview": Route(admin.get_overview, 2 * HEAVY),
    "list_online": Route(admin.list_online, HEAVY),
    "find_accounts": Route(moderation.find_accounts, 2 * HEAVY),
    "inspect_account": Route(moderation.inspect_account, 2 * HEAVY),
    "list_reports": Route(reports.list_reports, HEAVY),
    "get_daily_figures": Route(daily_figures.get_daily_figures, 2 * HEAVY),
    "create_invitation": Route(invitations.create_invitation, 2 * USUAL),
}
