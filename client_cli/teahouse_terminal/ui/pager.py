"""Long lists, a page at a time."""

from collections.abc import Awaitable, Callable
from functools import partial

from rich.text import Text

from teahouse_client.errors import ClientError
from teahouse_terminal.i18n import Say
from teahouse_terminal.ui.screen import Screen

PAGE_ITEMS = 10

Pages = Callable[[str], Awaitable[tuple[list[Text], str]]]
"""Returns the lines at a cursor, and the next cursor."""


class Pager:
    def __init__(self, screen: Screen, *, whole: bool = False) -> None:
        """With `whole`, each page follows at once, for a command that cannot be asked for more."""
        self._whole = whole
        self._screen = screen
        self._next: Callable[[], Awaitable[None]] | None = None

    async def show(self, heading: list[Text], pages: Pages, cursor: str = "") -> None:
        """The heading's last line stands over the later pages too."""
        lines, following = await pages(cursor)
        while self._whole and following:
            further, following = await pages(following)
            lines += further
        self._next = partial(self.show, heading[-1:], pages, following) if following else None
        self._screen.show_page([*heading, *(lines or [Text(Say.EMPTY_LIST(), "dim")])], more=bool(following))

    def show_steps(self, steps: list[list[Text]], place: int = 0) -> None:
        """Pages that are all at hand, and so can be turned both ways."""

        def step(by: int) -> None:
            self.show_steps(steps, max(0, min(len(steps) - 1, place + by)))

        async def step_on() -> None:
            step(1)

        more = place + 1 < len(steps)
        self._next = step_on if more else None
        self._screen.show_page(steps[place], more=more, step=step)

    async def more(self, _: str) -> None:
        if self._next is None:
            raise ClientError(Say.NO_MORE())
        await self._next()
