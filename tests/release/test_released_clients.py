"""The release's terminal client, library example and load tester, against today's server."""

import json
import re

import pytest

from tests.release.versions import RELEASE, RELEASE_FOLDER, TODAY, MeteredServer, run
from tests.support.real.raw import Raw


@pytest.mark.parametrize(("game", "seats"), [("doudizhu", 3), ("doudizhu", 4), ("bobing", 3)])
def test_the_terminal_client_plays_replays_and_verifies_a_game(todays_server, game, seats):
    def teahouse(*args):
        return run(*RELEASE.client, *args, "--server", todays_server.address)

    played = teahouse("play", game, "--seats", seats, "--bots", "--fast", "--auto", "--games", 1)
    [game_id] = re.findall(r"Game (\S+) is over", played)
    assert not re.search("void|escaped|stopped", played)

    assert re.search(rf"Game {game_id}, step (\d\d+) of \1\n", teahouse("replay"))
    assert re.findall(r"^  (\w+)  ", teahouse("verify", game_id), re.MULTILINE) == ["ok"] * 4


def test_the_terminal_client_reads_the_records(todays_server):
    def teahouse(*args, stdin=""):
        return run(*RELEASE.client, *args, "--server", todays_server.address, stdin=stdin)

    played = teahouse("play", "--name", "Mei", "--bots", "--fast", "--auto", "--games", 1)
    [game_id] = re.findall(r"Game (\S+) is over", played)
    points = int(re.findall(r"Points: (-?\d+)", played)[-1])
    answers = {
        "profile": r"Dou Dizhu: games 1, wins [01], escapes 0",
        "games": rf"{game_id} .* doudizhu-3 +{re.escape(f'{points:+}')}\n",
        "results": rf"{game_id} .* doudizhu-3 +won by ",
        f"results {game_id}": rf"Game {game_id} is over",
        "ledger": rf"{points} points +game {game_id}\n",
        "top": rf"1  Mei \(you\) +{points} ",
        "rooms": r"bobing-1 +博饼 鼓浪屿",
        "sign doudizhu-4": r"doudizhu-4 +斗地主 四人",
        "post 中秋快乐": r"Posted as #1",
        "board": r"#1 .* Mei: 中秋快乐",
    }
    output = teahouse("play", "--lobby", stdin="".join(f"{command}\n" for command in answers))
    for command, answer in answers.items():
        found = re.search(answer, output)
        assert found, f"no answer to {command!r} in:\n{output}"
        output = output[found.end() :]


def test_the_terminal_client_reads_a_record_that_an_admin_has_put_right(todays_server):
    def teahouse(*args, stdin=""):
        return run(*RELEASE.client, *args, "--server", todays_server.address, stdin=stdin)

    teahouse("play", "--name", "Mei", "--bots", "--fast", "--auto", "--games", 1)
    admin = Raw(todays_server)
    run(*TODAY.server, "admin", "grant", admin.welcome.account.name, "--database", todays_server.database)
    for key, act in (("a", {"reverse_since": 1}), ("b", {"adjust_points": 77}), ("c", {"mute_seconds": 600})):
        admin.ask(administer={"key": key, "player": "Mei", "reason": "farming", **act})
    output = teahouse("play", "--lobby", stdin="ledger\nprofile\ntop\npost hello\n")
    assert "+77 points" in output
    assert "farming" in output


def test_the_terminal_client_works_beside_classic_rooms_and_results(todays_server):
    def teahouse(*args, version=RELEASE, **options):
        return run(*version.client, *args, "--server", todays_server.address, **options)

    one_game = ("--name", "Mei", "--bots", "--fast", "--auto", "--games", 1)
    [classic_id] = re.findall(r"Game (\S+) is over", teahouse("play", "classic", *one_game, version=TODAY))
    waiting = Raw(todays_server)
    waiting.ask(sit={"room_id": "classic"})
    commands = (
        f"rooms\ntables\nprofile\ngames\nresults\nresults {classic_id}\nreplay {classic_id}\nledger\ntop\n"
    )
    output = teahouse("play", "--lobby", stdin=commands)
    assert f"Game {classic_id} is over" in output
    assert "Posted as #1" in teahouse("play", "--lobby", stdin="post still here\n")
    assert "斗地主 三人" in teahouse("play", *one_game)


def test_the_terminal_client_registers_and_logs_in(todays_server):
    def teahouse(*args, **options):
        return run(*RELEASE.client, *args, "--server", todays_server.address, **options)

    teahouse("play", "--lobby", "--name", "小梅")
    teahouse("register", stdin="mooncake\n")
    teahouse("password", stdin="mooncake\nosmanthus\n")
    login = ("login", "--name", "小梅", "--profile", "away")
    teahouse(*login, stdin="mooncake\n", status=1)
    teahouse(*login, stdin="osmanthus\n")
    assert "小梅 is logged out" in teahouse("logout", "--profile", "away")


def test_the_library_example_plays_three_deals(todays_server):
    manual = (RELEASE_FOLDER / "source" / "docs" / "library.md").read_text(encoding="utf-8")
    example = re.search("```python\n(.*?)```", manual, re.DOTALL)[1]
    deals = [
        line.split(" ", 1) for line in run(*RELEASE.python, "-c", example, todays_server.address).splitlines()
    ]
    assert len({game_id for game_id, _ in deals}) == 3
    for scores in (json.loads(scores) for _, scores in deals):
        assert len(scores) == 3
        assert any(scores)
        assert sum(scores) == 0


@pytest.mark.parametrize("game", ["doudizhu", "bobing"])
def test_the_load_tester_finds_no_error(tmp_path, game):
    with MeteredServer(TODAY, tmp_path, "--load-test") as server:
        flags = f"--game {game} --tables 3 --seats 3 --seconds 4 --think 0.02 --drop-rate 0.05 --json"
        report = json.loads(run(*RELEASE.client, "load", "--server", server.address, *flags.split()))
        assert server.metric("faults_total") == 0, server.log.read_text()
    assert (report["errors"], report["tables"]) == (0, 3)
    assert report["games"] > 0
    assert report["resumes"] > 0
    run(*TODAY.server, "audit", "--database", server.database)
