"""The party: its set-up, its guests, which games count, and which prizes have been handed out."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.storage import accounts as account_store
from teahouse_server.storage.schema import (
    accounts,
    party,
    party_former_guests,
    party_guests,
    party_handouts,
    party_struck_games,
    results,
)
from teahouse_server.table.state import Visibility

HOST = select(party.c.node_id)


class Guest(NamedTuple):
    account_id: int
    name: str
    table: int
    removed: bool


class Handout(NamedTuple):
    account_id: int
    game_id: str
    rank: int


@dataclass(frozen=True, slots=True)
class StoredParty:
    setup: pb.Party.Setup
    last_table: int
    after_result: int
    organiser_id: int | None


def find(connection: Connection) -> StoredParty | None:
    row = connection.execute(select(party)).first()
    if row is None:
        return None
    return StoredParty(
        pb.Party.Setup.FromString(row.setup), row.last_table, row.after_result, row.organiser_id
    )


def get(connection: Connection) -> StoredParty:
    if (found := find(connection)) is None:
        raise Refusal(pb.ERROR_CODE_NO_PARTY, "This server has no party.")
    return found


def save(connection: Connection, setup: pb.Party.Setup, last_table: int, node_id: int | None) -> None:
    """A new party is run by this node."""
    values = {"setup": setup.SerializeToString(), "last_table": last_table}
    if not connection.execute(update(party).values(values)).rowcount:
        connection.execute(insert(party), values | {"id": 1, "after_result": 0, "node_id": node_id})


def set_organiser(connection: Connection, account_id: int) -> None:
    connection.execute(update(party).values(organiser_id=account_id))


def start_afresh(connection: Connection) -> None:
    newly = select(party_guests.c.account_id).except_(select(party_former_guests))
    connection.execute(insert(party_former_guests).from_select(["account_id"], newly))
    for table in (party_guests, party_struck_games, party_handouts):
        connection.execute(delete(table))
    latest = select(func.coalesce(func.max(results.c.id), 0)).scalar_subquery()
    connection.execute(update(party).values(after_result=latest))


# Guests


def guests(connection: Connection) -> dict[int, Guest]:
    query = select(accounts.c.id, accounts.c.name, party_guests.c.table_number, party_guests.c.removed)
    rows = connection.execute(query.select_from(party_guests.join(accounts)).order_by(accounts.c.id))
    return {row.id: Guest(*row) for row in rows}


def ordinary_guest(connection: Connection, account_id: int) -> account_store.Account:
    """The organiser may look after a guest's account, unless it is an admin's or has a password."""
    if not connection.execute(select(party_guests).filter_by(account_id=min(account_id, 2**31 - 1))).first():
        raise because(pb.CAUSE_NOT_A_GUEST)
    account = account_store.get(connection, account_id)
    if account.admin or account.password_hash is not None:
        raise because(pb.CAUSE_GUEST_HAS_ACCOUNT, account.name)
    return account


def assign(connection: Connection, account_id: int, number: int) -> None:
    values = {"table_number": number, "removed": False}
    if not connection.execute(update(party_guests).filter_by(account_id=account_id).values(values)).rowcount:
        connection.execute(insert(party_guests), values | {"account_id": account_id})


def is_guest(connection: Connection, account_id: int) -> bool:
    return bool(
        connection.execute(select(party_guests).filter_by(account_id=account_id, removed=False)).first()
    )


def rename(connection: Connection, account_id: int, name: str) -> None:
    ordinary_guest(connection, account_id)
    account_store.rename(connection, account_id, name)
    connection.execute(update(party_guests).filter_by(account_id=account_id).values(renamed=True))


def remove(connection: Connection, account_id: int) -> None:
    connection.execute(update(party_guests).filter_by(account_id=account_id).values(removed=True))


def forget(connection: Connection, account_id: int) -> None:
    """For a deleted account. Its prizes stay on the list, so that the quantities add up."""
    remove(connection, account_id)
    connection.execute(update(party).filter_by(organiser_id=account_id).values(organiser_id=None))


# Games and prizes


def games(
    connection: Connection, room_ids: Collection[str], after_result: int
) -> list[tuple[pb.GameResult, int]]:
    """Oldest first, each with the time that it ended."""
    query = select(results.c.record, results.c.ended_at).where(
        results.c.audience == Visibility.PUBLIC.value,
        results.c.room_id.in_(room_ids),
        results.c.id > after_result,
    )
    rows = connection.execute(query.order_by(results.c.id))
    return [(pb.GameResult.FromString(record), ended_at) for record, ended_at in rows]


def struck(connection: Connection) -> set[str]:
    return set(connection.scalars(select(party_struck_games)))


def strike(connection: Connection, game_id: str, struck: bool) -> None:
    connection.execute(delete(party_struck_games).filter_by(game_id=game_id))
    if struck:
        connection.execute(insert(party_struck_games).values(game_id=game_id))


def handouts(connection: Connection) -> set[Handout]:
    return {Handout(*row) for row in connection.execute(select(party_handouts))}


def hand_out(connection: Connection, prizes: Iterable[Handout], handed_out: bool) -> None:
    for prize in prizes:
        connection.execute(delete(party_handouts).filter_by(**prize._asdict()))
        if handed_out:
            connection.execute(insert(party_handouts), prize._asdict())
