"""The terminal as a device: its size, pastes, signals and bell."""

import os
import re
import signal
import subprocess
import sys
import termios

import pexpect
import pytest

from teahouse_client import events, pb
from teahouse_terminal.i18n import AccountSay, Say, language
from teahouse_terminal.i18n.bobing import BobingSay
from teahouse_terminal.i18n.doudizhu import DdzSay
from teahouse_terminal.i18n.screen import ScreenSay
from tests.support.real.ptys import END, LEFT, NEEDS_PTY, NUMBERS, Pty
from tests.support.real.terminals import PATIENCE_S

pytestmark = [NEEDS_PTY, pytest.mark.slow]

RIGHT, HOME = "\x1b[C", "\x1b[H"
CLOCK = r"^\[\d+ (s|秒)\]"
HAND = r"333+\s+444+\s+555+\s+666+\s+777+\s+888+\s+999+\s+TTT+\s+JJJ+\s+QQQ+\s+K+\s+AA"


class Window(Pty):
    """Can be resized, and keeps all that was written to it."""

    def __init__(self, *args):
        super().__init__(*args)
        self.written = ""
        self.child.logfile_read = self

    def write(self, data):
        self.written += data

    def flush(self):
        pass

    @property
    def bells(self):
        return self.written.count("\a")

    def resize(self, columns, rows):
        """What the old size showed is wiped, so it cannot be mistaken for the new."""
        self.screen.resize(rows, columns)
        self.screen.erase_in_display(2)
        self.child.setwinsize(rows, columns)
        return self

    def paste(self, text):
        return self.press(f"\x1b[200~{text}\x1b[201~")


def folded(*sentences):
    """A pattern for any of them, wherever its rows end."""
    return "|".join(r"\s*".join(map(re.escape, "".join(each.split()))) for each in sentences)


@pytest.fixture
def teahouse(tmp_path, server):
    started = []

    def start(*args):
        started.append(Window(tmp_path, [*args, "--server", server.address], "utf-8", {}))
        return started[-1]

    yield start
    for each in started:
        each.child.close(force=True)


@pytest.fixture(params=["en", "zh"])
def lang(request, monkeypatch):
    monkeypatch.setattr(language, "_current", language.Language(request.param))
    return request.param


def on_turn(teahouse, rivals, *args):
    player = teahouse("play", "--code", rivals.code, "--name", f"Wu{next(NUMBERS)}", *args)
    player.expect(folded(DdzSay.ASK_GRAB()))
    rivals.grab_and_lead_kings()
    player.expect(folded(DdzSay.ASK_FOLLOW()))
    return player


def test_a_small_window_keeps_the_hand_the_question_and_the_clock(teahouse, rivals, lang):
    player = on_turn(teahouse, rivals, "--lang", lang)
    for size in [(80, 12), (50, 20), (80, 4), (30, 8)]:
        player.resize(*size).expect(rf"{HAND}[\s\S]*{CLOCK}\s*{folded(DdzSay.ASK_FOLLOW())}\n>$")
    player.resize(80, 2).expect(folded(ScreenSay.TOO_SMALL()))
    player.resize(36, 14).expect(HAND)
    player.type("quit").expect(f"^({folded(Say.ASK_LEAVE(), AccountSay.ASK_LEAVE())})")
    player.expect(HAND)
    player.type("d").child.expect(pexpect.EOF)
    assert player.child.wait() == 0


def test_a_small_window_keeps_bo_bings_question(teahouse, rivals, lang):
    host, run = rivals.first, rivals.run
    run(host.leave())
    code = run(host.open_private("bobing", seats=12, turn_s=600)).code
    player = teahouse("play", "--code", code, "--name", f"Bo{next(NUMBERS)}", "--lang", lang)
    player.expect(r"^  2 Bo\d")
    run(host.fill_with_bots())
    run(host.script(pb.Bobing.Script(first_seat=2)))
    run(host.begin())
    player.expect(folded(BobingSay.ASK_ROLL()))
    for size in [(50, 20), (80, 12), (30, 5)]:
        player.resize(*size).expect(rf"{CLOCK}\s*{folded(BobingSay.ASK_ROLL())}\n>$")


