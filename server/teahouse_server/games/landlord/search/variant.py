"""What a search must be told about a kind of Dou Dizhu."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property, lru_cache

from teahouse_protocol.cards import BIG_JOKER
from teahouse_server.games.landlord.search.course import Course
from teahouse_server.games.landlord.search.move import BOMB, Move
from teahouse_server.games.landlord.search.packed import CARD, Packed

CACHED = 4096
"""The entries in each cache, unless a trainer asks for more."""


class Variant(ABC):
    """It calls the game's own rules, and adds none. `void` says that a hand's bombs are void."""

    name: str
    deck: Packed
    kitty_size: int
    seat_counts: range

    def __init__(self, cached: int = CACHED) -> None:
        self.move_of = lru_cache(cached)(self._move_of)
        self._cached_plays = lru_cache(cached)(self._plays_over)

    @abstractmethod
    def _move_of(self, cards: Packed) -> Move | None:
        """The play that one or more cards make, if any."""

    @abstractmethod
    def _plays(self, hand: Packed, to_beat: Packed, void: bool) -> Iterable[Move]:
        """On lead there are no cards to beat."""

    @abstractmethod
    def bodies(self) -> list[Move]:
        """At least one play for each body that the deck can make."""

    @abstractmethod
    def points(self, course: Course, landlord_won: bool) -> int:
        """What each farmer pays, as a multiple of what the deal began at. Springs and caps do not count."""

    def plays(self, hand: Packed, to_beat: Move | None, void: bool) -> tuple[Move, ...]:
        """Every legal play."""
        return self._cached_plays(hand, to_beat.cards if to_beat else 0, void)

    @cached_property
    def bombs(self) -> list[Move]:
        """All that the deck can make, from the strongest."""
        return sorted(self._plays(self.deck, CARD[BIG_JOKER], False), key=lambda bomb: -bomb.strength)

    def going_out(self, hand: Packed, to_beat: Move | None, void: bool) -> Move | None:
        """The legal play of the whole hand, if there is one."""
        move = self.move_of(hand)
        if move is None or (void and move.pattern == BOMB) or (to_beat and not move.beats(to_beat)):
            return None
        return move

    def _plays_over(self, hand: Packed, to_beat: Packed, void: bool) -> tuple[Move, ...]:
        return tuple(self._plays(hand, to_beat, void))
