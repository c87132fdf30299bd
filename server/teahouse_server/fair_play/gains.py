"""What each account has gained today from each source, less what it has lost to that source.

A source is one opponent, the bots, the accounts at the gainer's own address, or those at any one address.
Only the last needs the address itself, and has it as a digest under a key that goes when the day is over.
"""

import hmac
import secrets
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import cache

from sqlalchemy import Connection, delete

from teahouse_protocol import pb
from teahouse_server.storage import pruning
from teahouse_server.storage.engine.prepared import Prepared
from teahouse_server.storage.schema import daily_gains, daily_keys

BOT = 0
"""In place of an account's id."""

_OWN_ADDRESS = "own address"
_DIGEST_CHARACTERS = 16

_ADD = Prepared(
    "INSERT INTO daily_gains (day, account_id, source, points, coins)"
    " VALUES (:day, :account_id, :source, :points, :coins) ON CONFLICT (day, account_id, source)"
    " DO UPDATE SET points = daily_gains.points + excluded.points, coins = daily_gains.coins + excluded.coins"
)
_KEY = Prepared("SELECT key FROM daily_keys WHERE day = :day")
_ADD_KEY = Prepared("INSERT INTO daily_keys (day, key) VALUES (:day, :key) ON CONFLICT (day) DO NOTHING")


def add(connection: Connection, day: int, result: pb.GameResult, addresses: Mapping[int, str]) -> None:
    """`addresses` are by account. After a restart, a player who has not come back has none."""
    if not (payments := list(_payments(result))):
        return
    key = _key(connection, day)
    points: Counter[tuple[int, str]] = Counter()
    for winner, loser, amount in payments:
        for account_id, other, gain in ((winner, loser, amount), (loser, winner, -amount)):
            if account_id == BOT:
                continue
            sources = _sources(account_id, other, addresses, key)
            if other != BOT and not addresses.keys() >= {account_id, other}:
                sources.add(_OWN_ADDRESS)  # for all that is known
            for source in sources:
                points[account_id, source] += gain
    # Where a score moves coins it moves as many as points. A reward is the system's, and has no source.
    for_coins = any(share.coins < 0 for share in result.shares)
    rows = [
        {"day": day, "account_id": account_id, "source": source, "points": gain, "coins": gain * for_coins}
        for (account_id, source), gain in sorted(points.items())
    ]
    _ADD.run_each(connection, rows)


def limit_reached(
    connection: Connection,
    day: int,
    players: Collection[int],
    addresses: Mapping[int, str],
    limit: int,
    for_coins: bool,
) -> bool:
    """Whether any of these players has gained the limit from a source that another of them belongs to."""
    ids = {f"player_{number}": each for number, each in enumerate(players)}
    found = _at_limit(len(ids)).run(connection, {"day": day, "limit": limit, **ids})
    full = {(account_id, source) for account_id, source, points in found if for_coins or points >= limit}
    if not full:
        return False
    key = _key(connection, day)
    return any(
        (account_id, source) in full
        for account_id in players
        for other in players
        if other != account_id
        for source in _sources(account_id, other, addresses, key)
    )


@cache
def _at_limit(players: int) -> Prepared:
    ids = ", ".join(f":player_{number}" for number in range(players))
    return Prepared(
        f"SELECT account_id, source, points FROM daily_gains WHERE day = :day AND account_id IN ({ids})"
        " AND (points >= :limit OR coins >= :limit)"
    )


def _payments(result: pb.GameResult) -> Iterator[tuple[int, int, int]]:
    """Winner, loser and points. Each loser pays the winners in proportion to what they won."""
    accounts = {each.seat: each.account_id for each in result.game.participants}
    winners = [share for share in result.shares if share.points > 0]
    total = sum(share.points for share in winners)
    for loser in (share for share in result.shares if share.points < 0):
        for winner in winners:
            yield accounts[winner.seat], accounts[loser.seat], winner.points * -loser.points // total


def _sources(account_id: int, other: int, addresses: Mapping[int, str], key: bytes) -> set[str]:
    if other == BOT:
        return {"bots"}
    sources = {f"account {other}"}
    if (address := addresses.get(other)) is not None:
        # With the gainer's id in it, two accounts' rows do not show that they met the same address.
        digest = hmac.digest(key, f"{account_id} {address}".encode(), "sha256").hex()
        sources.add(f"address {digest[:_DIGEST_CHARACTERS]}")
        if address == addresses.get(account_id):
            sources.add(_OWN_ADDRESS)
    return sources


def _key(connection: Connection, day: int) -> bytes:
    if found := _KEY.run(connection, {"day": day}):
        key: bytes = found[0][0]
        return key
    _drop_keys(connection, day)
    _ADD_KEY.run(connection, {"day": day, "key": secrets.token_bytes(32)})
    return _key(connection, day)  # another node's may have come first


def _drop_keys(connection: Connection, today: int) -> None:
    connection.execute(delete(daily_keys).where(daily_keys.c.day < today))


def prune(connection: Connection, today: int) -> int:
    _drop_keys(connection, today)
    return pruning.past_days(connection, [daily_gains], today)
