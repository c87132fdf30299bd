"""A server for each module, and clients on pseudo-terminals."""

import asyncio

import pytest

from tests.support.real.processes import Server
from tests.support.real.ptys import NUMBERS, Pty, Rivals


@pytest.fixture
def teahouse(tmp_path, server):
    started = []

    def start(*args, encoding="utf-8", **env):
        started.append(Pty(tmp_path, [*args, "--server", server.address], encoding, env))
        return started[-1]

    yield start
    for each in started:
        each.child.close(force=True)


@pytest.fixture
def rivals(server):
    number = f"{next(NUMBERS):02}"
    with asyncio.Runner() as runner:
        rivals = Rivals(runner, server, [f"欧阳小梅{number}", f"Lan{number}"])
        yield rivals
        for client in rivals.clients:
            rivals.run(client.close())


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "--dev", "--load-test") as server:
        yield server
