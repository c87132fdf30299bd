"""The nodes of a cluster: their leases, and which tables, accounts and open seats each has. PostgreSQL only.

A node's id is its fencing number: ids only grow, and a node takes a new one whenever it joins. It lives
while its row does. Deleting the row orphans its tables and drops all else that it held; and since
each of its transactions begins by updating that row, it can commit nothing afterwards.
"""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, delete, extract, func, insert, literal, select, text, update
from sqlalchemy.dialects.postgresql import insert as upsert

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.storage.schema import counters, nodes, notices, openings, presence, seats, tables

LEASE_S = 6
_NOW = extract("epoch", func.clock_timestamp())  # the database's clock is the only one that all share
_RENEW = text(
    f"""UPDATE nodes SET commits = commits + 1, lease_ends = now + {LEASE_S},
        steady_since = CASE WHEN lease_ends < now + {LEASE_S / 2} THEN now ELSE steady_since END
    FROM (SELECT extract(epoch FROM clock_timestamp()) AS now) AS clock WHERE id = :id RETURNING commits"""
)


class Fenced(Exception):
    """The node has lost its lease, and its tables are another's."""


class Redirect(Refusal):
    def __init__(self, url: str) -> None:
        super().__init__(pb.ERROR_CODE_REDIRECT, f"That is on another server: reconnect to {url}")
        self.url = url

    def to_error(self) -> pb.Error:
        return pb.Error(code=self.code, message=self.message, url=self.url)


def between_nodes() -> Refusal:
    return Refusal(pb.ERROR_CODE_BUSY, "Tables are moving between servers; try again shortly.")


@dataclass(slots=True)
class Lease:
    node_id: int
    commits: int = 0
    """How many this node knows that it has made."""

    def renew(self, connection: Connection) -> bool:
        """Every transaction's first statement. False if the database has one commit more than is known."""
        commits = connection.scalar(_RENEW, {"id": self.node_id})
        if commits is None or commits <= self.commits:  # the latter, if the database has lost some
            raise Fenced
        return bool(commits == self.commits + 1)


# Nodes


def join(connection: Connection, url: str, draining: bool) -> int:
    row = insert(nodes).values(
        url=url, lease_ends=_NOW + LEASE_S, steady_since=_NOW, commits=0, draining=draining
    )
    node_id: int = connection.execute(row.returning(nodes.c.id)).scalar_one()
    return node_id


def leave(connection: Connection, node_id: int) -> None:
    connection.execute(delete(nodes).where(nodes.c.id == node_id))


def set_draining(connection: Connection, node_id: int, draining: bool) -> None:
    connection.execute(update(nodes).where(nodes.c.id == node_id).values(draining=draining))


def remove_expired(connection: Connection, node_id: int) -> list[str]:
    """An outage lapses every lease, so only a node that has been steady for a whole one may do this."""
    own = nodes.alias()
    unstalled = own.c.lease_ends > _NOW + LEASE_S / 2  # since this transaction renewed it
    steady = select(own).where(own.c.id == node_id, own.c.steady_since < _NOW - LEASE_S, unstalled).exists()
    lapsed = select(nodes.c.id).where(nodes.c.lease_ends < _NOW, steady).with_for_update(skip_locked=True)
    return list(connection.scalars(delete(nodes).where(nodes.c.id.in_(lapsed)).returning(nodes.c.url)))


def other_node(connection: Connection, node_id: int) -> str | None:
    """The URL of any other node that takes players."""
    others = select(nodes.c.url).where(nodes.c.id != node_id, nodes.c.lease_ends > _NOW, ~nodes.c.draining)
    return connection.scalar(others.order_by(func.random()).limit(1))


# Tables


def adopt(connection: Connection, node_id: int, most: int) -> list[int]:
    orphans = select(tables.c.id).where(tables.c.closed_at.is_(None), tables.c.node_id.is_(None))
    some = (
        orphans.limit(most)
        .with_for_update(skip_locked=True, key_share=True)
        .cte()
        .prefix_with("MATERIALIZED")
    )
    taken = update(tables).where(tables.c.id.in_(select(some.c.id))).values(node_id=node_id)
    return list(connection.scalars(taken.returning(tables.c.id)))


