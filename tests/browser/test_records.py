"""The message board, profiles, lists of results, and a finished game."""

import hashlib
import json
import re

import pytest
from google.protobuf import json_format

from teahouse_protocol import pb
from teahouse_server.table.titles import title
from tests.support.real.raw import Raw

MARKUP = '<img src=x onerror="alert(1)"> <b>好</b>'


@pytest.fixture
def settings():
    return "[durations]\nbot_pause = 0.01\ntrustee_pause = 0.01\n[rates]\nposts = { burst = 50, seconds = 1 }"


def follow(guest, text):
    guest.page.get_by_role("link", name=text).first.tap()


def play_a_game(server, guest):
    """Returns the other player, who is still seated."""
    other = Raw(server)
    other.ask(sit=pb.Sit(room_id="bobing-1"))
    guest.enter("阿明", "#/room/bobing-1")
    other.until(lambda table: len(table.seats) == 2 and table.seats[1].entropy)
    other.ask(begin={})
    guest.tap("托管")
    other.ask(set_trustee=pb.SetTrustee(on=True))
    other.until(lambda table: table.HasField("last_result"))
    return other


def test_posts_stay_text_and_come_in_pages(server, phone):
    other = Raw(server)
    for number in range(21):
        other.ask(write_post=pb.WritePost(key=str(number), text=f"第{number}条"))
    guest = phone(server).enter("O'Neil", "#/board")
    guest.page.get_by_label("写点什么").fill(MARKUP)
    guest.tap("留言")
    guest.sees(MARKUP)
    guest.tap("查看更多")
    guest.sees("第0条")
    assert guest.page.locator(".post").count() == 22
    assert guest.page.locator(".post img, .post b").count() == 0
    follow(guest, "O'Neil")
    guest.page.get_by_role("heading", name="O'Neil").wait_for()


def test_a_failed_page_can_be_tried_again_and_the_titles_are_the_servers(server, phone):
    guest = phone(server).enter("阿明", "#/player/阿芳")
    guest.sees("没有叫「阿芳」的玩家")
    Raw(server).ask(register=pb.Register(name="阿芳", password="correct horse"))
    guest.tap("重试")
    guest.sees("还没有对局记录")
    *earned, lowest = guest.page.locator(".titles li").all_text_contents()
    assert (len(earned), lowest) == (14, f"{title(-1)}< 0")
    for name, points in (re.fullmatch(r"(\D+)(\d+)", line).groups() for line in earned):
        assert title(int(points)) == name != title(int(points) - 1)
    guest.open(f"#/rooms/{MARKUP.replace('/', '')}").sees("<b>好")
    guest.open("#/ledger").sees("见面礼")


def test_a_finished_game_is_replayed_checked_and_listed(server, phone):
    guest = phone(server)
    other = play_a_game(server, guest)
    result = other.table.last_result
    steps = len(result.view.bobing.history)
    other.ask(say=pb.Say(text="再来一局"))
    guest.tap(re.compile("回放"))
    guest.tap("下一步")
    guest.sees(f"1 / {steps}")
    guest.page.get_by_role("slider").press("End")
    guest.tap("上一步")
    guest.sees(f"{steps - 1} / {steps}")
    guest.tap("播放")
    guest.sees(f"{steps} / {steps}")

    guest.sees("全部验证通过")
    guest.sees("不算独立验证")
    with guest.page.expect_download() as download:
        guest.tap("下载记录")
    assert download.value.suggested_filename == f"teahouse-{result.game.id}.json"
    record = json.loads(download.value.path().read_text("utf-8"))
    assert json_format.ParseDict(record["result"], pb.GameResult()) == result
    assert record["receipt"] == {
        "seedHash": hashlib.sha256(result.seed).hexdigest(),
        "seat": 2,
        "entropy": result.game.participants[1].entropy.hex(),
        "drawerBefore": 0,
    }

    other.ask(begin={})
    guest.page.wait_for_url(guest.url + "#/")
    if guest.page.get_by_role("dialog").count():  # the last result, if it is only seconds old
        guest.tap("知道了")
    guest.tap(re.compile("聊天"))
    guest.page.locator(".chat-lines", has_text="再来一局").wait_for()

    stranger = phone(server).enter("阿芳", "#/leaders/bobing.games")
    follow(stranger, "阿明")
    follow(stranger, "博饼")
    stranger.sees("未验证：这个浏览器开局前就见过")
