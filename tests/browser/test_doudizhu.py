"""Dou Dizhu in the browser, by touch and by keyboard."""

import os
import re
import subprocess
import sys

import pytest

from teahouse_protocol import pb
from tests.support.browser.cards import LETTERS, fits, ranks, selects, stack, swipe
from tests.support.browser.phone import SIDEWAYS, SMALL, SMALLEST
from tests.support.real.raw import Raw

PLANE = "333444555666777" + "8899TTJJQQ"


@pytest.fixture
def settings():
    return """
        durations = { bot_pause = 0.05, turn = 99 }
        games.doudizhu.clocks = { grab = 99, yield = 99 }
    """


def escape_until_next_to_draw_first(server, others, seat):
    """The first drawer gets the 34th card. That is chance at a new table, and then goes round."""
    drawer = None
    while drawer is None or drawer % 3 + 1 != seat:
        third = Raw(server)
        third.ask(sit=pb.Sit(room_id="doudizhu-3"))
        for each in (*others, third):
            each.ask(ready={})
        third.until(lambda table: table.HasField("view"))
        drawer = third.table.view.doudizhu.first_drawer
        third.ask(leave=pb.Leave(accept=third.ask(leave={}).quote))


def scripted(server, player, hands, marked, kitty="", seats=3, first_drawer=None):
    """Deals to raw clients and, in the last seat, the phone. Returns the raw clients."""
    others = [Raw(server) for _ in range(seats - 1)]
    for other in others:
        other.ask(sit=pb.Sit(room_id=f"doudizhu-{seats}"))
    if first_drawer:
        escape_until_next_to_draw_first(server, others, first_drawer)
    script = pb.Doudizhu.Script(kitty=ranks(kitty), marked_seat=marked)
    for seat, letters in hands.items():
        script.hands.add(seat=seat, ranks=ranks(letters))
    others[0].ask(script=pb.GameScript(doudizhu=script))
    player.enter("小明", f"#/room/doudizhu-{seats}")
    for other in others:
        other.ask(ready={})
    player.page.locator(".hand").wait_for()
    return others


def move(other, cards="", **choice):
    other.ask(get_snapshot={})
    other.until(lambda table: table.your_seat in table.decision.seats)
    made = pb.Doudizhu.Move(**(choice or ({"play": {"ranks": ranks(cards)}} if cards else {"pass_turn": {}})))
    table = other.table
    request = pb.MakeMove(table_id=table.table_id, decision_id=table.decision.id, move={"doudizhu": made})
    other.ask(make_move=request)


def suggested_button(player):
    """Hint, or where there is no hint, the pass."""
    passing = player.page.locator(".controls .button.gold:enabled", has_text=re.compile("不出|要不起"))
    return player.page.locator(".controls .button:enabled", has_text="提示").or_(passing)


def play_by_touch(player):
    """Plays the first hint at every turn, until the result shows."""
    result = player.page.locator(".ddz-record")
    offered = suggested_button(player)
    while True:
        result.or_(offered).wait_for()
        if result.count():
            return
        hinted = offered.inner_text() == "提示"
        offered.tap()
        if hinted:
            player.tap("出牌")


