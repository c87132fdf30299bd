"""`teahouse load` against real servers."""

import asyncio
import os
import signal
import sys
import time

import pytest

from teahouse_client import connect
from teahouse_load.limits import MORE_FILES
from teahouse_protocol import pb
from tests.support.real.commands import load, loading, outcome
from tests.support.real.processes import Server, wait_for

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals or resource limits")


def await_tables(server, holds):
    """Waits until the test accounts' tables, and the games at them, are as wanted."""

    async def watch():
        async with asyncio.timeout(30), await connect(server.address) as client:
            await client.log_in(pb.Login(guest={"test": True}))
            while True:
                rooms = await client.rooms()
                if holds(sum(each.tables for each in rooms), sum(each.games for each in rooms)):
                    return
                await asyncio.sleep(0.05)

    asyncio.run(watch())


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """An ordinary one, but for its short turns."""
    folder = tmp_path_factory.mktemp("load")
    (folder / "short.toml").write_text("[durations]\nturn = 0.4\n")
    with Server(folder, "--config", folder / "short.toml") as server:
        yield server


@pytest.mark.slow
def test_on_its_own_server_in_two_processes():
    flags = "--game bobing --tables 3 --seats 3 --seconds 1 --think 0 --processes 2"
    status, report, errors = load(flags, "--drop-rate", 0.05, "--escape-rate", 0.005)
    assert status == 0, errors
    assert (report["tables"], report["errors"], report["tables_left_behind"]) == (3, 0, 0)
    assert report["games"] + report["escapes"] >= 3
    assert report["resumes"] == report["drops"] > 0


@posix_only
@pytest.mark.slow
def test_it_rides_through_a_kill_and_reports_on_ctrl_c(tmp_path):
    flags = "--game doudizhu --tables 4 --seconds 600 --think 0.05 --drop-rate 0.05 --server"
    with Server(tmp_path, "--load-test") as server, loading(flags, server.address) as process:
        await_tables(server, lambda _, games: games == 4)
        server.kill()
        server.start()
        process.send_signal(signal.SIGINT)
        status, report, errors = outcome(process)
        assert status == 130, errors
        await_tables(server, lambda tables, _: tables == 0)
        assert server.audit().returncode == 0
    assert (report["errors"], report["lost_moves"], report["escapes"]) == (0, 0, 0)
    assert report["games"] >= 4
    assert report["resumes"] >= 12


@pytest.mark.slow
def test_a_server_that_stays_down_fails_the_run(tmp_path):
    flags = "--game doudizhu --tables 1 --seconds 2 --think 2 --wind-down 0.2 --server"
    with Server(tmp_path) as server, loading(flags, server.address) as process:
        await_tables(server, lambda _, games: games == 1)
        server.kill()
        status, report, _ = outcome(process)
    assert (status, report["errors_by_kind"], report["tables_left_behind"]) == (1, {"stalled": 1}, 1)


def test_timeouts_and_a_threshold(server):
    flags = "--game doudizhu --tables 2 --seats 4 --seconds 1.5 --think 0 --timeout-rate 0.2 --max-p50-ms 0"
    status, report, errors = load(flags, "--server", server.address)
    assert (status, report["errors"]) == (1, 0), errors
    assert report["failures"] == [f"p50 is {report['p50_ms']:g} ms, over --max-p50-ms 0"]
    assert report["timeouts"] > 0


@pytest.mark.slow
def test_a_script_chooses_the_moves_and_answers_for_them(server, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "def choose(table, hints):\n"
        "    print('thinking')\n"
        "    return hints.moves[-1 if len(table.view.doudizhu.history) != 5 else 999]\n"
    )
    flags = "--game doudizhu --tables 1 --seconds 600 --think 0"
    status, report, errors = load(flags, "--server", server.address, "--script", script)
    assert (status, list(report["errors_by_kind"])) == (1, ["script"])
    assert f"{script}, line 3: IndexError" in errors
    assert "thinking" in errors


@pytest.mark.slow
@pytest.mark.parametrize("keyword", ["def", "async def"])
def test_a_script_that_returns_no_move_is_told_so(server, tmp_path, keyword):
    (script := tmp_path / "script.py").write_text(f"{keyword} choose(table, hints):\n    return '33'\n")
    flags = "--game doudizhu --tables 1 --seconds 600 --think 0"
    status, report, errors = load(flags, "--server", server.address, "--script", script)
    assert (status, report["failed"]) == (1, "setup")
    assert report["errors"] <= 2  # two seats answer the first question at once
    assert "the strategy returned the str" in errors and "it must return a pb.GameMove" in errors


