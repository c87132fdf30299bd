"""What a seat did, as the messages that every viewer is sent.

Plays and passes are most of a deal, so theirs are filled in place: nested constructors copy each level.
"""

from collections.abc import Iterable
from functools import cache

from teahouse_protocol import pb
from teahouse_protocol.plays.doudizhu import Kind, Play

_KINDS = {kind: pb.Doudizhu.Kind.ValueType(kind.value) for kind in Kind}


def grabbed(seat: int, grabs: bool) -> pb.GameAction:
    return pb.GameAction(doudizhu=pb.Doudizhu.Action(seat=seat, grabbed=grabs))


def yielded(seat: int, yields: bool) -> pb.GameAction:
    return pb.GameAction(doudizhu=pb.Doudizhu.Action(seat=seat, yielded=yields))


def played(seat: int, play: Play, cards: Iterable[int]) -> pb.GameAction:
    message = pb.GameAction()
    action = message.doudizhu
    action.seat = seat
    details = action.played
    details.kind, details.rank = _KINDS[play.kind], play.rank
    details.cards.extend(cards)
    return message


@cache
def passed(seat: int, ends_trick: bool) -> pb.GameAction:
    """Half of all moves. The message is shared, so copy it to change it."""
    message = pb.GameAction()
    action = message.doudizhu
    action.seat, action.ends_trick = seat, ends_trick
    action.passed.SetInParent()
    return message