def test_a_paste_is_seen_whole_before_it_is_sent(teahouse, rivals):
    heard = []
    rivals.first.listen(heard.append)
    player = on_turn(teahouse, rivals)
    player.press("\t").expect("^> AA ")
    player.paste("say one\r\ntwo\rthree\n").expect("^> say one two three$")
    player.paste(" " + "long " * 20 + "end\n").expect(r"^> say one two three long.*\n.*long end$")
    player.type("").expect(r"Wu\d+: one two three")
    rivals.run(rivals.first.get_account())
    said = [event.chat.text for event in heard if isinstance(event, events.Chatted)]
    assert said == ["one two three " + "long " * 20 + "end"]


@pytest.mark.parametrize(("flags", "bells"), [((), 2), (("--no-bell",), 0)])
def test_the_bell_rings_once_for_each_turn_until_it_is_switched(teahouse, rivals, flags, bells):
    player = on_turn(teahouse, rivals, *flags)
    player.type("铃声").expect(folded(ScreenSay.BELL_OFF() if bells else ScreenSay.BELL_ON()))
    assert player.bells == bells
    player.type("pass")
    rivals.move(rivals.first, play=rivals.run(lead(rivals.first)))
    rivals.move(rivals.second, pass_turn={})
    rivals.run(rivals.second.say("over to you"))
    player.expect("over to you")
    player.type("bell loud").expect(folded(ScreenSay.USAGE_BELL()))
    assert player.bells == (bells or 1)


async def lead(client):
    await client.decision()
    return (await client.hints()).moves[0].doudizhu.play


def test_the_replay_in_the_client_takes_the_arrow_keys(teahouse):
    teahouse("play", "--auto", "--bots", "--fast", "--games", 1).child.expect(pexpect.EOF, timeout=PATIENCE_S)
    player = teahouse("play", "--lobby")
    player.expect("^>$")
    steps = int(player.type("replay").expect(r"step 1 of (\d+)")[1])
    for keys, step in [(RIGHT * 2, 3), (LEFT, 2), ("\r", 3), (END, steps), (LEFT, steps - 1), (HOME, 1)]:
        player.press(keys).expect(f"step {step} of")
    player.press(f"ac{LEFT}b").expect("^> abc$")


@pytest.mark.parametrize(
    ("name", "flags"), [("SIGTERM", ["--name", "Ended"]), ("SIGHUP", ["--name", "Hung"])]
)
def test_a_signal_leaves_the_terminal_as_it_was(teahouse, name, flags):
    player = teahouse("play", "--lobby", *flags)
    player.expect("^>$")
    assert not player.child.getecho()
    player.child.kill(signal.Signals[name])
    player.child.expect(pexpect.EOF)
    cooked = termios.ECHO | termios.ICANON | termios.ISIG
    assert termios.tcgetattr(player.child.child_fd)[3] & cooked == cooked
    for mode, state in {"1049": "l", "2004": "l", "25": "h", "7": "h"}.items():
        assert re.findall(rf"\x1b\[\?{mode}([hl])", player.written)[-1] == state
    player.child.wait()
    assert player.child.signalstatus == signal.Signals[name]


def test_ctrl_z_suspends_and_fg_resumes(tmp_path, server):
    env = {**os.environ, "TEAHOUSE_HOME": str(tmp_path), "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    env |= {"LC_ALL": "C.UTF-8", "HISTFILE": os.devnull}
    with pexpect.spawn("bash", ["--norc", "-i"], env=env, encoding="utf-8", timeout=PATIENCE_S) as shell:
        shell.sendline(
            f"{sys.executable} -m teahouse_command play --lobby --name Zed --server {server.address}"
        )
        shell.expect_exact("\x1b[?1049h")
        shell.sendcontrol("z")
        shell.expect_exact("\x1b[?1049l")
        shell.expect("Stopped")
        shell.sendline("fg; echo status $?")
        shell.expect_exact("\x1b[?1049h")
        shell.send("quit\r")
        shell.expect("status 0")


@pytest.mark.parametrize(
    ("command", "closing", "status"), [("play --lobby", "<&-", 0), ("login", "<&-", 1), ("rooms", ">&-", 0)]
)
def test_a_closed_stream_is_an_empty_one(tmp_path, server, command, closing, status):
    words = [sys.executable, "-m", "teahouse_command", *command.split(), "--server", server.address]
    done = subprocess.run(
        ["sh", "-c", f'exec "$@" {closing}', "sh", *words],
        env={**os.environ, "TEAHOUSE_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=PATIENCE_S,
        check=False,
    )
    assert "Traceback" not in done.stderr
    assert done.returncode == status
