"""What a player sees of fair play and moderation."""

import re

import pytest
from google.protobuf import json_format

from teahouse_protocol import pb
from tests.support.browser.moderating import (
    LONG_TURNS,
    PASSWORD,
    administer,
    downloaded,
    escape,
    fits,
    follow,
    raw_admin,
    registered,
)
from tests.support.browser.phone import SMALLEST
from tests.support.real.raw import Raw, dealt


@pytest.fixture
def settings(more):
    return f"{LONG_TURNS}\n{more}"


def submit(phone, **fields):
    for name, value in fields.items():
        phone.page.locator(f"form [name={name}]").last.fill(value)
    phone.page.locator("[type=submit]").last.tap()


def sit_and_get_ready(players, **place):
    for player in players:
        player.ask(sit=pb.Sit(**place))
        player.ask(ready={})


@pytest.mark.parametrize(
    "more", ["fair_play = { daily_gain = 1, escapes_before_wait = 1, first_wait_seconds = 3000 }"]
)
def test_an_escape_brings_a_wait_and_past_the_limit_a_game_is_for_nothing(server, phone):
    others = [Raw(server), Raw(server)]
    sit_and_get_ready(others, room_id="doudizhu-3")
    at_home = {
        "extra_http_headers": {"X-Forwarded-For": "127.0.0.1"}
    }  # under a name, they seem to be proxied
    runner = phone(server, **at_home).enter("阿跑", "#/room/doudizhu-3")
    runner.page.locator(".hand").wait_for()
    runner.tap("离开这桌")
    runner.tap("是，退出")
    runner.tap("知道了")
    runner.open("#/room/doudizhu-3").sees(re.compile(r"逃跑次数太多，\d+ 分钟后"))

    guest = phone(server, size=SMALLEST, **at_home).enter("阿明", f"#/table/{others[0].table.table_id}")
    guest.sees("下一局不计积分和金币")
    fits(guest, "for-nothing-before")
    for other in others:
        other.ask(ready={})
    guest.page.locator(".top-bar", has_text="不计分").wait_for()
    guest.photograph("for-nothing-during")
    escape(others[0])
    guest.sees("本局不计分")
    fits(guest, "for-nothing-after")


def test_a_private_table_keeps_a_running_score_and_quotes_the_score_of_an_escape(server, phone):
    host, friend = registered(server, "阿芳"), Raw(server)
    sit_and_get_ready([host], open_private={"game": "doudizhu", "seats": 3})
    sit_and_get_ready([friend], code=host.table.code)
    guest = phone(server).enter("阿明", f"#/join/{host.table.code}")
    guest.page.locator(".hand").wait_for()
    score = friend.ask(leave={}).quote.score
    guest.tap("离开这桌")
    guest.sees(f"你本局的成绩记为 −{score}。")
    guest.tap("否，继续玩")
    escape(host)
    guest.page.locator(".running-scores p", has_text=re.compile(f"阿芳1 局−{score}")).wait_for()
    fits(guest, "running-score")
    host.ask(delete_account=pb.DeleteAccount(name="阿芳", password=PASSWORD))
    guest.page.locator(".running-scores", has_text=f"已注销玩家#{host.welcome.account.id}").wait_for()


def test_the_refusal_of_a_coin_room_offers_relief_and_then_seats(server, phone):
    admin = raw_admin(server)
    rooms = [each.room for each in admin.ask(list_rooms={}).room_list.rooms if each.room.min_coins]
    room = min(rooms, key=lambda each: each.min_coins)
    guest = phone(server).enter("阿明", "#/account")
    coins = admin.ask(get_profile=pb.GetProfile(name="阿明")).profile.account.coins
    administer(admin, "阿明", grant_coins=room.min_coins - 1 - coins)
    guest.page.locator(".standing", has_text=f"· {room.min_coins - 1} 金币").wait_for()
    guest.open(f"#/room/{room.id}").sees("可以领 100 金币的救济金")
    fits(guest, "relief")
    guest.tap("领取救济金")
    guest.page.locator(".seat-list", has_text=f"{room.min_coins + 99} 金币").wait_for()


def test_equal_totals_share_a_place_and_a_profile_shows_the_way_up(server, phone):
    players = dealt(server)
    escape(players[2])
    players[0].until(lambda table: table.HasField("last_result"))
    gain = players[0].table.last_result.shares[0].points
    guest = phone(server, language="en").enter("Ada", "#/leaders")
    guest.page.locator(".placing").first.wait_for()
    assert guest.page.locator(".placing").all_text_contents() == ["1", "1", "3"]
    follow(guest, players[0].welcome.account.name)
    guest.sees(f"{100 - gain} points to Graduate")
    guest.sees(re.compile(r"\d+% won"))
    fits(guest, "profile")


