"""Undoing a player's games, by new transfers. The results stay as they were played.

Points go back exactly, and whoever lost coins gets them all. A winner gives back the coins that they still
have: at once, or on standing up if they are seated and may have them at stake.
The system account pays what is missing.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, or_, select, update

from teahouse_protocol import pb
from teahouse_protocol.refusal import because
from teahouse_server.fair_play import tallies
from teahouse_server.records import periods
from teahouse_server.runtime.days import DAY_S, Calendar
from teahouse_server.storage import accounts as account_store
from teahouse_server.storage import ledger
from teahouse_server.storage.results import MOVED_SOMETHING, REVERSED, shares_by_account
from teahouse_server.storage.schema import accounts, participations, results, seats
from teahouse_server.table.game_api import Rules
from teahouse_server.table.state import Visibility

GAMES_PER_ACT = 100


class Reversed(NamedTuple):
    summary: pb.Reversal
    changes: list[ledger.Change]
    """One for each account whose balance changed."""
    unrecovered_coins: int


class _Game(NamedTuple):
    kind: str
    public: bool
    result: pb.GameResult
    ended_at: int


_NOT_REVERSED = ~REVERSED
_PUBLIC = results.c.audience == Visibility.PUBLIC.value


def reverse(
    connection: Connection,
    rules: Mapping[str, Rules],
    calendar: Calendar,
    player_id: int,
    since: int,
    note: str,
    now: int,
) -> Reversed:
    """The latest games first. One that moved nothing gets an empty transfer, which marks it as undone."""
    found = _result_ids(connection, player_id, since)
    games = _locked_games(connection, found[:GAMES_PER_ACT])
    due = {
        ledger.reversal_key(game.result.game.id): [
            ledger.Change(account_id, -share.points, -share.coins)
            for account_id, share in shares_by_account(game.result).items()
        ]
        for game in games
    }
    missing, deferred = _missing_coins(connection, player_id, ledger.totals(due.values()))
    for account_id in deferred:
        theirs = update(seats).filter_by(account_id=account_id)
        connection.execute(theirs.values(coins_owed=seats.c.coins_owed + missing[account_id]))
    changes = ledger.transfer_together(connection, dict(_less(due, missing)), now, note)
    counted = [game for game in games if game.result.ending != pb.ENDING_VOID and not game.result.for_nothing]
    tallies.take_back(connection, [(rules[game.kind], game.result) for game in counted if game.public])
    periods.take_back(connection, [(calendar.day(game.ended_at), game.result) for game in games])
    own = next((each for each in changes if each.account_id == player_id), ledger.Change(player_id))
    summary = pb.Reversal(
        games=len(counted), points=own.d_points, coins=own.d_coins, more=len(found) > GAMES_PER_ACT
    )
    return Reversed(summary, changes, missing.total() - sum(missing[each] for each in deferred))


def _result_ids(connection: Connection, player_id: int, since: int) -> Sequence[int]:
    theirs = select(results.c.id).join(participations).where(participations.c.account_id == player_id)
    theirs = theirs.order_by(participations.c.result_id.desc())
    # Results are numbered as they end, give or take the nodes' clocks, so older ones need not be read.
    too_old = connection.scalar(theirs.where(results.c.ended_at < since - DAY_S).limit(1)) or 0
    wanted = theirs.where(
        participations.c.result_id > too_old,
        results.c.ended_at >= since,
        _NOT_REVERSED,
        or_(_PUBLIC, MOVED_SOMETHING),
    )
    return connection.scalars(wanted.limit(GAMES_PER_ACT + 1)).all()


def _locked_games(connection: Connection, result_ids: Sequence[int]) -> list[_Game]:
    """Those that another node has not undone by the time that their players' accounts are locked."""
    chosen = select(results.c.id, results.c.game, _PUBLIC, results.c.record, results.c.ended_at).where(
        results.c.id.in_(result_ids)
    )
    games = {
        result_id: _Game(kind, public, pb.GameResult.FromString(record), ended_at)
        for result_id, kind, public, record, ended_at in connection.execute(chosen)
    }
    players = {account_id for game in games.values() for account_id in shares_by_account(game.result)}
    locking = select(accounts.c.id).where(accounts.c.id.in_(players)).order_by(accounts.c.id)
    connection.execute(locking.with_for_update(key_share=True)).all()
    left = select(results.c.id).where(results.c.id.in_(result_ids), _NOT_REVERSED)
    return [games[result_id] for result_id in connection.scalars(left.order_by(results.c.id.desc()))]


def _missing_coins(
    connection: Connection, player_id: int, totals: Sequence[ledger.Change]
) -> tuple[Counter[int], set[int]]:
    """By account, the coins that are owed and cannot be taken now; and which of those accounts are seated."""
    owed = {each.account_id: -each.d_coins for each in totals if each.d_coins < 0}
    seated = set(connection.scalars(select(seats.c.account_id).where(seats.c.account_id.in_(owed))))
    if player_id in seated:
        raise because(pb.CAUSE_PLAYER_SEATED, account_store.get(connection, player_id).name)
    held = connection.execute(select(accounts.c.id, accounts.c.coins).where(accounts.c.id.in_(owed)))
    return Counter(
        {each: max(0, owed[each] - (0 if each in seated else coins)) for each, coins in held}
    ), seated


def _less(
    due: Mapping[str, list[ledger.Change]], missing: Counter[int]
) -> Iterator[tuple[str, list[ledger.Change]]]:
    """The same transfers, without the coins that are missing."""
    left = missing.copy()
    for key, changes in due.items():
        possible = []
        for change in changes:
            spared = min(left[change.account_id], max(0, -change.d_coins))
            left[change.account_id] -= spared
            possible.append(change._replace(d_coins=change.d_coins + spared))
        yield key, possible