@pytest.mark.slow
def test_the_time_that_an_async_script_takes_is_not_latency(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import asyncio\n"
        "async def choose(table, hints):\n"
        "    await asyncio.sleep(1.2)\n"
        "    return hints.moves[0]\n"
    )
    flags = "--game doudizhu --tables 2 --seconds 3 --think 0.1 --wind-down 0 --max-p50-ms 1000"
    status, report, errors = load(flags, "--script", script)
    assert (status, report["stalls"]) == (0, []), errors
    assert 2 <= report["moves"] <= 6


@pytest.mark.slow
def test_stages_of_mixed_traffic_in_two_processes(tmp_path):
    flags = "--mix doudizhu=2,bobing --seats 3 --stages 1:1,4:1,2:1 --think 0.02-0.06 --processes 2"
    flags += " --chat-rate 0.1 --lobby-rate 0.2 --spectators 1 --drop-rate 0.05"
    status, report, errors = load(flags, "--report", tmp_path / "r.html", "--csv", tmp_path / "r.csv")
    assert status == 0, errors
    measured = [row for row in report["series"] if row["phase"] == "measuring"]
    assert [(row["stage"], row["players"] > 6) for row in measured] == [(1, False), (2, True), (3, False)]
    assert [stage["tables"] for stage in report["stages"]] == [1, 4, 2]
    assert sum(stage["moves"] for stage in report["stages"]) == report["moves"] > 0
    assert sum(row["resumes"] for row in report["series"]) == report["resumes"]
    assert all(timing["count"] for timing in report["timings"].values())
    assert report["spectator_updates"] > 0
    assert len((tmp_path / "r.csv").read_text().splitlines()) == 1 + len(report["series"])
    assert "<h2>Stages</h2>" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_search_goes_up_to_the_most_tables():
    status, report, errors = load(
        "--game doudizhu --tables 3 --seconds 0.5 --think 0.1 --search --min-rate 1%"
    )
    assert status == 0, errors
    assert [stage["tables"] for stage in report["stages"]] == [1, 2, 3]
    assert (report["search"]["highest_tables"], report["search"]["limited_by"]) == (3, "tables")


@posix_only
@pytest.mark.slow
def test_a_server_that_is_still_frozen_at_the_end_has_stalled(tmp_path):
    flags = "--game doudizhu --tables 2 --seconds 4 --think 0 --wind-down 0 --max-wait-ms 1000"
    flags += " --max-p99-ms 1000 --server"
    with Server(tmp_path, "--load-test") as server, loading(flags, server.address) as process:
        await_tables(server, lambda _, games: games == 2)
        time.sleep(0.5)
        server.process.send_signal(signal.SIGSTOP)
        status, report, errors = outcome(process)
    assert (status, report["failed"], report["stalls"][-1]["unfinished"]) == (1, "server", True)
    assert "was stalled when measuring ended" in errors
    assert "over --max-wait-ms 1000" in errors and "over --max-p99-ms 1000" in errors
    assert report["moves"] < report["timed_moves"]


@posix_only
@pytest.mark.slow
def test_moves_that_a_frozen_server_never_took_are_timed(tmp_path):
    flags = "--game doudizhu --tables 2 --seconds 5 --think 0.1 --wind-down 0 --max-p50-ms 200 --server"
    with Server(tmp_path, "--load-test") as server, loading(flags, server.address) as process:
        await_tables(server, lambda _, games: games == 2)
        time.sleep(0.5)
        server.process.send_signal(signal.SIGSTOP)
        status, report, errors = outcome(process)
    assert status == 1 and "over --max-p50-ms 200" in errors
    assert report["timed_moves"] >= 90


@posix_only
@pytest.mark.slow
def test_a_freeze_is_seen_while_every_table_lets_its_turn_run_out(tmp_path):
    flags = (
        "--game classic --tables 1 --seconds 5 --think 0.1 --timeout-rate 1 --wind-down 0 --max-p99-ms 1000"
    )
    with Server(tmp_path, "--load-test") as server, loading(flags, "--server", server.address) as process:
        await_tables(server, lambda _, games: games == 1)
        time.sleep(0.5)
        server.process.send_signal(signal.SIGSTOP)
        status, report, errors = outcome(process)
    assert status == 1 and "over --max-p99-ms 1000" in errors
    assert report["stalls"] and report["held_back_moves"]


