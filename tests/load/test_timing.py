from itertools import pairwise
from math import inf
from random import Random

import pytest

from teahouse_load.arguments import Rate, Stage
from teahouse_load.figures.histogram import Histogram
from teahouse_load.figures.recorder import Recorder
from teahouse_load.figures.stats import ErrorKind, Stats
from teahouse_load.plan import Plan, TableKind, Thresholds
from teahouse_load.players.schedule import Schedule
from teahouse_load.reports.report import Report
from teahouse_load.reports.verdict import StageResult


def histogram_of(seconds):
    histogram = Histogram()
    for each in seconds:
        histogram.add_sample(each)
    return histogram


def measured_schedule(think_s, spread_s=0, until=100):
    recorder = Recorder()
    recorder.since, recorder.until = 0, until
    return Schedule(think_s, Random(0), recorder, spread_s), recorder.total


@pytest.mark.parametrize("percent", [1, 50, 99, 99.9, 100])
def test_percentiles_have_three_figures_at_any_scale(percent):
    rng = Random(1)
    values = [10 ** rng.uniform(-3, 4) for _ in range(2000)]
    merged = histogram_of(values[:700])
    merged.add(histogram_of(values[700:]))
    exact_ms = 1000 * sorted(values)[round(20 * percent) - 1]
    assert merged.percentile_ms(percent) == pytest.approx(exact_ms, rel=0.001)


def test_a_stall_is_charged_to_every_move_that_it_held_up():
    schedule, stats = measured_schedule(1)
    first = schedule.next_due(0)
    back = first + 4
    for seq, due in enumerate([first, *(schedule.next_due(back) for _ in range(3))], 1):
        schedule.accepted(seq, due, back)
        schedule.delivered(seq, back)
    spread = [stats.latency.percentile_ms(percent) for percent in (25, 50, 75, 100)]
    assert spread == pytest.approx([1000, 2000, 3000, 4000], rel=0.001)


def test_flat_out_a_move_is_due_at_once_and_is_timed_to_the_last_seat():
    schedule, stats = measured_schedule(0)
    assert [schedule.next_due(3), schedule.next_due(5)] == [3, 5]
    schedule.accepted(7, 5, 5)
    schedule.delivered(6, 5.001)
    assert stats.latency.percentile_ms(100) is None
    schedule.delivered(7, 5.002)
    assert stats.latency.percentile_ms(100) == 2


def test_a_cut_connection_excuses_its_own_delay_and_no_more():
    schedule, stats = measured_schedule(1)
    due = schedule.next_due(0)
    schedule.connection_cut(due + 10)
    schedule.connection_restored(due + 12)
    schedule.accepted(1, due, due + 10)
    schedule.delivered(1, due + 12)
    assert (len(stats.latency), len(stats.dropped_latency)) == (0, 1)
    assert schedule.next_due(due + 12) == pytest.approx(due + 3)


def test_think_time_varies_over_its_range():
    schedule, _ = measured_schedule(2, spread_s=1)
    gaps = [later - due for due, later in pairwise(schedule.next_due(0) for _ in range(500))]
    assert 1 <= min(gaps) < 1.05
    assert 2.95 < max(gaps) <= 3


def test_a_stage_is_charged_with_its_backlog_and_the_next_is_not():
    schedule, stats = measured_schedule(1, until=5)
    due = schedule.next_due(0)
    schedule.accepted(1, due, due)
    schedule.close_stage(6)
    assert len(stats.latency) == 5
    assert stats.longest_wait_ms == pytest.approx(1000 * (6 - due), rel=0.001)
    assert schedule.next_due(7) >= 7


def test_latency_counts_from_a_stages_start_and_a_stall_counts_whole():
    recorder = Recorder()
    recorder.since, recorder.until = 10, 14
    recorder.move_took(6, 11, 11.5)
    recorder.waited(6, 11.5)
    assert recorder.stage.latency.percentile_ms(100) == pytest.approx(1500, rel=0.001)
    assert recorder.stage.longest_wait_ms == 5500


