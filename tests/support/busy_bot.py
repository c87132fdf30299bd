"""Stopping the command while its players think for ever."""

import os
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.real.processes import wait_for

BUSY = """
import os, time
def choose(*_):
    open(f"{os.getpid()}.busy", "w").close()
    time.sleep(120)
if __name__ == "__main__":
    choose(input())
"""
PLAYERS = {"program": f"exec:{shlex.quote(sys.executable)} busy.py", "file": "busy.py"}


def stop_while_busy(words, signal_name, player, count=1):
    """In the current folder. The command must die of the signal in silence, and leave no player behind."""
    if sys.platform == "win32":
        pytest.skip("Windows has no such signals")
    number = signal.Signals[signal_name]
    Path("busy.py").write_text(BUSY)
    command = [
        sys.executable,
        "-m",
        "teahouse_command",
        *words,
        "--player",
        PLAYERS[player],
        "--timeout",
        "100",
    ]

    def busy():
        return [int(each.stem) for each in Path().glob("*.busy")]

    with Path("errors").open("w") as errors:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stderr=errors,
            preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # the tests may run under nohup
        )
    try:
        wait_for(lambda: len(busy()) == count, 60)
        process.send_signal(number)
        assert process.wait(30) == (130 if number == signal.SIGINT else -number)
    finally:
        process.kill()
        process.wait()
        survivors = []
        for each in busy():
            with suppress(ProcessLookupError):
                os.kill(each, signal.SIGKILL)
                survivors.append(each)
    assert not survivors
    assert not Path("errors").read_text()