@pytest.mark.slow
def test_a_search_ends_when_the_server_has_gone(tmp_path):
    flags = "--game doudizhu --tables 64 --seconds 3 --think 0.2 --search --max-p99-ms 500 --wind-down 0"
    with Server(tmp_path, "--load-test") as server, loading(flags, "--server", server.address) as process:
        await_tables(server, lambda _, games: games == 8)
        time.sleep(0.5)
        server.kill()
        status, report, _ = outcome(process)
    assert (status, len(report["stages"]), report["search"]["limited_by"]) == (1, 1, None)


@posix_only
@pytest.mark.slow
def test_a_signal_to_the_whole_group_winds_the_run_down(tmp_path):
    flags = "--game doudizhu --tables 2 --seconds 600 --think 0.05 --server"
    with (
        Server(tmp_path, "--load-test") as server,
        loading(flags, server.address, start_new_session=True) as process,
    ):
        await_tables(server, lambda _, games: games == 2)
        process.terminate()  # and then the group, as `timeout` does
        os.killpg(process.pid, signal.SIGTERM)
        status, report, errors = outcome(process)
    assert (status, report["errors"], report["tables_left_behind"]) == (130, 0, 0), errors


@pytest.mark.slow
def test_a_long_think_is_no_stall():
    status, report, errors = load("--game doudizhu --tables 1 --seconds 5 --think 2.5")
    assert (status, report["stalls"]) == (0, []), errors


@pytest.mark.slow
def test_too_few_tables_are_reported(server):
    status, report, errors = load("--game bobing --tables 17 --seconds 1 --think 0 --server", server.address)
    assert (status, report["ok"], report["tables"], report["tables_asked"]) == (1, False, 0, 17)
    assert "only 16 such tables; start it with `teahouse-server serve --load-test`" in errors


@pytest.mark.slow
def test_a_room_that_the_server_lacks(server):
    status, report, errors = load("--game doudizhu --tables 1 --seats 5 --seconds 1 --server", server.address)
    assert (status, report["ok"], report["failed"]) == (1, False, "setup")
    assert "the server has no doudizhu room for 5" in errors


@pytest.mark.slow
@posix_only
def test_too_few_file_descriptors():
    import resource

    def lower():
        resource.setrlimit(resource.RLIMIT_NOFILE, (100, 200))

    status, _, errors = load("--game doudizhu --tables 100 --seconds 1", preexec_fn=lower)
    assert status == 1
    assert f"need 364 file descriptors in one process, and this system allows 200; {MORE_FILES}" in errors


@posix_only
@pytest.mark.slow
def test_a_run_that_is_stopped_in_its_ramp_up_has_not_passed(tmp_path):
    flags = "--game doudizhu --tables 4 --seconds 1 --think 0.05 --ramp-up 600 --processes 2 --server"
    with Server(tmp_path, "--load-test") as server, loading(flags, server.address) as process:
        await_tables(server, lambda tables, _: tables > 0)
        process.terminate()
        status, report, errors = outcome(process)
    assert (status, report["ok"], report["failed"]) == (130, False, "interrupted")
    assert "the run ended before it timed a move" in errors


@posix_only
@pytest.mark.slow
def test_a_tournament_that_is_frozen_and_then_stopped(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import itertools, pathlib\n"
        "turns = itertools.count()\n"
        "def choose(table, hints):\n"
        "    if next(turns) == 10:\n"
        "        pathlib.Path(__file__).with_name('playing').touch()\n"
        "    return hints.moves[0]\n"
    )
    flags = "--tournament --game classic --tables 2 --think 0.02 --server"
    with Server(tmp_path, "--load-test") as server, loading(flags, server.address, "--script", script) as run:
        wait_for((tmp_path / "playing").exists)
        server.process.send_signal(signal.SIGSTOP)
        time.sleep(2)
        run.terminate()
        server.process.send_signal(signal.SIGCONT)
        status, report, errors = outcome(run)
    assert (status, report["ok"], report["failed"]) == (130, False, "interrupted"), errors
    assert report["stalls"] and report["held_back_moves"]
