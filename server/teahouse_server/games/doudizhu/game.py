"""One deal, from the cards as dealt to the outcome: grab, yield, play.

Every check comes before the first change, so a refusal leaves the deal as it was.
"""

from dataclasses import replace
from typing import Self

from teahouse_protocol import pb
from teahouse_protocol.deal import Deal
from teahouse_protocol.plays.doudizhu import LARGEST_HAND, Kind, Play, classify
from teahouse_protocol.refusal import Refusal
from teahouse_server.games.doudizhu import messages, refusals
from teahouse_server.games.doudizhu.scoring import Contract
from teahouse_server.games.landlord.game import LandlordGame
from teahouse_server.games.landlord.hand import Hand, read_selection
from teahouse_server.games.landlord.history import History, history_tag
from teahouse_server.table.game_api import NOBODY, TURN, GameEvents, Question, Share

GRAB_CLOCK = "grab"
YIELD_CLOCK = "yield"

_PHASES = {
    GRAB_CLOCK: pb.Doudizhu.PHASE_GRAB,
    YIELD_CLOCK: pb.Doudizhu.PHASE_YIELD,
    TURN: pb.Doudizhu.PHASE_PLAY,
}
_EXPECTED_MOVES = {
    GRAB_CLOCK: "grab open or decline",
    YIELD_CLOCK: "keep the landlord's role or yield it",
    TURN: "play cards or pass",
}
_HISTORY_TAG = history_tag(pb.Doudizhu.View)


class DoudizhuGame(LandlordGame[Play]):
    __slots__ = ("_contract", "_kitty", "_marked_card", "_marked_seat", "_yielder")

    def __init__(self, deal: Deal, stake: int, *, plain: bool = False) -> None:
        """In a `plain` deal the marked seat is landlord at once."""
        grabbers = tuple(seat for seat in sorted(deal.hands) if seat != deal.marked_seat)
        super().__init__(
            deal.hands, deal.first_drawer, History(_HISTORY_TAG), Question(1, grabbers, GRAB_CLOCK)
        )
        self._kitty = bytes(deal.kitty)
        self._marked_card = deal.marked_card
        self._marked_seat = deal.marked_seat
        self._contract = Contract(self.playing, stake)
        self._yielder = NOBODY
        if plain:
            self._hands[deal.marked_seat].add(self._kitty)
            self._set_landlord(deal.marked_seat)

    def copy(self) -> Self:
        twin = super().copy()
        twin._contract = replace(self._contract)
        return twin

    def view(self, viewer: int, *, sealed: bool = False) -> pb.GameView:
        contract, over = self._contract, self.question is None and not sealed
        message = pb.GameView()
        view = message.doudizhu
        self._history.copy_to(view)
        view.phase = _PHASES[self.question.clock] if self.question else pb.Doudizhu.PHASE_OVER
        view.first_drawer = self._first_seat
        view.marked_card = self._marked_card
        view.marked_seat = self._marked_seat
        view.landlord = contract.landlord
        view.open = contract.open
        view.yielder = self._yielder
        for seat, hand in self._hands.items():
            shown = over or seat == viewer or (contract.open and seat == contract.landlord)
            hand.copy_to(view.hands.add(), seat, shown=shown)
        if over or contract.open or self._has_held_kitty(viewer):
            view.kitty.extend(self._kitty)
        if self._to_beat is not None:
            view.to_beat.CopyFrom(view.history[-1 - self._passes])
        return message

    def _has_held_kitty(self, viewer: int) -> bool:
        if viewer == NOBODY or self.question is None or self.question.clock == GRAB_CLOCK:
            return False
        return viewer in (self._marked_seat, self._contract.landlord)

    def move(self, seat: int, move: pb.GameMove) -> GameEvents:
        question = self._question_for(seat)
        answer = move.doudizhu
        match answer.WhichOneof("choice"):
            case "play" if question.clock == TURN:
                return self._play(seat, answer.play)
            case "pass_turn" if question.clock == TURN:
                return self._pass(seat)
            case "grab" if question.clock == GRAB_CLOCK:
                return self._grab(seat) if answer.grab else self._decline(seat, question)
            case "yield_role" if question.clock == YIELD_CLOCK:
                return self._yield(seat) if answer.yield_role else self._keep(seat)
        raise Refusal(
            pb.ERROR_CODE_WRONG_MOVE, f"That is no answer: you must {_EXPECTED_MOVES[question.clock]}."
        )

    def _grab(self, seat: int) -> GameEvents:
        self._hands[seat].add(self._kitty)
        self._contract.open = True
        self._set_landlord(seat)
        return self._history.add(messages.grabbed(seat, True), new_views=True)

    def _decline(self, seat: int, question: Question) -> GameEvents:
        undecided = tuple(other for other in question.seats if other != seat)
        if undecided:
            self.question = Question(question.serial, undecided, GRAB_CLOCK)
        else:
            self._hands[self._marked_seat].add(self._kitty)
            self._ask(self._marked_seat, YIELD_CLOCK)
        return self._history.add(messages.grabbed(seat, False), new_views=not undecided)

    def _keep(self, seat: int) -> GameEvents:
        self._set_landlord(seat)
        return self._history.add(messages.yielded(seat, False), new_views=True)

    def _yield(self, seat: int) -> GameEvents:
        next_seat = self._next(seat)
        self._hands[seat].remove(self._kitty)
        self._hands[next_seat].add(self._kitty)
        self._yielder = seat
        self._set_landlord(next_seat)
        return self._history.add(messages.yielded(seat, True), new_views=True)

    def _set_landlord(self, seat: int) -> None:
        self._contract.landlord = seat
        self._ask(seat)

    def _play(self, seat: int, selection: pb.Doudizhu.Selection) -> GameEvents:
        hand = self._hands[seat]
        play, cards = _select(hand, selection)
        if seat == self._yielder and play.is_bomb:
            raise Refusal(
                pb.ERROR_CODE_BOMBS_VOID,
                "You yielded, so your bombs are void in this deal; their cards can go into other plays.",
            )
        if self._to_beat is not None and not play.beats(self._to_beat):
            raise refusals.does_not_beat(play, self._to_beat)
        hand.remove(cards)
        self._to_beat, self._passes = play, 0
        if seat == self._contract.landlord and play.kind is Kind.JOKER_BOMB:
            self._contract.joker_bomb = True
        if hand.cards:
            self._ask(self._next(seat))
        else:
            self._end(pb.ENDING_PLAYED, self._contract.played_out(seat))
        return self._history.add(messages.played(seat, play, cards))

    def _pass(self, seat: int) -> GameEvents:
        return self._history.add(messages.passed(seat, self._count_pass(seat)))

    def _escaped(self, seat: int) -> dict[int, Share]:
        return self._contract.escaped(seat)


def _select(hand: Hand, selection: pb.Doudizhu.Selection) -> tuple[Play, list[int]]:
    """The play and the sorted cards that an untrusted selection means, or a `Refusal`."""
    ranks, cards = read_selection(selection, LARGEST_HAND)
    play = classify(ranks)
    # A play from the one-deck game is refused as such, even if the seat lacks its cards.
    if play is None and (refusal := refusals.one_deck_play(ranks)):
        raise refusal
    cards = hand.find(ranks, cards)
    if play is None:
        raise refusals.not_a_play(ranks)
    return play, cards
