"""Checking the database for damage, and the ledger, the balances and the results against each other."""

from collections.abc import Iterator
from itertools import groupby, islice

from google.protobuf.message import DecodeError
from sqlalchemy import Connection, and_, case, func, literal, or_, select, union_all
from sqlalchemy.exc import DBAPIError

from teahouse_protocol import pb
from teahouse_protocol.draw import seed_hash
from teahouse_server.storage.engine.failures import Cause, cause_of, summary
from teahouse_server.storage.ledger import COINS, POINTS, game_key, reversal_key
from teahouse_server.storage.results import shares_by_account
from teahouse_server.storage.schema import accounts, ledger, metadata, results, transfers

_KEY_OF_RESULT = literal(game_key("")) + results.c.game_id
_CURRENCY_OF_KIND = {
    "opening": COINS,
    "grant": COINS,
    "relief": COINS,
    "repayment": COINS,
    "adjustment": POINTS,
}
MAX_DAMAGE_LINES = 20


def row_counts(connection: Connection) -> dict[str, int]:
    tables = {"accounts": accounts, "results": results, "ledger entries": ledger}
    return {
        name: connection.execute(select(func.count()).select_from(t)).scalar_one()
        for name, t in tables.items()
    }


def discrepancies(connection: Connection) -> Iterator[str]:
    """A sentence for each disagreement. The books of a damaged database are not checked."""
    if damage := list(islice(_damage(connection), MAX_DAMAGE_LINES)):
        yield from (f"the database is damaged, so restore a backup: {each}" for each in damage)
        return
    yield from _unbalanced_transfers(connection)
    yield from _wrong_balances(connection)
    yield from _transfers_without_results(connection)
    yield from _wrong_results(connection)
    yield from _wrong_reversals(connection)
    yield from _wrong_single_transfers(connection)


def _damage(connection: Connection) -> Iterator[str]:
    """SQLite checks every page and index. PostgreSQL is made to read every value of every table."""
    for name in metadata.tables:
        if connection.dialect.name == "sqlite":
            check = f"SELECT * FROM pragma_integrity_check('{name}') WHERE integrity_check != 'ok'"
        else:
            check = f'SELECT NULL FROM "{name}" AS whole HAVING min(length(whole::text)) < 0'
        yield from (f"table {name}: {finding}" for finding in _findings(connection, check))
    if connection.dialect.name == "sqlite":  # pages that are free, or in two tables at once
        yield from _findings(connection, "SELECT * FROM pragma_quick_check WHERE quick_check != 'ok'")


def _findings(connection: Connection, check: str) -> list[str]:
    try:
        with connection.begin_nested():
            found = connection.exec_driver_sql(check).scalars().all()
    except DBAPIError as error:
        if cause_of(error) is Cause.DATABASE:
            raise
        return [summary(error)]
    return [line for text in found for line in text.splitlines() if not line.startswith("***")]


def _unbalanced_transfers(connection: Connection) -> Iterator[str]:
    total = func.sum(ledger.c.amount)
    sums = select(transfers.c.key, ledger.c.currency, total).join(ledger)
    for key, currency, amount in connection.execute(
        sums.group_by(transfers.c.key, ledger.c.currency).having(total != 0)
    ):
        yield f"transfer {key}: its {currency} sum to {amount}, not 0"


def _wrong_balances(connection: Connection) -> Iterator[str]:
    for currency in (POINTS, COINS):
        theirs = and_(ledger.c.account_id == accounts.c.id, ledger.c.currency == currency)
        booked = select(func.coalesce(func.sum(ledger.c.amount), 0)).where(theirs).scalar_subquery()
        wrong = select(accounts.c.id, accounts.c[currency], booked).where(accounts.c[currency] != booked)
        for account_id, held, due in connection.execute(wrong):
            yield f"account {account_id}: it holds {held} {currency}, but its ledger entries sum to {due}"


def _transfers_without_results(connection: Connection) -> Iterator[str]:
    for prefix in (game_key(""), reversal_key("")):
        game_id = func.substr(transfers.c.key, len(prefix) + 1)
        saved = select(results.c.id).where(results.c.game_id == game_id).exists()
        for key in connection.scalars(
            select(transfers.c.key).where(transfers.c.key.startswith(prefix), ~saved)
        ):
            yield f"transfer {key}: there is no such result"


