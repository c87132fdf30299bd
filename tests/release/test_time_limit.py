"""A test that hangs fails at its time limit, and the run goes on."""

import re
import sys

from tests.release.versions import run
from tests.support.checkout import ROOT

PROJECT = ROOT / "pyproject.toml"
TESTS = """
import threading

import pytest
import pytest_twisted
from twisted.internet import defer, reactor, task

hangs = pytest.mark.timeout(0.5, func_only=True)


@pytest_twisted.async_yield_fixture()
async def fires_at_teardown():
    yield (deferred := defer.Deferred())
    deferred.callback(None)
    await task.deferLater(reactor, 0.01)


@pytest_twisted.async_fixture()
async def never_ready():
    await defer.Deferred()


@hangs
def test_blocks():
    threading.Event().wait(60)


@hangs
@pytest_twisted.ensureDeferred
async def test_awaits(fires_at_teardown):
    await fires_at_teardown


@hangs
@pytest_twisted.ensureDeferred
async def test_polls():
    while True:
        await task.deferLater(reactor, 0.01)


@pytest.mark.timeout(0.5)
def test_fixture(never_ready):
    pass


@pytest_twisted.ensureDeferred
async def test_afterwards():
    await task.deferLater(reactor, 0.01)
"""


def test_each_kind_of_hang_fails_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    (tmp_path / "test_hangs.py").write_text(TESTS)
    flags = ["-c", PROJECT, "-n", 1, "-p", "no:cacheprovider", "--basetemp", tmp_path / "temp"]
    output = run(sys.executable, "-m", "pytest", *flags, tmp_path / "test_hangs.py", status=1)
    timed_out = re.findall(r"::test_(\w+) - Failed: Timeout", output)
    assert sorted(timed_out) == ["awaits", "blocks", "fixture", "polls"], output
    assert "3 failed, 1 passed, 1 error" in output
