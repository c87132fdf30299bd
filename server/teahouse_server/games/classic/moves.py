"""The three moves, as the messages that a seat sends."""

from collections.abc import Iterable

from teahouse_protocol import pb
from teahouse_server.games.classic.scoring import HIGHEST_BID


def bid(amount: int) -> pb.GameMove:
    return pb.GameMove(classic=pb.Classic.Move(bid=amount))


def bids_over(highest: int) -> list[pb.GameMove]:
    """From the lowest, and then the pass."""
    return [bid(amount) for amount in (*range(highest + 1, HIGHEST_BID + 1), 0)]


def play(ranks: Iterable[int]) -> pb.GameMove:
    move = pb.GameMove()
    move.classic.play.ranks.extend(ranks)
    return move


def pass_turn() -> pb.GameMove:
    move = pb.GameMove()
    move.classic.pass_turn.SetInParent()
    return move
