"""A real process admits only what its files and its reactor can hold."""

import re
import resource
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from teahouse_protocol import pb
from tests.support.real.processes import Server
from tests.support.real.raw import dealt, on_turn
from tests.support.real.wire import handshake

SELECT = "from twisted.internet import selectreactor; selectreactor.install()"


def files(count):
    return f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, ({count}, {count}))"


def command(before):
    serve = "import runpy; runpy.run_module('teahouse_server', None, '__main__')"
    return [sys.executable, "-c", f"{before}; {serve}"]


def close_code(caller):
    """None if it is greeted."""
    with caller.makefile("rb") as stream:
        while stream.readline().strip():
            pass
        head = stream.read(4)
    return None if head[0] == 0x82 else int.from_bytes(head[2:])


@pytest.mark.slow
@pytest.mark.parametrize(("before", "cause"), [(files(78), "ulimit -n"), (SELECT, "select()")])
def test_surplus_callers_are_told_and_play_goes_on(tmp_path, before, cause):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    config = tmp_path / "teahouse.toml"
    config.write_text("[metrics]\nenabled = true\nport = 0\n")
    server = Server(tmp_path, "--config", config, "--load-test", command=command(before))
    with server, ExitStack() as stack:

        def call(port):
            return stack.enter_context(socket.create_connection(("127.0.0.1", port), timeout=20))

        limit = re.search(r"Admitting up to (\d+) connections, not 20000, (.*)", server.log.read_text())
        assert cause in limit[2]
        metrics = next(line for line in server.process.stdout if "/metrics" in line)
        players = dealt(server)
        for _ in range(100):
            call(int(re.search(r":(\d+)/metrics", metrics)[1]))
        room = int(limit[1]) - len(players)
        callers = [call(server.port) for _ in range(room + 45)]
        for caller in callers:
            caller.sendall(handshake())
        assert [close_code(caller) for caller in callers[:room]] == [None] * room
        for caller in callers[room:]:
            assert close_code(caller) == pb.CLOSE_CODE_SERVER_FULL
            caller.close()
        for _ in range(3):
            player = on_turn(players)
            assert player.ask(make_move=player.next_move()).HasField("move_accepted")
        for player in players:
            player.socket.close()
        assert "ERROR" not in server.log.read_text()


def test_too_few_files_for_anyone_is_said_at_the_start(tmp_path):
    flags = ["serve", "--port", "0", "--database", tmp_path / "t.db"]
    ended = subprocess.run([*command(files(32)), *flags], capture_output=True, text=True, timeout=60)
    assert ended.returncode == 1
    assert "no connection fits within the limit of 32 open files; raise it with ulimit -n" in ended.stderr
