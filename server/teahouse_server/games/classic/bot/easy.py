"""The easy bot: a few rules of thumb, with no plan for its hand and no memory of what has been played."""

from teahouse_protocol import pb
from teahouse_protocol.cards import SMALL_JOKER, TWO
from teahouse_protocol.plays.classic import Kind, Play, legal_plays, play_to_beat

Ranks = tuple[int, ...]
"""Sorted. As a move, no ranks are a pass."""

_NEARLY_OUT = 5
"""With this few cards, a hand may go out in a play or two."""


def bid(hand: Ranks) -> int:
    """One for each 2, joker or bomb after the first two."""
    strong = sum(rank >= TWO for rank in hand) + sum(hand.count(rank) == 4 for rank in set(hand))
    return max(0, min(3, strong - 2))


def choose(view: pb.Classic.View, seat: int, hand: Ranks) -> Ranks:
    to_beat, owner = play_to_beat(view), view.to_beat.seat
    plays = legal_plays(hand, to_beat)
    if any(len(play.ranks) == len(hand) for play in plays):
        return hand
    if to_beat is None:
        return min(plays, key=lambda play: _lead_order(play, hand)).ranks
    if view.landlord not in (seat, owner):
        return ()
    if view.hands[owner - 1].count > _NEARLY_OUT:
        plays = [play for play in plays if not _uses_bomb(play, hand)]
    return min(plays, key=lambda play: _follow_order(play, hand)).ranks if plays else ()


def _lead_order(play: Play, hand: Ranks) -> tuple[int, ...]:
    return _uses_bomb(play, hand), play.ranks[0], -len(play.ranks), _ranks_split(play, hand), sum(play.ranks)


def _follow_order(play: Play, hand: Ranks) -> tuple[int, ...]:
    breaks_bomb = _uses_bomb(play, hand) and play.kind not in (Kind.BOMB, Kind.ROCKET)
    return _uses_bomb(play, hand), breaks_bomb, _ranks_split(play, hand), play.rank, sum(play.ranks)


def _uses_bomb(play: Play, hand: Ranks) -> bool:
    has_rocket = len(hand) > 1 and hand[-2] == SMALL_JOKER
    return any(hand.count(rank) == 4 or (has_rocket and rank >= SMALL_JOKER) for rank in play.ranks)


def _ranks_split(play: Play, hand: Ranks) -> int:
    return sum(play.ranks.count(rank) < hand.count(rank) for rank in set(play.ranks))
