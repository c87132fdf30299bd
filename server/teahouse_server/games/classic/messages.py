"""What a seat did, as the messages that every viewer is sent. They are filled in place, which is quicker."""

from collections.abc import Iterable
from functools import cache

from teahouse_protocol import pb
from teahouse_protocol.plays.classic import Kind, Play

_KINDS = {kind: pb.Classic.Kind.ValueType(kind.value) for kind in Kind}


def bid(seat: int, amount: int) -> pb.GameAction:
    return pb.GameAction(classic=pb.Classic.Action(seat=seat, bid=amount))


def played(seat: int, play: Play, cards: Iterable[int]) -> pb.GameAction:
    message = pb.GameAction()
    action = message.classic
    action.seat = seat
    details = action.played
    details.kind, details.rank = _KINDS[play.kind], play.rank
    details.cards.extend(cards)
    return message


@cache
def passed(seat: int, ends_trick: bool) -> pb.GameAction:
    """Half of all moves. The message is shared, so copy it to change it."""
    message = pb.GameAction()
    action = message.classic
    action.seat, action.ends_trick = seat, ends_trick
    action.passed.SetInParent()
    return message
