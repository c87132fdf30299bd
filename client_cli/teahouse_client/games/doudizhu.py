"""Two-deck Dou Dizhu for the library and the load tester: its view, its deal and simple moves."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from google.protobuf.message import Message

from teahouse_client.games import hands
from teahouse_protocol import pb
from teahouse_protocol.cards import DECK
from teahouse_protocol.deal import deal, random_first_drawer
from teahouse_protocol.draw import Draw
from teahouse_protocol.plays.holding import Holding, play_to_beat

GRAB_CHANCE = 0.1

_PASS = pb.GameMove(doudizhu=pb.Doudizhu.Move(pass_turn=pb.Doudizhu.Pass()))
_KEEP = pb.GameMove(doudizhu=pb.Doudizhu.Move(yield_role=False))


class Doudizhu:
    name = "doudizhu"
    script_type: type[Message] = pb.Doudizhu.Script
    usual_seats = 3
    free_to_leave_on_turn = False

    def apply_action(self, view: pb.GameView, action: pb.GameAction) -> None:
        hands.apply_to_trick(view.doudizhu, action.doudizhu)

    def history(self, view: pb.GameView) -> Sequence[pb.Doudizhu.Action]:
        return view.doudizhu.history

    def as_action(self, entry: pb.Doudizhu.Action) -> pb.GameAction:
        return pb.GameAction(doudizhu=entry)

    def late_joiners(self, view: pb.GameView) -> int:
        return 0

    def first_drawer(self, view: pb.GameView) -> int:
        return view.doudizhu.first_drawer

    def follows_draw(self, result: pb.GameResult, draw: Draw, drawers_before: Sequence[int]) -> bool:
        view, seats = result.view.doudizhu, len(result.game.participants)
        drawn = random_first_drawer(draw, seats)
        if not hands.begins_in_turn(result.game, view.first_drawer, drawn, drawers_before):
            return False
        dealt = deal(draw, seats, view.first_drawer)
        marked = (view.marked_card, view.marked_seat) == (dealt.marked_card, dealt.marked_seat)
        return marked and hands.shows_deal(view, dict(dealt.hands), dealt.kitty, kitty_holder(view))

    def simple_move(self, table: pb.TableSnapshot, rng: Random) -> pb.GameMove:
        """Leads its lowest rank, and follows a single, pair or triple with the lowest that beats it."""
        view, seat = table.view.doudizhu, table.your_seat
        if view.phase == pb.Doudizhu.PHASE_GRAB:
            return pb.GameMove(doudizhu=pb.Doudizhu.Move(grab=rng.random() < GRAB_CHANCE))
        if view.phase == pb.Doudizhu.PHASE_YIELD:
            return _KEEP
        ranks = hands.simple_ranks(view, seat)  # it never yields, so its bombs are good
        return _play(ranks) if ranks else _PASS

    def shows_move(self, entry: pb.Doudizhu.Action, seat: int, move: pb.GameMove) -> bool:
        if entry.seat != seat:
            return False
        made = move.doudizhu
        match made.WhichOneof("choice"):
            case "grab":
                return entry.HasField("grabbed") and entry.grabbed == made.grab
            case "yield_role":
                return entry.HasField("yielded") and entry.yielded == made.yield_role
        return hands.shows_play_or_pass(entry, made)


def playable(deal: pb.Doudizhu.View, seat: int) -> list[int]:
    """The ranks of one low play that a seat whose cards are in view may make; none if it has to pass."""
    holding = Holding(hands.ranks_held(deal, seat), void_bombs=deal.yielder == seat)
    return next((list(each.ranks) for each in holding.candidates(play_to_beat(deal))), [])


def kitty_holder(view: pb.Doudizhu.View) -> int:
    """The landlord; before there is one, the marked seat once all the others have declined; else 0."""
    declined = sum(action.WhichOneof("deed") == "grabbed" for action in view.history)
    offered = view.phase == pb.Doudizhu.PHASE_YIELD or declined == len(view.hands) - 1
    return view.landlord or (view.marked_seat if offered else 0)


def positions(final: pb.Doudizhu.View) -> Iterator[pb.Doudizhu.View]:
    """The deal before its first action and after each, all hands open, as one view that changes in place."""
    held = {seat: Counter(cards) for seat, cards in hands.unplayed(final).items()}
    kitty = Counter(final.kitty)
    if holder := kitty_holder(final):
        held[holder] -= kitty
    view = pb.Doudizhu.View(kitty=final.kitty, marked_card=final.marked_card, marked_seat=final.marked_seat)
    view.hands.extend(pb.Doudizhu.Hand(seat=hand.seat) for hand in final.hands)
    if not any(action.HasField("grabbed") for action in final.history):  # the arena can leave that out
        view.landlord = final.landlord
    for action in (None, *final.history):
        if action:
            view.history.append(action)
            held[action.seat].subtract(action.played.cards)
            if action.grabbed or action.HasField("yielded"):
                view.landlord = final.landlord
            if action.HasField("played"):
                view.to_beat.CopyFrom(action)
            elif action.ends_trick:
                view.ClearField("to_beat")
        holder = kitty_holder(view)
        for hand in view.hands:
            cards = held[hand.seat] + kitty if hand.seat == holder else held[hand.seat]
            hand.cards[:] = sorted(cards.elements())
            hand.count = len(hand.cards)
        yield view


def unseen(view: pb.Doudizhu.View) -> Counter[int]:
    """By rank, the cards that are neither played nor in a hand that the viewer can see."""
    return hands.unseen_of(DECK, view)


def _play(ranks: list[int]) -> pb.GameMove:
    move = pb.GameMove()
    move.doudizhu.play.ranks.extend(ranks)
    return move
