"""The library's classic game against the server's: views, simple moves, replays and the draw."""

from dataclasses import replace
from random import Random

import pytest

from teahouse_client import Check, events, pb, verify
from teahouse_client.games import GAMES
from teahouse_client.games.classic import positions, unseen
from teahouse_client.games.classic_following import playable
from teahouse_client.receipts import ReceiptTracker
from teahouse_protocol.cards import rank_of, read_ranks
from teahouse_protocol.classic_deal import DECK, deal
from teahouse_protocol.draw import Draw
from teahouse_protocol.plays.classic import classify, legal_plays
from tests.support.world import World, on_turn

GAME = GAMES["classic"]


def bid(amount):
    return pb.GameMove(classic={"bid": amount})


def copy(message):
    return type(message).FromString(message.SerializeToString())


def played(players, bids=(), rng=None):
    """A whole game: its result, the first player's receipt, and that player's view before each move."""
    tracker, views, bids, rng = ReceiptTracker(), [], list(bids), rng or Random(1)
    tracker.on_event(events.Synced(players[0].table))
    for player in players:
        player.ask(ready={})
    tracker.on_event(events.Synced(players[0].table))
    while any(player.deciding for player in players):
        views.append(copy(players[0].table.view.classic))
        player = on_turn(players)
        seat, move = player.table.your_seat, bid(bids.pop(0)) if bids else GAME.simple_move(player.table, rng)
        player.move(move)
        table = players[0].table
        history = GAME.history(table.view if table.HasField("game") else table.last_result.view)
        assert GAME.shows_move(history[-1], seat, move)
        assert not GAME.shows_move(history[-1], seat, bid(4))
    result = copy(players[0].table.last_result)
    return result, tracker.receipts[result.game.id], views


def public(view):
    counts = [hand.count for hand in view.hands]
    return view.phase, view.deal, view.bid, view.landlord, view.multiplier, view.to_beat, counts


@pytest.mark.parametrize(("bids", "number"), [([1, 0, 2], 1), ([0, 0, 0, 0, 3], 2), ([0] * 9, 3)])
def test_a_game_verifies_and_replays_through_its_redeals(bids, number):
    players = World().seated("classic", 3)
    for _ in range(2):
        result, receipt, views = played(players, bids)
        assert (result.view.classic.deal, verify(result, receipt).fair) == (number, True)
        steps = [copy(each) for each in positions(result.view.classic)]
        assert list(map(public, steps[:-1])) == list(map(public, views))
        for step, view in zip(steps, views, strict=False):
            assert list(step.hands[0].cards) == (list(view.hands[0].cards) if view.deal == number else [])
            assert unseen(view).total() == sum(hand.count for hand in view.hands[1:]) + 3 * (
                not view.landlord
            )
        assert steps[-1].hands == result.view.classic.hands
    assert not verify(result, replace(receipt, drawer_before=receipt.drawer_before % 3 + 1)).fair


def another_deal(result):
    """The cards of a deal that the seed does give, but that the bids do not lead to."""
    view, entropy = result.view.classic, {each.seat: each.entropy for each in result.game.participants}
    dealt = deal(Draw(result.seed, entropy), 3)
    view.deal, view.kitty[:] = 3, dealt.kitty
    del view.history[4:]
    for hand in view.hands:
        hand.cards[:] = sorted(dealt.hands[hand.seat] + dealt.kitty * (hand.seat == view.landlord))
        hand.count = len(hand.cards)


def another_bidder(result):
    result.view.classic.history[1].seat = result.view.classic.history[0].seat


def another_kitty(result):
    result.view.classic.kitty[0] ^= 1


def another_card(result):
    result.view.classic.history[4].played.cards[0] ^= 1


@pytest.mark.parametrize("falsify", [another_deal, another_bidder, another_kitty, another_card])
def test_a_false_record_fails(falsify):
    result, receipt, _ = played(World().seated("classic", 3), [0, 0, 0, 3])
    falsify(result)
    assert verify(result, receipt).checks[Check.DRAW] is False


@pytest.mark.parametrize("bids", [[], [0, 0, 0], [0, 0, 0, 2]])
def test_a_game_that_is_left_during_the_bidding_verifies(bids):
    players = World().seated("classic", 3)
    for player in players:
        player.ask(ready={})
    for amount in bids:
        on_turn(players).move(bid(amount))
    players[2].escape()
    result = players[0].table.last_result
    assert verify(result).consistent
    assert list(positions(result.view.classic))[-1].hands == result.view.classic.hands


def facing(hand, play):
    cards = [rank * 4 for rank in play.ranks]
    return pb.Classic.View(
        hands=[{"seat": 1, "cards": [rank * 4 for rank in hand]}],
        to_beat={"seat": 3, "played": {"cards": cards, "kind": play.kind, "rank": play.rank}},
    )


def agrees(hand, play):
    found, legal = playable(facing(hand, play), 1), [each.ranks for each in legal_plays(hand, play)]
    return tuple(sorted(found)) in legal if legal else not found


@pytest.mark.parametrize(
    ("hand", "play"),
    [
        ("777888999TTT", "333444555JQK"),
        ("777888999JJJ", "333444555JQK"),
        ("QQQKKKAAA222", "333444555JQK"),
        ("555666SX", "33344478"),
        ("JQKA2", "34567"),
        ("AAA222", "333444"),
        ("SX", "2222"),
        ("2222", "SX"),
    ],
)
def test_what_cannot_be_beaten_at_the_edges_of_the_rules(hand, play):
    assert agrees(read_ranks(hand), classify(read_ranks(play)))


def test_what_can_be_beaten_is_what_the_server_allows():
    rng, kinds = Random(7), set()
    for _ in range(150):
        ranks = rng.choice([DECK, DECK[:28], DECK[-26:]])
        hand, other = (sorted(map(rank_of, rng.sample(ranks, size))) for size in (rng.randint(6, 20), 17))
        for play in {each.kind: each for each in rng.choices(legal_plays(other, None), k=30)}.values():
            kinds.add(play.kind)
            assert agrees(hand, play), (hand, play)
    assert len(kinds) >= 13
