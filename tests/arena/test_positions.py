"""A `Game` that starts from a position, or is copied."""

import copy
import pickle
from random import Random

import pytest

from teahouse_arena import ArenaError, Game, easy, expert, first_hint, normal, random_play, solve

KINDS = [("classic", 3), ("doudizhu", 3), ("doudizhu", 4)]
HANDS = {1: "QQ", 2: "55669TT2", 3: "5"}


def position_of(game):
    state = game.view(game.seat).state
    by = next((seat for seat, answer in reversed(state["history"]) if answer != "pass"), None)
    return {
        "hands": {seat: game.view(seat).state["hand"] for seat in game.seats},
        "landlord": game.landlord,
        "turn": game.seat,
        "to_beat": state["to_beat"],
        "by": by if state["to_beat"] else None,
    }


@pytest.mark.parametrize(("name", "seats"), KINDS)
def test_every_position_of_a_game_can_be_set_up(name, seats):
    game, again = Game(name, seats=seats), Game(name, seats=seats)
    turn = game.reset(1)
    while turn:
        set_up = again.set_up(**position_of(game))
        for field in ("seat", "landlord", "hand", "counts", "to_beat", "legal"):
            assert set_up.state[field] == turn.state[field]
        turn = game.step(random_play(turn))


@pytest.mark.parametrize(("name", "seats"), KINDS)
@pytest.mark.parametrize("player", [expert, normal, easy, first_hint])
def test_the_built_in_players_play_on_whoever_leads(name, seats, player):
    chance, game = Random(1), Game(name, seats=seats)
    for leader in game.seats:
        cards = chance.sample("3456789TJQKA2" * 4, 5 * seats)
        hands = {seat: "".join(cards[seat - 1 :: seats]) for seat in game.seats}
        turn = game.set_up(hands, landlord=1, turn=leader)
        while turn:
            turn = game.step(player(turn))


def test_the_solvers_moves_win():
    game = Game("classic")
    turn = game.set_up(HANDS, landlord=1, turn=2)
    while turn:
        turn = game.step((solve("classic", **position_of(game)).winning_moves or turn.legal)[0])
    assert game.winners == [2, 3]


def test_a_yielders_bombs_are_void():
    game, hands = Game("doudizhu"), {1: "3", 2: "4", 3: "9999"}
    assert game.set_up(hands, landlord=1, turn=3, to_beat="2", by=1).legal == ["9999", "pass"]
    assert game.set_up(hands, landlord=1, turn=3, to_beat="2", by=1, yielder=3).legal == ["pass"]


@pytest.mark.parametrize(
    ("name", "changes", "cause"),
    [
        ("classic", {"hands": {1: "3", 2: "4"}}, "give a hand for each of this game's seats, 1 to 3"),
        ("classic", {"hands": {0: "3", 1: "4", 2: "5"}}, "needs a hand for each of the seats 1 to 3"),
        ("classic", {"hands": HANDS | {3: ""}}, "a hand is empty"),
        ("classic", {"hands": HANDS | {3: "QQQ"}}, "Q too many"),
        ("classic", {"hands": HANDS | {3: "3333444477778888JJJJK"}}, "a hand has at most 20 cards"),
        ("classic", {"landlord": 4}, "landlord must be a seat from 1 to 3, not 4"),
        ("classic", {"landlord": None}, "landlord must be a seat from 1 to 3, not None"),
        ("classic", {"turn": 0}, "turn must be a seat from 1 to 3, not 0"),
        ("classic", {"to_beat": "3"}, "give both the cards to beat and the seat"),
        ("classic", {"to_beat": "3", "by": 1}, "a seat does not beat its own play"),
        ("classic", {"to_beat": "34", "by": 2}, "34 is not a play"),
        ("classic", {"kitty": "QK"}, "seat 1 has the kitty, but lacks its K"),
        ("classic", {"yielder": 3}, "only a farmer in doudizhu"),
        ("doudizhu", {"yielder": 2}, "only the seat before the landlord"),
    ],
)
def test_a_bad_position_is_refused_and_changes_nothing(name, changes, cause):
    game = Game(name)
    before = game.reset(1).state
    with pytest.raises(ArenaError, match=cause):
        game.set_up(**{"hands": HANDS, "landlord": 1} | changes)
    assert game.view(game.seat).state == before


@pytest.mark.parametrize("name", ["classic", "doudizhu"])
@pytest.mark.parametrize(
    "clone", [Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_goes_on_by_itself(name, clone):
    def finish(game):
        while game.seat:
            game.advance(random_play(game.view(game.seat)))
        return game.result()

    game = Game(name, roles=True)
    assert clone(game).seats == game.seats
    game.reset(3)
    for _ in range(2):
        before = game.view(game.seat).view
        result = finish(clone(game))
        assert game.view(game.seat).view == before
        for _ in range(6):
            game.step(random_play(game.view(game.seat)))
    assert finish(game) == result