def _wrong_reversals(connection: Connection) -> Iterator[str]:
    """Each must be the opposite of its game, except that it may take back fewer coins than were won."""
    undoing = transfers.alias()
    game_id = func.substr(undoing.c.key, len(reversal_key("")) + 1)
    both = select(undoing.c.key, ledger.c.account_id, ledger.c.currency).where(
        undoing.c.key.startswith(reversal_key("")), ledger.c.account_id.is_not(None)
    )
    entries = union_all(
        both.add_columns(ledger.c.amount.label("won"), literal(0).label("undone"))
        .join_from(undoing, transfers, transfers.c.key == literal(game_key("")) + game_id)
        .join(ledger, ledger.c.transfer_id == transfers.c.id),
        both.add_columns(literal(0), ledger.c.amount).join_from(undoing, ledger),
    ).subquery()
    which = entries.c.key, entries.c.account_id, entries.c.currency
    won, undone = func.sum(entries.c.won), func.sum(entries.c.undone)
    sums = select(*which, won, undone).group_by(*which).having(won + undone != 0).order_by(*which)
    for key, account_id, currency, amount, back in connection.execute(sums):
        if not (currency == COINS and -amount < back <= 0):
            yield f"transfer {key}: account {account_id} gets {back} {currency}, not {-amount}"


def _wrong_single_transfers(connection: Connection) -> Iterator[str]:
    """Those between the system account and one player, each in the currency of its kind."""
    own = ledger.c.account_id.is_not(None)
    others = ~or_(transfers.c.key.startswith(game_key("")), transfers.c.key.startswith(reversal_key("")))
    booked = select(
        transfers.c.key,
        func.max(ledger.c.account_id),
        func.max(case((own, ledger.c.amount))),
        func.count(ledger.c.account_id),
        func.count(),
        func.min(ledger.c.currency),
        func.max(ledger.c.currency),
    )
    rows = booked.join_from(ledger, transfers).where(others).group_by(transfers.c.key)
    for key, account_id, amount, players, entries, *currencies in connection.execute(
        rows.execution_options(yield_per=1000)
    ):
        kind, _, subject = key.partition(":")
        due = _CURRENCY_OF_KIND.get(kind)
        if due is None:
            yield f"transfer {key}: there is no such kind of transfer"
        elif (players, entries, currencies) != (1, 2, [due, due]):
            yield f"transfer {key}: it must move only {due}, between one account and the system account"
        elif kind in ("opening", "relief") and (subject.partition(":")[0] != str(account_id) or amount < 0):
            yield f"transfer {key}: it must pay the account that it names"


def _wrong_results(connection: Connection) -> Iterator[str]:
    entries = (
        select(transfers.c.key, ledger.c.account_id, ledger.c.currency, ledger.c.amount)
        .join(ledger)
        .where(ledger.c.account_id.is_not(None))
        .subquery()
    )
    rows = connection.execute(
        select(
            results.c.game_id, results.c.record, entries.c.account_id, entries.c.currency, entries.c.amount
        )
        .outerjoin(entries, entries.c.key == _KEY_OF_RESULT)
        .order_by(results.c.id)
        .execution_options(yield_per=1000)
    )
    for (game_id, record), group in groupby(rows, key=lambda row: row[:2]):
        booked = sorted(tuple(row[2:]) for row in group if row.account_id is not None)
        try:
            yield from (
                f"game {game_id}: {problem}" for problem in _check(pb.GameResult.FromString(record), booked)
            )
        except DecodeError:
            yield f"game {game_id}: its record cannot be read"


def _check(result: pb.GameResult, booked: list[tuple[int, str, int]]) -> Iterator[str]:
    due = sorted(
        (account_id, currency, amount)
        for account_id, share in shares_by_account(result).items()
        for currency, amount in ((POINTS, share.points), (COINS, share.coins))
        if amount
    )
    if due != booked:
        yield f"the result gives {due}, but the ledger has {booked}"
    if sum(share.score for share in result.shares) or sum(share.points for share in result.shares):
        yield "its scores do not sum to 0"
    if result.ending == pb.ENDING_VOID and due:
        yield "it is void, yet moved points or coins"
    withheld = result.game.HasField("duplicate") and result.ending == pb.ENDING_VOID and not result.seed
    if not withheld and seed_hash(result.seed) != result.game.seed_hash:
        yield "its seed does not match the published hash"
