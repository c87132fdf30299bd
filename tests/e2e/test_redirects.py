"""The clients, against real servers that share a PostgreSQL database."""

import asyncio
import json
import socket
from contextlib import ExitStack

import pytest

from teahouse_client import Backoff, connect, events
from teahouse_client.net import addresses
from tests.support.real.commands import loading
from tests.support.real.processes import Server
from tests.support.real.terminals import Terminal

QUICK = Backoff(first_s=0.01, longest_s=0.2)


@pytest.fixture
def servers(tmp_path, shared_url):
    with ExitStack() as stack:
        yield [stack.enter_context(Server(tmp_path, "--load-test", database=shared_url)) for _ in range(2)]


async def guest(server):
    client = await connect(server, QUICK)
    await client.log_in_as_guest()
    return client


def test_players_follow_their_table_and_go_back_after_a_lost_link(servers, monkeypatch):
    near, far = (each.url for each in servers)
    monkeypatch.setattr(addresses, "MOVE_ON_S", 1)

    async def main(frozen):
        async with await guest(near) as host, await guest(far) as other, await guest([frozen, near]) as mei:
            await host.sit("doudizhu-3", alone=True)
            table = await other.open_private("doudizhu")
            await mei.watch(host.table.table_id)
            heard = []
            mei.listen(heard.append)
            assert (await mei.join_private(table.code)).table_id == table.table_id
            mei.drop_link()
            await mei.get_account()
            assert mei.table.table_id == table.table_id
            return heard

    with socket.create_server(("127.0.0.1", 0)) as frozen:
        heard = asyncio.run(asyncio.wait_for(main(f"127.0.0.1:{frozen.getsockname()[1]}"), 30))
    assert [each.url for each in heard if isinstance(each, events.Redirected)] == [far, far]
    assert [each.resumed for each in heard if isinstance(each, events.LoggedIn)] == [False, True]


@pytest.mark.slow
def test_the_terminal_keeps_its_player_under_the_address_given(servers, tmp_path):
    near, far = servers

    async def main():
        async with await guest(far.url) as host:
            table = await host.open_private("doudizhu")
            args = ["play", "--code", table.code, "--server", near.url]
            terminal = Terminal(tmp_path / "home", args, {})
            shown, _ = await asyncio.to_thread(terminal.process.communicate, "quit\n")
            terminal._watchdog.cancel()
            return table.table_id, shown

    table_id, shown = asyncio.run(main())
    assert f"You sit at table {table_id}" in shown
    assert "Reconnecting" not in shown
    [profile] = (tmp_path / "home").rglob("profile-*.json")
    assert profile.parent.name.startswith(f"127-0-0-1-{near.port}-")


@pytest.mark.slow
def test_a_server_that_cannot_save_is_passed_over(tmp_path, servers):
    async def main(failing):
        async with await guest(failing.url) as early:
            with failing.locked_out():
                asking = asyncio.create_task(early.get_account())
                await early.until(lambda: early.status.storage_failing)
                async with await connect([failing.url, servers[0].url]) as late:
                    assert late.greeting.load_test  # only the second runs so
            await asking

    with Server(tmp_path) as failing:
        asyncio.run(asyncio.wait_for(main(failing), 30))


@pytest.mark.slow
def test_the_load_testers_players_meet_across_servers(servers):
    flags = "--game doudizhu --tables 4 --seconds 2 --think 0.01 --drop-rate 0.02"
    with loading(flags, *(word for each in servers for word in ("--server", each.url))) as load:
        report = json.loads(load.communicate(timeout=90)[0])
    assert (report["failures"], report["tables"]) == ([], 4)
    assert report["resumes"] == report["drops"] > 0


@pytest.mark.slow
def test_the_javascript_example_is_redirected_to_its_seat(servers, node):
    """It takes the next address after it drops its link."""
    played = node("main.js", ",".join(each.url for each in servers))
    assert played.returncode == 0, played.stdout + played.stderr
    assert f"Redirected to {servers[0].url}\n" in played.stdout
