"""Reading what has been played: results, tallies and leaderboards."""

from typing import NamedTuple

from sqlalchemy import Connection, false, select, tuple_

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.storage import accounts as account_store
from teahouse_server.storage.accounts import Account
from teahouse_server.storage.ledger import COINS, POINTS
from teahouse_server.storage.paging import Paging
from teahouse_server.storage.schema import accounts, participations, results, tallies
from teahouse_server.table.state import Audience


class Placing(NamedTuple):
    place: int
    account: Account
    total: int


def list_results(connection: Connection, request: pb.ListResults, paging: Paging) -> pb.ResultList:
    query, key = select(results.c.id, results.c.record, results.c.ended_at), results.c.id
    match chosen := request.WhichOneof("filter"):
        case "player":
            theirs = participations.c.account_id == account_store.named(connection, request.player).id
            query, key = query.join(participations).where(theirs), participations.c.result_id
        case "game" | "room_id":
            query = query.where(
                results.c.audience == Audience.PUBLIC.value, results.c[chosen] == getattr(request, chosen)
            )
        case "game_id":
            query = query.where(results.c.game_id == request.game_id)
        case _:
            raise Refusal(
                pb.ERROR_CODE_INVALID_ARGUMENT, "ListResults needs a game, room_id, player or game_id."
            )
    rows, following = paging.newest_first(connection, query, key)
    if chosen == "game_id" and not rows:
        raise Refusal(pb.ERROR_CODE_NOT_FOUND, f"No finished game has the id {request.game_id!r:.40}.")
    listing = pb.ResultList(next=following)
    for _, record, ended_at in rows:
        listing.entries.add(ended_at=ended_at).result.MergeFromString(record)
    return listing


def profile(connection: Connection, name: str, own_id: int) -> tuple[Account, dict[str, int]]:
    account = account_store.named(connection, name) if name else account_store.get(connection, own_id)
    theirs = select(tallies.c.name, tallies.c.total).where(tallies.c.account_id == account.id)
    return account, {name: total for name, total in connection.execute(theirs)}  # noqa: C416 (rows are no pairs)


def leaderboard(connection: Connection, by: str, paging: Paging) -> tuple[list[Placing], str]:
    if by in (POINTS, COINS):
        total, tie, query = (
            accounts.c[by],
            accounts.c.id,
            account_store.SELECT.where(accounts.c.test == false()),
        )
    else:
        total, tie = tallies.c.total, tallies.c.account_id
        query = account_store.SELECT.join(tallies).where(tallies.c.name == by)
    passed = 0
    if after := paging.after(3):
        passed = min(max(after[0], 0), 2**31)
        query = query.where(tuple_(total, tie) < (after[1], after[2]))
    rows, more = paging.fetch(
        connection, query.add_columns(total.label("total")).order_by(total.desc(), tie.desc())
    )
    placings = [Placing(place, Account(*row[:-1]), row[-1]) for place, row in enumerate(rows, passed + 1)]
    if not more:
        return placings, ""
    last = placings[-1]
    return placings, f"{last.place}:{last.total}:{last.account.id}"
