"""What the arena needs from each game: the server's rules, and their messages as text."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from teahouse_arena.games.exported import Export
from teahouse_protocol import pb
from teahouse_protocol.cards import rank_of, write_ranks
from teahouse_server.games.landlord.bot.planner import Planner
from teahouse_server.games.landlord.game import LandlordGame
from teahouse_server.games.landlord.study.replay import Kit
from teahouse_server.table.game_api import Rules, Setup

PASS = "pass"
PLAY = "play"
EVENT = "event"

CardView = pb.Doudizhu.View | pb.Classic.View
CardGame = LandlordGame[Any]

write_play = lru_cache(maxsize=1 << 15)(write_ranks)
"""For a sorted tuple of ranks. It has room for every classic play."""


class Step(NamedTuple):
    """An entry of a view's history."""

    seat: int
    phase: str
    """`EVENT` for what answers no decision, such as a player's leaving."""
    move: str
    dice: str = ""


class Dealt(NamedTuple):
    """Cards that were given, not drawn. The kitty is in no hand."""

    hands: Mapping[int, tuple[int, ...]]
    kitty: tuple[int, ...]


class Notation(ABC):
    rules: Rules

    @abstractmethod
    def legal(self, view: pb.GameView, seat: int) -> list[str]:
        """Every answer that the seat on turn may give. A pass comes last."""

    @abstractmethod
    def read(self, answer: str) -> pb.GameMove:
        """The move, legal or not. Raises `Unreadable`."""

    @abstractmethod
    def write(self, move: pb.GameMove) -> str:
        """Empty for a move that is none of this game's."""

    @abstractmethod
    def steps(self, view: pb.GameView) -> list[Step]: ...

    @abstractmethod
    def seen(self, view: pb.GameView, seat: int) -> dict[str, Any]:
        """The game's own part of the line that a program reads."""

    @abstractmethod
    def summary(self, final: pb.GameView) -> dict[str, Any]:
        """The game's own part of an exported record."""


class CardNotation(Notation):
    """Either kind of Dou Dizhu."""

    planner: Planner
    kit: Kit
    deck: Sequence[int]
    kitty_size: int
    role_answers: Sequence[str]
    """Every answer that comes before the first play."""

    def hand_sizes(self, seats: int) -> list[int]:
        """As dealt, from the smallest."""
        return [(len(self.deck) - self.kitty_size + each) // seats for each in range(seats)]

    def largest_hand(self, seats: int) -> int:
        return self.hand_sizes(seats)[-1] + self.kitty_size

    @abstractmethod
    def every_play(self) -> Iterable[Sequence[int]]:
        """The ranks of all that the whole deck could lead."""

    @abstractmethod
    def begin(self, dealt: Dealt, setup: Setup) -> CardGame:
        """As `rules.start`, with these cards."""

    @abstractmethod
    def begin_export(self, dealt: Dealt, export: Export) -> CardGame:
        """The exported game before its first move."""

    def begin_position(self, dealt: Dealt, setup: Setup, yielder: int | None) -> CardGame:
        """At the landlord's first lead."""
        return self.begin(dealt, setup)

    @abstractmethod
    def part(self, view: pb.GameView) -> CardView: ...

    @abstractmethod
    def kind(self, ranks: tuple[int, ...]) -> str | None: ...

    @abstractmethod
    def script(self, hands: Mapping[int, Sequence[int]], kitty: Sequence[int]) -> pb.GameScript: ...

    @abstractmethod
    def usual_landlord(self, setup: Setup) -> int:
        """The seat that the deal itself points to."""

    def seen(self, view: pb.GameView, seat: int) -> dict[str, Any]:
        part = self.part(view)
        return {
            "landlord": part.landlord,
            "hand": write_held(part.hands[seat - 1].cards),
            "counts": {str(hand.seat): hand.count for hand in part.hands},
            "history": [[step.seat, step.move] for step in self.steps(view) if step.phase == PLAY],
            "to_beat": write_held(part.to_beat.played.cards),
            "kitty": write_held(part.kitty),
        }

    def summary(self, final: pb.GameView) -> dict[str, Any]:
        part = self.part(final)
        held = {hand.seat: list(hand.cards) for hand in part.hands}
        for action in part.history:
            held[action.seat] += action.played.cards
        return {
            "landlord": part.landlord,
            "hands": {str(seat): write_held(cards) for seat, cards in held.items()},
            "kitty": write_held(part.kitty),
        }


def ranks_of(cards: Iterable[int]) -> tuple[int, ...]:
    return tuple(map(rank_of, cards))


def write_held(cards: Iterable[int]) -> str:
    return write_ranks(ranks_of(sorted(cards)))


def write_selection(selection: pb.Doudizhu.Selection) -> str:
    """Empty if it holds a number that is no rank."""
    try:
        return write_ranks(sorted([*selection.ranks, *ranks_of(selection.cards)]))
    except KeyError:
        return ""


def scripted_hands(hands: Mapping[int, Sequence[int]]) -> list[pb.Doudizhu.Script.Hand]:
    return [pb.Doudizhu.Script.Hand(seat=seat, ranks=ranks) for seat, ranks in hands.items()]
