"""A bot's Python file finds things as it does under `python FILE`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from teahouse_arena import ArenaError, Game, PlayerFailed, open_player
from teahouse_command.main import main

TURN = Game("classic").reset(1, landlord=1, hands={1: "34"})


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, source in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(source, encoding="utf-8")


def python(*words):
    return subprocess.check_output([sys.executable, *words], encoding="utf-8", timeout=60)


@pytest.mark.parametrize(
    ("bot", "brain"),
    [
        ("from brain import play\ndef choose(*asked): return play(*asked)", "brain.py"),
        ("def choose(*asked):\n    from mind.brain import play\n    return play(*asked)", "mind/brain.py"),
    ],
)
def test_two_versions_of_a_bot_each_have_their_own_neighbours(bot, brain, capsys):
    passes = (
        "from teahouse_arena import Turn\n"
        "def play(table, _): return 'pass' if 'pass' in (legal := Turn.at(table).legal) else legal[0]"
    )
    plays = "def play(_, hints): return hints.moves[0]"
    write({"v1/bot.py": bot, f"v1/{brain}": plays, "v2/bot.py": bot, f"v2/{brain}": passes})
    flags = ["--player", "v1/bot.py", "--against", "v2/bot.py", "--deals", "3", "--json"]
    assert main(["arena", "classic", *flags]) == 0
    assert json.loads(capsys.readouterr().out)["win_rate"] == 1


MODEL = """
import atexit, multiprocessing, pickle
from pathlib import Path

class Model:
    answer = "3"

def think(model):
    return model.answer

def choose(table, hints):
    model = pickle.loads(Path("trained").read_bytes())
    assert isinstance(pickle.loads(pickle.dumps(model)), Model)
    atexit.register(Path("learnt").write_bytes, pickle.dumps(model))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(think, [model])

if __name__ == "__main__":
    if Path("learnt").exists():
        print(pickle.loads(Path("learnt").read_bytes()).answer)
    model = Model()
    model.answer = "4"
    Path("trained").write_bytes(pickle.dumps(model))
"""


def test_a_file_pickles_its_own_classes_for_itself_its_workers_and_its_training():
    write({"v1/bot.py": MODEL})
    python("v1/bot.py")
    with open_player("v1/bot.py", 60) as player:
        assert player(TURN) == "4"
    assert python("v1/bot.py") == "4\n"


def test_a_file_sees_what_it_would_under_python_but_its_main_block_is_not_run(capfd):
    source = """\N{BYTE ORDER MARK}import os, queue, random, signal, sys
random.seed(5)
def choose(*_):
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    print(__file__, sys.argv, sys.path, os.getcwd(), queue.OWN, random.random())
    return "3"
if __name__ == "__main__":
    choose()
"""
    write({"v1/my.bot.py": source, "v1/queue.py": "OWN = 1"})
    with open_player("v1/my.bot.py", 60) as one, open_player("v1/my.bot.py", 60) as other:
        assert one(TURN) == other(TURN) == "3"
    assert capfd.readouterr().out == python("v1/my.bot.py") * 2


def test_nothing_that_a_file_writes_is_among_the_figures():
    write({"bot.py": "import os\nos.write(1, b'hm')\ndef choose(_, hints): return hints.moves[0]"})
    flags = ["--player", "bot.py", "--deals", "1", "--json"]
    assert json.loads(python("-m", "teahouse_command", "arena", "classic", *flags))["deals"] == 1


def test_a_file_that_fails_to_load_or_dies_is_named():
    write({"broken.py": "\n1 / 0", "dies.py": "import os\ndef choose(*_): os._exit(3)"})
    with pytest.raises(ArenaError, match=r"broken\.py, line 2: ZeroDivisionError"), open_player("broken.py"):
        pass
    with open_player("dies.py", 60) as player, pytest.raises(PlayerFailed, match="exited with status 3"):
        player(TURN)


def test_a_files_name_may_have_a_dot():
    write({"bot.v2.py": "def choose(_, hints): return hints.moves[0]", "v2/notes.txt": ""})
    with open_player("bot.v2.py") as player:
        assert player(TURN) in TURN.legal
