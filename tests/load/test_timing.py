from random import Random

import pytest

from teahouse_client.load.histogram import Histogram
from teahouse_client.load.pace import Pace
from teahouse_client.load.plan import Plan
from teahouse_client.load.report import Report
from teahouse_client.load.tally import Fault, Tally


def histogram_of(seconds):
    histogram = Histogram()
    for each in seconds:
        histogram.record(each)
    return histogram


@pytest.mark.parametrize("percent", [1, 50, 99, 99.9, 100])
def test_percentiles_have_three_figures_at_any_scale(percent):
    chance = Random(1)
    values = [10 ** chance.uniform(-3, 4) for _ in range(2000)]
    merged = histogram_of(values[:700])
    merged.add(histogram_of(values[700:]))
    exact_ms = 1000 * sorted(values)[round(20 * percent) - 1]
    assert merged.percentile_ms(percent) == pytest.approx(exact_ms, rel=0.001)


def test_a_stall_is_charged_to_every_move_that_it_held_up():
    tally = Tally()
    pace = Pace(1, Random(0), tally)
    first = pace.next_due(0)
    back = first + 4
    for seq, due in enumerate([first, *(pace.next_due(back) for _ in range(3))], 1):
        pace.accepted(seq, due, back)
        pace.delivered(seq, back)
    spread = [tally.latency.percentile_ms(percent) for percent in (25, 50, 75, 100)]
    assert spread == pytest.approx([1000, 2000, 3000, 4000], rel=0.001)


def test_flat_out_a_move_is_due_at_once_and_is_timed_to_the_last_seat():
    tally = Tally()
    pace = Pace(0, Random(0), tally)
    assert [pace.next_due(3), pace.next_due(5)] == [3, 5]
    pace.accepted(7, 5, 5)
    pace.delivered(6, 5.001)
    assert tally.latency.percentile_ms(100) is None
    pace.delivered(7, 5.002)
    assert tally.latency.percentile_ms(100) == 2


def test_a_cut_link_excuses_its_own_delay_and_no_more():
    tally = Tally()
    pace = Pace(1, Random(0), tally)
    due = pace.next_due(0)
    pace.link_cut(due + 10)
    pace.link_mended(due + 12)
    pace.accepted(1, due, due + 10)
    pace.delivered(1, due + 12)
    assert (len(tally.latency), len(tally.dropped_latency)) == (0, 1)
    assert pace.next_due(due + 12) == pytest.approx(due + 3)


def report_of(tally, **limits):
    return Report(Plan((), "doudizhu", ("doudizhu-3",), tables=2, seats=3, seconds=1, **limits), tally)


def test_what_fails_a_run():
    tally = Tally(tables=2, latency=histogram_of([0.001] * 9 + [0.002]))
    assert report_of(tally, max_p50_ms=1, max_p99_ms=2).failures == []
    assert report_of(tally, max_p99_ms=1.5).failures == ["p99 is 2 ms, over --max-p99-ms 1.5"]
    assert report_of(Tally(tables=1), max_p50_ms=5).failures == [
        "only 1 of the 2 tables got a game going",
        "no move was timed, so --max-p50-ms cannot be met",
    ]
    other = Tally()
    other.fault(Fault.GAP, "\x1b[2J", 2)
    tally.add(other)
    tally.add(other)
    assert report_of(tally).failures == ["gap (4): ?[2J"]


@pytest.mark.parametrize("tally", [Tally(cpu_share=0.95), Tally(lag=histogram_of([0.1]))])
def test_a_driver_that_falls_behind_says_so(tally):
    assert report_of(Tally(cpu_share=0.5, lag=histogram_of([0.001]))).warnings == []
    assert report_of(tally).warnings[0].startswith("the driver could not keep pace")
