"""The screen for a real terminal: the log above, the table below it, and a line to type on."""

import asyncio
import sys
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from functools import partial
from itertools import islice

from prompt_toolkit import ANSI, Application, PromptSession
from prompt_toolkit.filters import Condition, has_completions
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import ConditionalContainer, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.widgets import CompletionsToolbar
from rich.console import Console
from rich.text import Text

from teahouse_terminal.i18n import Guide, Say
from teahouse_terminal.i18n.language import showable
from teahouse_terminal.i18n.screen import ScreenSay
from teahouse_terminal.text.fitting import Frame, fit, wrapped
from teahouse_terminal.text.marks import wrap
from teahouse_terminal.typed.parsing import sendable
from teahouse_terminal.ui.completion import TabCompletion
from teahouse_terminal.ui.input_line import InputLine, paste
from teahouse_terminal.ui.screen import Step, print_line

LOG_LINES = 500
_LINES_KEPT_AT_EXIT = 8  # of the log, left on the terminal at exit
_TICK_S = 0.25
_ESCAPE_S = 0.1  # after which Esc is the key, and not the start of another's code
_STRIDES = {"right": 1, "down": 1, " ": 1, "left": -1, "up": -1, "end": sys.maxsize, "home": -sys.maxsize}
_CONSOLE = Console(force_terminal=True, color_system="standard", legacy_windows=False)


def as_ansi(rows: list[Text]) -> ANSI:
    with _CONSOLE.capture() as capture:
        _CONSOLE.print(Text("\n").join(rows), end="", soft_wrap=True)
    return ANSI(showable(capture.get()))


async def ask(question: str, remark: str) -> str:
    if remark:
        print_line(remark)
    keys = KeyBindings()
    keys.add(Keys.BracketedPaste)(paste)
    session = PromptSession[str](key_bindings=keys, enable_suspend=True)
    return sendable(await session.prompt_async(question)).strip()


