from random import Random

import pytest

from teahouse_client.load.histogram import Histogram
from teahouse_client.load.plan import Plan
from teahouse_client.load.report import Report
from teahouse_client.load.schedule import Schedule
from teahouse_client.load.stats import ErrorKind, Stats


def histogram_of(seconds):
    histogram = Histogram()
    for each in seconds:
        histogram.add_sample(each)
    return histogram


@pytest.mark.parametrize("percent", [1, 50, 99, 99.9, 100])
def test_percentiles_have_three_figures_at_any_scale(percent):
    rng = Random(1)
    values = [10 ** rng.uniform(-3, 4) for _ in range(2000)]
    merged = histogram_of(values[:700])
    merged.add(histogram_of(values[700:]))
    exact_ms = 1000 * sorted(values)[round(20 * percent) - 1]
    assert merged.percentile_ms(percent) == pytest.approx(exact_ms, rel=0.001)


def test_a_stall_is_charged_to_every_move_that_it_held_up():
    stats = Stats()
    schedule = Schedule(1, Random(0), stats)
    first = schedule.next_due(0)
    back = first + 4
    for seq, due in enumerate([first, *(schedule.next_due(back) for _ in range(3))], 1):
        schedule.accepted(seq, due, back)
        schedule.delivered(seq, back)
    spread = [stats.latency.percentile_ms(percent) for percent in (25, 50, 75, 100)]
    assert spread == pytest.approx([1000, 2000, 3000, 4000], rel=0.001)


def test_flat_out_a_move_is_due_at_once_and_is_timed_to_the_last_seat():
    stats = Stats()
    schedule = Schedule(0, Random(0), stats)
    assert [schedule.next_due(3), schedule.next_due(5)] == [3, 5]
    schedule.accepted(7, 5, 5)
    schedule.delivered(6, 5.001)
    assert stats.latency.percentile_ms(100) is None
    schedule.delivered(7, 5.002)
    assert stats.latency.percentile_ms(100) == 2


def test_a_cut_connection_excuses_its_own_delay_and_no_more():
    stats = Stats()
    schedule = Schedule(1, Random(0), stats)
    due = schedule.next_due(0)
    schedule.connection_cut(due + 10)
    schedule.connection_restored(due + 12)
    schedule.accepted(1, due, due + 10)
    schedule.delivered(1, due + 12)
    assert (len(stats.latency), len(stats.dropped_latency)) == (0, 1)
    assert schedule.next_due(due + 12) == pytest.approx(due + 3)


def report_of(stats, **limits):
    return Report(Plan((), "doudizhu", ("doudizhu-3",), tables=2, seats=3, seconds=1, **limits), stats)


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
