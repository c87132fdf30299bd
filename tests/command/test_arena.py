import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from teahouse_arena import ArenaError, Game, PlayerFailed, open_player
from teahouse_arena.records import server_record
from teahouse_command.main import main
from teahouse_protocol import pb
from tests.support.checkout import read_manual

PAGE = read_manual("arena.md")
PYTHON = shlex.quote(sys.executable)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def arena(*words):
    return main(["arena", "--lang", "en", *words])


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_pages_examples_run(capsys):
    program, example = blocks("python")
    Path("longest.py").write_text(program)
    exec(example, {})
    for line in "".join(blocks("sh")).splitlines():
        assert arena(*(word.replace("exec:python", f"exec:{PYTHON}") for word in shlex.split(line)[2:])) == 0
    assert "both sides   wins" in capsys.readouterr().out
    assert list(json.loads(blocks("json")[0])) == list(Game("classic").reset(1).state)


def test_a_script_may_print_and_its_games_are_exported(capsys):
    Path("mine.py").write_text("def choose(table, hints):\n    print('hm')\n    return hints.moves[0]\n")
    flags = ["classic", "--against", "easy", "--deals", "1", "--json"]
    assert arena(*flags, "--player", "first-hint") == 0
    expected = json.loads(capsys.readouterr().out)
    assert arena(*flags, "--player", "mine.py", "--export", "games") == 0
    assert json.loads(capsys.readouterr().out) == expected | {"player": "mine.py"}
    record, _ = map(json.loads, Path("games").read_text().splitlines())
    assert {(each["name"], each["bot_level"]) for each in record["players"]} == {
        ("mine.py", None),
        ("easy", "easy"),
    }
    game = Game("classic")
    assert game.reset(record["id"]).state["hand"] == record["hands"][str(record["landlord"])]
    for move in record["moves"]:
        game.step(move["move"])
    assert game.scores == {each["seat"]: each["score"] for each in record["players"]}


def test_a_file_is_replaced_only_with_force_and_by_a_run_that_plays(capsys):
    Path("games").write_text("precious")
    flags = ["classic", "--deals", "1", "--export", "games"]
    assert arena(*flags) == arena(*flags, "--force", "--player", "nobody") == 1
    assert "games exists; choose another name" in capsys.readouterr().err
    assert Path("games").read_text() == "precious"
    assert arena(*flags, "--force") == 0
    assert [json.loads(line)["id"] for line in Path("games").read_text().splitlines()] == ["1/0", "1/0"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("bobing", "every turn is a roll"),
        ("classic --seats 4", "classic has 3 seats, not 4"),
        ("classic --player clever", "there is no player 'clever'; give expert, normal, easy"),
        ("classic --player absent.py", "there is no script file absent.py"),
        ("classic --player exec:./absent", "exec:./absent cannot be started"),
        ("classic --player exec:", "it names no command"),
        ("classic --hand 1=33333", "those cards cannot be dealt"),
        ("classic --hand 1=3 --hand 1=4", "names a seat twice"),
        ("classic --kitty zz", "is not a card"),
        ("classic --landlord 0", "the seats are 1 to 3, not 0"),
        ("classic --roles --side farmer", "no side can be given"),
        ("classic --roles --landlord 1", "none can be given"),
    ],
)
def test_bad_input_is_named(words, message, capsys):
    assert arena(*words.split()) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("source", "timeout", "message"),
    [
        ("input(); raise SystemExit(3)", 60, "exited with status 3 before it answered"),
        ("input(); print('pass')", 60, "answered 'pass' for seat 1, where the legal answers are "),
        ("input(); print('3' * 2000)", 60, "wrote a line of more than 1024 bytes"),
        ("input(); input()", 0.05, "did not answer within 0.05 s; it must end each answer with a newline"),
    ],
)
def test_a_failing_program_is_named_in_one_message(source, timeout, message, capsys):
    Path("bad").write_text(source)
    player = f"exec:{PYTHON} bad"
    assert arena("classic", "--player", player, "--landlord", "1", "--timeout", str(timeout)) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert f"deal 0 of seed 1: {player} {message}" in line


@pytest.mark.parametrize(
    ("body", "message"),
    [("1 / 0", "bad.py, line 2: ZeroDivisionError"), ("return", "choose returned None, which is no move")],
)
def test_a_failing_script_is_named(body, message):
    Path("bad.py").write_text(f"def choose(table, hints):\n    {body}\n")
    with open_player("bad.py") as player, pytest.raises(PlayerFailed, match=message):
        player(Game("classic").reset(1))


def test_a_record_names_who_moved_or_says_unknown():
    game = Game("classic")
    turn = game.reset(1)
    while turn:
        turn = game.step(turn.legal[0])
    result = game.result()
    result.game.participants.add(seat=1, account_id=1)
    result.game.participants.add(seat=2, account_id=2, declared_bot=True)
    result.game.participants.add(seat=3, bot_level=pb.BOT_LEVEL_EASY)
    for step, cause in enumerate((pb.StandIn.CAUSE_TRUSTEE, pb.StandIn.CAUSE_TIMEOUT), 1):
        result.movers.stand_ins.add(step=step, cause=cause)

    def told():
        record = server_record(result, 1)
        players = [(each["kind"], each["bot_level"]) for each in record["players"]]
        return [move["by"] for move in record["moves"][:3]], players

    assert told() == (
        ["player", "trustee", "timeout"],
        [("person", None), ("declared_bot", None), ("server_bot", "easy")],
    )
    result.ClearField("movers")
    result.game.participants[1].ClearField("declared_bot")
    result.game.participants[2].ClearField("bot_level")
    assert told() == (["unknown"] * 3, [("unknown", None), ("unknown", None), ("server_bot", "unknown")])
    result.ClearField("view")
    assert told()[0] == []


def test_help_lists_the_commands_without_loading_the_arena():
    code = (
        "import sys; from teahouse_command.main import build_parser;"
        "print(build_parser('play').format_help());"
        "assert not {'teahouse_arena', 'teahouse_server'} & set(sys.modules)"
    )
    listed = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    assert {"arena", "bot", "export-games"} <= set(re.findall(r"^    (\S+)", listed, re.MULTILINE))


def test_a_script_may_be_async(capsys):
    Path("waits.py").write_text("async def choose(table, hints):\n    return hints.moves[0]\n")
    reports = []
    for player in ("waits.py", "first-hint"):
        assert arena("classic", "--deals", "2", "--seed", "1", "--json", "--player", player) == 0
        reports.append(json.loads(capsys.readouterr().out) | {"player": ""})
    assert reports[0] == reports[1]


def test_a_file_that_is_no_weights_is_refused(tmp_path):
    (tmp_path / "notes.npz").write_text("hello")
    with (
        pytest.raises(ArenaError, match="is not a file of weights"),
        open_player(str(tmp_path / "notes.npz")),
    ):
        pass
