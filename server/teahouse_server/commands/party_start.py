"""What `teahouse-server party` stores: a party, its organiser, and a code that logs the organiser in."""

from itertools import chain, count
from typing import NamedTuple

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.party import USUAL_SEATS, new_door_code
from teahouse_server.accounts import login_codes
from teahouse_server.moderation import act_log, roles
from teahouse_server.moderation.acts import OnAccount, Who
from teahouse_server.party import setup, stored
from teahouse_server.storage import accounts

LINK_HOURS = 12
_ORGANISER = "主持人"


class Prepared(NamedTuple):
    setup: pb.Party.Setup
    is_new: bool
    login_code: str


def prepare(connection: Connection, node_id: int | None, login_code: str, now: int) -> Prepared:
    """Makes whatever is missing. The code replaces the organiser's earlier one."""
    is_new = stored.find(connection) is None
    if is_new:
        tables = [pb.Party.Setup.Table(seats=USUAL_SEATS)] * 4
        first = pb.Party.Setup(name="中秋博饼", tables=tables, door_code=new_door_code())
        stored.save(connection, *setup.checked(first, pb.Party.Setup(), 0), node_id)
    found = stored.get(connection)
    organiser = _organiser(connection, found.organiser_id, now)
    if not organiser.admin:
        roles.set_role(connection, organiser.name, True, now)
    login_codes.issue(connection, organiser.id, login_code, now, LINK_HOURS * 3600)
    act_log.add(
        connection, None, OnAccount(OnAccount.Kind.LOGIN_LINK, Who(organiser.id, organiser.name)), now
    )
    return Prepared(found.setup, is_new, login_code)


def _organiser(connection: Connection, account_id: int | None, now: int) -> accounts.Account:
    """A player who merely has the name is never made an admin."""
    if account_id is not None:
        account = accounts.get(connection, account_id)
        if account.standing == accounts.Standing.PLAYER and account.banned_until <= now:
            return account
    names = chain([_ORGANISER], (f"{_ORGANISER}{number}" for number in count(2)))
    name = next(name for name in names if accounts.find(connection, name) is None)
    account_id = accounts.create_guest(connection, name, "", accounts.Standing.PLAYER, now)
    stored.set_organiser(connection, account_id)
    return accounts.get(connection, account_id)
