"""`teahouse play` and its sister commands, as real processes."""

import asyncio
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from teahouse_client import connect
from teahouse_protocol import pb
from tests.support.checkout import read_manual
from tests.support.real.processes import Server
from tests.support.real.raw import Raw
from tests.support.real.terminals import PATIENCE_S, results, terminals

ASKED = r"grab or no|keep or yield|Type cards|Type pass"


@pytest.fixture
def teahouse(tmp_path):
    yield from terminals(tmp_path)


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as server:
        yield server


def standings(output):
    return re.findall(r"You are (\S+) .* Points: (-?\d+)", output)


@pytest.mark.parametrize("seats", [3, 4])
def test_three_local_games(teahouse, seats):
    output = teahouse("play", "doudizhu", "--auto", "--fast", "--games", 3, "--seats", seats).finish()
    assert len(set(results(output))) == 3
    assert output.count("sits down") == seats - 1


@pytest.mark.slow
def test_easy_bots(teahouse, server):
    player = teahouse("play", "--server", server.address, "--bots", "--easy")
    player.expect(ASKED)
    seats = Raw(server).ask(list_tables={"room_id": "doudizhu-3"}).table_list.tables[0].seats
    assert [seat.bot for seat in seats] == [0, pb.BOT_LEVEL_EASY, pb.BOT_LEVEL_EASY]


@pytest.mark.slow
def test_local_players_share_a_server_and_outlast_it(teahouse, tmp_path):
    address = tmp_path / "home" / "local.address"
    address.parent.mkdir()
    address.write_text("left by a crash")
    first, second = teahouse("play", "--fast"), teahouse("play", "--fast")
    names = {each.expect(r"You are (\S+)")[1] for each in (first, second)}
    tables = {each.expect(r"You sit at table (\d+)")[1] for each in (first, second)}
    assert len(names) == len(tables) == 2
    assert (address.parent / "local.log").read_text().count("Started") == 1
    first.expect(ASKED)
    first.finish()
    assert "Leaving now costs" in second.finish()
    deadline = time.monotonic() + PATIENCE_S
    while address.exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)
    again = teahouse("play", "--auto", "--games", 1).finish()
    assert "You are back in your seat" in again
    assert standings(again)[0][0] in names


@pytest.mark.slow
def test_three_clients_play_together_and_keep_their_points(teahouse, server):
    players = [teahouse("play", "--server", server.address, "--auto", "--games", 2) for _ in range(3)]
    outputs = [player.finish() for player in players]
    assert [results(output) for output in outputs] == [["1-1", "1-2"]] * 3
    points = dict(standings(output)[-1] for output in outputs)
    assert sum(map(int, points.values())) == 0
    assert server.stop() == 0
    server.start()
    again = [teahouse("play", "--server", server.url, "--name", name) for name in points]
    assert dict(standings(player.finish())[0] for player in again) == points


@pytest.mark.slow
def test_a_killed_client_gets_its_seat_and_hand_back(teahouse, server):
    command = ("play", "--server", server.address, "--bots", "--fast")
    first = teahouse(*command)
    hand = first.expect("Your hand.*")[0]
    first.kill()
    second = teahouse(*command)
    second.expect("You are back in your seat at table 1")
    assert second.expect("Your hand.*")[0] == hand


@pytest.mark.slow
def test_the_second_terminal_gets_its_own_seat_back_after_the_first_has_quit(teahouse, server):
    command = ("play", "--server", server.address)
    first = teahouse(*command)
    first_name = first.expect(r"You are (\S+)")[1]
    second = teahouse(*command)
    second_name = second.expect(r"You are (\S+)")[1]
    second.expect("You sit")
    first.finish()
    second.kill()
    again = teahouse(*command).finish()
    assert "You are back in your seat" in again
    assert standings(again)[0][0] == second_name
    assert standings(teahouse(*command).finish())[0][0] == first_name


@pytest.mark.slow
def test_a_missed_result_is_told_once_at_the_next_login(teahouse, server):
    at = ("play", "--server", server.address)
    absent = teahouse(*at, "--name", "Mei")
    absent.expect("You sit")
    escaper = teahouse(*at, "--name", "Lan", "--bots")
    absent.expect("--- Game 1-1")
    absent.kill()
    escaper.expect("Mei is offline")
    escaper.type("quit").type("y").finish()
    assert "While you were away:\nGame 1-1 is over: Lan escaped." in teahouse(*at, "--name", "Mei").finish()
    assert "While you were away" not in teahouse(*at, "--name", "Mei").finish()


@pytest.mark.slow
def test_a_client_rides_out_a_killed_server(teahouse, server):
    player = teahouse("play", "--server", server.address, "--bots", "--fast")
    player.expect(ASKED)
    server.kill()
    player.expect("Reconnecting")
    server.start()
    player.expect("Connected again")
    player.type("trustee").expect("is under trusteeship")
    player.type("trustee off").expect("takes over from the trustee")
    player.finish()


@pytest.mark.slow
def test_an_outage_is_told_while_it_lasts(teahouse, server):
    player = teahouse("play", "--server", server.address)
    player.expect("Waiting for 2 more")
    with server.locked_out():
        player.type("me").expect("the server cannot save just now")
    player.expect("The server can save again")
    assert player.finish().count("cannot save") == 1


