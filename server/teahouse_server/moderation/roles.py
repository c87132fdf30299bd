"""The admin (巫师) role, which is given and taken on the server's command line."""

from sqlalchemy import Connection, select, true, update

from teahouse_server.moderation import act_log
from teahouse_server.moderation.acts import OnAccount, Who
from teahouse_server.storage.accounts import named
from teahouse_server.storage.schema import accounts


def set_role(connection: Connection, name: str, admin: bool, now: int) -> str:
    """Returns the name as it is stored."""
    account = named(connection, name)
    connection.execute(update(accounts).where(accounts.c.id == account.id).values(admin=admin))
    kind = OnAccount.Kind.MADE_ADMIN if admin else OnAccount.Kind.UNMADE_ADMIN
    act_log.add(connection, None, OnAccount(kind, Who(account.id, account.name)), now)
    return account.name


def names(connection: Connection) -> list[str]:
    admins = select(accounts.c.name).where(accounts.c.admin == true())
    return list(connection.scalars(admins.order_by(accounts.c.id)))
