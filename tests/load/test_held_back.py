"""A server that freezes for 8 s of 10, on a fake clock: the moves that it held back are counted."""

import pytest

from teahouse_load.arguments import Stage
from teahouse_load.plan import Plan, TableKind
from teahouse_load.players.table_group import Run, TableGroup
from teahouse_load.strategy import first_hint

ANSWER_S = 0.002


class Game:
    """One table, measured from 0 to 10 s."""

    def __init__(self, think_s, since=0):
        run = Run(Plan((TableKind("doudizhu", 3, ("room",)),), (Stage(1, 10),), think_s=think_s), first_hint)
        self.group, self.recorder, self.stats = TableGroup(run, 0), run.recorder, run.stats
        self.schedule = self.group.schedule
        self.recorder.since, self.recorder.until = since, 10
        self.now = self.made = 0

    def move(self, answer_s=ANSWER_S, *, cut=False):
        due = self.schedule.next_due(self.now)
        sent = max(due, self.now)
        self.now, self.made = sent + answer_s, self.made + 1
        if cut:
            self.schedule.connection_cut(sent)
            self.schedule.connection_restored(self.now)
        self.recorder.move_accepted()
        self.schedule.accepted(self.made, due, sent)
        self.schedule.delivered(self.made, self.now)

    def play_until(self, end, answer_s=ANSWER_S):
        while self.now < end:
            self.move(answer_s)

    def wait(self, seconds):
        """For the reply to a request."""
        self.now += seconds
        self.group.waited(self.now - seconds, self.now)

    def finish(self):
        self.play_until(10)
        self.schedule.close_stage(self.now)


def a_move_waits(game):
    game.move(8)


def a_cut_connection_cannot_resume(game):
    game.move(8, cut=True)


def an_escaper_cannot_sit_down(game):
    game.schedule.start_afresh()
    game.wait(8)


def a_player_escapes_with_the_table_behind(game):
    game.move(8)
    game.schedule.start_afresh()


def three_players_cannot_resume(game):
    for _ in range(2):
        game.group.waited(game.now, game.now + 7.9)
    game.wait(8)


def assert_frozen_for_8_s_of_10(game, think_s):
    """Of moves that fall due evenly, a fifth wait for nothing, and the rest for up to 8 s."""
    latency = game.stats.latency
    assert len(latency) == pytest.approx(10 / (think_s or ANSWER_S), rel=0.03)
    assert [latency.percentile_ms(50), latency.percentile_ms(99)] == pytest.approx([3000, 7900], abs=250)
    assert game.stats.all_moves == game.made


@pytest.mark.parametrize("think_s", [0, 0.1])
@pytest.mark.parametrize(
    "freeze",
    [
        a_move_waits,
        a_cut_connection_cannot_resume,
        an_escaper_cannot_sit_down,
        a_player_escapes_with_the_table_behind,
        three_players_cannot_resume,
    ],
)
def test_a_freeze_is_charged_once_to_every_move_that_it_held_back(freeze, think_s):
    game = Game(think_s)
    game.play_until(1)
    freeze(game)
    game.finish()
    assert_frozen_for_8_s_of_10(game, think_s)


@pytest.mark.parametrize("think_s", [0, 0.004, 0.1])
def test_a_freeze_that_never_ends(think_s):
    game = Game(think_s)
    game.play_until(2)
    game.schedule.next_due(game.now)
    game.wait(8)
    game.schedule.close_stage(game.now)
    assert_frozen_for_8_s_of_10(game, think_s)


@pytest.mark.parametrize("think_s", [0, 0.1])
def test_a_freeze_that_began_in_the_ramp_up(think_s):
    game = Game(think_s)
    game.now = -6
    game.play_until(-5)
    game.schedule.forget_backlog(0)
    game.wait(13)
    game.finish()
    assert_frozen_for_8_s_of_10(game, think_s)


def test_flat_out_freezes_too_short_to_be_stalls_count_as_well():
    game = Game(0)
    for second in range(10):
        game.play_until(second + 0.5)
        game.move(0.5)
    game.finish()
    assert game.stats.latency.percentile_ms(99) > 450


@pytest.mark.parametrize("answer_s", [ANSWER_S, 0.3, 1.5])
def test_a_server_that_keeps_its_pace_holds_nothing_back(answer_s):
    game = Game(0, since=3)
    game.play_until(10, answer_s)
    game.finish()
    assert game.stats.latency.percentile_ms(1) == pytest.approx(1000 * answer_s, rel=0.001)
    assert len(game.stats.latency) <= game.made


@pytest.mark.parametrize("think_s", [0, 0.1])
def test_the_players_own_delays_and_a_hiccup_hold_nothing_back(think_s):
    game = Game(think_s)
    game.play_until(1)
    game.move(0.05)
    game.move(0.4, cut=True)
    game.play_until(3)
    game.schedule.start_afresh()
    game.now += 5  # a turn runs out
    game.finish()
    assert len(game.stats.latency) < game.made
    assert game.stats.latency.percentile_ms(100) == pytest.approx(50, abs=3)
