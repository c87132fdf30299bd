"""`teahouse solve`, `puzzle` and `replay --review`; and in `play`, `review`, `try` and `autopass`."""

import json
import re

import pytest

from teahouse_command.main import main
from teahouse_protocol import pb
from teahouse_protocol.cards import read_ranks, write_ranks
from tests.support.real.processes import Server
from tests.support.real.raw import Raw
from tests.support.real.terminals import results, terminals

HANDS = "--hand 1=QQ --hand 2=55669TT2 --hand 3=5 --landlord 1"
BOMB = "--hand 1=3 --hand 2=9999 --hand 3=4 --landlord 1 --turn 2 --to-beat 2 --by 1"


@pytest.fixture
def terminal(tmp_path):
    yield from terminals(tmp_path)


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path, "--dev") as server:
        yield server


@pytest.mark.parametrize(
    ("words", "winner", "moves"),
    [
        (f"classic {HANDS} --turn 2", "farmers", ["9"]),
        (f"classic {HANDS} --turn 1", "landlord", ["QQ"]),
        (f"classic {HANDS} --turn 2 --to-beat KK --by 1", "landlord", []),
        (
            "classic --hand 1=3 --hand 2=46 --hand 3=5 --landlord 2 --turn 3 --to-beat A --by 1",
            "farmers",
            ["pass"],
        ),
        (
            f"doudizhu {BOMB}",
            "farmers",
            ["9999"],
        ),
        (
            f"doudizhu {BOMB} --yielder 2",
            "landlord",
            [],
        ),
    ],
)
def test_solve(capsys, words, winner, moves):
    assert main(["solve", *words.split(), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"winner": winner, "winning_moves": moves}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (f"classic {HANDS} --turn 4", "turn must be a seat from 1 to 3"),
        (f"classic {HANDS} --turn 2 --to-beat 3", "give both"),
        (f"classic {HANDS} --turn 2 --to-beat 3 --by 2", "its own play"),
        (f"classic {HANDS} --turn 2 --to-beat 34 --by 1", "34 is not a play"),
        (f"classic {HANDS} --turn 2 --to-beat 55 --by 1", "5 too many"),
        (f"classic {HANDS} --turn 2 --hand 4=3", "seats 1 to 3"),
        (f"classic {HANDS} --turn 2 --hand 3=3", "names a seat twice"),
        (f"classic {HANDS} --turn 2 --to-beat Z --by 1", "is not a card"),
        (f"classic {HANDS} --turn 2 --steps 1", "cut off after 1 steps"),
        ("classic --hand 1= --hand 2=3 --hand 3=4 --landlord 1 --turn 2", "a hand is empty"),
        (f"bobing {HANDS} --turn 2", "has no cards"),
    ],
)
def test_solve_names_what_is_wrong(capsys, words, cause):
    assert main(["solve", *words.split()]) == 1
    assert cause in capsys.readouterr().err


def test_a_puzzle_is_failed_and_then_solved(terminal, server):
    raw = Raw(server)
    position = raw.ask(practise={"puzzle": "classic"}).practice
    player = terminal("puzzle", "经典", "--server", server.address, "--name", "Ada")
    right = position.puzzle.solution[0].ranks
    wrong = next(hint.classic.play.ranks for hint in position.hints.moves if hint.classic.play.ranks != right)
    player.type("hint").expect("The winning move has|Do you have to play")
    player.type(write_ranks(wrong) or "pass").expect("That lets the win go")
    player.type("solution").expect("Best play: ")
    player.type("retry").type("3456").expect("do not hold|is not a play|make no play")
    while not position.won:
        best = position.puzzle.solution[0].ranks
        player.type(write_ranks(best) or "pass")
        position = raw.ask(
            practise={"puzzle": position.puzzle.id, "moves": [*position.moves, {"ranks": best}]}
        ).practice
    assert re.search(r"You win!\nYou have solved 1 of \d+", player.finish())
    link = "http://tea.example/#/puzzle/zzz?from=timeline"
    assert "no puzzle 'zzz'" in terminal("puzzle", link, "--server", server.address).finish(1)


def test_a_game_against_experts_is_reviewed_and_played_on(terminal, server, tmp_path):
    place = "--server", server.address
    [game_id] = results(
        terminal("play", "classic", *place, "--auto", "--bots", "--expert", "--fast", "--games", 1).finish()
    )
    [entry] = Raw(server).ask(list_results={"game_id": game_id}).result_list.entries
    assert sorted(each.bot_level for each in entry.result.game.participants) == [
        0,
        *[pb.BOT_LEVEL_EXPERT] * 2,
    ]
    output = terminal("replay", *place, "--review", "--save", tmp_path / "game.txt").finish()
    assert "With all hands open and best play from step" in output
    assert "give its id" in terminal("replay", "--file", tmp_path / "game.txt", "--review").finish(1)
    player = terminal("play", "--lobby", *place)
    player.type("review").expect("Review")
    player.type("try 9").expect(f"Playing on from game {game_id}")
    player.type("stop").type("try x").expect("Type try GAME STEP")
    player.type("try 9999").expect(f"between 1 and {len(entry.result.view.classic.history) + 1}")
    player.type(f"review {game_id} 2").expect("Review.*Bot 2")
    player.type("review 7").expect("seat")
    player.finish()


def test_autopass_passes_only_when_nothing_beats(terminal, server):
    others = [Raw(server), Raw(server)]
    for other in others:
        other.ask(sit={"room_id": "classic"})
    hands = [{"seat": 1, "ranks": read_ranks("3SX")}, {"seat": 3, "ranks": read_ranks("2")}]
    others[0].ask(script={"classic": {"first_bidder": 1, "hands": hands}})
    player = terminal("play", "--room", "classic", "--server", server.address, "--autopass")
    for other in others:
        other.ask(ready={})

    def move(other, **choice):
        other.ask(get_snapshot={})
        other.until(lambda table: table.your_seat in table.decision.seats)
        other.ask(
            make_move={
                "table_id": other.table.table_id,
                "decision_id": other.table.decision.id,
                "move": {"classic": choice},
            }
        )

    move(others[0], bid=3)
    for cards in ("SX", "3"):
        move(others[0], play={"ranks": read_ranks(cards)})
        move(others[1], pass_turn={})
    player.expect("Type cards")
    player.type("2")
    others[0].until(lambda table: table.view.classic.to_beat.seat == 3)
