"""The requests of moderation."""

from collections.abc import Mapping
from functools import partial

from teahouse_server.api.rate_limits import HEAVY
from teahouse_server.api.request import Route
from teahouse_server.moderation import account_search, daily_figures, overview, reports
from teahouse_server.moderation.administer import administer
from teahouse_server.moderation.order import Carry


def routes(other_orders: Mapping[str, Carry]) -> dict[str, Route]:
    return {
        "administer": Route(partial(administer, other_orders)),
        "report_player": Route(reports.report_player, HEAVY),
        "list_reports": Route(reports.list_reports, HEAVY, while_stalled=True),
        "get_overview": Route(overview.get_overview, 2 * HEAVY),
        "list_online": Route(overview.list_online, HEAVY),
        "get_health": Route(overview.get_health, while_stalled=True),
        "find_accounts": Route(account_search.find_accounts, 2 * HEAVY, while_stalled=True),
        "inspect_account": Route(account_search.inspect_account, 2 * HEAVY, while_stalled=True),
        "get_daily_figures": Route(daily_figures.get_daily_figures, 2 * HEAVY),
    }
