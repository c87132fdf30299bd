import pytest
from rich.text import Text

from teahouse_terminal.i18n import language
from teahouse_terminal.i18n.screen import ScreenSay
from teahouse_terminal.text.fitting import MIN_COLUMNS, Aligned, Essential, fit
from teahouse_terminal.ui.bell import Bell

HAND = Essential("Your hand  333 444 555 666 777 888 999 TTT JJJ QQQ K AA")
SUITS = Aligned("           shc shc shc shc shc shc shc shc shc shc s sh")
STATUS = Text("[20 秒] 轮到你了：请出牌，或者输入「不出」")
BRIEF = [Text("To beat    KK".ljust(80)), HAND, SUITS, STATUS]
LINES = [*(Text(f"seat {number}") for number in (1, 2, 3)), Aligned("ranks"), Aligned("counts"), *BRIEF]


def squeezed(rows):
    return "".join("".join(map(str, rows)).split())


@pytest.mark.parametrize("columns", [1, 19, 20, 33, 50, 80])
def test_any_window_has_the_hand_and_the_status_or_asks_for_room(columns):
    enough = False
    for rows in range(1, 25):
        frame = fit(LINES, BRIEF, [], columns=columns, rows=rows)
        shown, used = squeezed(frame.table), frame.log + frame.heading + frame.typing + frame.keys
        if enough := enough or squeezed([STATUS]) in shown:
            assert squeezed([HAND]) in shown
            assert shown.endswith(squeezed([STATUS]))
            assert used + len(frame.table) == rows
            assert ("ranks" in shown) == ("counts" in shown)
            assert "shc" not in shown or columns >= SUITS.cell_len
        else:
            assert shown
            assert squeezed([ScreenSay.TOO_SMALL()]).startswith(shown)
    assert enough == (columns >= MIN_COLUMNS)


def test_the_play_to_beat_is_the_first_to_come_back():
    tables = [[row.plain[:7] for row in fit(LINES, BRIEF, [], columns=80, rows=n).table] for n in (3, 4)]
    assert tables == [["Your ha", "[20 秒] "], ["To beat", "Your ha", "[20 秒] "]]


def test_the_bell_is_switched_in_either_language_and_never_rings_into_a_pipe(capsys, monkeypatch):
    monkeypatch.setattr(language, "_current", language.Language.CHINESE)
    bell, on, off = Bell(on=True), ScreenSay.BELL_ON(), ScreenSay.BELL_OFF()
    answers = [bell.switch(setting).plain for setting in ("", "关", "ＯＮ", "loud", "off", "")]
    assert answers == [off, off, on, ScreenSay.USAGE_BELL(), off, on]
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    bell.ring()
    assert capsys.readouterr().out == ""
