"""One game, from the first deal to the outcome: bid, perhaps deal again, play.

Every check comes before the first change, so a refusal leaves the game as it was.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Self

from teahouse_protocol import pb
from teahouse_protocol.classic_deal import MOST_DEALS, SEATS, Deal
from teahouse_protocol.plays.classic import LARGEST_PLAY, Play
from teahouse_protocol.refusal import Refusal
from teahouse_server.games.classic import messages, refusals
from teahouse_server.games.classic.scoring import HIGHEST_BID, Contract
from teahouse_server.games.landlord.game import LandlordGame
from teahouse_server.games.landlord.hand import Hand, read_selection
from teahouse_server.games.landlord.history import History, history_tag
from teahouse_server.table.game_api import NOBODY, TURN, GameEvents, Question, Share

BID_CLOCK = "bid"

Redeal = Callable[[int], Deal]
"""Gives a later deal, by its number."""

_PHASES = {BID_CLOCK: pb.Classic.PHASE_BID, TURN: pb.Classic.PHASE_PLAY}
_EXPECTED_MOVES = {BID_CLOCK: "bid, with 0 to pass", TURN: "play cards or pass"}
_HISTORY_TAG = history_tag(pb.Classic.View)


class ClassicGame(LandlordGame[Play]):
    __slots__ = (
        "_bidder",
        "_contract",
        "_deal",
        "_farmers_plays",
        "_kitty",
        "_landlords_plays",
        "_plain",
        "_redeal",
        "_spoken",
    )

    def __init__(
        self,
        first: Deal,
        redeal: Redeal | None,
        first_bidder: int,
        contract: Contract,
        *,
        plain: bool = False,
    ) -> None:
        """Without `redeal` the cards are never dealt again.

        In a `plain` game the first bidder is landlord at once, at a bid of 1, and no spring counts.
        """
        super().__init__(
            first.hands, first_bidder, History(_HISTORY_TAG), Question(1, (first_bidder,), BID_CLOCK)
        )
        self._kitty = bytes(first.kitty)
        self._redeal = redeal
        self._contract = contract
        self._plain = plain
        self._deal = 1
        self._spoken = 0
        self._bidder = NOBODY
        self._landlords_plays = self._farmers_plays = 0
        if plain:
            self._set_landlord(first_bidder, 1)

    def copy(self) -> Self:
        twin = super().copy()
        twin._contract = replace(self._contract)
        return twin

    def view(self, viewer: int, *, sealed: bool = False) -> pb.GameView:
        contract, over = self._contract, self.question is None and not sealed
        message = pb.GameView()
        view = message.classic
        self._history.copy_to(view)
        view.phase = _PHASES[self.question.clock] if self.question else pb.Classic.PHASE_OVER
        view.first_bidder = self._first_seat
        view.deal = self._deal
        view.landlord = contract.landlord
        view.bid = contract.bid
        view.multiplier = contract.multiplier
        view.spring = contract.spring
        view.cap = contract.cap
        view.one_deal = self._redeal is None
        for seat, hand in self._hands.items():
            shown = over or seat == viewer
            hand.copy_to(view.hands.add(), seat, shown=shown)
        if over or contract.landlord:
            view.kitty.extend(self._kitty)
        if self._to_beat is not None:
            view.to_beat.CopyFrom(view.history[-1 - self._passes])
        return message

    def move(self, seat: int, move: pb.GameMove) -> GameEvents:
        clock, answer = self._question_for(seat).clock, move.classic
        match answer.WhichOneof("choice"):
            case "play" if clock == TURN:
                return self._play(seat, answer.play)
            case "pass_turn" if clock == TURN:
                return self._history.add(messages.passed(seat, self._count_pass(seat)))
            case "bid" if clock == BID_CLOCK:
                return self._bid(seat, answer.bid)
        raise Refusal(pb.ERROR_CODE_WRONG_MOVE, f"That is no answer: you must {_EXPECTED_MOVES[clock]}.")

    def _bid(self, seat: int, amount: int) -> GameEvents:
        refusals.check_bid(amount, self._contract.bid)
        self._spoken += 1
        if amount:
            self._bidder, self._contract.bid = seat, amount
        ends_bidding = amount == HIGHEST_BID or self._spoken == len(SEATS)
        following = self._next(seat)  # once all have spoken, this deal's first bidder
        if not ends_bidding:
            self._ask(following, BID_CLOCK)
        elif self._bidder:
            self._set_landlord(self._bidder, self._contract.bid)
        elif self._redeal is None:
            self._end(pb.ENDING_PLAYED, {})
        elif self._deal == MOST_DEALS:
            self._set_landlord(following, 1)
        else:
            self._deal_again(self._redeal, self._next(following))
        return self._history.add(messages.bid(seat, amount), new_views=ends_bidding)

    def _deal_again(self, redeal: Redeal, first_bidder: int) -> None:
        self._deal += 1
        dealt = redeal(self._deal)
        self._hands = {seat: Hand(dealt.hands[seat]) for seat in SEATS}
        self._kitty = bytes(dealt.kitty)
        self._spoken = 0
        self._ask(first_bidder, BID_CLOCK)

    def _set_landlord(self, seat: int, bid: int) -> None:
        self._contract.landlord, self._contract.bid = seat, bid
        self._hands[seat].add(self._kitty)
        self._ask(seat)

    def _play(self, seat: int, selection: pb.Doudizhu.Selection) -> GameEvents:
        hand, contract = self._hands[seat], self._contract
        ranks, cards = read_selection(selection, LARGEST_PLAY)
        cards = hand.find(ranks, cards)
        play = refusals.play_of(ranks)
        if self._to_beat is not None and (refusal := refusals.why_not_over(play, self._to_beat)):
            raise refusal
        hand.remove(cards)
        self._to_beat, self._passes = play, 0
        contract.bombs += play.is_bomb
        if seat == contract.landlord:
            self._landlords_plays += 1
        else:
            self._farmers_plays += 1
        if hand.cards:
            self._ask(self._next(seat))
        else:
            contract.spring = not self._plain and self._is_spring(seat)
            self._end(pb.ENDING_PLAYED, contract.played_out(seat))
        return self._history.add(
            messages.played(seat, play, cards), new_views=play.is_bomb and bool(hand.cards)
        )

    def _is_spring(self, first_out: int) -> bool:
        if first_out == self._contract.landlord:
            return self._farmers_plays == 0
        return self._landlords_plays == 1

    def _escaped(self, seat: int) -> dict[int, Share]:
        return self._contract.escaped(seat)
