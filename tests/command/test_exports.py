"""Exported games in `teahouse replay --file`, and `teahouse export-games` with a room that is not there."""

import json
from pathlib import Path

import pytest

from teahouse_command.main import main
from tests.support.real.processes import Server

NOWHERE = "ws://127.0.0.1:1"
"""A file is replayed with no server."""


@pytest.fixture
def exported(teahouse, tmp_path, monkeypatch, capsys):
    """Gives the two games of one deal, which are also in games.jsonl."""
    monkeypatch.chdir(tmp_path)

    def export(words="classic"):
        flags = "--player easy --against first-hint --deals 1 --export games.jsonl"
        assert main(["arena", *words.split(), *flags.split()]) == 0
        capsys.readouterr()
        return [json.loads(line) for line in Path("games.jsonl").read_text("utf-8").splitlines()]

    return export


@pytest.fixture
def replay(teahouse):
    return lambda *words: teahouse(NOWHERE, "replay", "--file", "games.jsonl", *words)


@pytest.mark.parametrize("words", ["classic", "classic --roles", "doudizhu", "doudizhu --seats 4 --roles"])
def test_an_arenas_export_is_replayed(exported, replay, words):
    record = exported(words)[0]
    status, printed = replay()
    assert status == 0, printed
    steps = len(record["moves"]) + 2
    assert f"step {steps} of {steps}" in printed
    assert "games.jsonl has 2 games" in printed
    first_step = printed.partition("step 2 of")[0]
    assert ("is the landlord" in first_step) == ("--roles" not in words)


def test_a_game_is_chosen_by_its_line(exported, replay):
    records = exported()
    status, listed = replay("--list")
    assert status == 0
    assert [line.split()[:3] for line in listed.splitlines()] == [[n, "1/0", "classic"] for n in "12"]
    assert f"of {len(records[1]['moves']) + 2}\n" in replay("--line", "2")[1]
    assert replay("--line", "3") == (1, "teahouse: games.jsonl has no game on line 3")


def test_a_file_from_windows_is_read_up_to_where_it_is_cut_off(exported, replay):
    exported()
    path = Path("games.jsonl")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n")[:-200])
    assert replay()[0] == 0
    assert replay("--line", "2") == (1, "teahouse: games.jsonl, line 2: it is cut off, or is not JSON")


def test_a_name_from_a_file_cannot_drive_the_terminal(exported, replay):
    record = exported()[0]
    record["id"] = record["players"][0]["name"] = "\x1b[2Jname"
    Path("games.jsonl").write_text(json.dumps(record))
    for status, printed in (replay(), replay("--list")):
        assert status == 0 and "\x1b" not in printed


def test_an_export_cannot_be_verified(exported, teahouse):
    exported()
    status, printed = teahouse(NOWHERE, "verify", "games.jsonl")
    assert status == 1 and "An export does not hold the draw" in printed


def test_an_unknown_room_is_refused_and_no_file_is_written(teahouse, tmp_path):
    file = tmp_path / "games.jsonl"
    with Server(tmp_path) as server:
        status, printed = teahouse(server.url, "export-games", file, "--room", "nowhere")
        assert status == 1 and "there is no room 'nowhere'" in printed and "doudizhu-3" in printed
        assert not file.exists()
        assert teahouse(server.url, "export-games", file, "--room", "doudizhu-3")[0] == 0


@pytest.mark.parametrize("flags", [[], ["--list"]])
@pytest.mark.parametrize(("encoding", "cause"), [(None, "is empty"), ("utf-16", "save it as UTF-8")])
def test_a_file_that_holds_no_readable_game_is_refused_with_the_cause(
    exported, replay, encoding, cause, flags
):
    exported()
    path = Path("games.jsonl")
    path.write_bytes(path.read_text("utf-8").encode(encoding) if encoding else b"")
    status, printed = replay(*flags)
    assert status == 1 and cause in printed


def test_a_dash_names_no_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["arena", "classic", "--player", "easy", "--deals", "1", "--export", "-"]) == 1
    assert "name a file" in capsys.readouterr().err
    assert not Path("-").exists()
