"""`teahouse bot` and `teahouse export-games`, at a real server."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from teahouse_command.main import main
from tests.support.real.processes import Server

pytestmark = pytest.mark.slow

ROOM = """
[[rooms]]
id = "{game}"
game = "{game}"
seats = 3
bots = true
durations = {{ trustee_pause = 0.01, bot_pause = 0 }}
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    config = folder / "teahouse.toml"
    config.write_text("".join(ROOM.format(game=game) for game in ("classic", "doudizhu", "bobing")))
    with Server(folder, "--config", config) as server:
        yield server


@pytest.fixture
def teahouse(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TEAHOUSE_HOME", str(tmp_path))
    return lambda *words: main([*words, "--server", server.url, "--lang", "en"])


def records(name):
    return [json.loads(line) for line in Path(name).read_text(encoding="utf-8").splitlines()]


def own_movers(record):
    (seat,) = (each["seat"] for each in record["players"] if each["kind"] == "declared_bot")
    return [move["by"] for move in record["moves"] if move["seat"] == seat and move["by"]]


@pytest.mark.parametrize("game", ["classic", "doudizhu", "bobing"])
def test_a_bot_plays_under_one_login_and_the_server_exports_the_same_games(teahouse, game):
    for file in ("first", "second"):
        assert teahouse("bot", game, "--bots", "--easy", "--fast", "--games", "1", "--export", file) == 0
    played = records("second") + records("first")
    (name,) = {each["name"] for record in played for each in record["players"] if not each["bot_level"]}
    assert {by for record in played for by in own_movers(record)} == {"player"}
    assert {each["bot_level"] for each in played[0]["players"]} == {None, "easy"}
    assert teahouse("export-games", "all", "--name", name) == 0
    assert [each | {"ended_at": 0} for each in records("all")] == [each | {"ended_at": 0} for each in played]


@pytest.mark.parametrize(
    ("source", "status", "message"),
    [
        ("input()", 1, "exited with status 0 before it answered. The trustee finishes this game."),
        ("import sys\nfor _ in sys.stdin: print('what', flush=True)", 0, "answered 'what' for seat"),
    ],
)
def test_the_trustee_moves_for_a_failing_program(teahouse, capsys, source, status, message):
    Path("bad").write_text(source)
    player = f"exec:{shlex.quote(sys.executable)} bad"
    flags = ["--bots", "--fast", "--games", "1", "--export", "games", "--timeout", "60"]
    assert teahouse("bot", "classic", "--player", player, *flags) == status
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"{player} {message}")
    assert set(own_movers(records("games")[0])) == {"trustee"}


def test_a_persons_login_is_refused(teahouse, capsys):
    assert teahouse("export-games", "none", "--game", "classic") == 0
    assert teahouse("bot", "classic", "--profile", "visitor-1") == 1
    assert "is a person's account" in capsys.readouterr().err
