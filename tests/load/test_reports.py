"""The series, stalls, the search, and the report of a run that cannot start."""

import argparse
import json
import socket
from collections import Counter

import pytest

from teahouse_client import ClientError
from teahouse_command.subcommands import load
from teahouse_load.arguments import Stage, settings_of
from teahouse_load.figures.recorder import Recorder
from teahouse_load.figures.series import MOST_ROWS, Series
from teahouse_load.figures.stalls import Stall
from teahouse_load.figures.stats import Stats
from teahouse_load.plan import Phase, Plan, TableKind, Thresholds, make_plan
from teahouse_load.reports.html_report import html_report
from teahouse_load.reports.report import Report
from teahouse_load.reports.text_report import text_report
from teahouse_load.reports.verdict import StageResult
from teahouse_load.search import Search

PLAN = Plan((TableKind("doudizhu", 3),), (Stage(800, 1),), thresholds=Thresholds(max_wait_ms=1500))


def parsed(flags, *more):
    load.add_arguments(parser := argparse.ArgumentParser())
    return parser.parse_args([*flags.split(), *map(str, more)])


def series_of(seconds, processes=2):
    """Each process has 3 players, who are away in second 7, and a move a second that takes 5 ms."""
    series = Series()
    for share in range(processes):
        recorder = Recorder(share=share)
        recorder.slot = recorder.slot._replace(phase=Phase.MEASURING)
        for second in range(1, seconds + 1):
            recorder.move_accepted()
            recorder.move_took(0, 0, 0.005)
            recorder.end_interval(second, 0 if second == 7 else 3)
        for slot, interval in recorder.take_news()[0]:
            series.add(slot, interval)
    return series


@pytest.mark.parametrize(("seconds", "width"), [(10, 1), (MOST_ROWS, 1), (3 * MOST_ROWS, 4)])
def test_a_long_run_widens_its_rows_and_still_shows_an_outage(seconds, width):
    rows = series_of(seconds).rows(1)
    assert (len(rows), rows[-1]["t_s"]) == (seconds // width, seconds)
    assert {(row["seconds"], row["moves_per_s"], row["p99_ms"]) for row in rows} == {(width, 2, 5)}
    assert Counter(row["players"] for row in rows) == {0: 1, 6: len(rows) - 1}


def test_long_waits_that_overlap_are_one_stall():
    recorder = Recorder(origin=100)
    recorder.since, recorder.until = 110, 120
    for since, now in ((101, 108), (111, 111.9), (112, 114), (113, 116)):
        recorder.waited(since, now)
    recorder.waited(121, 125, closing_since=120)
    assert recorder.take_news()[1] == [Stall(1, 8), Stall(12, 16)]
    assert recorder.total.longest_stall_s == 3


def test_every_form_of_the_report_tells_of_a_stall():
    stages = [StageResult(PLAN, 0, Stats(longest_stall_s=1))]
    figures = Report(PLAN, stages=stages, series=series_of(10), stalls=[Stall(2, 10.5)]).figures()
    assert figures["stalls"] == [{"at_s": 2, "seconds": 8.5, "measured": True, "unfinished": True}]
    assert "Stalls   8.5 s at 2.0 s" in text_report(figures)
    assert "stall, 8.5 s</text>" in html_report(figures)


def test_what_a_server_says_stays_text_on_the_page():
    report = Report(
        PLAN, server_version="<script>", setup_failures=["<script>"], settings={"room": "<script>"}
    )
    page = html_report(report.figures())
    assert (page.count("&lt;script&gt;"), page.count("<script>")) == (3, 0)


@pytest.mark.parametrize(
    ("capacity", "cpu_share", "tried", "highest", "limited_by"),
    [
        (900, 0, [100, 200, 400, 800], 800, "tables"),
        (330, 0, [100, 200, 400, 300, 350, 325, 337], 325, "server"),
        (330, 1, [100, 200, 400, 300, 350, 325, 337], 325, "driver"),
        (0, 0, [100, 50, 25, 12, 6, 3, 1], 0, "server"),
    ],
)
def test_the_search(capacity, cpu_share, tried, highest, limited_by):
    results = []
    while tables := (search := Search(800, results)).next_tables:
        assert search.limited_by is None
        stats = Stats(tables=tables, longest_stall_s=1 + (tables > capacity), cpu_share=cpu_share)
        stats.latency.add_sample(0.001)
        results.append(StageResult(PLAN, tables, stats))
    assert [each.tables for each in results] == tried
    assert (search.highest_tables, search.limited_by) == (highest, limited_by)


def test_any_number_of_tables_keeps_the_mix():
    plan = make_plan(parsed("--mix doudizhu=30,bobing=10 --tables 8 --seconds 1"))
    assert Counter(plan.table(number)[0].game for number in range(8)) == {"doudizhu": 6, "bobing": 2}
    assert Report(plan).warnings == []
    (warning,) = Report(make_plan(parsed("--mix doudizhu=100,bobing=1 --tables 2 --seconds 1"))).warnings
    assert "to give bobing one" in warning


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--tables 1", "--tables needs --seconds"),
        ("--stages 5", "'5' is no list of tables:seconds"),
        ("--stages 0:1", "each stage is tables:seconds, and '0' is no whole number from 1"),
        ("--stages 5:1 --seconds 1", "neither --seconds nor --search"),
        ("--stages 5:1 --think 3-1", "the shorter time first"),
        ("--stages 5:1 --think 0 --min-rate 5%", "--think 0 asks for no rate"),
        ("--tables 1 --seconds 1 --search", "--search needs a threshold"),
        ("--tables 1 --seconds 1 --search --min-rate 5", "as a percentage"),
    ],
)
def test_flags_that_make_no_sense(flags, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        settings_of(parsed(f"--game bobing {flags}"))
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("user", ["", "ann:se@cret@"])
def test_with_no_server_there_is_still_a_report(tmp_path, capsys, user):
    page = tmp_path / "report.html"
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"ws://{user}127.0.0.1:{unanswered.getsockname()[1]}/ws"
        with pytest.raises(ClientError) as raised:
            load.run(
                parsed("--game bobing --tables 1 --seconds 1 --json --server", address, "--report", page)
            )
    figures = json.loads(printed := capsys.readouterr().out)
    assert (figures["ok"], figures["failed"], figures["failures"]) == (False, "setup", [str(raised.value)])
    assert "cret" not in printed + page.read_text(encoding="utf-8")


def test_a_file_that_cannot_be_written_is_found_out_first(tmp_path):
    flags = "--game bobing --tables 1 --seconds 600"
    with pytest.raises(ClientError, match=r"cannot write .*series\.csv"):
        load.run(parsed(flags, "--csv", tmp_path / "missing" / "series.csv"))
    (script := tmp_path / "script.py").write_text("mine")
    with pytest.raises(ClientError, match="another flag names the same file"):
        load.run(parsed(flags, "--script", script, "--report", script))
    assert script.read_text() == "mine"
