"""A replay on a real terminal, a key for each step."""

from functools import partial

from prompt_toolkit import Application
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window
from rich.text import Text

from teahouse_terminal.i18n import Guide
from teahouse_terminal.ui.fullscreen import as_ansi


def step_through(steps: list[list[Text]]) -> None:
    place = 0

    def move(by: int, _: object) -> None:
        nonlocal place
        place = max(0, min(len(steps) - 1, place + by))

    keys = KeyBindings()
    strides = {
        1: ("right", "down", " ", "enter"),
        -1: ("left", "up", "backspace"),
        10: ("pagedown",),
        -10: ("pageup",),
    }
    for by, names in [*strides.items(), (len(steps), ("end",)), (-len(steps), ("home",))]:
        for name in names:
            keys.add(name)(partial(move, by))
    for name in ("q", "ｑ", "escape", "c-c", "c-d"):
        keys.add(name)(lambda event: event.app.exit())
    keys.add("c-z")(lambda event: event.app.suspend_to_background())
    windows = [
        Window(
            FormattedTextControl(lambda: as_ansi([Text(" ") + steps[place][0]])), height=1, style="reverse"
        ),
        Window(
            FormattedTextControl(lambda: as_ansi([Text(), *steps[place][1:]]), show_cursor=False),
            wrap_lines=True,
        ),
        Window(FormattedTextControl(as_ansi([Text(Guide.KEYS_REPLAY(), "dim")])), height=1),
    ]
    Application[None](
        Layout(HSplit(windows), focused_element=windows[1]), key_bindings=keys, full_screen=True
    ).run()
