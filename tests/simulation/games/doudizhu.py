"""All that the simulation knows of Dou Dizhu: rooms, choosing a move, and checking cards and scores."""

from collections import Counter

from teahouse_protocol import pb
from tests.simulation.complaint import require

Doudizhu = pb.Doudizhu

_ROOMS = (
    {"seats": 3, "bots": True},
    {"seats": 4, "bots": True},
    {"seats": 3, "stake": 10},
    {"seats": 3, "stakes": "coins", "stake": 70},  # high enough to leave losers short of coins
    {"seats": 4, "stakes": "coins"},
)

_DECK = Counter([*range(12, 64), 64, 68] * 2)
_ACE, _SMALL_JOKER, _BIG_JOKER = 14, 16, 17
_JOKER_BOMB = [_SMALL_JOKER, _SMALL_JOKER, _BIG_JOKER, _BIG_JOKER]
_GROUP_SIZES = {Doudizhu.KIND_SINGLE: 1, Doudizhu.KIND_PAIR: 2, Doudizhu.KIND_TRIPLE: 3}
_PASS = pb.GameMove(doudizhu=Doudizhu.Move(pass_turn=Doudizhu.Pass()))


# Playing


def choose(game_view, seat, random):
    """A legal move. It sheds cards fast, since short games put more beginnings and ends under fire."""
    view = game_view.doudizhu
    if view.phase == Doudizhu.PHASE_GRAB:
        return pb.GameMove(doudizhu=Doudizhu.Move(grab=random.random() < 0.15))
    if view.phase == Doudizhu.PHASE_YIELD:
        return pb.GameMove(doudizhu=Doudizhu.Move(yield_role=random.random() < 0.4))
    following = view.HasField("to_beat")
    if following and random.random() < 0.4:
        return _PASS
    held = Counter([card >> 2 for card in view.hands[seat - 1].cards])
    may_bomb = seat != view.yielder
    ranks = _follow(held, view.to_beat.played, may_bomb) if following else _lead(held, may_bomb)
    return pb.GameMove(doudizhu={"play": {"ranks": ranks}}) if ranks else _PASS


def _lead(held, may_bomb):
    if may_bomb and held[_SMALL_JOKER] == held[_BIG_JOKER] == 2:
        return _JOKER_BOMB
    low = end = min(held)
    while end <= _ACE and held[end] >= 2:
        end += 1
    if end - low >= 3:
        return [*range(low, end)] * 2
    count = held[low] if may_bomb else min(held[low], 3)
    pairs = [rank for rank in held if held[rank] == 2] if count == 3 else []
    return [low] * count + pairs[:1] * 2


def _follow(held, play, may_bomb):
    size = _GROUP_SIZES.get(play.kind)
    for rank, count in held.items():
        if count == size and rank > play.rank:
            return [rank] * count
    if may_bomb and play.kind not in (Doudizhu.KIND_BOMB, Doudizhu.KIND_JOKER_BOMB):
        return next(([rank] * count for rank, count in held.items() if count >= 4), None)
    return None


# Auditing


def rooms(_random):
    return _ROOMS


def check_view(game_view, viewer, _room):
    """Of a view of a deal in progress. Who may see what is read from the history alone."""
    view = game_view.doudizhu
    grabber, holders = _kitty_holders(view, view.history[: len(view.hands)])
    shown = {hand.seat for hand in view.hands if hand.cards}
    require(shown <= {viewer, grabber}, "a viewer was sent another's cards")
    require(not view.kitty or grabber or viewer in holders, "a viewer was sent the kitty")


def _kitty_holders(view, history):
    """The seat that grabbed open, if any, and the seats that have held the kitty, in order."""
    declined = 0
    for action in history:
        if action.grabbed:
            return action.seat, [action.seat]
        if action.yielded:
            return None, [action.seat, action.seat % len(view.hands) + 1]
        declined += action.HasField("grabbed")
    return None, [view.marked_seat] if declined == len(view.hands) - 1 else []


def still_in(game_view):
    return [hand.seat for hand in game_view.doudizhu.hands]


def rewards(result, _room):
    return {each.seat: 0 for each in result.game.participants}


def moves(game_view):
    return list(enumerate(game_view.doudizhu.history))


def scores(result, room):
    """By seat, from the history."""
    view = result.view.doudizhu
    seats = [hand.seat for hand in view.hands]
    if result.ending == pb.ENDING_VOID:
        return dict.fromkeys(seats, 0)
    opening = view.history[: len(seats)]
    grabber, holders = _kitty_holders(view, opening)
    landlord = holders[-1] if grabber or any(action.HasField("yielded") for action in opening) else None
    unit, others = room.stake * (3 if grabber else 1), len(seats) - 1
    bombed = any(
        action.seat == landlord and action.played.cards == [64, 64, 68, 68] for action in view.history
    )
    win = unit * (2 if bombed else 1)
    if result.ending == pb.ENDING_ESCAPE:
        (escaper,) = (share.seat for share in result.shares if share.escaped)
        if landlord in (None, escaper):
            return dict.fromkeys(seats, unit) | {escaper: -unit * others}
        return dict.fromkeys(seats, 0) | {escaper: -win * others, landlord: win * others}
    out = [hand.seat for hand in view.hands if not hand.cards]
    require(out == [view.history[-1].seat], "a deal ended with nobody out of cards")
    each = win if out == [landlord] else 0 if bombed else -unit
    return dict.fromkeys(seats, -each) | {landlord: each * others}


def check_story(result, _room, story):
    """Everything that was announced, against the deal as it is finally revealed."""
    final = result.view.doudizhu
    history = list(final.history)
    dealt = _as_dealt(final, history)
    for place, action in story.placed_actions("doudizhu"):
        require(history[place : place + 1] == [action], "an announced move was lost")
    for viewer, _, view in story.views:
        _check_cards(view.doudizhu, viewer, final, history, dealt)


def rarities(result, _room):
    return ["open deal" for action in result.view.doudizhu.history if action.grabbed]


def _as_dealt(final, history):
    """Each seat's cards before anyone took the kitty."""
    hands = {hand.seat: list(hand.cards) for hand in final.hands}
    for action in history:
        hands[action.seat] += action.played.cards
    dealt = {seat: Counter(cards) for seat, cards in hands.items()}
    for holder in _kitty_holders(final, history[: len(hands)])[1][-1:]:
        dealt[holder] -= Counter(final.kitty)
    require(sum(dealt.values(), Counter(final.kitty)) == _DECK, "cards were not conserved")
    sizes = sorted(hand.total() for hand in dealt.values())
    require(sizes in ([33, 33, 34], [25] * 4) and len(final.kitty) == 8, "cards were not conserved")
    return dealt


def _check_cards(view, viewer, final, history, dealt):
    so_far = history[: len(view.history)]
    require(list(view.history) == so_far, "an announced move was lost")
    grabber, holders = _kitty_holders(final, so_far[: len(dealt)])
    played = {seat: [] for seat in dealt}
    for action in so_far:
        played[action.seat] += action.played.cards
    for hand in view.hands:
        kitty = final.kitty if [hand.seat] == holders[-1:] else ()
        due = sorted([*dealt[hand.seat].elements(), *kitty])
        right = hand.count == len(due) - len(played[hand.seat])
        if hand.seat in (viewer, grabber):
            right &= sorted([*hand.cards, *played[hand.seat]]) == due
        require(right, "cards were not conserved")
    require(not view.kitty or view.kitty == final.kitty, "cards were not conserved")
