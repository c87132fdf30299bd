"""Which node has each table, each logged-in account and each room's waiting players."""

from sqlalchemy import ColumnElement, Connection, and_, delete, false, select
from sqlalchemy.dialects.postgresql import insert as upsert

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_protocol.tournament import ROOM_PREFIX
from teahouse_server.cluster.leases import ALIVE, tables_are_moving
from teahouse_server.lobby.deployment import HostQuery, Redirect
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.private_tables import read_code
from teahouse_server.storage.schema import counters, nodes, openings, presence, seats, tables
from teahouse_server.table.state import Visibility

OPEN = tables.c.closed_at.is_(None)
DUPLICATE = tables.c.room_id.startswith(ROOM_PREFIX)

# Tables


def is_elsewhere(own: OpenTables, place: pb.Place, visibility: Visibility | None) -> bool:
    """Whether the place could only be on another node. One that could be nowhere is refused."""
    try:
        own.at(place, visibility)
    except Refusal as refusal:
        if refusal.code != pb.ERROR_CODE_NO_SUCH_TABLE:
            raise
        return True
    return False


def matching(place: pb.Place, visibility: Visibility | None) -> ColumnElement[bool]:
    """`OpenTables.at`, as a condition on the tables of every node."""
    if place.HasField("code"):
        return false() if visibility is Visibility.TEST else tables.c.code == read_code(place.code)
    if place.HasField("room_id"):
        whose = (visibility or Visibility.PUBLIC).value
        return and_(tables.c.room_id == place.room_id, tables.c.audience == whose)
    this = and_(tables.c.id == min(place.table_id, 2**31 - 1), ~DUPLICATE)
    return this if visibility is None else and_(this, tables.c.audience == visibility.value)


def find(connection: Connection, which: ColumnElement[bool]) -> list[int]:
    return list(connection.scalars(select(tables.c.id).where(OPEN, which).limit(1)))


def require_here(connection: Connection, node_id: int, which: ColumnElement[bool]) -> None:
    """Redirect the caller if such a table is open and not this node's."""
    owners = select(nodes.c.id, nodes.c.url, ALIVE).select_from(tables.outerjoin(nodes))
    if owner := connection.execute(owners.where(OPEN, which).limit(1)).first():
        owner_id, url, alive = owner
        if owner_id != node_id:
            raise Redirect(url) if alive else tables_are_moving()


def require_hosted_here(connection: Connection, node_id: int, host: HostQuery) -> None:
    hosted = host.subquery()
    owners = select(nodes.c.id, nodes.c.url, ALIVE).select_from(hosted.outerjoin(nodes))
    if (owner := connection.execute(owners).first()) and owner.id != node_id:
        raise Redirect(owner.url) if owner[2] else tables_are_moving()


# Waiting players


def claim_opening(
    connection: Connection, node_id: int, room_id: str, visibility: Visibility, single_table: bool
) -> None:
    """Become a node where this room's players wait, or redirect the caller to one that already is."""
    # The lock that opening a table takes: batches would take two different ones in either order.
    connection.execute(select(counters).where(counters.c.name == "table_id").with_for_update(key_share=True))
    if single_table:
        require_here(connection, node_id, matching(pb.Place(room_id=room_id), visibility))
    hosts = select(nodes.c.url, ALIVE).join(openings).where(nodes.c.id != node_id)
    for url, alive in connection.execute(
        hosts.where(openings.c.room_id == room_id, openings.c.audience == visibility.value)
    ):
        raise Redirect(url) if alive else tables_are_moving()
    set_opening(connection, node_id, room_id, visibility, True)


def set_opening(
    connection: Connection, node_id: int, room_id: str, visibility: Visibility, has_one: bool
) -> None:
    row = {"room_id": room_id, "audience": visibility.value, "node_id": node_id}
    if has_one:
        connection.execute(upsert(openings).on_conflict_do_nothing(), row)
    else:
        connection.execute(delete(openings).filter_by(**row))


# Accounts


def add_login(connection: Connection, node_id: int, account_id: int, number: int) -> int | None:
    """Make this the account's one connection. Returns the other node that had it, if any.

    The caller has locked the account's row, as a claim to a seat does, so the two cannot cross.
    """
    theirs = select(seats.c.table_id).where(seats.c.account_id == account_id).scalar_subquery()
    require_here(connection, node_id, tables.c.id == theirs)
    before = node_of(connection, account_id)
    values = {"node_id": node_id, "visit": number}
    row = upsert(presence).values(account_id=account_id, **values)
    connection.execute(row.on_conflict_do_update(index_elements=["account_id"], set_=values))
    return None if before == node_id else before


def remove_login(connection: Connection, node_id: int, account_id: int, number: int) -> None:
    connection.execute(delete(presence).filter_by(node_id=node_id, account_id=account_id, visit=number))


def node_of(connection: Connection, account_id: int) -> int | None:
    return connection.scalar(select(presence.c.node_id).where(presence.c.account_id == account_id))
