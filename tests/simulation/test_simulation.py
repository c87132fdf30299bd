"""A quick run of the simulation, and proof that its auditor can fail."""

import hashlib
import os
import subprocess
import sys
from collections import Counter
from itertools import combinations_with_replacement, product

import pytest

from teahouse_protocol import pb
from teahouse_server import app
from teahouse_server.games.bobing.game import BobingGame
from teahouse_server.games.classic.game import ClassicGame
from teahouse_server.games.doudizhu.game import DoudizhuGame
from teahouse_server.games.doudizhu.scoring import Contract
from teahouse_server.lobby.outbox import Outbox
from teahouse_server.storage import journal
from teahouse_server.table.inputs import Mover
from teahouse_server.table.match import Match
from teahouse_server.table.table import Table
from tests.simulation import player
from tests.simulation.episode import Episode, Failed, Figures, simulate
from tests.simulation.games.bobing_referee import read_roll
from tests.simulation.games.classic_plays import SHAPES, read_play
from tests.simulation.machine import Crash
from tests.support.checkout import ROOT

SEED = 2
GAMES = 60
MOST_EPISODES = 60
"""Any change to a bot changes every run, so tests go on to further seeds until they have seen enough."""

MOVERS = {"by player", "by bot", "by trustee", "by offline", "by timeout", "by admin"}
CHECKS = {
    "views",
    "spectators' views",
    "repeated moves",
    "late moves",
    "acts",
    "repeated acts",
    "snapshots against updates",
    "snapshots under auto-play",
}
ENDINGS = {*product(("doudizhu", "classic"), ("played", "escape")), ("bobing", "played")}
FAULTS = {
    "failed write",
    "slow commit",
    "takeover from a second device",
    "files moved away and back",
    "statement that always fails",
}
RARITIES = {
    "bobing: final",
    "bobing: unusual quantities",
    "classic: redeal",
    "classic: bomb",
    "classic: for coins",
    "classic: at a private table",
}


@pytest.fixture(scope="module")
def quick_run():
    """Its figures and digest, and what the same run printed in a process with another hash seed."""
    command = [sys.executable, "-m", "tests.simulation", "--seed", str(SEED), "--games", str(GAMES)]
    options = {"cwd": ROOT, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | {"PYTHONHASHSEED": "random"}, **options) as other:
        figures = simulate(SEED, GAMES)
        return figures, figures.digest, other.communicate()[0].splitlines()


def unseen(figures):
    seen = {*figures.endings, *figures.moves, *figures.faults, *figures.checks, *figures.rarities}
    seen |= {word for word in ("rewarded", "party") for _, ending in figures.endings if word in ending}
    seen |= {"crash" for kind in Crash if kind in figures.faults}
    return {*ENDINGS, *MOVERS, *FAULTS, *CHECKS, *RARITIES, "rewarded", "party", "crash"} - seen


@pytest.mark.slow
def test_a_quick_run_brings_no_complaint(quick_run):
    figures, _, _ = quick_run

    while unseen(figures) and len(figures.digests) < MOST_EPISODES:
        Episode(SEED + len(figures.digests)).run(figures)

    assert not unseen(figures)
    assert set(figures.moves) == MOVERS
    assert set(figures.checks) == CHECKS


@pytest.mark.slow
def test_a_seed_gives_the_same_run_in_another_process(quick_run):
    _, digest, printed = quick_run

    assert f"Digest of all that was sent: {digest}" in printed


def test_the_classic_referee_knows_exactly_the_published_plays():
    tried = {(16, 17)}
    for width, lengths, wing, wings in SHAPES.values():
        for length, low in product(lengths, range(3, 18)):
            body = range(low, low + length)
            others = [rank for rank in range(3, 18) if rank not in body]
            if body[-1] < 18:
                hung = combinations_with_replacement(others, wings * length)
                tried.update(tuple(sorted((*body,) * width + each * wing)) for each in hung)
    in_the_deck = (each for each in tried if each.count(16) < 2 and each.count(17) < 2)
    plays = [each for each in in_the_deck if read_play(list(each))]

    lines = sorted("".join("3456789TJQKA2SX"[rank - 3] for rank in play) + "\n" for play in plays)
    assert len(lines) == 27_471
    digest = hashlib.sha256("".join(lines).encode()).hexdigest()
    assert digest == "b9be095652cc63cfb77f2c64cc1b989d1963eaf0d92a8d80d15787db222e5428"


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
    monkeypatch.setattr(Table, "may_escape", lambda table, seat: not table.state.room.policies.no_escapes)
    monkeypatch.setattr(player, "GIVE_UP_CHANCE", 0.3)  # only so that it shows sooner


def give_cakes_that_have_run_out(monkeypatch):
    def generous(game, winner, cake):
        game._stock[cake] = max(0, game._stock[cake] - 1)
        winner.cakes[cake] += 1

    monkeypatch.setattr(BobingGame, "_take", generous)


def call_every_stand_in_a_trustee(monkeypatch):
    note = Match.note_mover
    monkeypatch.setattr(
        Match,
        "note_mover",
        lambda match, seat, by: note(match, seat, Mover.TRUSTEE if by is Mover.OFFLINE else by),
    )


def show_the_classic_kitty_to_bidders(monkeypatch):
    view = ClassicGame.view

    def careless(game, viewer):
        shown = view(game, viewer)
        shown.classic.kitty[:] = list(game._kitty)
        return shown

    monkeypatch.setattr(ClassicGame, "view", careless)


def let_a_bot_play_for_the_classic_trustee(monkeypatch):
    def eager(rules, view, seat, _why):
        return rules.bot_move(view, seat, pb.BOT_LEVEL_NORMAL)

    monkeypatch.setattr(type(app.GAMES["classic"]), "absent_move", eager)


def failures():
    """One bug can break several promises, and chance decides which of them an episode meets first."""
    for seed in range(SEED, SEED + MOST_EPISODES):
        try:
            Episode(seed).run(Figures())
        except Failed as failure:
            yield failure


@pytest.mark.parametrize(
    ("plant", "complaint"),
    [
        (announce_before_storing, "an update was sent before it was committed"),
        (show_everyone_the_kitty, "a viewer was sent the kitty"),
        (forget_to_triple_an_open_deal, "a game's score is wrong"),
        (forget_answered_moves, "a repeated move got another answer"),
        pytest.param(
            blame_players_for_a_restart,
            "a player was charged an escape that was not their doing",
            marks=pytest.mark.slow,
        ),
        (give_cakes_that_have_run_out, "cakes were not conserved"),
        (show_the_classic_kitty_to_bidders, "a viewer was sent the kitty during the bidding"),
        pytest.param(
            let_a_bot_play_for_the_classic_trustee, "the trustee made the wrong move", marks=pytest.mark.slow
        ),
        (call_every_stand_in_a_trustee, "a result mistakes who moved"),
    ],
)
def test_a_planted_bug_is_caught(monkeypatch, plant, complaint):
    plant(monkeypatch)

    failure = next((each for each in failures() if each.complaint == complaint), None)

    assert failure is not None
    assert str(failure).endswith(f"python -m tests.simulation --seed {failure.seed} --games 1")
