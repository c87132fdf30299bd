"""A quick run of the simulation, and proof that its auditor can fail."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from teahouse_protocol import pb
from teahouse_server.games.doudizhu.game import DoudizhuGame
from teahouse_server.games.doudizhu.scoring import Contract
from teahouse_server.lobby.visitor import Outbox
from teahouse_server.storage import journal
from teahouse_server.table.table import Table
from tests.simulation import player
from tests.simulation.episode import Failed, simulate
from tests.simulation.machine import Crash

SEED = 1


def test_a_quick_run_brings_no_complaint():
    figures = simulate(SEED, games=120)

    assert {"played", "escape by quitting", "escape by absence"} <= set(figures.endings)
    assert set(figures.moves) == {"by player", "by bot", "by trustee", "by offline", "by timeout"}
    assert {"failed write", "slow commit", "takeover from a second device"} <= set(figures.faults)
    assert set(Crash) & set(figures.faults)
    assert set(figures.checks) == {"views", "repeated moves", "late moves", "snapshots against updates"}


def test_a_seed_gives_the_same_run_in_another_process():
    command = [sys.executable, "-m", "tests.simulation", "--seed", str(SEED), "--games", "1"]
    options = {"cwd": Path(__file__).parents[2], "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen(command, env=os.environ | {"PYTHONHASHSEED": "1"}, **options) as one,
        subprocess.Popen(command, env=os.environ | {"PYTHONHASHSEED": "2"}, **options) as other,
    ):
        *first, _time = one.communicate()[0].splitlines()
        *second, _time = other.communicate()[0].splitlines()

    assert first[-1].startswith("Digest of all that was sent: ")
    assert first == second


def announce_before_storing(monkeypatch):
    post = Outbox.post

    def hasty(outbox, link, message):
        if pb.ServerMessage.FromString(message).reply.HasField("move_accepted"):
            link.send(message)
        else:
            post(outbox, link, message)

    monkeypatch.setattr(Outbox, "post", hasty)


def show_everyone_the_kitty(monkeypatch):
    monkeypatch.setattr(DoudizhuGame, "_has_held_kitty", lambda game, viewer: True)


def forget_to_triple_an_open_deal(monkeypatch):
    monkeypatch.setattr(Contract, "_unit", property(lambda contract: contract.stake))


def forget_answered_moves(monkeypatch):
    monkeypatch.setattr(journal, "find_answer", lambda *_: None)


def blame_players_for_a_restart(monkeypatch):
    monkeypatch.setattr(Table, "may_escape", lambda table, seat: True)
    monkeypatch.setattr(player, "GIVE_UP_CHANCE", 0.3)  # only so that it shows sooner


@pytest.mark.parametrize(
    ("plant", "complaint"),
    [
        (announce_before_storing, "an update was sent before it was committed"),
        (show_everyone_the_kitty, "a viewer was sent the kitty"),
        (forget_to_triple_an_open_deal, "a game's score is wrong"),
        (forget_answered_moves, "a repeated move got another answer"),
        (blame_players_for_a_restart, "a player was charged an escape that was not their doing"),
    ],
)
def test_a_planted_bug_is_caught(monkeypatch, plant, complaint):
    plant(monkeypatch)

    with pytest.raises(Failed) as caught:
        simulate(SEED, games=1000)

    assert caught.value.complaint == complaint
    assert str(caught.value).endswith(f"python -m tests.simulation --seed {caught.value.seed} --games 1")
