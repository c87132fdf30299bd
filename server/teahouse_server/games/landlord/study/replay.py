"""A deal that is played again away from a table, by the game's own rules."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from teahouse_protocol import pb
from teahouse_protocol.cards import SMALL_JOKER, ranks_of
from teahouse_protocol.refusal import because
from teahouse_server.games.landlord.bot.planner import Planner
from teahouse_server.games.landlord.bot.position import Position, moves_in, position_in
from teahouse_server.games.landlord.game import LandlordGame
from teahouse_server.games.landlord.history import View
from teahouse_server.games.landlord.search.move import Move
from teahouse_server.games.landlord.search.packed import pack, unpack
from teahouse_server.games.landlord.search.solver import Layout

Hands = Mapping[int, tuple[int, ...]]
"""Cards, by seat."""


def with_suits(piles: Iterable[Iterable[int]]) -> list[tuple[int, ...]]:
    """Cards for piles of ranks that are all from one game."""
    dealt: Counter[int] = Counter()

    def card(rank: int) -> int:
        dealt[rank] += 1
        return rank * 4 + (rank + dealt[rank]) % 4 * (rank < SMALL_JOKER)

    return [tuple(map(card, pile)) for pile in piles]


class Kit(ABC):
    """What each game supplies."""

    planner: Planner

    @abstractmethod
    def part(self, view: pb.GameView) -> View: ...

    @abstractmethod
    def message(self, ranks: Sequence[int]) -> pb.GameMove:
        """No ranks are a pass."""

    @abstractmethod
    def hints(self, view: pb.GameView, seat: int) -> pb.Hints: ...

    @abstractmethod
    def begin(self, hands: Hands, landlord: int, like: pb.GameView | None) -> LandlordGame[Any]:
        """At the landlord's first lead. `like` gives the kitty, which is in no hand, and what came before."""


class Replay:
    def __init__(self, kit: Kit, game: LandlordGame[Any]) -> None:
        self.kit, self.game = kit, game
        self.landlord = kit.part(game.view(0)).landlord
        self.seats = len(game.playing)

    @classmethod
    def of_finished(cls, kit: Kit, final: pb.GameView) -> tuple["Replay", list[Move]]:
        """At the first lead, with all the moves that followed."""
        view = kit.part(final)
        if not (moves := moves_in(view, kit.planner.variant)):
            raise because(pb.CAUSE_NOTHING_TO_STUDY)
        hands = {hand.seat: list(hand.cards) for hand in view.hands}
        for action in view.history:
            hands[action.seat] += action.played.cards
        for card in view.kitty:
            hands[view.landlord].remove(card)
        game = kit.begin({seat: tuple(sorted(cards)) for seat, cards in hands.items()}, view.landlord, final)
        return cls(kit, game), moves

    @property
    def seat(self) -> int:
        """On turn; 0 at the end."""
        return self.game.question.seats[0] if self.game.question else 0

    def play(self, ranks: Sequence[int]) -> None:
        """Raises `Refusal`."""
        self.game.move(self.seat, self.kit.message(ranks))

    def open_trick(self, by: int, to_beat: Sequence[int], seat: int) -> None:
        """Before the first play: `by` leads those ranks, if any, and all pass until `seat` is on turn."""
        self.game.give_lead(by)
        if to_beat:
            self.play(to_beat)
        while self.seat != seat:
            self.play(())

    def position(self) -> Position:
        return position_in(self.kit.part(self.game.view(self.seat)), self.kit.planner.variant)

    def layout(self) -> Layout:
        view = self.kit.part(self.game.view(0))
        hands = tuple(pack(ranks_of(self.cards(self.seat_at(place)))) for place in range(self.seats))
        turn = self.place_of(self.seat)
        if not view.HasField("to_beat"):
            return Layout(hands, turn, None, turn)
        to_beat = self.kit.planner.variant.move_of(pack(ranks_of(view.to_beat.played.cards)))
        return Layout(hands, turn, to_beat, self.place_of(view.to_beat.seat))

    def cards(self, seat: int) -> Sequence[int]:
        return self.kit.part(self.game.view(seat)).hands[seat - 1].cards

    def place_of(self, seat: int) -> int:
        return (seat - self.landlord) % self.seats

    def seat_at(self, place: int) -> int:
        return (self.landlord - 1 + place) % self.seats + 1

    def plies(self, first_place: int, moves: Iterable[Move]) -> list[pb.Ply]:
        return [
            pb.Ply(seat=self.seat_at(place), ranks=unpack(move.cards))
            for place, move in enumerate(moves, first_place)
        ]
