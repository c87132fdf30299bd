"""A private table's running score. Bots are told apart by name, having no accounts."""

from collections.abc import Mapping

from msgspec.structs import replace

from teahouse_protocol import pb
from teahouse_server.table.state import RunningScore

MOST_KEPT = 24
"""Twice the largest table. Past it, those who have left are dropped, the longest gone first."""

RunningScores = tuple[RunningScore, ...]


def after(scores: RunningScores, result: pb.GameResult, seated: Mapping[int, str]) -> RunningScores:
    """With a game added. `seated` has today's names, by account. Those who played last come last."""
    if result.ending == pb.ENDING_VOID:
        return scores
    rows = {row.account_id or row.name: row for row in scores}
    gained = {share.seat: share.score for share in result.shares}
    for each in result.game.participants:
        key = each.account_id or each.name
        row = rows.pop(key, RunningScore(each.account_id, seated.get(each.account_id, each.name)))
        rows[key] = replace(row, score=row.score + gained[each.seat], games=row.games + 1)
    gone = [key for key in rows if key not in seated]
    for key in gone[: max(0, len(rows) - MOST_KEPT)]:
        del rows[key]
    return tuple(rows.values())


def renamed(scores: RunningScores, account_id: int, name: str) -> RunningScores:
    return tuple(replace(row, name=name) if row.account_id == account_id else row for row in scores)


def messages(scores: RunningScores) -> list[pb.RunningScore]:
    return [
        pb.RunningScore(account_id=row.account_id, name=row.name, score=row.score, games=row.games)
        for row in sorted(scores, key=lambda row: (-row.score, row.name))
    ]
