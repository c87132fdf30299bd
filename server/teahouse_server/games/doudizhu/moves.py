"""The four moves, as the messages that a seat sends."""

from collections.abc import Iterable

from teahouse_protocol import pb


def grab(grabs: bool) -> pb.GameMove:
    return pb.GameMove(doudizhu=pb.Doudizhu.Move(grab=grabs))


def yield_role(yields: bool) -> pb.GameMove:
    return pb.GameMove(doudizhu=pb.Doudizhu.Move(yield_role=yields))


def play(ranks: Iterable[int]) -> pb.GameMove:
    move = pb.GameMove()
    move.doudizhu.play.ranks.extend(sorted(ranks))
    return move


def pass_turn() -> pb.GameMove:
    move = pb.GameMove()
    move.doudizhu.pass_turn.SetInParent()
    return move
