"""`teahouse bot` and `teahouse export-games`, at a real server."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from teahouse_arena.online import OnlinePlayer
from teahouse_command.main import main
from teahouse_protocol import pb
from tests.support.busy_bot import stop_while_busy
from tests.support.real.processes import Server, wait_for
from tests.support.real.raw import Raw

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
    with Server(folder, "--config", config, "--dev") as server:
        yield server


@pytest.fixture
def fresh_server(tmp_path):
    """With nobody left at a table by another test."""
    with Server(tmp_path, "--dev") as server:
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
        ("import sys\nfor _ in sys.stdin: print('SSS', flush=True)", 0, "answered 'SSS' for seat"),
    ],
)
def test_the_trustee_moves_for_a_failing_program(teahouse, capsys, monkeypatch, source, status, message):
    monkeypatch.setattr("teahouse_arena.program.CORRECTION_WAIT_S", 0)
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


def test_a_program_with_a_banner_makes_every_move_itself(teahouse, capsys):
    Path("greets").write_text(
        "import json, sys\nprint('Bot 1.0', flush=True)\n"
        "for line in sys.stdin: print(json.loads(line)['legal'][0], flush=True)"
    )
    player = f"exec:{shlex.quote(sys.executable)} greets"
    flags = ["--bots", "--easy", "--fast", "--games", "1", "--export", "games"]
    assert teahouse("bot", "classic", "--player", player, *flags) == 0
    assert set(own_movers(records("games")[0])) == {"player"}
    assert capsys.readouterr().err == f"Ignored 'Bot 1.0' from {player}: it answers no question.\n"


@pytest.mark.usefixtures("teahouse")
def test_a_signal_ends_a_busy_program(server):
    stop_while_busy(["bot", "classic", "--bots", "--fast", "--server", server.url], "SIGTERM", "program")


def test_a_bot_tells_of_a_restart(tmp_path, monkeypatch):
    monkeypatch.setenv("TEAHOUSE_HOME", str(tmp_path))
    log = tmp_path / "log"
    with Server(tmp_path) as server, log.open("w") as output:
        command = [sys.executable, "-m", "teahouse_command", "bot", "classic", "--server", server.url]
        bot = subprocess.Popen(command, stdout=output, stderr=output)
        try:
            wait_for(lambda: "sits at" in log.read_text())
            server.kill()
            wait_for(lambda: "The connection is lost; reconnecting." in log.read_text(), 10)
            server.start()
            wait_for(lambda: "Reconnected." in log.read_text())
        finally:
            bot.kill()
            bot.wait()


def test_a_bot_tells_of_a_pause(teahouse, monkeypatch, capsys):
    decide, paused = OnlinePlayer.decide, []

    async def pause_first(player, decision_id):
        if not paused:
            paused.append(await player._client.provoke(pb.Provoke(recovery_pause_ms=50)))
            await player._client.until(lambda: not player._client.table.status.pause)
        await decide(player, decision_id)

    monkeypatch.setattr(OnlinePlayer, "decide", pause_first)
    assert teahouse("bot", "classic", "--player", "easy", "--bots", "--easy", "--fast", "--games", "1") == 0
    assert capsys.readouterr().err.splitlines() == [
        "Play is paused: the server has restarted, and waits for the players.",
        "Play goes on.",
    ]


@pytest.mark.parametrize("command", [["bot", "classic"], ["play", "classic", "--auto"]])
def test_a_bot_takes_the_place_of_a_neighbour_who_never_plays(fresh_server, tmp_path, command):
    idler = Raw(server := fresh_server)
    idler.ask(sit={"room_id": "classic"})
    words = [*command, "--server", server.url, "--bots", "--fast", "--games", "1"]
    home = os.environ | {"TEAHOUSE_HOME": str(tmp_path)}
    with subprocess.Popen(
        [sys.executable, "-m", "teahouse_command", *words], env=home, stdin=subprocess.DEVNULL
    ) as player:
        try:
            idler.until(lambda table: sum(seat.ready for seat in table.seats) == 2)
            idler.ask(leave={})
            assert player.wait(60) == 0
        finally:
            player.kill()
