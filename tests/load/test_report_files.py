"""Where `--report` and `--csv` write. The script is missing, so each run ends as soon as it has its files."""

import os
from pathlib import Path

import pytest

from teahouse_client import ClientError
from teahouse_command.subcommands import load
from tests.load.test_reports import parsed

BEGINNINGS = {"--report": "<!doctype html>", "--csv": "t_s,seconds,"}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names():
    return [each.name for each in Path().iterdir()]


def run(flags, cause="missing.py"):
    with pytest.raises((ClientError, OSError), match=cause):
        load.run(parsed(f"--game bobing --tables 1 --seconds 600 --script missing.py {flags}"))


@pytest.mark.parametrize("flag", BEGINNINGS)
def test_a_file_is_replaced_only_with_force(flag):
    (file := Path("out")).write_text("mine")
    run(f"{flag} out", "out exists; choose another name, or replace it with --force")
    assert file.read_text() == "mine"
    run(f"{flag} out --force")
    assert file.read_text(encoding="utf-8").startswith(BEGINNINGS[flag])


@pytest.mark.parametrize("flag", BEGINNINGS)
def test_a_dash_is_standard_output(flag, capsys):
    run(f"{flag} -")
    assert capsys.readouterr().out.startswith(BEGINNINGS[flag])
    assert names() == []
    run(f"{flag} ./-")
    assert (capsys.readouterr().out, names()) == ("", ["-"])


@pytest.mark.parametrize("flags", ["--csv - --json", "--report - --json", "--report - --csv -"])
def test_standard_output_takes_one_form(flags, capsys):
    with pytest.raises(SystemExit, match="2"):
        run(flags)
    assert "only one of --json, --report - and --csv -" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--report new --csv nowhere/out", "cannot write nowhere.out"),
        ("--report old --csv nowhere/out --force", "cannot write nowhere.out"),
        ("--report new --csv old", "old exists"),
        ("--report new --csv ./new", "another flag names the same file"),
        ("--report old --csv old --force", "another flag names the same file"),
        ("--report old --ca old --force", "another flag names the same file"),
        ("--report new --csv . --force", r"cannot write \."),
    ],
)
def test_a_refusal_leaves_every_file_as_it_was(flags, cause):
    Path("old").write_text("mine")
    run(flags, cause)
    assert (names(), Path("old").read_text()) == (["old"], "mine")


def test_a_device_needs_no_force():
    run(f"--csv {os.devnull}")