def test_tables_that_close_between_stages_are_owed_nothing():
    schedule, stats = measured_schedule(1, until=inf)
    schedule.next_due(0)
    schedule.close_stage(9)
    assert not stats.latency


def test_only_a_table_that_is_behind_starts_a_new_schedule():
    schedule, _ = measured_schedule(1)
    due = schedule.next_due(0)
    schedule.forget_backlog(due + 0.5)
    assert schedule.next_due(due + 0.5) == due + 1
    schedule.forget_backlog(9)
    assert 9 <= schedule.next_due(9) <= 10


def report_of(stats, **limits):
    plan = Plan((TableKind("doudizhu", 3),), (Stage(2, 1),), think_s=0.1, thresholds=Thresholds(**limits))
    return Report(plan, stats, [StageResult(plan, 2, stats)])


@pytest.mark.parametrize(
    ("met", "missed", "failure"),
    [
        ({"max_p999_ms": 2}, {"max_p999_ms": 1}, "p99.9 is 2 ms, over --max-p999-ms 1"),
        ({"max_wait_ms": 3000}, {"max_wait_ms": 9}, "the longest wait is 3000 ms, over --max-wait-ms 9"),
        (
            {"min_rate": Rate(18, False)},
            {"min_rate": Rate(19, False)},
            "the rate is 18.0 moves a second, under --min-rate 19",
        ),
        (
            {"min_rate": Rate(90, True)},
            {"min_rate": Rate(95, True)},
            "the rate is 18.0 moves a second, under --min-rate 95% of 20.0",
        ),
    ],
)
def test_thresholds(met, missed, failure):
    latency = histogram_of([0.001] * 995 + [0.002] * 5)
    stats = Stats(tables=2, latency=latency, moves=18, measured_s=1, longest_stall_s=3)
    assert report_of(stats, **met).failed is None
    assert (report_of(stats, **missed).failures, report_of(stats, **missed).failed) == ([failure], "server")


@pytest.mark.parametrize(("due", "stall_s", "ok"), [(15, 0, True), (20, 0, False), (15, 1, False)])
def test_a_share_of_the_rate_is_of_the_moves_that_fell_due(due, stall_s, ok):
    stats = Stats(tables=2, latency=histogram_of([0.001] * due), moves=15, measured_s=1)
    stats.longest_stall_s = stall_s
    assert report_of(stats, min_rate=Rate(95, True)).stages[0].ok == ok


def test_a_stage_that_was_stopped_before_measuring_misses_nothing():
    plan = report_of(Stats(), max_p99_ms=1, min_rate=Rate(90, True)).plan
    assert StageResult(plan, 2, Stats(), cut_short=True).misses == []


def test_what_fails_a_run():
    stats = Stats(tables=2, latency=histogram_of([0.001] * 9 + [0.002]))
    assert report_of(stats, max_p50_ms=1, max_p99_ms=2).failures == []
    assert report_of(stats, max_p99_ms=1.5).failures == ["p99 is 2 ms, over --max-p99-ms 1.5"]
    assert report_of(Stats(tables=1), max_p50_ms=5).failures == [
        "only 1 of the 2 tables got a game going",
        "no move was timed, so --max-p50-ms cannot be met",
    ]
    other = Stats()
    other.add_error(ErrorKind.GAP, "\x1b[2J", 2)
    stats.add(other)
    stats.add(other)
    assert report_of(stats).failures == ["gap (4): ?[2J"]


@pytest.mark.parametrize("stats", [Stats(cpu_share=0.95), Stats(lag=histogram_of([0.1]))])
def test_a_driver_that_falls_behind_says_so(stats):
    assert report_of(Stats(cpu_share=0.5, lag=histogram_of([0.001]))).warnings == []
    assert report_of(stats).warnings[0].startswith("the driver could not keep pace")
