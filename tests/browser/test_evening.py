"""A whole party, from the command to the export, with a crash in the middle."""

import csv
import re

import pytest

from teahouse_protocol import pb
from tests.support.browser.phone import DESKTOP, HOST, SMALLEST
from tests.support.real.processes import PartyServer
from tests.support.real.raw import Raw

PRIZES = {
    1: ("纸巾", 2),
    2: ("洗衣液", 1),
    3: ("", 0),
    4: ("", 0),
    5: ("", 0),
    6: ("平板电脑", 1),
    7: ("双人游", 1),
}
NOTHING, ONE_FOUR, TWO_FOURS, FOUR_FOURS, FIVE_FOURS = "122356", "412235", "441235", "444423", "444446"


@pytest.fixture
def party(browser, tmp_path):
    with PartyServer(tmp_path, "--dev") as server:
        yield server
    assert "Traceback" not in server.log.read_text()


def route_of(link):
    return link.split("/", 3)[3]


def scripted_guest(server, name, table):
    guest = Raw(server)
    guest.ask(register={"name": name, "password": "correct horse"})
    guest.ask(join_party={"table": table, "door_code": "moon"})
    return guest


def fix_dice(guest, first_seat, *rolls):
    guest.ask(
        script={"bobing": {"first_seat": first_seat, "rolls": [{"dice": map(int, each)} for each in rolls]}}
    )


def set_up(organiser):
    page = organiser.page
    page.locator("[name=name]").fill("云海科技中秋会")
    for number in (4, 3):
        organiser.tap(f"删除 {number} 号桌")
    for place, name in enumerate(("研发部", "市场部"), 1):
        page.locator(f'[name="tables.{place}.name"]').fill(name)
    for rank, (name, quantity) in PRIZES.items():
        page.locator(f'[name="prizes.{rank}.name"]').fill(name)
        page.locator(f'[name="prizes.{rank}.quantity"]').fill(str(quantity))
    page.locator("[name=door_code]").fill("moon")
    organiser.photograph("evening-setup")
    organiser.tap("保存")
    organiser.sees("已到 0 位来宾")
    organiser.photograph("evening-invite")
    return page.get_by_role("textbox", name="复制链接").input_value()


def join(phone, link, name):
    phone.open(route_of(link)).page.locator("input[name=name]").fill(name)
    phone.tap("入座")
    phone.sees("平板电脑")
    return phone


def test_a_whole_evening(party, phone):
    organiser = phone(party, size=DESKTOP).open(route_of(party.organisers_link))
    organiser.tap("在这里登录")
    guests_link = set_up(organiser)
    screen = organiser.new_tab()
    screen.set_viewport_size({"width": 1920, "height": 1080})
    screen.goto(f"http://{HOST}:{party.port}/admin#/screen/MOON")
    screen.get_by_text("扫码入座").wait_for()
    organiser.page.bring_to_front()

    mei = join(phone(party, size=SMALLEST), guests_link, "小美")
    wei = join(phone(party), guests_link, "张伟")
    mark, agent = scripted_guest(party, "Mark2", 1), scripted_guest(party, "007", 2)
    screen.get_by_text("已到 2 人").nth(1).wait_for()
    mei.photograph("evening-seated")

    # A practice round at one table, which is struck.
    organiser.tap("下一步：去开博")
    first_table = organiser.page.get_by_role("region", name="研发部")
    fix_dice(mark, 1, TWO_FOURS)
    first_table.get_by_role("button", name="开始", exact=True).tap()
    mei.tap("掷骰子")
    mei.sees("博得洗衣液")
    first_table.get_by_role("button", name="结束", exact=True).tap()
    organiser.tap("确定")
    first_table.get_by_role("button", name="不计成绩").tap()
    first_table.get_by_text("等待中").wait_for()

    fix_dice(mark, 1, ONE_FOUR, ONE_FOUR, FOUR_FOURS, TWO_FOURS)
    fix_dice(agent, 1, TWO_FOURS, FIVE_FOURS, ONE_FOUR, ONE_FOUR)
    organiser.tap("全部开始")
    mei.tap("掷骰子")
    mei.sees("博得纸巾")
    organiser.photograph("evening-tables")

    party.kill()
    party.start()
    assert route_of(party.guests_link).upper() == "#/PARTY/CODE/MOON"
    mark, agent = mark.again(), agent.again()
    wei.tap("掷骰子")
    wei.sees("博得洗衣液")
    organiser.tap("全部自动博完")
    mei.page.locator(".own-winnings").get_by_text("平板电脑 ×1").wait_for()
    mei.photograph("evening-winnings")

    agent.until(lambda table: not table.HasField("game"))
    organiser.tap("请状元入座")
    mei.sees("你现在坐在：王中王")
    mei.tap("知道了")
    agent.until(lambda table: len(table.seats) == 2 and table.room.options["final"])
    fix_dice(agent, 1, NOTHING, ONE_FOUR, FIVE_FOURS, FOUR_FOURS)
    organiser.tap("开始王中王")
    organiser.tap("全部自动博完")
    screen.get_by_text("状元榜").wait_for()
    agent.until(lambda table: table.last_result.ending == pb.ENDING_PLAYED)

    organiser.page.get_by_text("奖品", exact=True).first.tap()
    organiser.page.get_by_role("region", name="张伟").get_by_role("button", name="全部发放").tap()
    organiser.page.get_by_role("region", name="张伟").get_by_role("checkbox", checked=True).nth(1).wait_for()
    organiser.photograph("evening-prizes")
    with organiser.page.expect_download() as download:
        organiser.tap("下载表格")
    heading, *rows = csv.reader(download.value.path().read_text("utf-8-sig").splitlines())

    assert heading == ["桌", "名字", "奖项", "奖品", "数量", "骰子", "已发放"]
    assert sorted((*row[:5], re.sub(r"\D", "", row[5])[-6:], row[6] == "是") for row in rows) == sorted(
        [
            ("研发部", "小美", "状元", "平板电脑", "1", FOUR_FOURS, False),
            ("研发部", "小美", "一秀", "纸巾", "1", ONE_FOUR, False),
            ("研发部", "Mark2", "二举", "洗衣液", "1", TWO_FOURS, False),
            ("研发部", "Mark2", "一秀", "纸巾", "1", ONE_FOUR, False),
            ("市场部", "张伟", "二举", "洗衣液", "1", TWO_FOURS, True),
            ("市场部", "张伟", "一秀", "纸巾", "1", ONE_FOUR, True),
            ("市场部", "'007", "状元", "平板电脑", "1", FIVE_FOURS, False),
            ("市场部", "'007", "一秀", "纸巾", "1", ONE_FOUR, False),
            ("王中王", "小美", "王中王", "双人游", "1", FIVE_FOURS, False),
        ]
    )
    organiser.page = screen
    organiser.photograph("evening-screen")
    assert party.audit().returncode == 0
