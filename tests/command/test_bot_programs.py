"""No line of a program's is played but its answer to the question in hand."""

import shlex
import signal
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from teahouse_arena import Game, PlayerFailed, open_player
from teahouse_arena.errors import PlayerEnded, TooSlow
from teahouse_load.stop_signals import on_stop_signal
from tests.support.real.processes import wait_for

# Each seat holds 3 to 6, so that the answer to any of these turns is legal in all of them.
TURNS = [Game("classic").reset(1, landlord=seat, hands={seat: "3456"}) for seat in (1, 2, 3)]
ANSWERS = ["3", "4", "5"]
PROGRAM = """
import json, os, sys, time
def say(text): os.write(1, text.encode())
def wait():
    open("waiting", "w").close()
    while not os.path.exists("go"): time.sleep(0.01)
{start}
for line in {lines}:
    seat = json.loads(line)["seat"]
    answer = str(seat + 2)
    {turn}
"""
READ_AHEAD = """
import queue, threading
ahead = queue.Queue()
threading.Thread(target=lambda: [*map(ahead.put, sys.stdin), ahead.put(None)]).start()
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@contextmanager
def program(start="", turn=r"say(answer + '\n')", lines="sys.stdin"):
    Path("program").write_text(PROGRAM.format(start=start, turn=turn, lines=lines))
    with open_player(f"exec:{shlex.quote(sys.executable)} program", 30) as player:
        yield player


@pytest.mark.parametrize(
    ("source", "ignored"),
    [
        ({"start": r"say('Bot 1.0\n')"}, "Bot 1.0"),
        ({"start": r"say('6\n')"}, "6"),
        ({"start": "say('ready> ')"}, "ready>"),
        ({"start": "print('Bot 1.0')", "turn": "print(answer, flush=True)"}, "Bot 1.0"),
        ({"turn": r"say('thinking\n'); say(answer + '\n')"}, "thinking"),
        ({"turn": r"say('3456\n' + answer + '\n')"}, "3456"),
        ({"turn": r"say(answer + '\n'); time.sleep(0.02); say(answer + '\n')"}, "3"),
        ({"turn": r"say('\ufeff' * (seat == 1) + answer + '\n')"}, None),
        ({"turn": r"say('\r\n' + answer + '\r\n\n')"}, None),
    ],
)
def test_other_output_is_ignored_and_the_author_is_told(source, ignored, capsys):
    with program(**source) as player:
        assert [player(turn) for turn in TURNS] == ANSWERS
    told = capsys.readouterr().err
    assert told.startswith(f"Ignored {ignored!r} from exec:") if ignored else not told


def time_out(player):
    player(TURNS[1])  # it has started
    player.timeout_s = 0.05
    with pytest.raises(PlayerFailed, match=r"within 0\.05 s"):
        player(TURNS[0])
    player.timeout_s = 30
    wait_for(Path("waiting").exists)
    Path("go").touch()


@pytest.mark.parametrize("before", ["", r"thinking\n"])
@pytest.mark.parametrize("reading", [{}, {"start": READ_AHEAD, "lines": "iter(ahead.get, None)"}])
def test_a_late_answer_is_not_played_on_a_later_turn(before, reading, capsys):
    with program(turn=rf"seat == 1 and (say('{before}'), wait()); say(answer + '\n')", **reading) as player:
        time_out(player)
        assert [player(turn) for turn in TURNS[1:]] == ANSWERS[1:]
    assert "Ignored '3'" in capsys.readouterr().err


@pytest.mark.parametrize("nonsense", ["None", ""])
def test_nonsense_for_an_answer_costs_one_turn(nonsense):
    with program(
        turn=rf"say('{nonsense}\n' if seat == 1 else answer + '\n'); seat == 1 and wait()"
    ) as player:
        time_out(player)
        assert [player(turn) for turn in TURNS[1:]] == ANSWERS[1:]


def test_of_two_legal_answers_at_once_neither_is_played():
    with program(turn=r"say('6\n' * (seat == 1) + answer + '\n')") as player:
        with pytest.raises(PlayerFailed, match="answered both '6' and '3'"):
            player(TURNS[0])
        assert player(TURNS[1]) == "4"


def test_only_so_many_lines_are_reported(capsys):
    with program(start=r"say('chatter\n' * 50_000)") as player:
        assert player(TURNS[0]) == "3"
    *others, last = capsys.readouterr().err.splitlines()
    assert len(others) == 9 and last.endswith("No more of these are reported.")


def test_a_signal_that_another_thread_gets_ends_the_wait():
    def interrupt():
        wait_for(Path("waiting").exists)
        signal.raise_signal(signal.SIGTERM)

    with (
        on_stop_signal(signal.default_int_handler),
        program(turn="wait()") as player,
        pytest.raises(KeyboardInterrupt),
    ):
        player.timeout_s = 3600
        threading.Thread(target=interrupt).start()
        player(TURNS[0])


def test_a_program_that_skips_an_answer_is_given_up_on(monkeypatch):
    monkeypatch.setattr("teahouse_arena.program.LONGEST_SILENCE_S", 0.2)
    with program(turn="pass") as player, pytest.raises(PlayerEnded, match="has left a question unanswered"):
        player.timeout_s = 0.1
        for _ in range(100):
            with suppress(TooSlow):
                player(TURNS[0])


def test_no_thread_outlives_a_player_to_read_the_next_ones_pipe():
    """That pipe may be given the same number."""
    for _ in range(5):
        with program(turn="wait()") as player, pytest.raises(TooSlow):
            player.timeout_s = 0.2
            player(TURNS[0])
        assert player._asking.done()
