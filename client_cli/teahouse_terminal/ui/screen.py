"""Where lines are shown and typed: the interface, and its plain form for pipes and `--auto`."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from getpass import getpass
from typing import Protocol

from rich.console import Console
from rich.text import Text

from teahouse_terminal.i18n import Say
from teahouse_terminal.text.marks import is_quoted, wrap
from teahouse_terminal.ui.completion import TabCompletion

MAX_LINE_CHARS = 1024

Step = Callable[[int], None]
"""Shows the page that is so many further on, or back, as far as there are any."""


class Screen(Protocol):
    piped: bool
    """Its input may have been written before the game was seen."""

    def running(self, on_interrupt: Callable[[], None]) -> AbstractAsyncContextManager[None]:
        """Holds the terminal, and calls `on_interrupt` at each Ctrl-C."""

    def show(self, line: Text | str) -> None:
        """Adds to the log."""

    def show_page(self, lines: list[Text], *, more: bool = False, step: Step | None = None) -> None:
        """Adds an answer that is to be read whole, however fast the log moves. `more` has a next page.

        The arrow keys, where there are any, call `step`.
        """

    def set_completion(self, completion: TabCompletion) -> None:
        """Gives Tab its hints and words, if there is a line to put them on."""

    async def offer_hint(self) -> None:
        """Puts the next hint on that line."""

    def show_table(self) -> None:
        """Brings the table into sight, if it is not always there."""

    def refresh(self) -> None:
        """The table may have changed."""

    async def read(self, question: str = "", *, secret: bool = False) -> str | None:
        """The next line typed, or None at the end of input."""


def at_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def print_line(line: Text | str) -> None:
    if sys.stdout.isatty():
        console, text = Console(soft_wrap=True), Text(line) if isinstance(line, str) else line
        for row in wrap(text, console, console.width) if is_quoted(text) else [text]:
            console.print(row)
    else:
        print(str(line).rstrip(), flush=True)


class LineScreen:
    def __init__(self, panel: Callable[[], list[Text]], *, reads: bool) -> None:
        self.piped = not sys.stdin.isatty()
        self._panel = panel
        self._reads = reads
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        self._wanted = threading.Semaphore(0)
        self._reading = False

    @asynccontextmanager
    async def running(self, on_interrupt: Callable[[], None]) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()
        if self._reads:
            threading.Thread(target=self._read_input, args=(loop,), daemon=True).start()
        before = signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(on_interrupt))
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, before)

    def show(self, line: Text | str) -> None:
        print_line(line)

    def show_page(self, lines: list[Text], *, more: bool = False, step: Step | None = None) -> None:
        for line in lines:
            self.show(line)
        if more:
            self.show(Text(Say.MORE(), "dim"))

    def set_completion(self, completion: TabCompletion) -> None:
        pass

    async def offer_hint(self) -> None:
        pass

    def show_table(self) -> None:
        for line in self._panel()[1:]:
            self.show(line)

    def refresh(self) -> None:
        pass

    async def read(self, question: str = "", *, secret: bool = False) -> str | None:
        if not self._reads:
            return None
        if secret and not self.piped:
            return await asyncio.to_thread(getpass, question)
        if question:
            self.show(question)
        if not self._reading:  # or else an interrupted read has asked already
            self._reading = True
            self._wanted.release()
        line = await self._lines.get()
        self._reading = False
        return line

    def _read_input(self, loop: asyncio.AbstractEventLoop) -> None:
        """A thread, because Windows cannot poll a pipe. Unbuffered, so that it holds no lock at exit."""
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as source, suppress(RuntimeError):
            while self._wanted.acquire():
                try:
                    data = source.readline(MAX_LINE_CHARS)
                except OSError:
                    data = b""
                line = data.decode(sys.stdin.encoding, "replace").rstrip("\r\n") if data else None
                loop.call_soon_threadsafe(self._lines.put_nowait, line)