def test_quitting_is_quoted_and_costs_only_when_confirmed(teahouse, server):
    player = teahouse("play", "--server", server.address, "--bots", "--fast")
    player.expect(ASKED)
    player.type("xyzzy").expect("'xyzzy' is neither a command nor a move")
    player.type("quit").type("n").expect("You play on")
    cost = player.type("quit").expect(r"Leaving now costs (\d+) points")[1]
    assert standings(player.type("y").finish())[-1][1] == f"-{cost}"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_an_interrupt_never_pays_unasked(teahouse, server):
    player = teahouse("play", "--server", server.address, "--bots", "--fast")
    player.expect(ASKED)
    player.process.send_signal(signal.SIGINT)
    player.expect("Leaving now costs")
    player.expect("within 180 s to take your seat back")
    player.finish(130)


@pytest.mark.slow
def test_a_registered_player_moves_to_another_machine(teahouse, server):
    at = ("--server", server.address)
    home = teahouse("play", *at, "--name", "小梅")
    home.type("register").type("mooncake").type("mooncake").expect("Registered as 小梅")
    wrong = teahouse("login", *at, "--name", "小梅", home="away").type("teacakes").finish(1)
    assert re.fullmatch(r"teahouse: .*password.*\n", wrong)
    teahouse("login", *at, "--name", "小梅", home="away").type("mooncake").finish()
    home.process.wait()
    assert home.finish(1) == "teahouse: this account has logged in somewhere else\n"
    assert "mooncake" not in home.output
    away = teahouse("play", *at, home="away", PYTHONIOENCODING="ascii").finish()
    assert "You are ??" in away
    assert "You are back in your seat" in away
    assert "小梅 is logged out" in teahouse("logout", *at, home="away").finish()


def test_a_server_that_is_not_there(teahouse):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        error = teahouse("play", "--server", address).finish(1)
    assert re.fullmatch(f"teahouse: cannot reach ws://{address}/ws: .*\n", error)


def test_the_protos_are_copied_out_and_overwrite_no_edit(teahouse, tmp_path):
    teahouse("protos", tmp_path / "out").finish()
    source, copy = Path(pb.__file__).parent / "v1", tmp_path / "out" / "teahouse_protocol" / "v1"
    assert {each.name: each.read_bytes() for each in copy.iterdir()} == {
        each.name: each.read_bytes() for each in source.iterdir() if each.suffix in (".proto", ".json")
    }
    (copy / "room.proto").write_text("mine")
    assert "room.proto exists and differs" in teahouse("protos", tmp_path / "out").finish(1)
    assert (copy / "room.proto").read_text() == "mine"


def test_the_conformance_kit_is_copied_out_and_overwrites_an_edit_only_by_force(teahouse, tmp_path):
    source, copy = Path(pb.__file__).parent / "conformance", tmp_path / "out/teahouse_protocol/conformance"
    copy.mkdir(parents=True)
    (copy / "games.json").write_text("mine")
    assert "games.json exists and differs" in teahouse("protos", tmp_path / "out").finish(1)
    assert [each.read_text() for each in (tmp_path / "out").rglob("*.*")] == ["mine"]
    teahouse("protos", tmp_path / "out", "--force").finish()
    assert {each.name: each.read_bytes() for each in copy.iterdir()} == {
        each.name: each.read_bytes() for each in source.iterdir()
    }


@pytest.mark.slow
def test_a_trace_hides_secrets_and_a_development_server_is_announced(teahouse, tmp_path):
    with Server(tmp_path, "--dev") as server:
        command = ("play", "--server", server.address, "--no-seat", "--trace", tmp_path / "trace")
        first = teahouse(*command).type("register").type("mooncake").type("mooncake").finish()
        teahouse(*command).finish()
    assert "This is a development server" in first
    trace = (tmp_path / "trace").read_text(encoding="utf-8")
    assert trace.startswith("<- greeting { protocol_version: 1 ")
    assert re.findall(r'(key|token|password): "(.*?)"', trace) == [
        (field, "(hidden)") for field in ("key", "token", "password", "token")
    ]


@pytest.mark.slow
def test_the_bot_in_the_manual(server):
    manual = read_manual("library.md")
    bot = [sys.executable, "-c", re.search("```python\n(.*?)```", manual, re.DOTALL)[1], server.address]
    assert len(subprocess.check_output(bot, timeout=PATIENCE_S).splitlines()) == 3


@pytest.mark.slow
def test_the_library_plays_through_lost_links(server):
    async def play():
        async with asyncio.timeout(PATIENCE_S), await connect(server.address) as client:
            turns = []

            def drop_at_times(table, hints):
                turns.append(hints.decision_id)
                if len(turns) in (1, 3):
                    client.drop_link()
                return hints.moves[0]

            await client.log_in_as_guest()
            await client.sit("doudizhu-3")
            await client.fill_with_bots(fast=True)
            assert (await client.play_game(drop_at_times)).ending == pb.ENDING_PLAYED
            assert len(turns) == len(set(turns))
            kept = pb.TableSnapshot.FromString(client.table.SerializeToString())
            await client.request(pb.ClientMessage(get_snapshot={}))
            assert client.table == kept

    asyncio.run(play())
