"""Notices from one node to others. They are rows, which commit with the change that they report."""

from typing import Any

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, delete, insert, literal, select

from teahouse_server.cluster import routing
from teahouse_server.lobby import notices
from teahouse_server.lobby.notices import Notice
from teahouse_server.moderation import relayed
from teahouse_server.storage import accounts as account_store
from teahouse_server.storage import schema, switches
from teahouse_server.storage.schema import accounts, nodes, presence, seats, tables


def send(connection: Connection, node_id: int, notice: Notice) -> None:
    """To whoever needs it. The sender acts on its own notices without being told."""
    match notice:
        case notices.Granted(account_id):  # a seat taken later has the coins already
            if table_id := _table_elsewhere(connection, node_id, account_id):
                to_table(connection, replace(notice, table_id=table_id), table_id)
        case notices.Awaited(account_id):
            if table_id := _table_elsewhere(connection, node_id, account_id):
                to_table(connection, notice, table_id)
        case notices.BalanceChanged(account_id):  # a later login reads the balance itself
            if (login := _login(connection, account_id)) and login[0] != node_id:
                to_nodes(connection, notice, nodes.c.id == login[0])
        case notices.Banned(account_id) | notices.Renamed(account_id):
            _to_seat_and_nodes(connection, notice, node_id, account_id)
        case notices.Kicked(account_id):
            if (login := _login(connection, account_id)) and login[0] != node_id:
                to_nodes(connection, replace(notice, login_number=login[1]), nodes.c.id == login[0])
        case notices.BeginEverywhere():
            public = select(tables.c.id, tables.c.header_seq).where(
                tables.c.closed_at.is_(None),
                tables.c.code.is_(None),
                tables.c.node_id.is_distinct_from(node_id),
            )
            header_seqs = {row.id: row.header_seq for row in connection.execute(public)}
            to_nodes(connection, notices.BeginEverywhere(header_seqs), nodes.c.id != node_id)
        case notices.Switched():  # to the sender too, which may yet hear of an earlier one
            to_nodes(connection, notice)
        case _:
            to_nodes(connection, notice, nodes.c.id != node_id)


def to_nodes(connection: Connection, notice: Notice, *which: ColumnElement[bool]) -> None:
    """To each of these nodes that is still there."""
    addressed = select(nodes.c.id, literal(notices.encode(notice))).where(*which)
    rows = addressed.with_for_update(read=True, key_share=True)
    connection.execute(insert(schema.notices).from_select(["node_id", "body"], rows))


def to_table(connection: Connection, notice: Notice, table_id: int) -> None:
    """To whichever node has the table, now or next."""
    connection.execute(insert(schema.notices), {"table_id": table_id, "body": notices.encode(notice)})


def _to_seat_and_nodes(connection: Connection, notice: Notice, node_id: int, account_id: int) -> None:
    if table_id := _table_elsewhere(connection, node_id, account_id):
        to_table(connection, notice, table_id)
    to_nodes(connection, notice, nodes.c.id != node_id)


def _table_elsewhere(connection: Connection, node_id: int, account_id: int) -> int | None:
    """The account's table, if it has one and that is not this node's."""
    theirs = select(tables.c.id).join(seats).where(seats.c.account_id == account_id)
    return connection.scalar(theirs.where(tables.c.node_id.is_distinct_from(node_id)))


def _login(connection: Connection, account_id: int) -> tuple[int, int] | None:
    """The node and the number of the account's present login."""
    row = connection.execute(select(presence).where(presence.c.account_id == account_id)).first()
    return None if row is None else (row.node_id, row.visit)


def _stored(connection: Connection, column: ColumnElement[Any], account_id: int) -> Any:
    return connection.scalar(select(column).where(accounts.c.id == account_id))


def receive(connection: Connection, node_id: int) -> list[Notice]:
    """Take the notices for this node and its tables, oldest first."""
    rows = schema.notices
    owned = select(tables.c.id).where(tables.c.id == rows.c.table_id, tables.c.node_id == node_id).exists()
    taken = delete(rows).where((rows.c.node_id == node_id) | owned).returning(rows.c.id, rows.c.body)
    received = []
    for _, body in sorted(connection.execute(taken)):
        received += _brought_up_to_date(connection, node_id, notices.decode(body))
    return received


def _brought_up_to_date(connection: Connection, node_id: int, notice: Notice) -> list[Notice]:
    match notice:
        case notices.AtTable(key=key) if key and not relayed.take(connection, notice.admin_id, key):
            return []
        case notices.Replaced(account_id) if routing.node_of(connection, account_id) == node_id:
            return []  # the account has come back here since
        case notices.Kicked(account_id, int(number)) if _login(connection, account_id) != (node_id, number):
            return []  # that connection has gone already
        case notices.Banned(account_id, until):
            if _stored(connection, accounts.c.banned_until, account_id) != until:
                return []  # lifted since, or replaced by a ban with a notice of its own
        case notices.Muted(account_id, until, _, reason):
            account = account_store.get(connection, account_id)
            if (account.muted_until, account.mute_reason) != (until, reason):  # a later act tells the player
                return [notices.Muted(account_id, account.muted_until, reason=account.mute_reason)]
        case notices.BalanceChanged(account_id):
            return [notices.BalanceChanged.of(account_store.get(connection, account_id))]
        case notices.Renamed(account_id):
            return [notices.Renamed(account_id, _stored(connection, accounts.c.name, account_id))]
        case notices.Switched(room_ids, values):  # of two set at once, the one that was stored last holds
            stored = switches.load(connection)
            return [
                notices.Switched([each], {name: getattr(stored[each], name) for name in values})
                for each in room_ids
            ]
    return [notice]
