"""The organiser's page, with scripted guests."""

import csv
import re
from uuid import uuid4

import pytest
from websockets.exceptions import ConnectionClosed

from teahouse_protocol import pb
from tests.support.browser.phone import DESKTOP, SMALLEST
from tests.support.real.processes import server_command
from tests.support.real.raw import Raw

_TOO_WIDE = "[...document.querySelectorAll('.page-body, nav')].some((e) => e.scrollWidth > e.clientWidth)"


def grant(server, name):
    assert server_command("admin", "grant", name, "--database", server.database).returncode == 0


@pytest.fixture
def admin(server):
    """A second organiser, who reads what the server holds."""
    client = Raw(server)
    grant(server, client.welcome.account.name)
    return client.again()


def organiser(phone, server, **options):
    host = phone(server, **options).enter("主持", "admin#/organise")
    host.sees("teahouse-server admin grant 主持")
    grant(server, "主持")
    return host


def act(admin, **act):
    admin.ask(administer=pb.Administer(key=uuid4().hex, party=pb.PartyAct(**act)))


def party(admin):
    return admin.ask(get_party=pb.GetParty(detail=pb.GetParty.DETAIL_PRIZE_LIST)).party


def set_up(admin):
    tables = [{"name": name, "seats": 4} for name in ("研发部", "市场部")]
    prizes = [
        {"rank": pb.Party.RANK_YIXIU, "name": "=纸巾", "quantity": 3},
        {"rank": pb.Party.RANK_ZHUANGYUAN, "name": "平板电脑", "quantity": 1},
    ]
    act(admin, set_up={"name": "中秋博饼", "tables": tables, "prizes": prizes})


def guest(server, admin, name, table):
    client = Raw(server)
    client.ask(join_party=pb.JoinParty(table=table))
    act(admin, rename={"account_id": client.welcome.account.id, "name": name})
    return client


def play(admin, number, players, *rolls):
    rolls = [pb.Bobing.Roll(dice=map(int, dice)) for dice in rolls]
    players[0].ask(script=pb.GameScript(bobing=pb.Bobing.Script(rolls=rolls, first_seat=1)))
    act(admin, begin=number)
    for turn in range(len(rolls)):
        player = players[turn % len(players)]
        player.ask(get_snapshot={})
        player.ask(make_move=player.next_move())
    act(admin, stop=number)


def region(host, name):
    return host.page.get_by_role("region", name=name, exact=True)


def tap_in(host, name, button):
    host.tap_on(region(host, name).get_by_role("button", name=button, exact=True), button)


def shows(host, name, text):
    region(host, name).get_by_text(text).first.wait_for()


def look(host, name):
    assert not host.page.evaluate(_TOO_WIDE)
    host.photograph(f"organiser-{name}")


def test_a_refused_set_up_is_explained_and_loses_nothing(phone, server, admin):
    host = organiser(phone, server, size=SMALLEST)
    typed = {
        "name": "中秋博饼", "tables.1.name": "研发部", "tables.2.name": "市场部", "tables.2.seats": "21",
        "prizes.6.name": "平板电脑", "prizes.1.quantity": "很多", "door_code": "moon8",
        "page_url": host.url,
    }  # fmt: skip

    def field(name):
        return host.page.locator(f"input[name='{name}']")

    host.tap("加 5 桌")
    host.tap("删除 6 号桌")
    for name, text in typed.items():
        field(name).fill(text)
    for name, why, mended in [("prizes.1.quantity", "0 到 200", "４０"), ("tables.2.seats", "2 到 20", "20")]:
        host.tap("保存")
        field(name).locator("../..").get_by_text(f"请填 {why} 之间的数字。").wait_for()
        assert field(name).get_attribute("aria-invalid") == "true"
        assert {each: field(each).input_value() for each in typed} == typed
        look(host, name)
        field(name).fill(mended)
        typed[name] = mended
    host.tap("保存")
    host.sees("已到 0 位来宾")
    look(host, "invite")
    setup = party(admin).setup
    assert [(each.name, each.seats) for each in setup.tables] == [
        ("研发部", 12),
        ("市场部", 20),
        *[("", 12)] * 3,
    ]
    assert (setup.prizes[0].quantity, setup.prizes[5].name) == (40, "平板电脑")
    assert host.page.get_by_label("复制链接").input_value() == f"{host.url}#/party/code/MOON8"
    assert host.page.get_by_role("link", name="打开大屏幕").get_attribute("href") == "#/screen/MOON8"

    host.page.emulate_media(media="print")
    host.page.locator(".qr-code:visible").nth(4).wait_for()  # their script is fetched on need
    assert host.page.locator(".qr-code:visible").count() == 5
    assert host.page.locator("button:visible").count() == 0
    host.page.emulate_media(media="screen")

    host.tap("设置")
    field("name").fill("国庆博饼")
    host.tap("邀请")
    host.sees("还没保存")
    host.tap("设置")
    assert field("name").input_value() == "国庆博饼"

    host.tap("邀请")
    host.tap("换到手机上主持")
    link = host.page.get_by_role("dialog").get_by_label("复制链接").input_value()
    moved = phone(server).open(link.removeprefix(host.url))
    moved.tap("在这里登录")
    moved.sees("主持人 · 中秋博饼")