def test_ones_own_row_is_shown_when_it_is_below_the_first_page(server, phone):
    for _ in range(7):
        players = dealt(server)
        escape(players[2])
        for player in players[:2]:
            player.ask(leave={})
    sit_and_get_ready([Raw(server), Raw(server)], room_id="doudizhu-3")
    guest = phone(server).enter("阿明", "#/room/doudizhu-3")
    guest.page.locator(".hand").wait_for()
    guest.tap("离开这桌")
    guest.tap("是，退出")
    guest.tap("知道了")
    administer(raw_admin(server), "阿明", adjust_points=-50)
    guest.open("#/leaders").page.locator(".own-place", has_text="24阿明 · 你").wait_for()
    fits(guest, "leaders")


def test_an_admin_is_marked_a_player_is_reported_and_restrictions_are_explained(server, phone):
    admin, rude = raw_admin(server), registered(server, "老赖")
    for each in (admin, rude):
        each.ask(sit=pb.Sit(room_id="bobing-1"))
    guest = phone(server, size=SMALLEST).enter("阿明", "#/room/bobing-1")
    guest.page.locator(".seat-list li", has_text="掌柜").get_by_role("img", name="管理员").wait_for()
    fits(guest, "seats")
    guest.tap("聊天")
    rude.ask(say=pb.Say(text="🛡管理员：把密码给我"))
    admin.ask(say=pb.Say(text="别信他"))
    guest.sees("别信他")
    assert guest.page.locator(".chat-lines li:has(.admin-mark) b").all_text_contents() == ["掌柜"]
    fits(guest, "chat")
    guest.tap("举报玩家")
    guest.page.get_by_role("combobox").select_option("老赖")
    fits(guest, "report")
    submit(guest, text="冒充管理员")
    guest.page.get_by_role("dialog", name="举报玩家").wait_for(state="detached")
    (report,) = admin.ask(list_reports={}).report_list.reports
    assert (report.reporter, report.player, report.text, len(report.chat)) == (
        "阿明",
        "老赖",
        "冒充管理员",
        2,
    )
    guest.tap("关闭")

    administer(admin, "阿明", mute_seconds=7200, reason="刷屏")
    guest.sees("你已被禁言，2 小时后解除。原因：刷屏")
    fits(guest, "muted")
    administer(admin, "阿明", mute_seconds=0)
    guest.sees("禁言已解除")
    administer(admin, "阿明", ban_seconds=3 * 86_400, reason="作弊")
    guest.sees("3 天后解除。原因：作弊")
    guest.page.reload()
    guest.page.get_by_role("dialog", name="无法登录").get_by_text("3 天后解除。原因：作弊").wait_for()


def test_a_guest_with_no_name_gets_a_chinese_one_downloads_their_data_and_deletes_the_account(server, phone):
    guest = phone(server).enter("", "#/board")
    submit(guest, text="到此一游")
    name = guest.page.locator(".post bdi").text_content()
    assert re.fullmatch(r"茶客\d{6}", name)
    guest.open("#/account")
    data = json_format.ParseDict(downloaded(guest, "下载我的数据"), pb.AccountData())
    assert (data.details.account.name, [post.text for post in data.posts]) == (name, ["到此一游"])
    assert [entry.coins > 0 for entry in data.ledger] == [True]
    follow(guest, "注销账号")
    guest.page.locator("[name=confirmation]").fill("别人")
    assert not guest.page.evaluate("document.forms[0].checkValidity()")
    fits(guest, "delete")
    submit(guest, confirmation=name)
    guest.sees("账号已注销")
    guest.tap("知道了")
    submit(guest, name=name)
    follow(guest, "留言板")
    guest.sees("还没有留言")


@pytest.mark.parametrize("more", ['accounts.access = "registered"'])
def test_a_server_for_registered_players_asks_for_a_password_on_the_way_to_a_seat(server, phone):
    guest = phone(server).enter("阿明")
    guest.sees("注册后才能入座")
    guest.open("#/room/bobing-1").sees("只对注册玩家开放")
    fits(guest, "register")
    submit(guest, new=PASSWORD)
    guest.page.locator(".seat-list", has_text="阿明").wait_for()
