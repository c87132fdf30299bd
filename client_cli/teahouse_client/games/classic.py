"""Classic Dou Dizhu for the library and the load tester: its view, its deals and simple moves."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from random import Random

from google.protobuf.message import Message

from teahouse_client.games import hands
from teahouse_protocol import pb
from teahouse_protocol.classic_deal import DECK, HAND_SIZE, MOST_DEALS, SEATS, deal, random_first_bidder
from teahouse_protocol.draw import Draw

HIGHEST_BID = 3
BID_CHANCE = 0.5
BOMBS = (pb.Classic.KIND_BOMB, pb.Classic.KIND_ROCKET)

_PASS = pb.GameMove(classic=pb.Classic.Move(pass_turn=pb.Doudizhu.Pass()))


class Classic:
    name = "classic"
    script_type: type[Message] = pb.Classic.Script
    usual_seats = len(SEATS)
    free_to_leave_on_turn = False

    def apply_action(self, view: pb.GameView, action: pb.GameAction) -> None:
        _apply(view.classic, action.classic)

    def history(self, view: pb.GameView) -> Sequence[pb.Classic.Action]:
        return view.classic.history

    def as_action(self, entry: pb.Classic.Action) -> pb.GameAction:
        return pb.GameAction(classic=entry)

    def late_joiners(self, view: pb.GameView) -> int:
        return 0

    def first_drawer(self, view: pb.GameView) -> int:
        return view.classic.first_bidder

    def follows_draw(self, result: pb.GameResult, draw: Draw, drawers_before: Sequence[int]) -> bool:
        """The bids must lead to the deal that was played, or a server could choose the best of three."""
        view = result.view.classic
        if not hands.begins_in_turn(
            result.game, view.first_bidder, random_first_bidder(draw), drawers_before
        ):
            return False
        bidders = [action.seat for action in view.history if action.HasField("bid")]
        if bidders != [_bidder(view, place) for place in range(len(bidders))]:
            return False
        if view.one_deal != result.game.HasField("duplicate"):
            return False
        if view.deal != deal_number(view) or view.landlord != _landlord(view):
            return False
        dealt = deal(draw, view.deal)
        return hands.shows_deal(view, dict(dealt.hands), dealt.kitty, view.landlord)

    def simple_move(self, table: pb.TableSnapshot, rng: Random) -> pb.GameMove:
        """Bids at random, leads its lowest rank, and follows a single, pair or triple."""
        view = table.view.classic
        if view.phase == pb.Classic.PHASE_BID:
            bid = rng.choice(open_bids(view)) if rng.random() < BID_CHANCE else 0
            return pb.GameMove(classic=pb.Classic.Move(bid=bid))
        ranks = hands.simple_ranks(view, table.your_seat)
        return (
            pb.GameMove(classic=pb.Classic.Move(play=pb.Doudizhu.Selection(ranks=ranks))) if ranks else _PASS
        )

    def shows_move(self, entry: pb.Classic.Action, seat: int, move: pb.GameMove) -> bool:
        if entry.seat != seat:
            return False
        if move.classic.HasField("bid"):
            return entry.HasField("bid") and entry.bid == move.classic.bid
        return hands.shows_play_or_pass(entry, move.classic)


def open_bids(view: pb.Classic.View) -> range:
    """What may still be bid, apart from 0, which passes."""
    return range(view.bid + 1, HIGHEST_BID + 1)


def deal_number(view: pb.Classic.View) -> int:
    """The deal that the history has reached: every three passes at its start end one."""
    passes = takewhile(lambda action: action.HasField("bid") and not action.bid, view.history)
    return min(1 if view.one_deal else MOST_DEALS, 1 + len(list(passes)) // len(SEATS))


def present_bids(view: pb.Classic.View) -> dict[int, int]:
    """By seat, what was bid in the present deal; 0 is a pass."""
    bids = [action for action in view.history if action.HasField("bid")]
    return {action.seat: action.bid for action in bids[(deal_number(view) - 1) * len(SEATS) :]}


def bombs_played(view: pb.Classic.View) -> int:
    """The rocket counts as one."""
    return sum(action.played.kind in BOMBS for action in view.history)


def unseen(view: pb.Classic.View) -> Counter[int]:
    """By rank, the cards that are neither played nor in a hand that the viewer can see."""
    return hands.unseen_of(DECK, view)


def positions(final: pb.Classic.View) -> Iterator[pb.Classic.View]:
    """The game before its first action and after each, as one view that changes in place.

    All hands are open, except in a deal that everyone passed, whose cards the final view does not hold.
    """
    view = pb.Classic.View(
        phase=pb.Classic.PHASE_BID, first_bidder=final.first_bidder, cap=final.cap, one_deal=final.one_deal
    )
    view.hands.extend(pb.Doudizhu.Hand(seat=hand.seat, count=HAND_SIZE) for hand in final.hands)
    held = hands.unplayed(final)
    given = 0 if present_bids(final) else final.landlord  # the arena can leave out the bidding
    for action in (None, *final.history):
        if action:
            _apply(view, action)
        view.deal = deal_number(view)
        if view.deal == final.deal and not view.landlord:
            view.landlord, view.kitty[:] = given or _landlord(view), final.kitty
            for hand in view.hands:
                awaited = Counter(final.kitty if hand.seat == final.landlord != view.landlord else ())
                hand.cards[:] = (Counter(held[hand.seat]) - awaited).elements()
                hand.count = len(hand.cards)
        if view.landlord:
            view.phase, view.bid = pb.Classic.PHASE_PLAY, final.bid
            doubled = view.bid << bombs_played(view)
            view.multiplier = min(doubled, view.cap or doubled)
        if len(view.history) == len(final.history):
            view.spring, view.multiplier = final.spring, final.multiplier
        yield view


def _apply(view: pb.Classic.View, action: pb.Classic.Action) -> None:
    hands.apply_to_trick(view, action)
    if action.bid:
        view.bid = action.bid


def _bidder(view: pb.Classic.View, place: int) -> int:
    """Who makes the game's bid number `place`, from 0. Each deal begins one seat further on."""
    return (view.first_bidder - 1 + sum(divmod(place, len(SEATS)))) % len(SEATS) + 1


def _landlord(view: pb.Classic.View) -> int:
    """According to the bids; 0 until they are over. Among equals, the first to speak."""
    bids = present_bids(view)
    over = len(bids) == len(SEATS) or HIGHEST_BID in bids.values()
    if view.one_deal and not any(bids.values()):
        return 0
    return max(bids, key=bids.__getitem__) if over else 0