def test_acts_on_tables_and_guests(phone, server, admin):
    set_up(admin)
    guests = [guest(server, admin, name, 1) for name in ("小美", "阿强", "张伟", "老王")]
    host = organiser(phone, server)
    shows(host, "研发部", "等待中")
    host.tap("来宾")
    for name in ("张伟", "老王"):
        host.tap(re.compile(name))
        host.tap(re.compile("市场部"))
        shows(host, "市场部", name)
    host.tap(re.compile("张伟"))
    for name, outcome in [("小美", "这个名字有人用了"), ("张大伟", "张大伟")]:
        look(host, "guest")
        host.page.get_by_label("新名字").fill(name)
        host.page.get_by_label("新名字").press("Enter")
        host.sees(outcome)
    host.tap(re.compile("老王"))
    host.tap("移出")
    host.tap("确定")
    shows(host, "已移出", "老王")
    look(host, "guests")
    host.tap(re.compile("老王"))
    host.tap(re.compile("市场部"))
    shows(host, "市场部", "老王")

    host.tap("各桌")
    host.tap("全部开始")
    shows(host, "市场部", "进行中")
    host.tap("全部暂停")
    shows(host, "市场部", "已暂停")
    tap_in(host, "研发部", "继续")
    shows(host, "研发部", "进行中")
    assert [each.paused for each in party(admin).tables] == [False, True]

    guests.append(guest(server, admin, "小迟", 1))
    admit = host.button("让 小迟 加入 研发部")
    admit.wait_for()
    look(host, "tables")
    admit.tap()
    admit.wait_for(state="detached")
    assert all(each.seated for each in party(admin).guests)
    tap_in(host, "研发部", "自动博完")
    tap_in(host, "研发部", "改回手动")
    tap_in(host, "研发部", "跳过")
    guests[0].until(lambda table: any(deed.HasField("skipped") for deed in table.view.bobing.history))
    tap_in(host, "研发部", "结束")
    host.tap("确定")
    shows(host, "研发部", "已结束")
    tap_in(host, "研发部", "不计成绩")
    shows(host, "研发部", "等待中")
    host.tap("奖品")
    host.sees("有一桌博完")
    host.tap("各桌")
    tap_in(host, "研发部", "恢复成绩")
    tap_in(host, "研发部", "再博一局")
    host.sees("多发一整套奖品")
    host.tap("取消")
    assert [each.status for each in party(admin).tables] == [
        pb.Party.STATUS_FINISHED,
        pb.Party.STATUS_PLAYING,
    ]

    host.tap("来宾")
    host.page.get_by_role("searchbox").fill("大伟")
    region(host, "研发部").wait_for(state="detached")
    host.tap(re.compile("张大伟"))
    host.tap("换手机的链接")
    code = re.fullmatch(r".*#/login/(.+)/party", host.page.get_by_label("复制链接").input_value())[1]
    borrowed = phone(server).open(f"#/login/{code}/party")
    borrowed.tap("在这里登录")
    with pytest.raises(ConnectionClosed, match="4100"):
        guests[2].until(lambda _: False)
    borrowed.page.locator(".bobing").wait_for()


def test_the_prize_list_the_final_and_starting_afresh(phone, server, admin):
    set_up(admin)
    first = [guest(server, admin, name, 1) for name in ("Mark2", "007")]
    second = [guest(server, admin, name, 2) for name in ("小美", "阿强")]
    play(admin, 1, first, "444412", "412235")
    play(admin, 2, second, "444456")
    host = organiser(phone, server, size=DESKTOP)
    shows(host, "研发部", "Mark2")
    host.tap("请状元入座")
    host.tap("开始王中王")
    shows(host, "王中王", "进行中")
    host.tap("全部暂停")
    shows(host, "王中王", "已暂停")
    look(host, "final")

    host.tap("奖品")
    region(host, "Mark2").get_by_role("checkbox").tap()
    shows(host, "Mark2", "1/1")
    tap_in(host, "小美", "全部发放")
    shows(host, "小美", "1/1")
    look(host, "prizes")
    host.tap("按桌")
    shows(host, "研发部", "1/2")
    totals = host.page.get_by_role("row", name="一秀").get_by_role("cell").all_inner_texts()
    assert totals == ["一秀 =纸巾", "1", "0", "5"]
    with host.page.expect_download() as download:
        host.tap("下载表格")
    data = download.value.path().read_bytes().decode()
    assert data.startswith("\ufeff桌,名字,奖项,奖品,数量,骰子,已发放\r\n")
    assert sorted(csv.reader(data.split("\r\n")[1:-1])) == [
        ["市场部", "小美", "状元", "平板电脑", "1", "四王带11 444456", "是"],
        ["研发部", "'007", "一秀", "'=纸巾", "1", "一秀 412235", "否"],
        ["研发部", "Mark2", "状元", "平板电脑", "1", "四王带3 444412", "是"],
    ]

    host.tap("English")
    host.page.set_viewport_size({"width": SMALLEST[0], "height": SMALLEST[1]})
    for tab in ("Prizes", "Tables", "Set-up"):
        host.tap(tab)
        look(host, f"en-{tab}")
    host.page.set_viewport_size({"width": DESKTOP[0], "height": DESKTOP[1]})
    look(host, "en-desktop")
    act(admin, stop=0)
    host.tap("Start afresh")
    host.tap("Confirm")
    host.page.get_by_role("dialog").wait_for(state="detached")
    assert (len(party(admin).guests), len(party(admin).winnings)) == (0, 0)


def test_the_address_in_the_qr_code_can_be_typed(phone, server, admin):
    set_up(admin)
    host = organiser(phone, server)
    host.tap("设置")
    host.page.locator("[name=page_url]").fill("http://198.51.100.7:8765/")
    host.tap("保存")
    host.sees("已保存")
    host.tap("邀请")
    link = host.page.get_by_role("textbox", name="复制链接")
    assert link.input_value() == "http://198.51.100.7:8765/#/party"