def test_a_whole_deal_by_touch_with_the_terminal_client_at_the_table(server, phone, tmp_path):
    host = Raw(server)
    host.ask(sit=pb.Sit(room_id="doudizhu-3"))
    hand = pb.Doudizhu.Script.Hand(seat=2, ranks=ranks("333444555666777888999TTTJJJQQQKKK"))
    host.ask(script={"doudizhu": {"hands": [hand], "kitty": ranks("AAA22222"), "marked_seat": 2}})
    player = phone(server).enter("小明", "#/room/doudizhu-3")
    host.until(lambda table: len(table.seats) == 2)
    host.ask(add_bot={})
    host.ask(leave={})
    flags = ["--server", server.address, "--room", "doudizhu-3", "--name", "Ada", "--auto", "--games", "1"]
    with subprocess.Popen(
        [sys.executable, "-m", "teahouse_command", "play", *flags, "--lang", "en"],
        env={**os.environ, "TEAHOUSE_HOME": str(tmp_path / "home")},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as terminal:
        try:
            player.button("当地主").or_(player.page.locator(".tag.landlord")).first.wait_for()
            if player.button("当地主").count():  # unless the bot has grabbed
                player.tap("当地主")
            play_by_touch(player)
            output = terminal.communicate(timeout=30)[0]
        finally:
            terminal.kill()
    assert terminal.returncode == 0
    assert "小明" in output
    player.sees("Ada")
    player.photograph("result")
    scores = [int(text.replace("−", "-")) for text in player.page.locator(".score").all_inner_texts()]
    assert (len(scores), sum(scores), any(scores)) == (3, 0, True)


def test_four_seats_a_grab_auto_play_and_the_score(server, phone):
    player = phone(server, language="en-US")
    others = scripted(server, player, {4: PLANE}, marked=1, kitty="KKKKAAAA", seats=4)
    player.sees("play face up")
    fits(player, "grab")
    player.tap("Grab open")
    player.sees("Your lead")
    assert player.page.locator(".seat.right").get_attribute("data-seat") == "1"
    stack(player, "K").tap()
    player.tap("Play")
    move(others[0])
    move(others[1])
    move(others[2])
    player.sees("Your lead")
    swipe(player, "3", "Q")
    selects(player, PLANE)
    player.tap("Play")
    player.page.locator(".near .to-beat").wait_for()
    player.tap("Auto-play")
    player.sees("Auto-play is on")
    fits(player, "auto")
    player.page.locator(".controls").get_by_role("button", name="Take over").tap()
    player.button("Auto-play").wait_for()
    for other in others:
        move(other)
    player.page.locator(".controls .button:enabled", has_text="Hint").wait_for()
    player.page.keyboard.press("a")
    selects(player, "AAAA")
    player.page.keyboard.press("Enter")
    player.sees("You win!")
    player.photograph("result-four")
    assert player.page.locator(".score").all_inner_texts() == ["−3", "−3", "−3", "+9"]


def test_42_cards_fit_and_every_rank_can_be_selected(server, phone):
    player = phone(server, size=SMALLEST)
    hands = {3: "344556677888999TTJJQQKKKAA22222SX"}
    others = scripted(server, player, hands, marked=3, kitty="3222KASX", first_drawer=3)
    for other in others:
        move(other, grab=False)
    player.tap("当地主")
    player.sees("轮到你先出")
    assert player.page.locator(".rank .card").count() == 42
    for letter in LETTERS:
        stack(player, letter).tap()
    player.page.wait_for_function("() => document.querySelectorAll('.taken').length === 42")
    player.page.keyboard.press("Escape")
    stack(player, "2").tap()
    stack(player, "2").tap()
    player.page.get_by_role("button", name=re.compile("^2：8 张，已选 7 张")).wait_for()
    fits(player, "full")
    player.page.evaluate("document.documentElement.style.fontSize = '20px'")
    fits(player, "large-text", [SMALLEST])


@pytest.mark.parametrize("seats", [3, 4])
def test_an_open_hand_and_a_big_play_fit(server, phone, seats):
    player = phone(server, size=SMALLEST, language="zh-CN" if seats == 3 else "en-US")
    lower, higher = "333444555666" + "8899TTJJ", "888999TTTJJJ" + "33445566"
    hands = {1: lower, 2: higher, seats: "3456789TJQKA2SX"}
    others = scripted(server, player, hands, marked=2, kitty="KKAA22SX", seats=seats)
    move(others[0], grab=True)
    player.page.locator(".open-hand").wait_for()
    fits(player, f"open-{seats}", [SMALLEST, SMALL])
    move(others[0], lower)
    move(others[1], higher)
    if seats == 4:
        move(others[2])
    player.page.locator(".prompt").wait_for()
    fits(player, f"big-{seats}")


def test_a_yield_voids_bombs_and_selections_are_kept_swiped_and_explained(server, phone):
    player = phone(server)
    hands = {3: "33444556667777" + "88899TTJJJQQQKKAA22", 1: "55SSXX"}
    others = scripted(server, player, hands, marked=3, first_drawer=1)
    for other in others:
        move(other, grab=False)
    player.sees("本局不能出炸弹")
    fits(player, "yield", [SMALLEST, SIDEWAYS])
    player.tap("让庄")
    player.sees("禁炸")
    swipe(player, "3", "6")
    selects(player, "3344455666")
    swipe(player, "4", "7")
    selects(player, "33")
    player.tap("重选")
    stack(player, "7").tap()
    move(others[0], "55")
    move(others[1])
    player.sees("要压过：对牌")
    selects(player, "7777")
    player.tap("出牌")
    player.page.get_by_role("alert").get_by_text("炸弹").wait_for()
    stack(player, "6").tap()
    selects(player, "66")
    player.tap("提示")
    selects(player, "99")
    player.tap("提示")
    selects(player, "TT")
    player.tap("出牌")
    move(others[0], "SSXX")
    move(others[1])
    player.tap("要不起")
    player.page.locator(".near .said").wait_for()


def test_a_farmer_who_could_only_bomb_the_partner_is_led_to_pass(server, phone):
    player = phone(server)
    others = scripted(server, player, {1: "3", 2: "X", 3: "8888"}, marked=3)
    move(others[1], grab=False)
    move(others[0], grab=True)
    move(others[0], "3")
    move(others[1], "X")
    assert suggested_button(player).inner_text() == "不出"
    assert player.button("提示").is_disabled()


def test_a_second_tap_does_not_answer_the_next_question(server, phone):
    player = phone(server)
    others = scripted(server, player, {3: "3"}, marked=1)
    stack(player, "3").tap()
    player.page.clock.install()
    player.page.clock.pause_at("2100-01-01")
    player.tap("抢敞")
    player.button("出牌").tap(force=True)
    assert player.button("出牌").is_disabled()
    others[0].ask(get_snapshot={})
    assert [action.WhichOneof("deed") for action in others[0].table.view.doudizhu.history] == ["grabbed"]
