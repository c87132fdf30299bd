"""What every deal has: hands, turns, tricks, and the ways to end early."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from copy import copy
from typing import Generic, Self, TypeVar

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.games.landlord.hand import Hand
from teahouse_server.games.landlord.history import History
from teahouse_server.table.game_api import TURN, Departure, GameEvents, Outcome, Question, Share

PlayT = TypeVar("PlayT")


class LandlordGame(ABC, Generic[PlayT]):
    __slots__ = ("_first_seat", "_hands", "_history", "_passes", "_to_beat", "outcome", "question")

    def __init__(
        self, hands: Mapping[int, Iterable[int]], first_seat: int, history: History, question: Question
    ) -> None:
        """`first_seat` draws or bids first. It is the memo, so the next game starts one seat on."""
        self._hands = {seat: Hand(hands[seat]) for seat in sorted(hands)}
        self._first_seat = first_seat
        self._history = history
        self._to_beat: PlayT | None = None
        self._passes = 0
        self.question: Question | None = question
        self.outcome: Outcome | None = None

    @abstractmethod
    def view(self, viewer: int, *, sealed: bool = False) -> pb.GameView: ...

    @abstractmethod
    def move(self, seat: int, move: pb.GameMove) -> GameEvents: ...

    @abstractmethod
    def _escaped(self, seat: int) -> dict[int, Share]:
        """The shares if the seat escapes now. They are quoted, so no hidden card may count."""

    @property
    def playing(self) -> range:
        return range(1, len(self._hands) + 1)

    def copy(self) -> Self:
        """A deal that goes on by itself from here."""
        twin = copy(self)
        twin._hands = {seat: Hand(hand.cards) for seat, hand in self._hands.items()}
        twin._history = copy(self._history)
        return twin

    def give_lead(self, seat: int) -> None:
        """Before the first play, for a deal that is set up in its endgame."""
        self._ask(seat)

    def _question_for(self, seat: int) -> Question:
        question = self.question
        if question is None:
            raise Refusal(pb.ERROR_CODE_NO_GAME, "The deal is over.")
        if seat not in question.seats:
            raise Refusal(pb.ERROR_CODE_NOT_YOUR_TURN, "It is not your turn.")
        return question

    def _count_pass(self, seat: int) -> bool:
        """Whether it ends the trick."""
        if self._to_beat is None:
            raise Refusal(pb.ERROR_CODE_MUST_LEAD, "You have the lead, so you cannot pass.")
        self._passes += 1
        ends_trick = self._passes == len(self._hands) - 1
        if ends_trick:
            self._to_beat = None
        self._ask(self._next(seat))
        return ends_trick

    def _next(self, seat: int) -> int:
        return seat % len(self._hands) + 1

    def _ask(self, seat: int, clock: str = TURN) -> None:
        assert self.question is not None
        self.question = Question(self.question.serial + 1, (seat,), clock)

    def skip(self, seat: int) -> GameEvents:
        raise Refusal(pb.ERROR_CODE_WRONG_MOVE, "In Dou Dizhu no seat can be skipped.")

    def join(self, seat: int) -> GameEvents:
        raise Refusal(pb.ERROR_CODE_GAME_IN_PROGRESS, "Nobody can join a deal once the cards are dealt.")

    def escape_cost(self, seat: int) -> Share | None:
        return None if self.outcome else Share(score=-self._escaped(seat)[seat].score)

    def remove(self, seat: int, why: Departure) -> GameEvents:
        """A seat that was cut off stays in play, for the trustee to finish its deal."""
        if why is Departure.ESCAPED:
            self._end(pb.ENDING_ESCAPE, self._escaped(seat))
        elif why is not Departure.CUT_OFF:
            self.void()
        return GameEvents()

    def stop(self) -> GameEvents:
        self.void()
        return GameEvents()

    def void(self) -> None:
        self._end(pb.ENDING_VOID, {})

    def _end(self, ending: pb.Ending.ValueType, shares: dict[int, Share]) -> None:
        self.question = None
        self.outcome = Outcome(ending, shares, memo=self._first_seat)
