"""The terminal client on a pseudo-terminal of 80 by 24, and others to sit with it."""

import asyncio
import os
import re
import sys
import time
from itertools import count

import pexpect
import pyte
import pytest

from teahouse_client import connect, pb
from teahouse_protocol.cards import read_ranks
from tests.support.real.terminals import PATIENCE_S

NEEDS_PTY = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
UP, LEFT, END, BACKSPACE, BACK_TAB = "\x1b[A", "\x1b[D", "\x1b[F", "\x7f", "\x1b[Z"
LOCALES = {
    "utf-8": {"LC_ALL": "C.UTF-8"},
    "ascii": {"LC_ALL": "C"},
    "gbk": {"PYTHONIOENCODING": "gbk"},  # what zh_CN.GBK comes to, which few machines have installed
}
HAND = "333444555666777888999TTTJJJQQQKAA"
NUMBERS = count(1)  # for names, since the tests share a server


class Pty:
    """Output that is not in the terminal's encoding fails the test."""

    def __init__(self, home, args, encoding, env):
        ignored = ("LANG", "LC_", "PYTHONIOENCODING", "PYTHONUTF8", "NO_COLOR")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(ignored)}
        env = {
            **inherited,
            "TEAHOUSE_HOME": str(home),
            "TERM": "xterm",
            "PROMPT_TOOLKIT_NO_CPR": "1",
            **LOCALES[encoding],
            **env,
        }
        self.screen = pyte.Screen(80, 24)
        self._stream = pyte.Stream(self.screen)
        command = ["-m", "teahouse_command", *map(str, args)]
        self.child = pexpect.spawn(sys.executable, command, env=env, dimensions=(24, 80), encoding=encoding)
        self.child.delaybeforesend = None

    @property
    def text(self):
        return "\n".join(
            "".join(self.screen.buffer[row][column].data for column in range(80)).rstrip()
            for row in range(24)
        )

    def press(self, keys):
        self.child.send(keys)
        return self

    def type(self, line):
        return self.press(line + "\r")

    def expect(self, pattern):
        deadline = time.monotonic() + PATIENCE_S / 2
        while not (found := re.search(pattern, self.text, re.MULTILINE)):
            assert time.monotonic() < deadline, f"no {pattern!r} in:\n{self.text}"
            try:
                while True:  # to the end of the frame
                    self._stream.feed(self.child.read_nonblocking(1 << 16, timeout=0.03))
            except pexpect.TIMEOUT:
                pass
            except pexpect.EOF:
                deadline = 0
        return found

    def columns_of(self, mark):
        """The columns of the screen at which each seat's line has this character."""
        rows = [row for row, line in enumerate(self.text.split("\n")) if re.match(r"[ >] \d ", line)]
        return [
            next(column for column in range(80) if self.screen.buffer[row][column].data == mark)
            for row in rows
        ]

    def colours(self):
        return {
            colour
            for row in self.screen.buffer.values()
            for cell in row.values()
            for colour in (cell.fg, cell.bg)
        }


class Rivals:
    """Seats 1 and 2 of a private table. The terminal's seat, 3, is dealt HAND."""

    def __init__(self, runner, server, names):
        self.run = lambda work: runner.run(asyncio.wait_for(work, PATIENCE_S))
        self.first, self.second = self.clients = [self.run(connect(server.address)) for _ in names]
        for client, name in zip(self.clients, names, strict=True):
            self.run(client.log_in_as_guest(name))
        self.code = self.run(self.first.open_private("doudizhu", turn_s=600)).code
        self.run(self.second.join_private(self.code))
        hands = [{"seat": 3, "ranks": read_ranks(HAND)}, {"seat": 1, "ranks": read_ranks("KK")}]
        self.run(self.first.script(pb.Doudizhu.Script(hands=hands, marked_seat=2)))
        for client in self.clients:
            self.run(client.ready())

    def move(self, client, **move):
        self.run(client.move(pb.GameMove(doudizhu=move), self.run(client.decision())))

    def grab_and_lead_kings(self):
        self.move(self.first, grab=True)
        self.move(self.first, play={"ranks": [13, 13]})
        self.move(self.second, pass_turn={})
