"""Bo Bing by touch."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from teahouse_protocol import pb
from tests.support.browser.phone import SMALLEST
from tests.support.real.raw import Raw

ROOM = "bobing-1"
ROLL, BOWL = "掷骰子", "掷进碗里"
ALL_BUT_ZHUANGYUAN = [
    *["222244"] * 8, *["442356"] * 8, *["412235"] * 32, *["444235"] * 4, *["123456"] * 2,
]  # fmt: skip

_CLIPPED = """() => [...document.querySelectorAll('.bobing :not(svg *, .for-screen-readers, .confetti *)')]
  .filter((each) => {
    const box = each.getBoundingClientRect();
    const tile = each.parentElement.closest('li')?.getBoundingClientRect() ?? box;
    const outside = box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight;
    const cut = each.matches('.one-line:not(bdi)') && each.scrollWidth > each.clientWidth;
    return outside || cut || box.left < tile.left - 1 || box.right > tile.right + 1;
  }).map((each) => each.outerHTML.slice(0, 120))"""
_RECORD = """() => {
  Object.assign(window, {whileTumbling: new Set(), celebrated: new Set()});
  new MutationObserver(() => {
    const text = (selector) => document.querySelector(selector)?.textContent;
    if (document.querySelector('.tumbling')) whileTumbling.add(text('.bobing'));
    if (text('.celebration')) celebrated.add(text('.celebration'));
  }).observe(document.body, {subtree: true, childList: true, attributes: true, characterData: true});
}"""
"""What is shown only for a moment, which a slow machine would miss."""


@pytest.fixture
def settings():
    return "[durations]\nbot_pause = 0.05\ntrustee_pause = 0.05"


def seated(server):
    player = Raw(server)
    player.ask(sit=pb.Sit(room_id=ROOM))
    return player


def enter(phone, server, **options):
    mei = phone(server, **options).enter("小美", f"#/room/{ROOM}")
    mei.page.locator(".seat-list").wait_for()
    mei.page.evaluate(_RECORD)
    return mei


def script(player, *rolls, first_seat=1):
    rolls = [pb.Bobing.Roll(dice=map(int, dice)) for dice in rolls]
    player.ask(script=pb.GameScript(bobing=pb.Bobing.Script(rolls=rolls, first_seat=first_seat)))


def roll(player):
    player.until(lambda table: table.your_seat in table.decision.seats)
    player.ask(make_move=player.next_move())


def history(player):
    player.ask(get_snapshot={})
    return player.table.view.bobing.history


def sees_dice(mei, dice):
    mei.page.locator(f".bowl:not(.tumbling)[aria-label='{' '.join(map(str, dice))}']").wait_for()


def celebrates(mei, text):
    mei.page.wait_for_function("(text) => [...celebrated].some((each) => each.includes(text))", arg=text)


def tap_until_rolled(mei, watcher, button=ROLL):
    """A turn can come round so soon that a tap is taken for the second half of a double tap."""
    watcher.until(lambda table: 1 in table.decision.seats)
    turn = watcher.table.decision.id
    while watcher.table.decision.id == turn:
        mei.tap(button)
        mei.page.locator("[aria-busy=true]").wait_for(state="detached")
        watcher.ask(get_snapshot={})


@contextmanager
def terminal_player(server, home):
    command = ["play", "bobing", "--server", server.address, "--name", "Tom", "--room", ROOM, "--auto"]
    with (
        (home / "terminal.log").open("w") as log,
        subprocess.Popen(
            [sys.executable, "-m", "teahouse_command", *command],
            env={**os.environ, "TEAHOUSE_HOME": str(home)},
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
        ) as process,
    ):
        try:
            yield
        finally:
            process.kill()


def test_a_whole_game_with_a_terminal_at_the_table(phone, server, tmp_path):
    mei, other = enter(phone, server), seated(server)
    for _ in range(6):
        other.ask(add_bot={})
    script(other, "444456", *ALL_BUT_ZHUANGYUAN)
    with terminal_player(server, tmp_path):  # it begins the game, and would begin the next at once
        for _ in range(6):
            tap_until_rolled(mei, other)
            roll(other)
        other.until(lambda table: 1 in table.decision.seats)
    tap_until_rolled(mei, other)
    celebrates(mei, "状元及第小美")
    own = mei.page.locator(".winnings .own").inner_text()
    assert [" ".join(line.split()) for line in own.splitlines() if "×" in line] == [
        "状元 ×1", "对堂 ×1", "二举 ×1", "一秀 ×4",
    ]  # fmt: skip
    assert mei.page.locator(".winnings li", has_text="Tom").inner_text().count("×") == 4
    assert "小美" in mei.page.locator(".plaque").inner_text()
    mei.photograph("bobing-result")


def test_the_dice_on_screen_are_the_servers(phone, server):
    mei, other = enter(phone, server), seated(server)
    mei.tap("开始")
    other.until(lambda table: table.HasField("game"))
    assert not other.table.game.scripted
    sees_dice(mei, other.table.view.bobing.opening_dice)
    for turn in range(4):
        if 1 in other.table.decision.seats:
            tap_until_rolled(mei, other, BOWL if turn < 2 else ROLL)
        else:
            roll(other)
        view = other.table.view if other.table.HasField("view") else other.table.last_result.view
        sees_dice(mei, view.bobing.history[turn].rolled.dice)
        if view.bobing.history[turn].rolled.kind in (pb.Bobing.KIND_SIX_RED, pb.Bobing.KIND_SIX_BLACK):
            break


def test_a_zhuangyuan_is_celebrated_once_it_lands_and_then_overtaken(phone, server):
    mei, other = enter(phone, server), seated(server)
    script(other, "444423", "333336", first_seat=2)
    mei.tap("开始")
    mei.sees("下一个就是你")
    roll(other)
    celebrates(mei, "四王带5")
    [early] = {"四王" in text or "暂居" in text for text in mei.page.evaluate("[...whileTumbling]")}
    assert not early
    mei.tap(BOWL)
    celebrates(mei, f"追过了 {other.welcome.account.name}")
    mei.photograph("bobing-overtaken")
    mei.page.reload()
    claim = mei.page.locator(".leading-claim", has_text="小美")
    assert claim.get_by_role("img").get_attribute("aria-label") == "3 3 3 3 3 6"
    assert mei.page.locator(".celebration, .tumbling").count() == 0


def test_twelve_players_fit_the_smallest_phone(phone, server):
    mei, other = enter(phone, server, size=SMALLEST), seated(server)
    for _ in range(10):
        other.ask(add_bot={})
    script(other, "444456", "666666", *["222244", "123456", "444235"] * 3, first_seat=2)
    other.ask(begin={})
    roll(other)
    other.until(lambda table: 1 in table.decision.seats)
    mei.sees("博得三红")
    mei.page.reload()
    mei.button(ROLL).wait_for()
    mei.photograph("bobing-twelve")
    assert mei.page.locator(".cake-holders li").count() == 12
    assert mei.page.locator(".bowl").bounding_box()["height"] > 140
    assert mei.page.evaluate(_CLIPPED) == []
    for button in ("菜单", "English", "Close"):
        mei.tap(button)
    assert mei.page.evaluate(_CLIPPED) == []


def test_a_double_tap_rolls_once_and_the_keyboard_rolls_too(phone, server):
    """The last player left has every turn, so the server would take a second roll."""
    mei, other = enter(phone, server), seated(server)
    script(other, "222222", "412235", "442356", "444235", first_seat=2)
    mei.tap("开始")
    roll(other)
    mei.sees("本局出局")
    mei.button(ROLL).evaluate(
        """async (button) => {
          const [first, second] = [new MouseEvent('click'), new MouseEvent('click')];  // made at one moment
          button.dispatchEvent(first);
          while (!document.querySelector('.grade-1')) await new Promise(requestAnimationFrame);
          button.dispatchEvent(second);
        }"""
    )
    mei.page.locator("[aria-busy=true]").wait_for(state="detached")
    assert len(history(other)) == 2
    mei.page.keyboard.press("Space")
    sees_dice(mei, "442356")
    assert len(history(other)) == 3
