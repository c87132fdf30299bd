"""Reading what has been played: results, ledgers and tallies."""

from typing import NamedTuple

from sqlalchemy import Connection, or_, select

from teahouse_protocol import pb
from teahouse_protocol.party import ROOM_PREFIX
from teahouse_protocol.refusal import because
from teahouse_server.storage import accounts as account_store
from teahouse_server.storage import solved_puzzles
from teahouse_server.storage.accounts import Account
from teahouse_server.storage.paging import Paging
from teahouse_server.storage.results import REVERSED
from teahouse_server.storage.schema import ledger, participations, results, tallies, transfers
from teahouse_server.table.state import Visibility
from teahouse_server.tournaments import lists

RESULT_PAGE_BYTES = 2**19
"""A page of results ends early once it is this large."""


def list_results(
    connection: Connection, request: pb.ListResults, asker_id: int, paging: Paging, with_party: bool
) -> tuple[list[tuple[bytes, int, bool]], str]:
    """Each serialised GameResult, when it ended and whether it is reversed; and the next page's cursor."""
    query, key = select(results.c.id, results.c.record, results.c.ended_at, REVERSED), results.c.id
    match chosen := request.WhichOneof("filter"):
        case "player":
            theirs = participations.c.account_id == account_store.named(connection, request.player).id
            query, key = query.join(participations).where(theirs), participations.c.result_id
        case "game" | "room_id":
            query = query.where(
                results.c.audience == Visibility.PUBLIC.value, results.c[chosen] == getattr(request, chosen)
            )
        case "game_id":
            query = query.where(results.c.game_id == request.game_id)
        case _:
            raise because(pb.CAUSE_FIELD_MISSING, field="filter")
    own = participations.alias()
    played_in_it = select(own).where(own.c.account_id == asker_id, own.c.result_id == results.c.id).exists()
    for_all = results.c.audience != Visibility.PRIVATE.value
    if not with_party:
        for_all &= ~results.c.room_id.startswith(ROOM_PREFIX)
    query = query.where(or_(for_all, played_in_it))
    rows, following = paging.newest_first(connection, query, key)
    if chosen == "game_id" and not rows:
        raise because(pb.CAUSE_NO_SUCH_GAME, request.game_id)
    page, size = [], 0
    for result_id, record, ended_at, undone in rows:
        page.append((record, ended_at, undone))
        size += len(record)
        if size >= RESULT_PAGE_BYTES and len(page) < len(rows):
            return page, str(result_id)
    return page, following


def ledger_of(connection: Connection, account_id: int, paging: Paging) -> pb.Ledger:
    query = select(
        ledger.c.id,
        ledger.c.currency,
        ledger.c.amount,
        transfers.c.key,
        transfers.c.made_at,
        transfers.c.note,
    )
    theirs = query.join(transfers).where(ledger.c.account_id == account_id)
    rows, following = paging.newest_first(connection, theirs, ledger.c.id)
    listing = pb.Ledger(next=following)
    for _, currency, amount, key, made_at, note in rows:
        kind, _, subject = key.partition(":")
        if kind == "repayment":  # of several reversals, perhaps
            kind, subject = "reversal", ""
        entry = listing.entries.add(
            reason=pb.Ledger.Reason.Value(f"REASON_{kind.upper()}"), made_at=made_at, note=note
        )
        setattr(entry, currency, amount)
        if entry.reason in (pb.Ledger.REASON_GAME, pb.Ledger.REASON_REVERSAL):
            entry.game_id = subject
    return listing


class Profile(NamedTuple):
    account: Account
    tallies: dict[str, int]
    puzzles_solved: int
    tournaments: pb.Profile
    """With only those fields set."""


def profile(connection: Connection, name: str, own_id: int) -> Profile:
    account = account_store.named(connection, name) if name else account_store.get(connection, own_id)
    theirs = select(tallies.c.name, tallies.c.total).where(tallies.c.account_id == account.id)
    totals = {name: total for name, total in connection.execute(theirs)}  # noqa: C416 (rows are no pairs)
    solved = len(solved_puzzles.of(connection, account.id))
    return Profile(account, totals, solved, lists.for_profile(connection, account.id))
