"""`teahouse load` against real servers."""

import asyncio
import json
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from teahouse_client import connect
from teahouse_client.load.limits import MORE_FILES
from teahouse_protocol import pb
from tests.e2e.processes import Server

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals or resource limits")


@contextmanager
def loading(flags, *more, **options):
    command = [sys.executable, "-m", "teahouse_client", "load", "--json", *flags.split(), *map(str, more)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def outcome(process):
    output, errors = process.communicate(timeout=90)
    return process.returncode, json.loads(output or "null"), errors


def load(flags, *more, **options):
    with loading(flags, *more, **options) as process:
        return outcome(process)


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
def test_too_few_tables_are_reported(server):
    status, report, errors = load("--game bobing --tables 17 --seconds 1 --think 0 --server", server.address)
    assert (status, report["ok"], report["tables"], report["tables_asked"]) == (1, False, 0, 17)
    assert "only 16 such tables; start it with `teahouse-server serve --load-test`" in errors


@pytest.mark.slow
def test_a_room_that_the_server_lacks(server):
    status, report, errors = load("--game doudizhu --tables 1 --seats 5 --seconds 1 --server", server.address)
    assert (status, report) == (1, None)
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
