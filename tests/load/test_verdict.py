"""What may be called passed, and what a report says first."""

import re
from dataclasses import replace

import pytest

from teahouse_load.arguments import Stage
from teahouse_load.figures.stalls import Stall
from teahouse_load.figures.stats import Stats
from teahouse_load.plan import Plan, TableKind, Thresholds
from teahouse_load.reports.html_report import html_report
from teahouse_load.reports.report import Report
from teahouse_load.reports.text_report import text_report
from teahouse_load.reports.verdict import StageResult
from teahouse_load.search import Search
from tests.load.test_reports import series_of

PLAIN = Plan((TableKind("doudizhu", 3),), (Stage(8, 1),))
STAGED = replace(PLAIN, stages=(Stage(8, 1), Stage(16, 1)))
SEARCH = replace(PLAIN, search=True, thresholds=Thresholds(max_p99_ms=55))


def measured(plan, tables, latency_s=0.01, *, cut_short=False):
    stats = Stats(tables=tables, moves=tables, measured_s=1)
    stats.latency.add_sample(latency_s)
    return StageResult(plan, tables, stats, cut_short)


def report_of(plan, stages, **more):
    report = Report(plan, stages=stages, **more)
    for stage in stages:
        report.stats.add(stage.stats)
    return report


def finished_search(**more):
    """Each table adds 10 ms, so 5 hold."""
    stages = []
    while tables := Search(8, stages).next_tables:
        stages.append(measured(SEARCH, tables, tables / 100))
    return report_of(SEARCH, stages, series=series_of(5), **more).figures()


def tiles(page):
    return {name: value for value, name in re.findall(r"<div><b>(.*?)</b><span>(.*?)</span>", page)}


@pytest.mark.parametrize(
    ("plan", "stages", "settings", "failure"),
    [
        (PLAIN, [], {}, "before it timed a move"),
        (PLAIN, [StageResult(PLAIN, 8, Stats(), cut_short=True)], {}, "before it timed a move"),
        (SEARCH, [StageResult(SEARCH, 1, Stats(measured_s=0.01), True)], {}, "before it timed a move"),
        (STAGED, [measured(STAGED, 8)], {}, "before it measured stage 2 of 2"),
        (SEARCH, [measured(SEARCH, 1)], {}, "before the search had its answer"),
        (PLAIN, [measured(PLAIN, 8)], {"tournament": True}, "before the tournament could be checked"),
    ],
)
def test_a_run_that_is_stopped_too_early_has_not_passed(plan, stages, settings, failure):
    figures = report_of(plan, stages, settings=settings, interrupted=True).figures()
    assert (figures["ok"], figures["failed"]) == (False, "interrupted")
    assert figures["failures"] == [f"the run ended {failure}"]
    assert all(stage["timed_moves"] for stage in figures["stages"] if stage["ok"])
    assert text_report(figures).endswith("Result   STOPPED EARLY")
    assert "<title>Teahouse load test: stopped early</title>" in html_report(figures)


def test_a_run_that_is_stopped_while_it_measures_is_judged_on_that():
    assert report_of(PLAIN, [measured(PLAIN, 8, cut_short=True)], interrupted=True).figures()["ok"]


def test_a_search_that_loses_its_server_has_failed():
    assert report_of(SEARCH, [measured(SEARCH, 1)]).failed == "server"


def test_a_stage_that_times_nothing_fails_with_no_threshold():
    stages = [measured(STAGED, 8), StageResult(STAGED, 16, Stats(tables=16, measured_s=1))]
    assert report_of(STAGED, stages).failures == [
        "stage 2 (16 tables): no move was timed; measure for longer, or lower --think"
    ]


def test_a_searchs_report_starts_with_its_answer_and_latency_against_load():
    figures = finished_search()
    page, answer = html_report(figures), "The highest load that held is 5 tables."
    assert text_report(figures).startswith(f"Search   {answer}")
    order = [answer, "<figure><figcaption><b>Latency against load", 'class="figures"', "Stages", "Over time"]
    body = page.partition("</style>")[2]
    assert sorted(order, key=body.index) == order
    assert body.index("<figure>") == body.index(order[1])


def test_a_searchs_headline_is_of_the_load_that_held():
    figures = finished_search()
    shown = tiles(html_report(figures))
    assert (shown["moves a second"], round(float(shown["p99, ms"]))) == ("5", 50)
    assert "Latency  p50 50.0 ms, p90 50.0 ms, p99 50.0 ms" in text_report(figures)
    assert round(figures["p99_ms"]) == 80


@pytest.mark.parametrize("search", [False, True])
def test_the_longest_wait_on_the_page_is_no_shorter_than_a_stall(search):
    stalls = [Stall(20, 21.3)]
    plain = report_of(PLAIN, [measured(PLAIN, 8, 0.085)], stalls=stalls).figures()
    shown = tiles(html_report(finished_search(stalls=stalls) if search else plain))
    assert [value for name, value in shown.items() if name.startswith("longest wait")] == ["1,300"]


def test_the_warning_says_when_the_longest_stall_was_not_measured():
    stalls = [Stall(1, 2), Stall(20, 21.3)]
    (warning,) = report_of(PLAIN, [measured(PLAIN, 8)], series=series_of(5), stalls=stalls).warnings
    assert "the longest for 1.3 s, 20.0 s into the run; that was outside the measured time" in warning
