"""Scores that sum to zero."""

from teahouse_server.table.game_api import Share


def payments(losers: list[int], winners: list[int], amount: int) -> dict[int, Share]:
    """Each loser pays each winner the amount."""
    return {
        **dict.fromkeys(losers, Share(score=-amount * len(winners))),
        **dict.fromkeys(winners, Share(score=amount * len(losers), won=True)),
    }
