"""The admin role, the log of what admins do, and the switches that they set on rooms."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, insert, select, text, true, update

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.storage import accounts as account_store
from teahouse_server.storage import ledger, seats
from teahouse_server.storage.schema import accounts, admin_acts, switches

_ADD_SWITCHES = text(
    "INSERT INTO switches (room_id, rewards, paused) VALUES (:room_id, :rewards, :paused)"
    " ON CONFLICT DO NOTHING"
)


class Switches(NamedTuple):
    rewards: bool = False
    paused: bool = False


class EarlierAct(NamedTuple):
    reply: pb.Reply | None
    """None if it was answered by Done."""


def set_role(connection: Connection, name: str, admin: bool, now: int) -> str:
    """From the server's command line. Returns the name as it is stored."""
    account = account_store.named(connection, name)
    connection.execute(update(accounts).where(accounts.c.id == account.id).values(admin=admin))
    log_act(
        connection, None, None, f"{'grant' if admin else 'revoke'} admin: {account.name}", now, account.id
    )
    return account.name


def names(connection: Connection) -> list[str]:
    return list(
        connection.scalars(select(accounts.c.name).where(accounts.c.admin == true()).order_by(accounts.c.id))
    )


def require(connection: Connection, account_id: int) -> None:
    """Read each time, so that a role revoked on the command line is gone at once."""
    if not account_store.get(connection, account_id).admin:
        raise Refusal(pb.ERROR_CODE_NOT_ADMIN, "Only an admin (巫师) may do this.")


def earlier_act(connection: Connection, admin_id: int, key: str) -> EarlierAct | None:
    """The act that was done with this key, if one was."""
    row = connection.execute(select(admin_acts.c.reply).filter_by(admin_id=admin_id, key=key)).first()
    if row is None:
        return None
    return EarlierAct(None if row.reply is None else pb.Reply.FromString(row.reply))


def log_act(
    connection: Connection,
    admin_id: int | None,
    key: str | None,
    act: str,
    now: int,
    player_id: int | None = None,
    reply: pb.Reply | None = None,
) -> None:
    row = {"admin_id": admin_id, "key": key, "act": act, "done_at": now, "player_id": player_id}
    encoded = None if reply is None else reply.SerializeToString()
    connection.execute(insert(admin_acts), {**row, "reply": encoded})


def acts(connection: Connection) -> Iterator[tuple[int, str | None, str]]:
    """When, who (None for the command line) and what, oldest first."""
    query = select(admin_acts.c.done_at, accounts.c.name, admin_acts.c.act).outerjoin(accounts)
    return (
        (done_at, name, act) for done_at, name, act in connection.execute(query.order_by(admin_acts.c.id))
    )


def restrict(connection: Connection, account_id: int, **terms: int | str) -> None:
    connection.execute(update(accounts).where(accounts.c.id == account_id).values(terms))


def grant(connection: Connection, account_id: int, coins: int, key: str, now: int, note: str = "") -> None:
    account_store.lock(connection, account_id)
    account = account_store.get(connection, account_id)
    if coins < 0 and seats.is_seated(connection, account_id):
        raise Refusal(
            pb.ERROR_CODE_ALREADY_SEATED, f"{account.name} is seated, and may have those coins at stake."
        )
    if account.coins + coins < 0:
        raise Refusal(
            pb.ERROR_CODE_NOT_ENOUGH_COINS, f"{account.name} has only {account.coins} coins.", needed=-coins
        )
    ledger.transfer(connection, f"grant:{key}", [ledger.Change(account_id, d_coins=coins)], now, note)


def load_switches(connection: Connection) -> dict[str, Switches]:
    return {room_id: Switches(*values) for room_id, *values in connection.execute(select(switches))}


def save_switches(connection: Connection, room_ids: Iterable[str], values: Mapping[str, bool]) -> None:
    """Only those named: another node may just have set the rest."""
    for room_id in sorted(room_ids):
        connection.execute(_ADD_SWITCHES, {"room_id": room_id, **Switches()._asdict()})
        connection.execute(update(switches).where(switches.c.room_id == room_id).values(**values))
