"""Taking over from a node that has died, frozen or left. `membership` does this at every sync."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, select, update

from teahouse_protocol.party import ROOM_PREFIX
from teahouse_server.cluster.leases import LEASE_S, NOW
from teahouse_server.cluster.routing import DUPLICATE
from teahouse_server.storage import journal
from teahouse_server.storage.schema import nodes, party, tables, tournaments
from teahouse_server.tournaments.setup import room_id

ADOPTIONS_PER_SYNC = 40
"""Few enough that play goes on meanwhile, and that the other nodes get their share."""

_ORPHANED = tables.c.closed_at.is_(None), tables.c.node_id.is_(None)
_OF_THE_PARTY = tables.c.room_id.startswith(ROOM_PREFIX)


class Adopted(NamedTuple):
    tables: list[journal.StoredTable]
    tournaments: bool


def remove_expired(connection: Connection, node_id: int) -> list[str]:
    """Delete the nodes whose leases have ended, which orphans their tables. Returns their URLs.

    An outage of the database ends every lease, so only a node that has been steady for a whole one may.
    """
    own = nodes.alias()
    unstalled = own.c.lease_ends > NOW + LEASE_S / 2  # since this transaction renewed it
    steady = select(own).where(own.c.id == node_id, own.c.steady_since < NOW - LEASE_S, unstalled).exists()
    expired = select(nodes.c.id).where(nodes.c.lease_ends < NOW, steady).with_for_update(skip_locked=True)
    return list(connection.scalars(delete(nodes).where(nodes.c.id.in_(expired)).returning(nodes.c.url)))


def adopt_orphans(connection: Connection, node_id: int) -> Adopted:
    orphans = select(tables.c.id).where(*_ORPHANED, ~_OF_THE_PARTY, ~DUPLICATE)
    some = (
        orphans.limit(ADOPTIONS_PER_SYNC)
        .with_for_update(skip_locked=True, key_share=True)
        .cte()
        .prefix_with("MATERIALIZED")
    )
    taken = update(tables).where(tables.c.id.in_(select(some.c.id))).values(node_id=node_id)
    adopted = list(connection.scalars(taken.returning(tables.c.id)))
    adopted += _adopt_party(connection, node_id)
    hosted = _adopt_tournaments(connection, node_id)
    if hosted:
        adopted += _adopt(connection, node_id, tables.c.room_id.in_(map(room_id, hosted)))
    return Adopted(journal.load_open_tables(connection, adopted) if adopted else [], bool(hosted))


def _adopt_tournaments(connection: Connection, node_id: int) -> list[int]:
    """One at a time, so that the other nodes get their share."""
    unowned = select(tournaments.c.id).filter_by(node_id=None, ended_at=None).limit(1)
    found = list(connection.scalars(unowned.with_for_update(skip_locked=True, key_share=True)))
    if found:
        connection.execute(update(tournaments).where(tournaments.c.id.in_(found)).values(node_id=node_id))
    return found


def _adopt_party(connection: Connection, node_id: int) -> list[int]:
    unowned = select(party.c.id).where(party.c.node_id.is_(None)).with_for_update(skip_locked=True)
    if not connection.execute(update(party).where(party.c.id.in_(unowned)).values(node_id=node_id)).rowcount:
        return []
    return _adopt(connection, node_id, _OF_THE_PARTY)


def _adopt(connection: Connection, node_id: int, which: ColumnElement[bool]) -> list[int]:
    """All of a party's or a tournament's tables at once, so that they are never on two nodes."""
    taken = update(tables).where(*_ORPHANED, which).values(node_id=node_id)
    return list(connection.scalars(taken.returning(tables.c.id)))
