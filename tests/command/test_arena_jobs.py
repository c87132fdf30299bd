"""`teahouse arena`: its jobs, its progress, and its end by a signal."""

import json
import sys
from itertools import count
from pathlib import Path

import pytest

from teahouse_command.main import main
from tests.support.busy_bot import stop_while_busy


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("flags", "status", "games"),
    [
        ("--player random --against easy --roles --first-deal 2 --json", 0, 10),
        ("--player fails.py --against easy --side farmer", 1, 3),
    ],
)
def test_jobs_change_neither_the_figures_nor_the_export_nor_a_failure(flags, status, games, capsys):
    Path("fails.py").write_text("def choose(table, hints): return table.game.id < '1/3' and hints.moves[0]")
    runs = []
    for jobs in ("1", "2"):
        assert (
            main(["arena", "classic", "--deals", "5", *flags.split(), "--jobs", jobs, "--export", jobs])
            == status
        )
        runs.append((capsys.readouterr(), Path(jobs).read_text()))
    assert runs[0] == runs[1]
    assert len(runs[0][1].splitlines()) == games


def test_jobs_have_a_limit(capsys):
    with pytest.raises(SystemExit):
        main(["arena", "classic", "--jobs", "65"])
    assert "from 1 to 64" in capsys.readouterr().err


@pytest.mark.parametrize("terminal", [False, True])
def test_a_long_run_shows_its_progress_apart_from_the_figures(terminal, monkeypatch, capsys):
    monkeypatch.setattr("teahouse_command.progress.monotonic", count(0, 5).__next__)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    assert main(["arena", "classic", "--player", "easy", "--against", "easy", "--deals", "3", "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["deals"] == 3
    assert "1 of 3 deals in 0:00:10, 0:00:20 left" in err
    assert err.endswith("   \r" if terminal else "left\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "jobs", "player"),
    [("SIGTERM", 1, "program"), ("SIGHUP", 1, "program"), ("SIGINT", 2, "program"), ("SIGTERM", 2, "file")],
)
def test_a_signal_ends_the_jobs_and_their_busy_players(name, jobs, player):
    stop_while_busy(
        ["arena", "classic", "--jobs", str(jobs)] if jobs > 1 else ["arena", "classic"], name, player, jobs
    )
