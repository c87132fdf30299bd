import pytest

from teahouse_arena import (
    ArenaError,
    Game,
    IllegalMove,
    Match,
    Unreadable,
    beats,
    easy,
    first_hint,
    random_play,
)
from teahouse_arena.intervals import mean_interval, wilson
from teahouse_server.app import GAMES

KINDS = [("classic", 3), ("doudizhu", 3), ("doudizhu", 4)]
BOMBS = {"landlord": 1, "hands": {1: "33334444555566667"}, "kitty": "777"}


@pytest.mark.parametrize(("name", "seats"), KINDS)
@pytest.mark.parametrize("roles", [False, True])
def test_a_view_alone_gives_moves_that_the_servers_game_accepts(name, seats, roles):
    game = Game(name, seats=seats, roles=roles)
    for seed in range(3):
        turn = game.reset(seed)
        while turn:
            hints = GAMES[name].hints(turn.table.view, turn.seat).moves
            assert len(set(turn.legal)) == len(turn.legal)
            assert set(map(turn.notation.write, hints)) <= set(turn.legal)
            turn = game.step(random_play(turn))
        assert sum(game.scores.values()) == 0


@pytest.mark.parametrize("name", ["classic", "doudizhu"])
def test_a_seed_fixes_the_cards_and_a_seat_sees_only_its_own(name):
    game, seen = Game(name), []
    for seed, landlord in ((1, 2), (1, 2), (2, 2)):
        assert game.reset(seed, landlord=landlord).seat == landlord
        seen.append(game.view(3))
    assert seen[0].state["hand"] == seen[1].state["hand"] != seen[2].state["hand"]
    assert [hand.seat for hand in getattr(seen[0].view, name).hands if hand.cards] == [3]
    assert seen[0].legal == []


def test_each_bomb_doubles_with_no_spring_or_cap():
    game = Game("classic")
    game.reset(1, **BOMBS)
    for rank in "3456":
        for answer in (rank * 4, "pass", "pass"):
            turn = game.step(answer)
    assert turn.state["history"][:3] == [[1, "3333"], [2, "pass"], [3, "pass"]]
    assert game.step("7777") is None
    assert (game.winners, game.scores) == ([1], {1: 64, 2: -32, 3: -32})


def test_unreadable_and_illegal_answers_differ_and_change_nothing():
    game = Game("classic")
    before = game.reset(1, **BOMBS).state
    with pytest.raises(Unreadable):
        game.step("hello")
    with pytest.raises(IllegalMove, match="seat 1 cannot answer 'pass': You have the lead"):
        game.step("pass")
    with pytest.raises(IllegalMove, match="'34' is not a play in classic"):
        beats("classic", "34", "3")
    with pytest.raises(ArenaError, match="not over yet"):
        game.result()
    assert game.view(1).state == before


@pytest.mark.parametrize("roles", [False, True])
def test_equal_players_come_out_exactly_even(roles):
    figures = Match(Game("classic", roles=roles), easy, easy).run(4)
    assert (figures["win_rate"], figures["points_per_deal"]) == (0.5, 0)


@pytest.mark.parametrize(("side", "figures"), [("landlord", (1, 64)), ("farmer", (0, -64))])
def test_figures_are_the_players_on_either_side(side, figures):
    def bomber(turn):
        return turn.state["hand"][:4] if turn.seat == 1 else "pass"

    players = (bomber, lambda turn: "pass")[:: 1 if side == "landlord" else -1]
    measured = Match(Game("classic"), *players, side=side, **BOMBS).run(2)
    assert (measured["win_rate"], measured["points_per_deal"]) == figures


def test_a_deal_can_be_played_again_alone():
    results = []
    match = Match(
        Game("classic"), first_hint, random_play, on_game=lambda game, _: results.append(game.result())
    )
    match.run(2)
    match.run(1, first_deal=1)
    assert results[2:4] == results[4:] != results[:2]


def test_intervals():
    assert wilson([1] * 81 + [0] * 182) == pytest.approx([0.2553, 0.3662], abs=1e-4)
    assert mean_interval([1, 3]) == pytest.approx([0.04, 3.96])
    assert mean_interval([1]) is None
