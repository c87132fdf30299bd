"""The nodes of a cluster, and the lease that lets each of them write.

A node's id is its fencing number: ids only grow, and a node takes a new one whenever it joins. It lives
while its row does. Deleting the row orphans its tables and drops all else that it held; and since
each of its transactions begins by updating that row, it can commit nothing afterwards.
"""

from dataclasses import dataclass

from sqlalchemy import Connection, delete, extract, func, insert, select, text, update

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.runtime.node import LeaseLost, Node
from teahouse_server.storage.database import schema_revision
from teahouse_server.storage.schema import nodes

LEASE_S = 6
_JOINING = 0x7EA0001
NOW = extract("epoch", func.clock_timestamp())
"""The database's clock is the only one that all nodes share."""
ALIVE = nodes.c.lease_ends > NOW
_RENEW = text(
    f"""UPDATE nodes SET commits = commits + 1, lease_ends = now + {LEASE_S},
        steady_since = CASE WHEN lease_ends < now + {LEASE_S / 2} THEN now ELSE steady_since END
    FROM (SELECT extract(epoch FROM clock_timestamp()) AS now) AS clock WHERE id = :id RETURNING commits"""
)


def tables_are_moving() -> Refusal:
    return Refusal(pb.ERROR_CODE_BUSY, "Tables are moving between servers; try again shortly.")


def own_id(node: Node) -> int:
    """Refused while the node has no lease."""
    if (node_id := node.id) is None:
        raise tables_are_moving()
    return node_id


@dataclass(slots=True)
class NodeLease:
    node_id: int
    commits: int = 0
    """How many this node knows that it has made."""

    def renew(self, connection: Connection) -> bool:
        commits = connection.scalar(_RENEW, {"id": self.node_id})
        if commits is None or commits <= self.commits:  # the latter, if the database has lost some
            raise LeaseLost
        return bool(commits == self.commits + 1)

    def confirm(self) -> None:
        self.commits += 1


def join(connection: Connection, url: str, draining: bool, rooms: str) -> NodeLease:
    """A node that was cut off may find that the database has been migrated meanwhile."""
    schema_revision(connection)
    connection.execute(select(func.pg_advisory_xact_lock(_JOINING)))  # so that each sees all the earlier ones
    row = insert(nodes).values(
        url=url, lease_ends=NOW + LEASE_S, steady_since=NOW, commits=0, draining=draining, room_settings=rooms
    )
    return NodeLease(connection.execute(row.returning(nodes.c.id)).scalar_one())


def leave(connection: Connection, node_id: int) -> None:
    connection.execute(delete(nodes).where(nodes.c.id == node_id))


def set_draining(connection: Connection, node_id: int, draining: bool) -> None:
    connection.execute(update(nodes).where(nodes.c.id == node_id).values(draining=draining))


def other_node(connection: Connection, node_id: int) -> str | None:
    """The URL of any other node that takes players."""
    others = select(nodes.c.url).where(nodes.c.id != node_id, ALIVE, ~nodes.c.draining)
    return connection.scalar(others.order_by(func.random()).limit(1))


def urls(connection: Connection) -> list[str]:
    return list(connection.scalars(select(nodes.c.url)))