class FullScreen:
    piped = False

    def __init__(self, panel: Callable[[bool], list[Text]]) -> None:
        """`panel` is told whether to be brief, to make room for a page."""
        self._panel = panel
        self._log: deque[Text] = deque(maxlen=LOG_LINES)
        self._scrolled = 0  # lines of the log hidden below the window
        self._page: list[Text] = []  # covers the log until the next line is entered
        self._page_top = 0
        self._page_turns = False  # another follows it
        self._step: Step | None = None
        self._frame = Frame()
        self._started = False
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        self._keys = KeyBindings()
        self._line = InputLine(self._keys)
        self._app: Application[None] = Application(
            self._layout(), key_bindings=self._keys, full_screen=True, refresh_interval=_TICK_S
        )
        self._app.before_render += lambda _: self._arrange()
        self._app.ttimeoutlen = _ESCAPE_S

    @asynccontextmanager
    async def running(self, on_interrupt: Callable[[], None]) -> AsyncIterator[None]:
        def interrupt(_: object) -> None:
            self._line.clear()  # what was half typed is no answer to the question that follows
            self._page = []
            on_interrupt()

        self._keys.add("enter")(lambda _: self._accept())
        self._keys.add("escape", eager=True)(lambda _: self._escape())
        self._keys.add("c-c")(interrupt)
        self._keys.add("<sigint>")(interrupt)
        self._keys.add("c-d", filter=Condition(lambda: not self._line.buffer.text))(interrupt)
        self._keys.add("pageup")(lambda _: self._turn(5))
        self._keys.add("pagedown")(lambda _: self._turn(-5))
        self._keys.add("c-z")(lambda event: event.app.suspend_to_background())
        stepping = Condition(lambda: bool(self._page and self._step) and not self._line.buffer.text)
        for name, stride in _STRIDES.items():
            self._keys.add(name, filter=stepping)(partial(self._take_step, stride))
        self._started = True
        printed = list(self._log)
        drawing = asyncio.create_task(self._draw())
        try:
            yield
        finally:
            drawing.cancel()
            await asyncio.wait([drawing])
            for line in list(self._log)[-_LINES_KEPT_AT_EXIT:]:
                if not any(line is each for each in printed):
                    print_line(line)

    def show(self, line: Text | str) -> None:
        if not self._started:  # it may explain the question of the name, which comes first
            print_line(line)
        lines = (Text(line) if isinstance(line, str) else line).split()
        self._log.extend(lines)
        if self._scrolled:
            self._scroll(len(lines))
        self.refresh()

    def show_page(self, lines: list[Text], *, more: bool = False, step: Step | None = None) -> None:
        self._page, self._page_top, self._page_turns = lines, 0, more
        self._step = step
        self.refresh()

    def set_completion(self, completion: TabCompletion) -> None:
        self._line.completion = completion

    async def offer_hint(self) -> None:
        await self._line.offer_hint()

    def show_table(self) -> None:
        self.refresh()

    def refresh(self) -> None:
        self._line.drop_stale_hint()
        self._app.invalidate()

    async def read(self, question: str = "", *, secret: bool = False) -> str | None:
        self._line.question, self._line.secret = question, secret
        self.refresh()
        try:
            return await self._lines.get()
        finally:
            if secret:
                self._line.clear()  # half a password must not come into sight
            self._line.question, self._line.secret = "", False

    async def _draw(self) -> None:
        try:
            await self._app.run_async()
        except EOFError:  # the terminal has gone
            self._lines.put_nowait(None)

    def _accept(self) -> None:
        line = self._line.take()
        self._scrolled = 0
        if line or not self._page:
            self._page = []
            self._lines.put_nowait(line)
        elif self._hidden_rows() > self._page_top:
            self._turn(-self._page_rows())
        elif self._page_turns:
            self._lines.put_nowait("more")
        else:
            self._page = []

    def _escape(self) -> None:
        self._line.clear()
        self._page, self._scrolled = [], 0

    def _take_step(self, stride: int, _: object) -> None:
        if self._step:
            self._step(stride)

    def _page_rows(self) -> int:
        """A row is kept for the keys that turn the page, unless it is the only one."""
        return max(1, self._frame.log - 1)

    def _hidden_rows(self) -> int:
        self._arrange()  # the page may not have been drawn yet
        return len(self._wrapped(self._page)) - self._page_rows()

    def _turn(self, rows: int) -> None:
        if self._page:
            self._page_top = max(0, min(self._hidden_rows(), self._page_top - rows))
        else:
            self._scroll(rows)

    def _scroll(self, lines: int) -> None:
        self._scrolled = max(0, min(len(self._log) - 1, self._scrolled + lines))

    def _arrange(self) -> None:
        rows, columns = self._app.output.get_size()
        brief, line = self._panel(True)[1:], self._line
        self._frame = fit(
            brief if self._page else self._panel(False)[1:],
            brief,
            wrapped(Text(line.question, "bold"), columns) if line.question and line.question_above else [],
            columns=columns,
            rows=rows,
            typing=line.rows(columns),
            reading=bool(self._page or line.question),
        )

    def _layout(self) -> Layout:
        heading = FormattedTextControl(lambda: showable(f" {self._panel(True)[0]}"))
        table = FormattedTextControl(lambda: as_ansi(self._frame.table))
        keys = ConditionalContainer(Window(FormattedTextControl(self._keys_text), height=1), ~has_completions)
        windows = [
            Window(FormattedTextControl(self._log_text), height=lambda: self._frame.log),
            Window(heading, height=lambda: self._frame.heading, style="reverse"),
            Window(table, height=lambda: len(self._frame.table)),
            Window(self._line.control, height=lambda: self._frame.typing, wrap_lines=True),
        ]
        foot = ConditionalContainer(
            HSplit([keys, CompletionsToolbar()]), Condition(lambda: self._frame.keys > 0)
        )
        return Layout(HSplit([*windows, foot]), focused_element=self._line.control)

    def _keys_text(self) -> ANSI:
        on_turn = self._line.completion and self._line.completion.turn
        return as_ansi([Text(Guide.KEYS_ON_TURN() if on_turn else Guide.KEYS(), "dim")])

    def _wrapped(self, lines: Iterable[Text]) -> list[Text]:
        columns = self._app.output.get_size().columns
        return [row for line in lines for row in wrap(line, _CONSOLE, max(2, columns))]

    def _page_keys(self, rows_left: int) -> str:
        if rows_left > self._page_rows():
            return Say.PAGE_GOES_ON()
        if self._step:
            return ScreenSay.KEYS_STEPS()
        return Say.PAGE_TURNS() if self._page_turns else Say.PAGE_ENDS()

    def _log_text(self) -> ANSI:
        height = self._frame.log
        if self._page:
            rows = self._wrapped(self._page)
            rows = rows[min(self._page_top, len(rows) - 1) :]  # a wider window has fewer
            return as_ansi([*rows[: self._page_rows()], Text(self._page_keys(len(rows)), "dim")])
        newest = list(islice(reversed(self._log), self._scrolled, self._scrolled + height))
        return as_ansi(self._wrapped(reversed(newest))[-height:])
