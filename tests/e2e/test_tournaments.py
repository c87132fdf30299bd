"""A tournament on a real server: from the library, the terminal, `teahouse bot` and the load tester."""

import asyncio
import json
import os
import subprocess
import sys

import pytest

from teahouse_client import ClientError, connect, events, pb, verify
from teahouse_client.tournaments import code_in
from tests.support.real.processes import Server

TEAHOUSE = [sys.executable, "-m", "teahouse_command"]
QUICK = {"rounds": 2, "deals": 1, "break_seconds": 1}


def first_hint(table, hints):
    return hints.moves[0]


@pytest.fixture
def server(tmp_path):
    (path := tmp_path / "settings.toml").write_text("[rates]\nrequests = { burst = 100000, seconds = 1 }")
    with Server(tmp_path, "--config", path) as server:
        yield server
    assert "Traceback" not in server.log.read_text()


async def organiser_at(server):
    client = await connect(server.address)
    await client.log_in_as_guest("Olga")
    await client.register("correct horse")
    return client


@pytest.mark.parametrize(
    "typed", ["ABCD2345", " abcd2345/", "ＡＢＣＤ２３４５", "http://h/#/tournament/ABCD2345?from=x"]
)
def test_a_code_is_found_in_what_is_pasted(typed):
    assert code_in(typed) == "ABCD2345"


def test_a_client_that_plays_one_follows_no_other(server):
    async def evening():
        async with await organiser_at(server) as olga:
            own, other = [(await olga.tournaments.create(name, "classic")).code for name in "AB"]
            playing = asyncio.create_task(olga.tournaments.play(own, first_hint))
            await olga.until(lambda: olga.tournament and olga.tournament.entrants)
            for code in (other, "MISTYPED", ""):
                with pytest.raises(ClientError, match=f"is playing tournament {own}"):
                    await olga.tournaments.follow(code)
            assert len((await olga.tournaments.enter(other)).entrants) == 1
            await olga.tournaments.end(other)
            await olga.tournaments.end(own)
            assert (await playing).code == own
            assert (await olga.tournaments.follow(other)).code == other

    asyncio.run(evening())


@pytest.mark.slow
def test_the_library_runs_one_through_a_crash(server):
    async def entrant(code, name):
        async with await connect(server.address) as client:
            await client.log_in_as_guest(name)
            verdicts = []
            client.listen(
                lambda event: (
                    isinstance(event, events.GameEnded)
                    and verdicts.append(verify(event.result, client.receipt(event.result.game.id)).fair)
                )
            )
            return await client.tournaments.play(code, first_hint), verdicts

    async def evening():
        async with await organiser_at(server) as organiser, await connect(server.address) as screen:
            code = (await organiser.tournaments.create("Saturday", "doudizhu", **QUICK)).code
            await screen.tournaments.follow(code)
            playing = asyncio.gather(*(entrant(code, f"P{number}") for number in range(6)))
            await screen.until(lambda: len(screen.tournament.entrants) == 6)
            await organiser.tournaments.begin(code)
            await screen.until(lambda: screen.tournament.last_deal.number)
            server.kill()
            await asyncio.to_thread(server.start)
            outcomes = await playing
            await screen.until(lambda: screen.tournament.progress.phase == pb.Tournament.PHASE_FINISHED)
            assert outcomes == [(screen.tournament, [True, True])] * 6
            deals = await organiser.tournaments.deals(code)
            assert [sum(each.matchpoints for each in deal.results) for deal in deals] == [6, 6]

    asyncio.run(evening())


@pytest.mark.slow
def test_the_terminal_and_a_bot_enter_by_its_link(server, tmp_path):
    def start(*args):
        env = os.environ | {"TEAHOUSE_HOME": str(tmp_path / args[-1]), "LANG": "C.UTF-8"}
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen([*TEAHOUSE, *args], env=env, encoding="utf-8", **options)

    async def evening():
        async with await organiser_at(server) as organiser:
            code = (
                await organiser.tournaments.create("Saturday", "classic", bots_allowed=True, **QUICK)
            ).code
            link = f"http://{server.address}/#/tournament/{code}"
            programs = [
                start("play", "--server", link, "--auto", "--name", "Ada"),
                start("play", "--tournament", link, "--auto", "--lang", "zh", "--name", "小明"),
                start("bot", "classic", "--tournament", link, "--player", "easy", "--name", "Robo"),
            ]
            try:
                await organiser.tournaments.follow(code)
                await organiser.until(lambda: len(organiser.tournament.entrants) == 3)
                await organiser.tournaments.begin(code)
                return [
                    ((await asyncio.to_thread(each.communicate))[0], each.returncode) for each in programs
                ]
            finally:
                for each in programs:
                    each.kill()

    (english, chinese, bot), statuses = zip(*asyncio.run(evening()), strict=True)
    assert statuses == (0, 0, 0), (english, chinese, bot)
    assert "has closed" not in english
    for words in ("You have entered", "Round 2 of 2", "among those who held your cards", "Final standings"):
        assert words in english
    assert "最终排名" in chinese and "Deal 2: " in bot and " of 3, with " in bot


@pytest.mark.slow
def test_the_load_tester_plays_and_checks_one(server):
    flags = "--tournament --game doudizhu --seats 4 --tables 2 --rounds 2 --deals 1 --drop-rate 0.01 --json"
    run = subprocess.run([*TEAHOUSE, "load", "--server", server.address, *flags.split()], capture_output=True)
    figures = json.loads(run.stdout)
    assert (run.returncode, figures["ok"], figures["games"], figures["tables"]) == (0, True, 4, 2)
    standings, deals = figures["tournament"]["standings"], figures["tournament"]["deals"]
    assert [len(standings), *(len(deal["results"]) for deal in deals)] == [8, 8, 8]
    for each in standings:
        own = [r["matchpoints"] for deal in deals for r in deal["results"] if r["name"] == each["name"]]
        assert (each["matchpoints"], each["percent"]) == (sum(own), 25 * sum(own))
