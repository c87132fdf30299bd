"""The classic game's plays and scores, for a search."""

from collections.abc import Iterable
from functools import cache

from teahouse_protocol.cards import rank_of
from teahouse_protocol.classic_deal import DECK, KITTY_SIZE, SEATS
from teahouse_protocol.plays.classic import SHAPES, Kind, Play, classify, every_wings, plays_with
from teahouse_server.games.classic.scoring import NO_CAP, Contract
from teahouse_server.games.landlord.search.course import Course
from teahouse_server.games.landlord.search.move import JOKERS_WIDTH, Move, move_of
from teahouse_server.games.landlord.search.packed import Packed, held, pack, unpack
from teahouse_server.games.landlord.search.variant import Variant


class ClassicVariant(Variant):
    name = "classic"
    deck = pack(map(rank_of, DECK))
    kitty_size = KITTY_SIZE
    seat_counts = range(len(SEATS), len(SEATS) + 1)

    def _move_of(self, cards: Packed) -> Move | None:
        return as_move(play) if (play := classify(unpack(cards))) else None

    def _plays(self, hand: Packed, to_beat: Packed, void: bool) -> Iterable[Move]:
        return map(as_move, plays_with(every_wings, held(hand), _as_play(to_beat)))

    def bodies(self) -> list[Move]:
        return list(map(as_move, plays_with(lambda *_: (), held(self.deck), None)))

    def points(self, course: Course, landlord_won: bool) -> int:
        landlord, farmer, _ = SEATS
        contract = Contract(1, NO_CAP, landlord, bid=1, bombs=course.bombs)
        return -contract.played_out(landlord if landlord_won else farmer)[farmer].score


@cache  # the game has 27,471 plays
def as_move(play: Play) -> Move:
    if play.kind is Kind.ROCKET:
        width, length = JOKERS_WIDTH, 1
    else:
        shape = SHAPES[play.kind]
        width, length = shape.width, len(play.ranks) // shape.cards_per_rank
    return move_of(pack(play.ranks), width, length, play.rank, is_bomb=play.is_bomb)


@cache
def _as_play(cards: Packed) -> Play | None:
    return classify(unpack(cards))
