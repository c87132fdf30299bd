"""Taking over from a node that has died, frozen or left. `membership` does this at every sync."""

from sqlalchemy import Connection, delete, select, update

from teahouse_protocol.party import ROOM_PREFIX
from teahouse_server.cluster.leases import LEASE_S, NOW
from teahouse_server.storage import journal
from teahouse_server.storage.schema import nodes, party, tables

ADOPTIONS_PER_SYNC = 40
"""Few enough that play goes on meanwhile, and that the other nodes get their share."""

_ORPHANED = tables.c.closed_at.is_(None), tables.c.node_id.is_(None)
_OF_THE_PARTY = tables.c.room_id.startswith(ROOM_PREFIX)


def remove_expired(connection: Connection, node_id: int) -> list[str]:
    """Delete the nodes whose leases have ended, which orphans their tables. Returns their URLs.

    An outage of the database ends every lease, so only a node that has been steady for a whole one may.
    """
    own = nodes.alias()
    unstalled = own.c.lease_ends > NOW + LEASE_S / 2  # since this transaction renewed it
    steady = select(own).where(own.c.id == node_id, own.c.steady_since < NOW - LEASE_S, unstalled).exists()
    expired = select(nodes.c.id).where(nodes.c.lease_ends < NOW, steady).with_for_update(skip_locked=True)
    return list(connection.scalars(delete(nodes).where(nodes.c.id.in_(expired)).returning(nodes.c.url)))


def adopt_orphans(connection: Connection, node_id: int) -> list[journal.StoredTable]:
    orphans = select(tables.c.id).where(*_ORPHANED, ~_OF_THE_PARTY)
    some = (
        orphans.limit(ADOPTIONS_PER_SYNC)
        .with_for_update(skip_locked=True, key_share=True)
        .cte()
        .prefix_with("MATERIALIZED")
    )
    taken = update(tables).where(tables.c.id.in_(select(some.c.id))).values(node_id=node_id)
    adopted = list(connection.scalars(taken.returning(tables.c.id)))
    adopted += _adopt_party(connection, node_id)
    return journal.load_open_tables(connection, adopted) if adopted else []


def _adopt_party(connection: Connection, node_id: int) -> list[int]:
    """With all its tables at once, so that they are never on two nodes."""
    unowned = select(party.c.id).where(party.c.node_id.is_(None)).with_for_update(skip_locked=True)
    if not connection.execute(update(party).where(party.c.id.in_(unowned)).values(node_id=node_id)).rowcount:
        return []
    taken = update(tables).where(*_ORPHANED, _OF_THE_PARTY).values(node_id=node_id)
    return list(connection.scalars(taken.returning(tables.c.id)))
