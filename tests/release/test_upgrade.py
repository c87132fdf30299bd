"""Today's server and client take over what the release's left behind."""

import json
import re
import signal
import tomllib
from contextlib import ExitStack

import pytest

from tests.release.versions import PATIENCE_S, RELEASE, TODAY, MeteredServer, run, running, wait_until
from tests.support.checkout import ROOT
from tests.support.real.raw import dealt, on_turn

GAMES = ("doudizhu", "bobing")
TABLES = 4  # of each game
SEATS = 3
INTERRUPTED = 130  # the load tester's status when it is stopped and has found no error


@pytest.fixture(params=["sqlite", "postgresql"])
def empty_database(request, tmp_path):
    if request.param == "sqlite":
        return tmp_path / "teahouse.db"
    return request.getfixturevalue("postgres").new_database()


def checks(verified):
    return re.findall(r"^  (\w+)  ", verified, re.MULTILINE)


def test_the_release_is_killed_under_load_and_no_move_is_lost(tmp_path, empty_database):
    """The load tester counts a game that is voided or vanishes as an error, as it does a lost move."""
    tables = len(GAMES) * TABLES
    with ExitStack() as stack:
        server = stack.enter_context(MeteredServer(RELEASE, tmp_path, "--load-test", database=empty_database))
        flags = f"--server {server.address} --tables {TABLES} --seats {SEATS} --think 0.05 --drop-rate 0.01"
        command = [*RELEASE.client, "load", *flags.split(), "--seconds", 2 * PATIENCE_S, "--json"]
        loads = [stack.enter_context(running(*command, "--game", game)) for game in GAMES]

        wait_until(lambda: server.metric("games_total") > 0, "the release to finish a game")
        wait_until(lambda: server.metric("games_in_progress") == tables, "a game at every table")
        server.replace_with(TODAY)
        wait_until(lambda: server.metric("players_online") == tables * SEATS, "every player to be back")
        wait_until(lambda: server.metric("moves_total") >= tables * 10, "play to go on")

        for load in loads:
            load.send_signal(signal.SIGINT)  # its players finish their games and leave
        for load in loads:
            output, errors = load.communicate(timeout=PATIENCE_S)
            report = json.loads(output)
            assert (report["lost_moves"], report["errors"]) == (0, 0), errors
            assert (report["tables"], report["tables_left_behind"]) == (TABLES, 0), errors
            assert report["resumes"] >= TABLES * SEATS
            assert load.returncode == INTERRUPTED, errors
        assert server.metric("games_total") >= TABLES
        assert server.metric("escapes_total") == server.metric("faults_total") == 0, server.log.read_text()
        assert server.stop() == 0
    run(*TODAY.server, "audit", "--database", empty_database)


def test_profiles_receipts_and_passwords_outlast_an_upgrade(tmp_path, empty_database):
    with MeteredServer(RELEASE, tmp_path, database=empty_database) as server:

        def teahouse(version, *args, stdin=""):
            return run(*version.client, *args, "--server", server.address, stdin=stdin)

        def standing(output):
            return re.findall(r"You are (\S+) .*Points: (-?\d+)\. Coins: (\d+)", output)[-1]

        profiles = {"doudizhu": [], "bobing": ["--profile", "dice"]}
        played = {
            game: teahouse(RELEASE, "play", game, *profile, "--bots", "--fast", "--auto", "--games", 1)
            for game, profile in profiles.items()
        }
        teahouse(RELEASE, "register", stdin="mooncake\n")
        server.replace_with(TODAY)

        for game, profile in profiles.items():
            assert standing(teahouse(TODAY, "play", "--lobby", *profile)) == standing(played[game])
            assert checks(teahouse(TODAY, "verify", *profile)) == ["ok"] * 4
        name = standing(played["doudizhu"])[0]
        teahouse(TODAY, "login", "--name", name, "--profile", "away", stdin="mooncake\n")


@pytest.mark.parametrize("game", GAMES)
def test_local_play_and_a_saved_game_outlast_an_upgrade(tmp_path, home, game):
    def local_server_exits():
        wait_until(lambda: not (home / "local.address").exists(), "the local server to exit")

    saved = tmp_path / "game.txt"
    run(*RELEASE.client, "play", game, "--name", "小梅", "--fast", "--auto", "--games", 1)
    run(*RELEASE.client, "verify", "--save", saved)
    local_server_exits()

    assert checks(run(*TODAY.client, "verify", "--file", saved)) == ["ok"] * 4
    replayed = run(*TODAY.client, "replay", "--file", saved)
    assert re.search(r"step (\d\d+) of \1\n", replayed)
    assert run(*TODAY.client, "replay", "--name", "小梅").count("step ") == replayed.count("step ")
    local_server_exits()


def test_a_database_is_not_migrated_under_a_node_of_the_release(tmp_path, postgres):
    url = postgres.new_database()
    with MeteredServer(RELEASE, tmp_path, database=url) as server:
        players = dealt(server)
        refusal = run(*TODAY.server, "serve", "--port", 0, "--database", url, status=1, errors=True)
        assert "stop every node" in refusal
        mover = on_turn(players)
        mover.ask(make_move=mover.next_move())
        assert server.metric("faults_total") == 0
        server.replace_with(TODAY)
        assert "Migrated the database" in server.log.read_text()
        wait_until(lambda: server.metric("games_in_progress") == 1, "the new node to adopt the game")
    run(*TODAY.server, "audit", "--database", url)


def test_the_version_has_moved_on_and_the_changelog_begins_with_it():
    released, today = (run(*each.client, "--version").strip() for each in (RELEASE, TODAY))
    assert [*map(int, today.split("."))] > [*map(int, released.split("."))], "or pip would not upgrade"
    assert today == tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert re.search(r"(?m)^## (\S+)", (ROOT / "CHANGELOG.md").read_text("utf-8"))[1] == today
