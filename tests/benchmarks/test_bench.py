"""The benchmark's own arithmetic. Nothing here is timed."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.benchmarks.bench import peak, report, series
from tests.benchmarks.bench.parts import Part
from tests.benchmarks.bench.players.driver import Window
from tests.benchmarks.bench.players.wire import Failure
from tests.benchmarks.bench.servers import DATABASE, Server, checkpoints
from tests.benchmarks.bench.targets import TARGETS, in_each


def target(what):
    return next(each for each in TARGETS if each.what.startswith(what))


def test_a_ratio_is_taken_within_each_run_that_has_both_figures():
    runs = [
        {"steady": {"teahouse": {"p50_ms": ours}, "release": {"p50_ms": theirs}}}
        for ours, theirs in ((1, 4), (6, 20), (9, 10))
    ]
    values = in_each([*runs, {"steady": {"teahouse": {"p50_ms": 99}}}], target("p50").figure)
    assert values == [0.25, 0.3, 0.9]
    assert replace(target("p50"), limit=0.35).met(values)  # the ratio of the medians, 0.6, would miss
    assert report.spread(values, ".2f") == "0.30 (0.25–0.90)"


@pytest.mark.parametrize(("ours", "theirs", "met"), [(101, 100, True), (100, 100, False), (0, 0, False)])
def test_the_highest_rate_must_be_above_the_peers(ours, theirs, met):
    run = {"peak": {"teahouse": {"rate": ours}, "boardgame.io": {"rate": theirs}}}
    assert (
        target("Highest rate, × boardgame").met(in_each([run], target("Highest rate, × boardgame").figure))
        is met
    )


def driver_that_holds(most, driver_share=0.3):
    def play(rate, _seconds, _each_turn):
        return Window(rate, rate, 0, 0, 0, 1, 10 if rate <= most else 500, 500, 0.95, driver_share)

    return SimpleNamespace(play=play, tables=range(1000))


@pytest.mark.parametrize("guess", [1200, 2900, 3100, 7000])
def test_the_search_closes_in_on_the_highest_rate(guess):
    found = peak.search(driver_that_holds(3000), guess, 3)
    assert 3000 / peak.PRECISION <= found.rate <= 3000
    assert found.limit == "the server's CPU"


def test_the_search_says_when_the_driver_is_the_limit():
    assert peak.search(driver_that_holds(3000, driver_share=0.97), 2900, 3).limit == "THE DRIVER"


def test_the_search_stops_before_a_turns_clock_could_run_out():
    found = peak.search(driver_that_holds(0), 300, 3)
    assert (found.rate, [trial.rate for trial in found.trials]) == (0, [300, 259, 200])


def test_a_series_rotates_its_servers_saves_as_it_goes_and_outlives_a_failure(tmp_path, monkeypatch):
    order, saved = [], tmp_path / "figures.json"

    def measurement(server, _options, _last_run):
        order.append(server)
        if len(order) == 5:
            raise KeyboardInterrupt
        yield "steady", {"number": len(order)}
        if len(order) == 3:
            raise Failure("a move was lost")

    monkeypatch.setattr(series, "MEASUREMENTS", {(Part.STEADY,): measurement})
    options = SimpleNamespace(runs=3, save=saved, wants=lambda _, server: server in ("teahouse", "release"))
    with pytest.raises(KeyboardInterrupt):
        series.measure({"runs": [], "failures": []}, options)
    assert order == ["teahouse", "release", "release", "teahouse", "teahouse"]
    assert json.loads(saved.read_text()) == {
        "runs": [
            {"steady": {"teahouse": {"number": 1}, "release": {"number": 2}}},
            {"steady": {"teahouse": {"number": 4}}},
        ],
        "failures": ["Run 2, release, steady: a move was lost"],
    }


def test_named_servers_replace_a_parts_usual_ones():
    def measured(part, chosen):
        return [server for server in Server if series.takes_part(part, server, chosen)]

    assert measured(Part.STALL, None) == ["teahouse"]
    assert measured(Part.STALL, ["release", "colyseus"]) == ["release"]
    assert measured(Part.PEAK, None) == [server for server in Server if server != "autobahn"]
    assert measured(Part.PEAK, ["autobahn"]) == ["autobahn"]


def test_checkpoints_are_counted_from_the_logs_header(tmp_path):
    with closing(sqlite3.connect(tmp_path / DATABASE, isolation_level=None)) as database:
        database.executescript("PRAGMA synchronous=OFF; PRAGMA journal_mode=WAL; CREATE TABLE moves (seq)")
        before = checkpoints(tmp_path)
        for _ in range(3):
            database.executescript("PRAGMA wal_checkpoint; INSERT INTO moves VALUES (1), (2)")
        assert (checkpoints(tmp_path) - before) % 2**32 == 3
