"""Notices from one node to others. They are rows, which commit with the change that they report."""

from contextlib import suppress

from msgspec import DecodeError
from sqlalchemy import ColumnElement, Connection, delete, insert, literal, select

from teahouse_server.cluster import routing
from teahouse_server.lobby import notices
from teahouse_server.lobby.notices import Notice
from teahouse_server.storage import admins, schema
from teahouse_server.storage.schema import nodes, seats, tables


def send(connection: Connection, node_id: int, notice: Notice) -> None:
    """To whoever needs it. The sender acts on its own notices without being told."""
    match notice:
        case notices.Granted(account_id):  # a seat taken later has the coins already
            _to_seat(connection, notice, node_id, account_id)
        case notices.Banned(account_id) | notices.Renamed(account_id):
            _to_seat(connection, notice, node_id, account_id)
            to_nodes(connection, notice, nodes.c.id != node_id)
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


def _to_seat(connection: Connection, notice: Notice, node_id: int, account_id: int) -> None:
    """To the account's table, if it has one and that is not this node's."""
    theirs = select(tables.c.id).join(seats).where(seats.c.account_id == account_id)
    if table_id := connection.scalar(theirs.where(tables.c.node_id.is_distinct_from(node_id))):
        to_table(connection, notice, table_id)


def receive(connection: Connection, node_id: int) -> list[Notice]:
    """Take the notices for this node and its tables, oldest first."""
    rows = schema.notices
    owned = select(tables.c.id).where(tables.c.id == rows.c.table_id, tables.c.node_id == node_id).exists()
    taken = delete(rows).where((rows.c.node_id == node_id) | owned).returning(rows.c.id, rows.c.body)
    received = []
    for _, body in sorted(connection.execute(taken)):
        with suppress(DecodeError):  # from a newer version, during a rolling upgrade
            received += _brought_up_to_date(connection, node_id, notices.decode(body))
    return received


def _brought_up_to_date(connection: Connection, node_id: int, notice: Notice) -> list[Notice]:
    match notice:
        case notices.Replaced(account_id) if routing.node_of(connection, account_id) == node_id:
            return []  # the account has come back here since
        case notices.Switched(room_ids, values):  # of two set at once, the one that was stored last holds
            stored = admins.load_switches(connection)
            return [
                notices.Switched([each], {name: getattr(stored[each], name) for name in values})
                for each in room_ids
            ]
    return [notice]
