"""`teahouse train`, as a user runs it."""

import os
import signal
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from filelock import FileLock

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not find_spec("torch") and not os.getenv("CI"), reason="needs torch"),
]


# A resumed run must be shown past the rounds that fit only the critic, and one against its earlier self.
WITH_SHORT_ROUNDS = """
import os, runpy
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import teahouse_training.run
teahouse_training.run.GAMES_A_ROUND = 40
runpy.run_module("teahouse_command", run_name="__main__")
"""


def command(folder, *words):
    if words[0] == "train":
        return [sys.executable, "-c", WITH_SHORT_ROUNDS, *words, "--folder", folder]
    return [sys.executable, "-m", "teahouse_command", *words]


def run(folder, *words):
    return subprocess.run(command(folder, *words), capture_output=True, text=True, cwd=folder)


def test_a_run_that_is_stopped_and_resumed_ends_as_one_that_is_not(tmp_path):
    words = "train", "classic", "--games", "410", "--level", "normal", "--afresh"
    whole, halves = tmp_path / "whole", tmp_path / "halves"
    whole.mkdir()
    with subprocess.Popen(command(halves, *words), stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline().startswith("40 of 410 games")
        process.send_signal(signal.SIGINT)
        assert "The same command goes on from there." in process.stdout.read()
    assert process.returncode == 130
    assert "whose seed was 1, not 2" in run(halves, *words, "--seed", "2").stderr
    assert run(halves, *words).stdout.startswith("Resuming after")
    assert run(whole, *words).returncode == 0
    one, other = (np.load(folder / "classic-normal.npz")["linear"] for folder in (whole, halves))
    assert one.any()
    assert (one == other).all()


@pytest.mark.parametrize("game", ["classic", "doudizhu"])
def test_an_experts_weights_play_in_the_arena(tmp_path, game):
    advice = run(tmp_path, "train", game, "--games", "20").stdout.splitlines()[-1].split()
    assert "both sides" in run(tmp_path, *advice[1:], "--deals", "1").stdout
    other = {"classic": "doudizhu", "doudizhu": "classic"}[game]
    assert f"has weights for {game}, not for {other}" in run(tmp_path, "arena", other, *advice[3:]).stderr


def test_two_runs_cannot_share_a_folder(tmp_path):
    with FileLock(tmp_path / "classic-expert.lock"):
        assert "another run is training this bot" in run(tmp_path, "train", "classic").stderr
