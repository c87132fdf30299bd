"""A quick run of the simulation, and proof that its auditor can fail."""

import os
import subprocess
import sys
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

from teahouse_protocol import pb
from teahouse_server.games.bobing.game import BobingGame
from teahouse_server.games.doudizhu.game import DoudizhuGame
from teahouse_server.games.doudizhu.scoring import Contract
from teahouse_server.lobby.outbox import Outbox
from teahouse_server.storage import journal
from teahouse_server.table.table import Table
from tests.simulation import player
from tests.simulation.episode import Failed, simulate
from tests.simulation.machine import Crash
from tests.simulation.referee import read_roll

SEED = 2
GAMES = 60


@pytest.fixture(scope="module")
def quick_run():
    """Its figures, and what the same run printed meanwhile in a process with another hash seed."""
    command = [sys.executable, "-m", "tests.simulation", "--seed", str(SEED), "--games", str(GAMES)]
    options = {"cwd": Path(__file__).parents[2], "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | {"PYTHONHASHSEED": "random"}, **options) as other:
        return simulate(SEED, GAMES), other.communicate()[0].splitlines()


def test_a_quick_run_brings_no_complaint(quick_run):
    figures, _ = quick_run

    assert {("doudizhu", "played"), ("doudizhu", "escape"), ("bobing", "played")} <= set(figures.endings)
    assert any("rewarded" in ending for _, ending in figures.endings)
    assert any("party" in ending for _, ending in figures.endings)
    assert {"by player", "by bot", "by trustee", "by offline", "by timeout", "by admin"} == set(figures.moves)
    assert {"failed write", "slow commit", "takeover from a second device"} <= set(figures.faults)
    assert {"files moved away and back", "statement that always fails"} <= set(figures.faults)
    assert set(Crash) & set(figures.faults)
    assert set(figures.checks) == {
        "views",
        "spectators' views",
        "repeated moves",
        "late moves",
        "acts",
        "repeated acts",
        "snapshots against updates",
        "snapshots under auto-play",
    }
    assert {"bobing: final", "bobing: unusual quantities"} <= set(figures.rarities)


def test_a_seed_gives_the_same_run_in_another_process(quick_run):
    figures, printed = quick_run

    assert f"Digest of all that was sent: {figures.digest}" in printed


def test_the_referee_reads_every_roll_as_the_rules_count_them():
    rolls = Counter(read_roll(dice).kind for dice in product(range(1, 7), repeat=6))

    in_order_of_kind = [14_300, 17_400, 9_300, 1_200, 600, 75, 2_500, 720, 4, 360, 150, 30, 2, 15]
    assert [rolls[kind] for kind in sorted(rolls)] == in_order_of_kind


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
    monkeypatch.setattr(Table, "may_escape", lambda table, seat: not table.state.room.party)
    monkeypatch.setattr(player, "GIVE_UP_CHANCE", 0.3)  # only so that it shows sooner


def give_cakes_that_have_run_out(monkeypatch):
    def generous(game, winner, cake):
        game._stock[cake] = max(0, game._stock[cake] - 1)
        winner.cakes[cake] += 1

    monkeypatch.setattr(BobingGame, "_take", generous)


@pytest.mark.parametrize(
    ("plant", "complaint"),
    [
        (announce_before_storing, "an update was sent before it was committed"),
        (show_everyone_the_kitty, "a viewer was sent the kitty"),
        (forget_to_triple_an_open_deal, "a game's score is wrong"),
        (forget_answered_moves, "a repeated move got another answer"),
        (blame_players_for_a_restart, "a player was charged an escape that was not their doing"),
        (give_cakes_that_have_run_out, "cakes were not conserved"),
    ],
)
def test_a_planted_bug_is_caught(monkeypatch, plant, complaint):
    plant(monkeypatch)

    with pytest.raises(Failed) as caught:
        simulate(SEED, games=1000)

    assert caught.value.complaint == complaint
    assert str(caught.value).endswith(f"python -m tests.simulation --seed {caught.value.seed} --games 1")
