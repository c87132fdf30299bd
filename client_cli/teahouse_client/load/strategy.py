"""How players choose their moves: by a user's script, or plainly and without troubling the server."""

import runpy
import sys
import traceback
from bisect import bisect_left
from pathlib import Path
from random import Random

from teahouse_client.client import Strategy
from teahouse_client.load.plan import CannotRun
from teahouse_protocol import pb
from teahouse_protocol.cards import rank_of

GRAB_CHANCE = 0.1

_Doudizhu = pb.Doudizhu
_ROLL = pb.GameMove(bobing=pb.Bobing.Move())
_PASS = pb.GameMove(doudizhu=_Doudizhu.Move(pass_turn=_Doudizhu.Pass()))
_KEEP = pb.GameMove(doudizhu=_Doudizhu.Move(yield_role=False))
_SETS = (_Doudizhu.KIND_SINGLE, _Doudizhu.KIND_PAIR, _Doudizhu.KIND_TRIPLE)


def simple_move(table: pb.TableSnapshot, rng: Random) -> pb.GameMove:
    """Leads its lowest rank, and follows a single, pair or triple with the lowest that beats it."""
    if table.view.HasField("bobing"):
        return _ROLL
    view, seat = table.view.doudizhu, table.your_seat
    if view.phase == _Doudizhu.PHASE_GRAB:
        return pb.GameMove(doudizhu=_Doudizhu.Move(grab=rng.random() < GRAB_CHANCE))
    if view.phase == _Doudizhu.PHASE_YIELD:
        return _KEEP
    ranks = next([rank_of(card) for card in hand.cards] for hand in view.hands if hand.seat == seat)
    if not view.HasField("to_beat"):
        return _play(ranks[: ranks.count(ranks[0])])  # it never yields, so its bombs are good
    to_beat = view.to_beat.played
    if to_beat.kind in _SETS:
        size = len(to_beat.cards)
        for place in range(bisect_left(ranks, to_beat.rank + 1), len(ranks) - size + 1):
            if ranks[place] == ranks[place + size - 1]:
                return _play(ranks[place : place + size])
    return _PASS


def _play(ranks: list[int]) -> pb.GameMove:
    move = pb.GameMove()
    move.doudizhu.play.ranks.extend(ranks)
    return move


def first_hint(table: pb.TableSnapshot, hints: pb.Hints) -> pb.GameMove:
    return hints.moves[0]


def load_strategy(path: Path) -> Strategy:
    if not path.is_file():
        raise CannotRun(f"there is no script file {path}")
    sys.path.insert(0, str(path.resolve().parent))  # it may import its neighbours, as under `python FILE`
    try:
        choose: Strategy | None = runpy.run_path(str(path)).get("choose")
    except (Exception, SystemExit) as error:
        raise CannotRun(f"the script cannot be loaded: {describe_error(error, path)}") from None
    if not callable(choose):
        raise CannotRun(f"{path} must define choose(table, hints), which returns a GameMove")
    return choose


def describe_error(error: BaseException, path: Path | None) -> str:
    lines = [each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == str(path)]
    where = f"{path}, line {lines[-1]}" if lines else path
    return f"{where}: {type(error).__name__}: {error}"
