"""The requests about accounts."""

from functools import partial

from teahouse_server.accounts import deletion, download, invitations, login_codes, logins, resets
from teahouse_server.accounts.passwords import Passwords
from teahouse_server.api.rate_limits import HEAVY, USUAL
from teahouse_server.api.request import Route
from teahouse_server.validation import ReservedNames


def routes(passwords: Passwords, reserved: ReservedNames) -> dict[str, Route]:
    return {
        "login": Route(partial(logins.login, passwords, reserved), before_login=True),
        "register": Route(partial(logins.register, passwords, reserved), HEAVY),
        "change_password": Route(partial(logins.change_password, passwords), HEAVY),
        "get_account": Route(logins.get_account, while_stalled=True),
        "logout": Route(logins.logout),
        "create_login_code": Route(login_codes.create_login_code, 2 * USUAL),
        "reset_password": Route(partial(resets.reset_password, passwords), HEAVY),
        "create_invitation": Route(invitations.create_invitation, 2 * USUAL),
        "get_account_data": Route(download.get_account_data, 2 * HEAVY),
        "delete_account": Route(partial(deletion.delete_account, passwords), HEAVY),
    }
