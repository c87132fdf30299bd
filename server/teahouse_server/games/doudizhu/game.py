"""One deal, from the cards as dealt to the outcome: grab, yield, play.

Every check comes before the first change, so a refusal leaves the deal as it was.
"""

from teahouse_protocol import pb
from teahouse_protocol.deal import Deal
from teahouse_protocol.refusal import Refusal
from teahouse_server.games.doudizhu import messages, refusals
from teahouse_server.games.doudizhu.hand import Hand
from teahouse_server.games.doudizhu.history import History
from teahouse_server.games.doudizhu.plays import Kind, Play
from teahouse_server.games.doudizhu.scoring import Contract
from teahouse_server.table.game_api import NOBODY, TURN, Departure, GameEvents, Outcome, Question, Share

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


class DoudizhuGame:
    __slots__ = (
        "_contract",
        "_first_drawer",
        "_hands",
        "_history",
        "_kitty",
        "_marked_card",
        "_marked_seat",
        "_passes",
        "_to_beat",
        "_yielder",
        "outcome",
        "question",
    )

    def __init__(self, deal: Deal, stake: int) -> None:
        self._hands = {seat: Hand(deal.hands[seat]) for seat in sorted(deal.hands)}
        self._kitty = bytes(deal.kitty)
        self._first_drawer = deal.first_drawer
        self._marked_card = deal.marked_card
        self._marked_seat = deal.marked_seat
        self._contract = Contract(range(1, len(self._hands) + 1), stake)
        self._yielder = NOBODY
        self._to_beat: Play | None = None
        self._passes = 0
        self._history = History()
        grabbers = tuple(seat for seat in self._hands if seat != deal.marked_seat)
        self.question: Question | None = Question(1, grabbers, GRAB_CLOCK)
        self.outcome: Outcome | None = None

    @property
    def playing(self) -> range:
        return self._contract.seats

    def view(self, viewer: int) -> pb.GameView:
        contract, over = self._contract, self.question is None
        message = pb.GameView()
        view = message.doudizhu
        self._history.copy_to(view)
        view.phase = _PHASES[self.question.clock] if self.question else pb.Doudizhu.PHASE_OVER
        view.first_drawer = self._first_drawer
        view.marked_card = self._marked_card
        view.marked_seat = self._marked_seat
        view.landlord = contract.landlord
        view.open = contract.open
        view.yielder = self._yielder
        for seat, hand in self._hands.items():
            shown = over or seat == viewer or (contract.open and seat == contract.landlord)
            view.hands.add(seat=seat, count=len(hand.cards), cards=list(hand.cards) if shown else None)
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
        question = self.question
        if question is None:
            raise Refusal(pb.ERROR_CODE_NO_GAME, "The deal is over.")
        if seat not in question.seats:
            raise Refusal(pb.ERROR_CODE_NOT_YOUR_TURN, "It is not your turn.")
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
        play, cards = hand.select(selection)
        if seat == self._yielder and play.is_bomb:
            raise Refusal(
                pb.ERROR_CODE_BOMBS_VOID,
                "You yielded, so your bombs are void in this deal; tnext_seat cards can go into other plays.",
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
        if self._to_beat is None:
            raise Refusal(pb.ERROR_CODE_MUST_LEAD, "You have the lead, so you cannot pass.")
        self._passes += 1
        ends_trick = self._passes == len(self._hands) - 1
        if ends_trick:
            self._to_beat = None
        self._ask(self._next(seat))
        return self._history.add(messages.passed(seat, ends_trick))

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
        return None if self.outcome else Share(score=-self._contract.escaped(seat)[seat].score)

    def remove(self, seat: int, why: Departure) -> GameEvents:
        """A seat that was cut off stays in play, for the trustee to finish its deal."""
        if why is Departure.ESCAPED:
            self._end(pb.ENDING_ESCAPE, self._contract.escaped(seat))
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
        self.outcome = Outcome(ending, shares, memo=self._first_drawer)
