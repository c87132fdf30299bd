"""The two-deck game's plays and scores, for a search."""

from collections.abc import Iterable
from functools import lru_cache

from teahouse_protocol.cards import DECK, rank_of
from teahouse_protocol.deal import KITTY_SIZE
from teahouse_protocol.plays.doudizhu import Kind, Play, classify
from teahouse_protocol.plays.holding import Holding
from teahouse_server.games.doudizhu.scoring import Contract
from teahouse_server.games.landlord.search.course import Course
from teahouse_server.games.landlord.search.move import JOKERS_WIDTH, Move, move_of
from teahouse_server.games.landlord.search.packed import Packed, pack, unpack
from teahouse_server.games.landlord.search.variant import Variant

_CACHED_PLAYS = 8192
_CACHED_HANDS = 2048

_WIDTHS = {
    Kind.SINGLE: (1, 1),
    Kind.PAIR: (2, 2),
    Kind.TRIPLE: (3, 3),
    Kind.TRIPLE_PAIR: (3, 5),
    Kind.PAIR_RUN: (2, 2),
    Kind.TRIPLE_RUN: (3, 3),
    Kind.PLANE: (3, 5),
    Kind.JOKER_BOMB: (JOKERS_WIDTH, 4),
}
"""The cards for each rank of the body, without and with attached pairs."""


class DoudizhuVariant(Variant):
    name = "doudizhu"
    deck = pack(map(rank_of, DECK))
    kitty_size = KITTY_SIZE
    seat_counts = range(3, 5)

    def _move_of(self, cards: Packed) -> Move | None:
        ranks = tuple(unpack(cards))
        return as_move(ranks) if classify(ranks) else None

    def _plays(self, hand: Packed, to_beat: Packed, void: bool) -> Iterable[Move]:
        return map(as_move, holding_of(hand, void).every_play(as_play(to_beat)))

    def bodies(self) -> list[Move]:
        return [as_move(each.ranks) for each in holding_of(self.deck, False).candidates(None)]

    def points(self, course: Course, landlord_won: bool) -> int:
        landlord, farmer, *_ = seats = range(1, course.seats + 1)
        contract = Contract(seats, 1, landlord, joker_bomb=course.landlords_jokers)
        return -contract.played_out(landlord if landlord_won else farmer)[farmer].score


@lru_cache(_CACHED_HANDS)
def holding_of(hand: Packed, void: bool) -> Holding:
    return Holding(unpack(hand), void)


@lru_cache(_CACHED_PLAYS)
def as_move(ranks: tuple[int, ...]) -> Move:
    """The ranks must make a play."""
    play = classify(sorted(ranks))
    assert play is not None
    width, with_pairs = _WIDTHS.get(play.kind, (play.size, play.size))
    return move_of(pack(ranks), width, play.size // with_pairs, play.rank, is_bomb=play.is_bomb)


@lru_cache(_CACHED_PLAYS)
def as_play(cards: Packed) -> Play | None:
    return classify(unpack(cards)) if cards else None
