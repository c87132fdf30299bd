"""The screen for a real terminal: the log above, the table below it, and a line to type on."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from itertools import islice

from prompt_toolkit import ANSI, Application, PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import BufferControl, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import BeforeInput, ConditionalProcessor, PasswordProcessor
from rich.console import Console
from rich.text import Text

from teahouse_client.terminal.screen import MAX_LINE_CHARS, print_line
from teahouse_client.words import Say

LOG_LINES = 500
_PARTING_LINES = 8  # of the log, left on the terminal at exit
_TICK_S = 0.25


async def ask_name(complaint: str) -> str:
    if complaint:
        print_line(complaint)
    return (await PromptSession[str]().prompt_async(Say.ASK_NAME())).strip()


class FullScreen:
    scripted = False

    def __init__(self, panel: Callable[[bool], list[Text]]) -> None:
        """`panel` is told whether to be brief, to make room for a page."""
        self._panel = panel
        self._log: deque[Text] = deque(maxlen=LOG_LINES)
        self._scrolled = 0  # lines of the log hidden below the window
        self._page: list[Text] = []  # covers the log until the next line is entered
        self._page_top = 0
        self._question = ""
        self._secret = False
        self._started = False
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        self._console = Console(force_terminal=True, color_system="standard", legacy_windows=False)
        self._keys = KeyBindings()
        self._buffer = Buffer(multiline=False)
        self._app: Application[None] = Application(
            self._layout(), key_bindings=self._keys, full_screen=True, refresh_interval=_TICK_S
        )

    @asynccontextmanager
    async def running(self, on_interrupt: Callable[[], None]) -> AsyncIterator[None]:
        def interrupt(_: object) -> None:
            self._buffer.reset()  # what was half typed is no answer to the question that follows
            self._page = []
            on_interrupt()

        self._keys.add("enter")(lambda _: self._accept())
        self._keys.add("c-c")(interrupt)
        self._keys.add("<sigint>")(interrupt)
        self._keys.add("c-d", filter=Condition(lambda: not self._buffer.text))(interrupt)
        self._keys.add("pageup")(lambda _: self._turn(5))
        self._keys.add("pagedown")(lambda _: self._turn(-5))
        self._started = True
        drawing = asyncio.create_task(self._draw())
        try:
            yield
        finally:
            drawing.cancel()
            await asyncio.wait([drawing])
            for line in list(self._log)[-_PARTING_LINES:]:
                print_line(line)

    def show(self, line: Text | str) -> None:
        if not self._started:  # it may explain the question of the name, which comes first
            print_line(line)
        lines = (Text(line) if isinstance(line, str) else line).split()
        self._log.extend(lines)
        if self._scrolled:
            self._scroll(len(lines))
        self.refresh()

    def show_page(self, lines: list[Text]) -> None:
        for line in lines:
            self.show(line)
        self._page, self._page_top = lines, 0

    def show_table(self) -> None:
        self.refresh()

    def refresh(self) -> None:
        self._app.invalidate()

    async def read(self, question: str = "", *, secret: bool = False) -> str | None:
        self._question, self._secret = question, secret
        self.refresh()
        try:
            return await self._lines.get()
        finally:
            if secret:
                self._buffer.reset()  # half a password must not come into sight
            self._question, self._secret = "", False

    async def _draw(self) -> None:
        try:
            await self._app.run_async()
        except EOFError:  # the terminal has gone
            self._lines.put_nowait(None)

    def _accept(self) -> None:
        line = self._buffer.text[:MAX_LINE_CHARS]
        self._buffer.reset(append_to_history=not self._question)
        self._scrolled = 0
        page, self._page = self._page, []
        if line or not page:
            self._lines.put_nowait(line)

    def _turn(self, rows: int) -> None:
        if self._page:
            hidden = len(self._wrapped(self._page)) - (self._log_rows() - 1)
            self._page_top = max(0, min(hidden, self._page_top - rows))
        else:
            self._scroll(rows)

    def _scroll(self, lines: int) -> None:
        self._scrolled = max(0, min(len(self._log) - 1, self._scrolled + lines))

    def _layout(self) -> Layout:
        typing = BufferControl(
            self._buffer,
            input_processors=[
                ConditionalProcessor(PasswordProcessor(), Condition(lambda: self._secret)),
                BeforeInput(lambda: self._question or "> ", style="bold"),
            ],
        )
        log = Window(FormattedTextControl(self._log_text), height=self._log_rows)
        heading = Window(FormattedTextControl(lambda: f" {self._panel(True)[0]}"), height=1, style="reverse")
        table = Window(FormattedTextControl(lambda: self._ansi(self._table_rows())))
        return Layout(HSplit([log, heading, table, Window(typing, height=1)]), focused_element=typing)

    def _wrapped(self, lines: Iterable[Text]) -> list[Text]:
        columns = self._app.output.get_size().columns
        return [row for line in lines for row in line.wrap(self._console, columns)]

    def _table_rows(self) -> list[Text]:
        return self._wrapped(self._panel(bool(self._page))[1:])

    def _log_rows(self) -> int:
        return max(0, self._app.output.get_size().rows - len(self._table_rows()) - 2)

    def _log_text(self) -> ANSI:
        height = self._log_rows()
        if self._page:
            rows = self._wrapped(self._page)[self._page_top :]
            hint = Say.PAGE_GOES_ON() if len(rows) >= height else Say.PAGE_ENDS()
            return self._ansi([*rows[: max(0, height - 1)], Text(hint, "dim")])
        newest = list(islice(reversed(self._log), self._scrolled, self._scrolled + height))
        return self._ansi(self._wrapped(reversed(newest))[-height:])

    def _ansi(self, rows: list[Text]) -> ANSI:
        with self._console.capture() as capture:
            self._console.print(Text("\n").join(rows), end="", soft_wrap=True)
        return ANSI(capture.get())
