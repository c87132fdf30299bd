"""What must hold at every moment of any deal."""

import random
from dataclasses import replace

import pytest

from teahouse_protocol import pb
from teahouse_protocol.cards import DECK
from teahouse_protocol.deal import deal
from teahouse_protocol.draw import Draw
from teahouse_protocol.refusal import Refusal
from teahouse_server.games.doudizhu import RULES
from teahouse_server.games.doudizhu.game import DoudizhuGame
from teahouse_server.table.game_api import NOBODY, Absence
from tests.support.positions import move, on_turn, scores, selection, shuffled

pytestmark = pytest.mark.parametrize("seats", [3, 4])


def any_move(game, seat, chance):
    view = game.view(seat)
    return chance.choice(
        [
            *chance.choices(RULES.hints(view, seat).moves, k=2),
            RULES.bot_move(view, seat, pb.BOT_LEVEL_NORMAL),
            RULES.absent_move(view, seat, Absence.TRUSTEE),
        ]
    )


def apply(view, action):
    """As doudizhu.proto tells clients to."""
    view.history.append(action)
    if action.HasField("played"):
        hand = view.hands[action.seat - 1]
        hand.count -= len(action.played.cards)
        if hand.cards:
            for card in action.played.cards:
                hand.cards.remove(card)
        view.to_beat.CopyFrom(action)
    if action.ends_trick:
        view.ClearField("to_beat")


def all_cards(game, kitty):
    views = [game.view(seat).doudizhu for seat in game.playing]
    held = [card for place, view in enumerate(views) for card in view.hands[place].cards]
    played = [card for action in views[0].history for card in action.played.cards]
    return sorted(held + played + (list(kitty) if views[0].phase == pb.Doudizhu.PHASE_GRAB else []))


def test_cards_are_conserved_views_follow_from_actions_and_scores_sum_to_zero(seats):
    openings = set()
    for seed in range(25):
        chance, cards = random.Random(seed), deal(Draw(bytes([seed]), {}), seats, 1)
        game = DoudizhuGame(cards, 1)
        views = {viewer: game.view(viewer).doudizhu for viewer in (NOBODY, *game.playing)}
        while question := game.question:
            seat = chance.choice(question.seats)
            news = game.move(seat, any_move(game, seat, chance))
            assert all_cards(game, cards.kitty) == list(DECK)
            if game.question is None:
                assert not news.new_views
                break
            still_grabbing = game.question.clock == "grab"
            assert (game.question.serial == question.serial) == still_grabbing
            assert news.new_views == (game.question.clock != question.clock)
            for viewer, view in views.items():
                fresh = game.view(viewer).doudizhu
                if news.new_views:
                    view.CopyFrom(fresh)
                else:
                    for action in news.actions:
                        apply(view, action.doudizhu)
                    assert view == fresh
        assert sum(scores(game)) == 0
        assert -min(scores(game)) <= RULES.largest_loss(1, seats, {})
        assert game.outcome.shares[seat].won
        openings.add((views[NOBODY].open, bool(views[NOBODY].yielder)))
    assert openings == {(True, False), (False, True), (False, False)}


def test_the_bot_beats_random_play(seats):
    wins = 0
    for seed in range(30):
        chance, game = random.Random(seed), shuffled(seed, seats)
        bots_are_landlord = seed % 2 == 0
        while game.question:
            seat = on_turn(game)
            view = game.view(seat)
            if (seat == view.doudizhu.landlord) == bots_are_landlord:
                game.move(seat, RULES.bot_move(view, seat, pb.BOT_LEVEL_NORMAL))
            else:
                game.move(seat, chance.choice(RULES.hints(view, seat).moves))
        wins += game.outcome.shares[view.doudizhu.landlord].won == bots_are_landlord
    assert wins >= 24


def perceived(game, viewer):
    """All that the viewer can learn without making a move that counts."""
    seen = [game.view(viewer), game.question]
    if viewer in game.question.seats:
        seen.append(RULES.hints(game.view(viewer), viewer))
    if viewer != NOBODY:
        seen.append(game.escape_cost(viewer))
    held = set(game.view(viewer).doudizhu.hands[viewer - 1].cards)
    for attempt in [move("3A"), move("333333333"), *(selection(cards=[card]) for card in set(DECK) - held)]:
        with pytest.raises(Refusal) as caught:
            game.move(viewer, attempt)
        seen.append(caught.value.to_error())
    return seen


def with_secrets_changed(cards, known_seats, kitty_known, played, chance):
    """The same deal, but for a shuffle of the cards that the viewer never gets to see."""
    piles = {seat: hand for seat, hand in cards.hands.items() if seat not in known_seats}
    if not kitty_known:
        piles[NOBODY] = cards.kitty
    public = {*played, cards.marked_card}
    hidden = [card for pile in piles.values() for card in pile if card not in public]
    chance.shuffle(hidden)
    piles = {
        place: tuple(sorted(card if card in public else hidden.pop() for card in pile))
        for place, pile in piles.items()
    }
    kitty = piles.pop(NOBODY, cards.kitty)
    return replace(cards, hands={**cards.hands, **piles}, kitty=kitty)


@pytest.mark.parametrize("opening", ["grab", "keep", "yield"])
def test_hidden_cards_change_nothing_that_a_viewer_learns(seats, opening):
    chance, cards = random.Random(seats), deal(Draw(opening.encode(), {}), seats, 1)
    game, script, played = DoudizhuGame(cards, 1), [], []
    words = ["decline", "grab"] if opening == "grab" else ["decline"] * (seats - 1) + [opening]
    for step in range(14):
        seat = on_turn(game)
        choice = move(words[step]) if step < len(words) else chance.choice(first_hints(game, seat))
        laid = list(game.move(seat, choice).actions[0].doudizhu.played.cards)
        script.append((seat, selection(cards=laid) if laid else choice))
        played += laid
    landlord = game.view(NOBODY).doudizhu.landlord

    for viewer in (NOBODY, *game.playing):
        known_seats = {viewer, landlord} if opening == "grab" else {viewer}
        kitty_known = opening == "grab" or viewer in (cards.marked_seat, landlord)
        if kitty_known and len(known_seats - {NOBODY}) == seats - 1:
            continue  # the one hidden hand is whatever is left
        other = with_secrets_changed(cards, known_seats, kitty_known, played, chance)
        assert other != cards
        first, second = DoudizhuGame(cards, 1), DoudizhuGame(other, 1)
        for seat, choice in script:
            assert perceived(first, viewer) == perceived(second, viewer)
            assert first.move(seat, choice) == second.move(seat, choice)


def first_hints(game, seat):
    return RULES.hints(game.view(seat), seat).moves[:2]
