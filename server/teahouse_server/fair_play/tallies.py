"""What games add to profiles and leaderboards, which nobody can climb faster than people play.

Each game that counts moves its players' `paced_until` on by the least time that such a game takes. Once
that is too far ahead of the clock, their games add only their escapes, as a walkover does.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial

from sqlalchemy import Connection, bindparam, delete, select, update

from teahouse_protocol import pb
from teahouse_server.lobby.observer import TableObserver
from teahouse_server.lobby.runner import Runner
from teahouse_server.storage.engine.batch import Work
from teahouse_server.storage.engine.prepared import Prepared
from teahouse_server.storage.results import shares_by_account
from teahouse_server.storage.schema import accounts, participations, results, tallies
from teahouse_server.table.effects import Settlement
from teahouse_server.table.game_api import Rules

_KEEP_PACE = Prepared(
    "UPDATE accounts SET paced_until = :takes_s"
    " + CASE WHEN paced_until BETWEEN :now AND :furthest THEN paced_until ELSE :now END"
    " WHERE id = :account_id AND paced_until NOT BETWEEN :furthest + 1 AND :furthest + 3600 RETURNING id"
)
"""A time beyond that hour was written while the clock was wrong."""
_MARK_PLAYED = Prepared("UPDATE accounts SET played = TRUE WHERE id = :account_id AND NOT played")
_ADD = Prepared(
    "INSERT INTO tallies (account_id, name, total) VALUES (:account_id, :name, :total)"
    " ON CONFLICT (account_id, name) DO UPDATE SET total = tallies.total + excluded.total"
)


class Tallies(TableObserver):
    def __init__(self, lead_s: int) -> None:
        """`lead_s` is how far an account may get ahead of the clock; 0 for any distance."""
        self._lead_s = lead_s

    def work_with_game(self, runner: Runner, settlement: Settlement, now: int) -> Work | None:
        if not settlement.is_public or settlement.result.for_nothing:
            return None
        return partial(self._add, settlement=settlement, takes_s=runner.table.rules.shortest_s, now=now)

    def _add(self, connection: Connection, settlement: Settlement, takes_s: int, now: int) -> None:
        pace = {"now": now, "takes_s": takes_s, "furthest": now + self._lead_s}
        totals: Counter[tuple[int, str]] = Counter()
        for account_id, share in sorted(shares_by_account(settlement.result).items()):
            tallied = not settlement.walkover and (
                not self._lead_s or bool(_KEEP_PACE.run(connection, pace | {"account_id": account_id}))
            )
            if not tallied:
                result_id = select(results.c.id).filter_by(game_id=settlement.result.game.id)
                theirs = {"account_id": account_id, "result_id": result_id.scalar_subquery()}
                connection.execute(update(participations).filter_by(**theirs).values(tallied=False))
            totals += _counts(account_id, settlement.game, share, settlement.tallies[account_id], tallied)
        if totals:
            rows = [{"account_id": each, "name": name, "total": n} for (each, name), n in totals.items()]
            _ADD.run_each(connection, rows)
            _MARK_PLAYED.run_each(connection, [{"account_id": each} for each in sorted(dict(totals.keys()))])


def _counts(
    account_id: int, game: str, share: pb.GameResult.Share, own: Mapping[str, int], tallied: bool
) -> Counter[tuple[int, str]]:
    counts = {"escapes": int(share.escaped)}
    if tallied:
        counts |= {"games": 1, "wins": int(share.won), **own}
    return Counter({(account_id, f"{game}.{name}"): count for name, count in counts.items() if count})


def take_back(connection: Connection, games: Iterable[tuple[Rules, pb.GameResult]]) -> None:
    """What these public games added."""
    taken: Counter[tuple[int, str]] = Counter()
    were_tallied = select(participations.c.account_id).join(results).where(participations.c.tallied)
    for rules, result in games:
        shares = shares_by_account(result)
        theirs = participations.c.account_id.in_(shares), results.c.game_id == result.game.id
        tallied = set(connection.scalars(were_tallied.where(*theirs)))
        for account_id, share in shares.items():
            own = rules.tallies_of(result.view, share.seat, share.won)
            taken.update(_counts(account_id, rules.name, share, own, account_id in tallied))
    if not taken:
        return
    one = update(tallies).where(
        tallies.c.account_id == bindparam("whose"), tallies.c.name == bindparam("which")
    )
    connection.execute(
        one.values(total=tallies.c.total - bindparam("taken")),
        [{"whose": whose, "which": which, "taken": count} for (whose, which), count in sorted(taken.items())],
    )
    players = {account_id for account_id, _ in taken}
    connection.execute(delete(tallies).where(tallies.c.account_id.in_(players), tallies.c.total <= 0))
    has_tally = select(tallies).where(tallies.c.account_id == accounts.c.id).exists()
    connection.execute(update(accounts).where(accounts.c.id.in_(players), ~has_tally).values(played=False))
