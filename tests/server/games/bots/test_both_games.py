"""What holds for the bots of both games."""

import subprocess
import sys

import pytest

from teahouse_arena import Game, Match, easy, expert, first_hint, normal
from teahouse_arena.games import card_notation_of
from teahouse_server.games.landlord.bot.hidden import Hidden
from teahouse_server.games.landlord.bot.position import position_in
from teahouse_server.games.landlord.bot.run_out import run_out
from tests.support.blunders import Seen, play_and_check, runs_out

TABLES = [("classic", 3), ("doudizhu", 3), ("doudizhu", 4)]


@pytest.mark.parametrize("player", [expert, normal, easy])
@pytest.mark.parametrize(
    ("name", "seats", "opening"),
    [("classic", 3, ""), ("doudizhu", 3, "grab"), ("doudizhu", 3, "yield"), ("doudizhu", 4, "yield")],
)
def test_every_move_is_legal_and_follows_from_the_view(player, name, seats, opening):
    game, planner = Game(name, seats=seats, roles=True), card_notation_of(name).planner
    for seed in range(2):
        turn = game.reset(seed)
        while turn:
            answer = (
                opening if opening in turn.legal else "decline" if "decline" in turn.legal else player(turn)
            )
            if turn.state["phase"] == "play":
                planner.plan.cache_clear()
                assert player(turn) == answer
            turn = game.step(answer)
        assert game.winners


@pytest.mark.parametrize(("name", "seats"), TABLES)
@pytest.mark.parametrize(("player", "deals"), [(normal, 30), (expert, 5)])
def test_no_blunders(name, seats, player, deals):
    game = Game(name, seats=seats, roles=True)
    assert [found for seed in range(deals) if (found := play_and_check(game, seed, player))] == []


def test_the_checker_finds_a_careless_players_blunders():
    game = Game("classic")
    found = {kind for seed in range(30) for kind in play_and_check(game, seed, first_hint)}
    assert found == {"certain win lost", "last card not stopped"}


@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_the_bot_sees_a_run_out_exactly_where_the_checker_does(name, seats):
    game, verdicts = Game(name, seats=seats, roles=True), set()
    for seed in range(15):
        turn = game.reset(seed)
        while turn:
            if turn.state["phase"] == "play" and len(turn.state["hand"]) < 14:
                position = position_in(getattr(turn.view, name), card_notation_of(name).planner.variant)
                verdicts.add(sees := run_out(position, Hidden.of(position)) is not None)
                assert sees == runs_out(Seen(turn.state)), turn.state
            turn = game.step(first_hint(turn))
    assert verdicts == {False, True}


@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_the_shipped_weights_beat_the_easy_bot(name, seats):
    assert Match(Game(name, seats=seats), normal, easy).run(30)["win_rate"] > 0.6


def test_the_server_itself_does_not_load_numpy():
    code = "import sys, teahouse_server.app, teahouse_server.games.classic; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
