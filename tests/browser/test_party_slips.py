"""The organiser's and the guests' pages on an evening with mistakes."""

import pytest

from teahouse_protocol import pb
from tests.browser.test_organiser import act, grant, guest, organiser, party, region, set_up
from tests.support.browser.phone import DESKTOP, SMALL, SMALLEST
from tests.support.real.raw import Raw

FOUR_FOURS = {"dice": [4, 4, 4, 4, 2, 3]}
CUT = """selector => [...document.querySelectorAll(selector)].filter((each) => {
    const box = each.getBoundingClientRect();
    return each.scrollWidth > each.clientWidth + 1 || box.right > innerWidth || box.bottom > innerHeight;
}).map((each) => each.textContent)"""


@pytest.fixture
def admin(server):
    client = Raw(server)
    grant(server, client.welcome.account.name)
    return client.again()


def led_by_a_phone(server, admin, phone):
    """A game at the first table, whose first player has just claimed 状元."""
    set_up(admin)
    leader = phone(server).enter("阿梅", "#/party/table/1")
    leader.page.locator(".between-games").wait_for()
    other = guest(server, admin, "小陈", 1)
    other.ask(script={"bobing": {"first_seat": 1, "rolls": [FOUR_FOURS]}})
    act(admin, begin=1)
    leader.page.locator(".bobing-turn .gold").tap()
    return leader, other


def test_moving_the_leader_asks_first_and_can_be_undone(server, admin, phone):
    _, other = led_by_a_phone(server, admin, phone)
    host = organiser(phone, server)
    host.tap("来宾")
    host.tap_on(host.page.get_by_role("button").filter(has_text="阿梅"), "阿梅")
    host.tap("市场部 0/4")
    host.sees("阿梅 正领先状元")
    host.photograph("slips-warning")
    assert party(admin).tables[0].leader == "阿梅"
    host.tap("仍然继续")
    host.sees("已把 阿梅 换到 市场部")
    host.photograph("slips-undo")
    assert party(admin).tables[0].leader == ""
    host.tap("撤销")
    other.until(lambda table: any(deed.returned for deed in table.view.bobing.history))
    assert party(admin).tables[0].leader == "阿梅"


def test_a_leader_is_warned_of_leaving_and_can_be_admitted_again(server, admin, phone):
    leader, _ = led_by_a_phone(server, admin, phone)
    host = organiser(phone, server)
    leader.tap("离开这桌")
    leader.sees("离开就会失去状元资格")
    leader.tap("是，退出")
    host.tap("让 阿梅 加入 研发部")
    leader.page.locator(".bobing").wait_for()
    assert party(admin).tables[0].leader == "阿梅"


def test_ticks_and_starting_afresh_reach_the_phone_and_a_latecomer_is_told_that_it_is_over(
    server, admin, phone
):
    leader, other = led_by_a_phone(server, admin, phone)
    other.until(lambda table: table.view.bobing.leader)
    act(admin, stop=1)
    leader.sees("待领取")
    [won] = party(admin).winnings
    act(admin, hand_out={"game_id": won.game_id, "account_id": won.account_id, "handed_out": True})
    leader.page.get_by_text("已领取").wait_for(timeout=5000)
    late = phone(server).enter("迟到", "#/party")
    late.sees("各桌都已经博完了")
    late.photograph("slips-over")
    leader.page.keyboard.press("Escape")
    leader.open("#/party/me")
    act(admin, start_afresh=True)
    leader.page.locator(".own-winnings").wait_for(state="detached", timeout=5000)


def test_a_double_click_on_resume_resumes(server, admin, phone):
    set_up(admin)
    players = [guest(server, admin, name, 1) for name in ("甲", "乙")]
    act(admin, begin=1)
    act(admin, pause=0)
    host = organiser(phone, server, size=DESKTOP)
    box = host.button("全部继续").bounding_box()
    host.page.mouse.move(box["x"] + 10, box["y"] + 10)
    for count in (1, 2):
        host.page.mouse.down(click_count=count)
        host.page.mouse.up(click_count=count)
        host.button("全部暂停").wait_for()
    host.tap("来宾")
    region(host, "研发部").get_by_text("甲").wait_for()
    players[0].ask(get_snapshot={})
    assert not party(admin).tables[0].paused


def test_an_unsaved_set_up_outlasts_a_reload_and_a_new_party_has_a_door_code(server, admin, phone):
    host = organiser(phone, server)
    host.page.locator("input[name=name]").fill("国庆博饼")
    host.page.reload()
    assert host.page.locator("input[name=name]").input_value() == "国庆博饼"
    host.tap("保存")
    host.sees("已到 0 位来宾")
    assert len(party(admin).setup.door_code) == 6


def test_an_organiser_who_tries_the_guests_link_is_not_seated(server, admin, phone):
    set_up(admin)
    host = organiser(phone, server)
    host.sees("中秋博饼")
    host.open("#/party").sees("主持活动")
    assert not party(admin).guests


@pytest.mark.parametrize("size", [SMALLEST, SMALL])
def test_prizes_names_are_shown_whole(server, admin, phone, size):
    names = ["抽纸", "洗衣液一瓶", "保温杯", "蓝牙耳机", "空气炸锅", "平板电脑加键盘保护套"]
    prizes = [{"rank": rank, "name": name, "quantity": 2} for rank, name in enumerate(names, 1)]
    act(admin, set_up={"name": "中秋博饼", "tables": [{"seats": 4}], "prizes": prizes})
    player = phone(server, size=size).enter("阿梅", "#/party")
    player.page.locator(".between-games").wait_for()
    other = guest(server, admin, "小陈", 1)
    act(admin, begin=1)
    screen = phone(server, size=DESKTOP).open("admin#/screen")
    for page, selector in ((player, ".cake-stock small"), (screen, ".big-screen li div span:last-child")):
        page.sees(names[-1])
        page.photograph(f"slips-names-{size[0]}-{len(selector)}")
        assert page.page.evaluate(CUT, selector) == []
    screen.page.locator(".qr-code").wait_for()
    other.ask(ping={})


def test_an_admin_removes_a_post_and_puts_it_back_and_finds_a_deleted_account(server, phone):
    writer = Raw(server)
    writer.ask(write_post={"key": "k", "text": "广告"})
    host = phone(server).enter("主持")
    grant(server, "主持")
    host.open("admin#/board").tap("删除")
    host.button("恢复刚删除的留言").wait_for()
    assert not writer.ask(read_board={}).board.posts
    host.tap("恢复刚删除的留言")
    host.sees("广告")

    writer.ask(delete_account=pb.DeleteAccount(name=writer.welcome.account.name))
    host.open("admin#/admin").page.get_by_role("searchbox").fill("#")
    host.tap("搜索")
    host.page.get_by_role("link").filter(has_text=f"#{writer.welcome.account.id}").tap()
    host.sees(f"#{writer.welcome.account.id} ·")
