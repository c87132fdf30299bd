"""A server whose output nobody reads goes on serving."""

import os
import socket
import subprocess
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import pytest

from teahouse_server.runtime import output
from tests.support.real.processes import SERVER, free_port, wait_for
from tests.support.real.raw import Raw


@contextmanager
def full_pipe():
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with suppress(BlockingIOError):
        while True:
            os.write(writing, b"." * 512)
    os.set_blocking(writing, True)
    with os.fdopen(reading, "rb") as reader, os.fdopen(writing, "w") as writer:
        yield reader, writer


@pytest.mark.parametrize("command", [["serve"], ["party", "--host", "127.0.0.1", "--no-browser"]], ids=str)
def test_it_serves_and_stops_with_both_streams_blocked(tmp_path, command):
    port = free_port()
    flags = ["--port", str(port), "--database", tmp_path / "t.db"]
    with (
        full_pipe() as (_, pipe),
        subprocess.Popen([*SERVER, *command, *flags], stdout=pipe, stderr=pipe) as server,
    ):
        try:
            wait_for(lambda: socket.create_connection(("127.0.0.1", port)).close() is None)
            assert Raw(SimpleNamespace(url=f"ws://127.0.0.1:{port}/ws")).ask(get_account={}).account.coins
            server.terminate()
            assert server.wait(20) == 0
        finally:
            server.kill()


def test_what_cannot_be_kept_is_counted_and_the_rest_comes_in_order(monkeypatch, caplog):
    monkeypatch.setattr(output, "MOST_WAITING", 5)
    monkeypatch.setattr(output.atexit, "register", lambda _: None)
    with full_pipe() as (reader, pipe):
        stream = output.Unblocked(pipe)
        stream.write("first\n")
        wait_for(stream._waiting.empty)
        for number in range(8):
            stream.write(f"{number}\n")
        assert [reader.readline().strip(b".\n") for _ in range(6)] == b"first 0 1 2 3 4".split()
        wait_for(lambda: caplog.messages)
    assert caplog.messages == ["The log could not be written for a while, and lacks 3 records"]