def require_here(connection: Connection, node_id: int, *which: ColumnElement[bool]) -> None:
    """Send the caller on if such a table is open and not this node's."""
    owners = select(nodes.c.id, nodes.c.url, nodes.c.lease_ends > _NOW).select_from(tables.outerjoin(nodes))
    if owner := connection.execute(owners.where(tables.c.closed_at.is_(None), *which).limit(1)).first():
        owner_id, url, alive = owner
        if owner_id != node_id:
            raise Redirect(url) if alive else between_nodes()


def claim_opening(
    connection: Connection, node_id: int, room_id: str, audience: str, single_table: bool
) -> None:
    """Become a node where this room's players wait, or send the caller to one that already is."""
    # The lock that opening a table takes: batches would take two different ones in either order.
    connection.execute(select(counters).where(counters.c.name == "table_id").with_for_update(key_share=True))
    if single_table:
        require_here(connection, node_id, tables.c.room_id == room_id, tables.c.audience == audience)
    hosts = select(nodes.c.url, nodes.c.lease_ends > _NOW).join(openings).where(nodes.c.id != node_id)
    for url, alive in connection.execute(
        hosts.where(openings.c.room_id == room_id, openings.c.audience == audience)
    ):
        raise Redirect(url) if alive else between_nodes()
    set_opening(connection, node_id, room_id, audience, True)


def set_opening(connection: Connection, node_id: int, room_id: str, audience: str, has_one: bool) -> None:
    row = {"room_id": room_id, "audience": audience, "node_id": node_id}
    if has_one:
        connection.execute(upsert(openings).on_conflict_do_nothing(), row)
    else:
        connection.execute(delete(openings).filter_by(**row))


# Accounts


def check_in(connection: Connection, node_id: int, account_id: int, visit: int, address: str) -> int | None:
    """Make this the account's one connection. Returns the other node that had it, if any.

    The caller has locked the account's row, as a claim to a seat does, so the two cannot cross.
    """
    theirs = select(seats.c.table_id).where(seats.c.account_id == account_id).scalar_subquery()
    require_here(connection, node_id, tables.c.id == theirs)
    before = connection.scalar(select(presence.c.node_id).where(presence.c.account_id == account_id))
    values = {"node_id": node_id, "visit": visit, "address": address}
    row = upsert(presence).values(account_id=account_id, **values)
    connection.execute(row.on_conflict_do_update(index_elements=["account_id"], set_=values))
    return None if before == node_id else before


def check_out(connection: Connection, node_id: int, account_id: int, visit: int) -> None:
    connection.execute(delete(presence).filter_by(node_id=node_id, account_id=account_id, visit=visit))


def node_of(connection: Connection, account_id: int) -> int | None:
    return connection.scalar(select(presence.c.node_id).where(presence.c.account_id == account_id))


# Notices


def post(connection: Connection, body: bytes, *to: ColumnElement[bool]) -> None:
    """To each of these nodes that is still there."""
    addressed = select(nodes.c.id, literal(body)).where(*to).with_for_update(read=True, key_share=True)
    connection.execute(insert(notices).from_select(["node_id", "body"], addressed))


def post_to_table(connection: Connection, body: bytes, table_id: int) -> None:
    """To whichever node has the table, now or next."""
    connection.execute(insert(notices), {"table_id": table_id, "body": body})


def post_to_seat(connection: Connection, body: bytes, node_id: int, account_id: int) -> None:
    """To the account's table, if it has one and that is not this node's."""
    theirs = select(tables.c.id).join(seats).where(seats.c.account_id == account_id)
    if table_id := connection.scalar(theirs.where(tables.c.node_id.is_distinct_from(node_id))):
        post_to_table(connection, body, table_id)


def collect(connection: Connection, node_id: int) -> list[bytes]:
    owned = select(tables.c.id).where(tables.c.id == notices.c.table_id, tables.c.node_id == node_id).exists()
    taken = (
        delete(notices).where((notices.c.node_id == node_id) | owned).returning(notices.c.id, notices.c.body)
    )
    return [body for _, body in sorted(connection.execute(taken))]
