"""A whole game of each kind, with a reload in it, in WebKitGTK (the nearest to Safari) and in Firefox."""

import json
import os
import time
from pathlib import Path

import pytest

from tests.support.browser.other_engines import PATIENCE_S, firefox, webkit
from tests.support.real.processes import Server

pytestmark = pytest.mark.skipif(not os.environ.get("BROWSER_TESTS"), reason="run make test-browser")
SETTINGS = """
durations = { bot_pause = 0.05 }
[[rooms]]
id = "doudizhu"
game = "doudizhu"
seats = 3
bots = true
[[rooms]]
id = "classic"
game = "classic"
seats = 3
bots = true
[[rooms]]
id = "bobing"
game = "bobing"
seats = 2
bots = true
options = { count_yixiu = 3, count_erju = 1, count_sijin = 0, count_sanhong = 0, count_duitang = 0 }
"""
MOVES = (".controls .gold:enabled", ".controls .button:enabled:nth-child(2)", ".bobing-turn .gold")
"""The first that is offered: play or bid, ask for a hint, or roll."""
NOTE_ERRORS = "(window.errors = [], addEventListener('error', (event) => errors.push(event.message)))"


@pytest.fixture(params=[webkit, firefox])
def engine(request, tmp_path):
    with request.param(tmp_path) as engine:
        yield engine


def middle_of(engine, *selectors):
    return engine.run(
        f"""{json.dumps(selectors)}.map((each) => document.querySelector(each)?.getBoundingClientRect())
            .filter((box) => box?.width).map((box) => [box.x + box.width / 2, box.y + box.height / 2])[0]"""
    )


def wait_for(engine, *selectors):
    give_up_at = time.monotonic() + PATIENCE_S
    while not (middle := middle_of(engine, *selectors)):
        assert time.monotonic() < give_up_at, engine.run("document.body.innerText")
        time.sleep(0.05)
    return middle


@pytest.mark.parametrize("game", ["doudizhu", "classic", "bobing"])
def test_a_whole_game(engine, tmp_path, game):
    (settings := tmp_path / "settings.toml").write_text(SETTINGS)
    with Server(tmp_path, "--config", settings) as server:
        engine.open(url := f"http://{server.address}/#/tables/{game}")
        engine.tap(*wait_for(engine, "[type=submit]"))
        engine.tap(*wait_for(engine, ".page-body .row > .grow.button:not(.primary)"))
        engine.run(NOTE_ERRORS)
        taps, result = 0, ".between-games .panel.stack"
        while wait_for(engine, result, *MOVES) and not middle_of(engine, result):
            if middle := middle_of(engine, *MOVES):
                engine.tap(*middle)
                taps += 1
            if taps == 2 and middle:
                assert engine.run("errors") == []
                engine.run("(addEventListener('beforeunload', (e) => e.stopImmediatePropagation(), true), 0)")
                engine.open(url.partition("#")[0])
                engine.run(NOTE_ERRORS)
                if folder := os.environ.get("SCREENSHOTS"):
                    wait_for(engine, result, *MOVES)
                    Path(folder, f"{type(engine).__name__}-{game}.png").write_bytes(engine.screenshot())
            time.sleep(0.1)
        assert engine.run("errors") == []
        assert "1 results" in server.audit().stdout and taps > 2
        assert "void" not in engine.run("document.body.innerText")
    assert "Traceback" not in server.log.read_text()
