"""Hints, and the trustee (托管), who moves for an absent player and never tries to win."""

from teahouse_protocol import pb
from teahouse_protocol.cards import ACE, BIG_JOKER, SMALL_JOKER, THREE, ranks_of
from teahouse_protocol.plays.classic import (
    BOMBS,
    LARGEST_PLAY,
    ROCKET,
    SHAPES,
    Kind,
    Play,
    count_ranks,
    play_to_beat,
    plays_with,
)
from teahouse_server.games.classic import moves
from teahouse_server.games.landlord.hints import HintWriter, follows_partner

MOST_HINTS = 20
"""Plays, that is: the pass comes after them."""

_WRITER = HintWriter(moves.play, moves.pass_turn(), LARGEST_PLAY)
_CARDS_PER_RANK = {kind: shape.cards_per_rank for kind, shape in SHAPES.items()}
_SHORTEST_STRAIGHT = SHAPES[Kind.STRAIGHT].shortest
# Wings cost the sum of their ranks, and these. Each outweighs any sum of the lesser costs.
_SPLIT_COST = 1_000
_BROKEN_BOMB_COST = 100_000


def hints(view: pb.Classic.View, seat: int) -> pb.Hints:
    if view.phase == pb.Classic.PHASE_BID:
        return pb.Hints(moves=moves.bids_over(view.bid))
    to_beat = play_to_beat(view)
    adviser = _Adviser(_held(view, seat))
    plays = adviser.suggested(to_beat)
    offered = list(filter(adviser.suits_partner, plays)) if follows_partner(view, seat) else plays
    return _WRITER.hints(
        [bytes(play.ranks) for play in offered], following=to_beat is not None, nothing_beats=not plays
    )


def timed_out_move(view: pb.Classic.View, seat: int) -> pb.GameMove:
    if view.phase == pb.Classic.PHASE_BID:
        return moves.bid(0)
    if view.HasField("to_beat"):
        return moves.pass_turn()
    held = _held(view, seat)
    rank = min(held.keys() - _in_bombs(held) or held)
    if rank in ROCKET.ranks and rank in _in_bombs(held):
        return moves.play(ROCKET.ranks)
    return moves.play([rank] * held[rank])


def _held(view: pb.Classic.View, seat: int) -> dict[int, int]:
    """The count of each rank, from the lowest."""
    return count_ranks(sorted(ranks_of(view.hands[seat - 1].cards)))


def _in_bombs(held: dict[int, int]) -> set[int]:
    fours = {rank for rank, count in held.items() if count == 4}
    return fours.union(ROCKET.ranks) if SMALL_JOKER in held and BIG_JOKER in held else fours


def _in_straights(held: dict[int, int]) -> set[int]:
    """The ranks of each stretch that would be played as a straight: over half of them are lone cards."""
    found: set[int] = set()
    stretch: list[int] = []
    for rank in range(THREE, ACE + 2):
        if rank <= ACE and 0 < held.get(rank, 0) < 4:
            stretch.append(rank)
        elif stretch:
            if len(stretch) >= _SHORTEST_STRAIGHT and 2 * sum([held[each] == 1 for each in stretch]) > len(
                stretch
            ):
                found.update(stretch)
            stretch = []
    return found


class _Adviser:
    def __init__(self, held: dict[int, int]) -> None:
        self._held = held
        self._size = sum(held.values())
        self._in_bombs = _in_bombs(held)
        self._whole = held | {rank: held[rank] - 1 for rank in _in_straights(held)}
        """How many cards of each rank make a whole group, once the straights have theirs."""

    def suits_partner(self, play: Play) -> bool:
        """Nothing of a bomb is spent on a partner's trick, except to go out."""
        return len(play.ranks) == self._size or self._in_bombs.isdisjoint(play.ranks)

    def suggested(self, to_beat: Play | None) -> list[Play]:
        """Each body once, with its cheapest wings. A play that empties the hand is first; bombs are last."""
        plays = plays_with(self._cheapest_wings, self._held, to_beat)
        plays.sort(key=self._order)
        if to_beat is None and len(self._in_bombs) == len(self._held):
            plays.sort(key=lambda play: (len(play.ranks) < self._size, play.kind not in BOMBS))
        if len(plays) <= MOST_HINTS:
            return plays
        bombs = [play for play in plays if play.kind in BOMBS]
        return plays[: MOST_HINTS - len(bombs)] + bombs

    def _order(self, play: Play) -> tuple[int, ...]:
        kind, top, ranks = play
        size = len(ranks)
        if kind in BOMBS:
            return size < self._size, True, top
        if ranks[0] == ranks[-1]:  # the order below, for a single, pair or triple
            return size < self._size, False, top in self._in_bombs, size != self._whole[top], top, -size
        broken_bombs = splits = 0
        for rank in set(ranks):
            broken_bombs += rank in self._in_bombs
            in_straight = kind is Kind.STRAIGHT and self._whole[rank] < self._held[rank]
            splits += not in_straight and ranks.count(rank) != self._whole[rank]
        if kind is Kind.STRAIGHT:  # half a straight strands the other half
            splits += sum([self._whole.get(end) == 0 for end in (ranks[0] - 1, top + 1)])
        lowest = top + 1 - size // _CARDS_PER_RANK[kind]
        return size < self._size, False, broken_bombs, splits > 0, lowest, -size, splits, sum(ranks)

    def _cheapest_wings(self, spare: dict[int, int], needed: int, width: int) -> list[tuple[int, ...]]:
        """The one choice that breaks the fewest bombs, then splits the fewest groups, then is lowest."""
        if needed == 1 or width == 2:  # each wing is of another rank
            ranks = sorted(spare, key=lambda rank: self._cost(rank, width))[:needed]
            return [tuple(ranks) * width] if len(ranks) == needed else []
        cheapest: dict[int, tuple[int, tuple[int, ...]]] = {0: (0, ())}  # cost and cards, by number of cards
        for rank, most in spare.items():
            if rank == BIG_JOKER and SMALL_JOKER in spare:
                continue  # only one joker may be a wing, and the small one is cheaper
            without_rank = list(cheapest.values())
            for taken in range(1, most + 1):
                added_cost, added = self._cost(rank, taken), (rank,) * taken
                for cost, cards in without_rank:
                    if (size := len(cards) + taken) <= needed:
                        choice = cost + added_cost, cards + added
                        if size not in cheapest or choice < cheapest[size]:
                            cheapest[size] = choice
        return [cheapest[needed][1]] if needed in cheapest else []

    def _cost(self, rank: int, taken: int) -> int:
        breaks_bomb, splits = rank in self._in_bombs, taken != self._whole[rank]
        return breaks_bomb * _BROKEN_BOMB_COST + splits * _SPLIT_COST + rank * taken
