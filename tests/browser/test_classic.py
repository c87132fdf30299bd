"""Classic Dou Dizhu in the browser."""

import re

import pytest

from teahouse_protocol import pb
from tests.support.browser.cards import fits, ranks, selects, stack, swipe
from tests.support.browser.classic import begin, move
from tests.support.browser.phone import SMALLEST
from tests.support.real.raw import Raw


@pytest.fixture
def settings():
    return """
        durations = { turn = 99 }
        games.classic.clocks = { bid = 99 }
    """


def test_a_landlord_bids_and_wins_a_spring_with_a_straight_and_two_bombs(server, phone):
    script = pb.Classic.Script(
        first_bidder=1, kitty=ranks("2SX"), hands=[{"seat": 3, "ranks": ranks("33456789TJQKA" + "3222")}]
    )
    player = phone(server)
    others = begin(server, player, script)
    move(others[0], bid=1)
    move(others[1], bid=0)
    player.button("2分").wait_for()
    assert player.button("1分").is_disabled()
    fits(player, "classic-bid")
    player.tap("3分")
    stack(player, "X").wait_for()

    for letter in "34567":
        stack(player, letter).tap()
    selects(player, "34567")
    swipe(player, "8", "A")
    selects(player, "3456789TJQKA")
    player.tap("出牌")
    for letters, cards, multiplier in (("2", "2222", 3), ("SX", "SX", 6), ("3", "33", 12)):
        move(others[0])
        if letters == "2":
            player.page.locator(".near .to-beat").wait_for()
            fits(player, "classic-straight")
        move(others[1])
        player.sees("轮到你先出")
        player.page.locator(".multiplier").filter(has_text=f"×{multiplier}").wait_for()
        for letter in letters:
            stack(player, letter).tap()
        selects(player, cards)
        player.tap("出牌")
    player.sees("你赢了")
    player.sees("底分 1 × 叫 3 分 × 2 炸 (×4) × 春天 (×2) = 24")
    assert player.page.locator(".ddz-record .score").all_inner_texts() == ["−24", "−24", "+48"]
    player.photograph("classic-result")


def test_a_farmer_follows_a_straight_by_hint_and_cannot_beat_the_rocket(server, phone):
    hands = [{"seat": 1, "ranks": ranks("3456789TJQKSX")}, {"seat": 3, "ranks": ranks("4456789TJQKAA")}]
    player = phone(server, language="en-GB", size=SMALLEST)
    others = begin(server, player, pb.Classic.Script(first_bidder=1, hands=hands))
    move(others[0], bid=3)
    move(others[0], play={"ranks": ranks("3456789TJQK")})
    move(others[1])
    player.sees("To beat: Straight (11 cards)")
    player.tap("Hint")
    selects(player, "456789TJQKA")
    player.tap("Play")
    move(others[0], play={"ranks": ranks("SX")})
    move(others[1])
    player.button("Can't beat").wait_for()
    fits(player, "classic-rocket")
    player.tap("Can't beat")
    others[0].until(lambda table: table.view.classic.history[-1].ends_trick)


def test_a_game_that_was_dealt_again_is_replayed_and_its_draw_checked(server, phone):
    player = phone(server)
    others = begin(server, player)
    others[0].until(lambda table: table.HasField("view"))
    for place in range(3):
        seat = (others[0].table.view.classic.first_bidder - 1 + place) % 3 + 1
        if seat == 3:
            player.tap("不叫")
        else:
            move(others[seat - 1], bid=0)
    player.sees("重新发牌（第 2 把）")
    assert player.page.locator(".deed").count() == 0
    others[0].ask(leave=pb.Leave(accept=others[0].ask(leave={}).quote))
    player.tap(re.compile("回放"))
    player.page.get_by_role("slider").press("End")
    player.sees("不叫，重新发牌")
    player.sees("全部验证通过")
    player.photograph("classic-replay")


def test_a_declared_bot_is_shown_as_one(server, phone):
    bot = Raw(server, guest={"name": "阿尔法", "bot": True})
    bot.ask(sit=pb.Sit(room_id="classic"))
    player = phone(server).enter("小明", "#/player/阿尔法")
    player.sees("阿尔法[机器人]")
    player.open("#/").page.locator(".game-card").last.scroll_into_view_if_needed()
    player.photograph("classic-lobby")
    player.open("#/rules/classic").sees("飞机带单")
    player.photograph("classic-rules")
    player.open("#/room/classic").page.locator(".table-screen").get_by_text("阿尔法[机器人]").wait_for()
