"""The admin's screens, on the staff page."""

import re

import pytest

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from tests.support.browser.moderating import (
    LONG_TURNS,
    PASSWORD,
    downloaded,
    escape,
    fits,
    follow,
    grant,
    registered,
)
from tests.support.browser.phone import DESKTOP, SMALLEST
from tests.support.real.processes import server_command
from tests.support.real.raw import Raw

MARKUP = "<b>骂人</b>"


@pytest.fixture
def settings(more):
    return f"{LONG_TURNS}\n{more}"


def admin_on(phone, server, route, **options):
    admin = phone(server, **options).enter("掌柜")
    grant(server, "掌柜")
    return admin.open(f"admin{route}")


def confirm(admin, button, **fields):
    admin.tap(button)
    sheet = admin.page.get_by_role("dialog")
    for name, value in fields.items():
        if name in ("seconds", "sign"):
            sheet.locator(f"[name={name}]").select_option(label=value)
        else:
            sheet.locator(f"[name={name}]").fill(value)
    fits(admin, f"admin-act-{button}")
    sheet.locator("[type=submit]").tap()
    sheet.wait_for(state="detached")


def test_an_admin_finds_the_staff_page_from_the_lobby_and_others_are_turned_away(server, phone):
    guest = phone(server).enter("阿明")
    guest.sees("找人玩")
    assert guest.page.get_by_text("管理后台").count() == 0
    guest.open("admin").sees("teahouse-server admin grant 阿明")
    grant(server, "阿明")
    guest.open()
    follow(guest, "管理后台")
    guest.page.wait_for_url(guest.url + "admin#/admin")
    guest.page.get_by_role("link", name="阿明").get_by_role("img", name="管理员").wait_for()
    guest.page.goto(guest.url + "#/organise", wait_until="commit")
    guest.page.wait_for_url(guest.url + "admin#/organise/setup")


def test_an_account_is_found_muted_banned_adjusted_downloaded_and_deleted(server, phone):
    lin = registered(server, "Lin 3D")
    registered(server, "Lin")
    admin = admin_on(phone, server, "", size=SMALLEST)
    admin.page.get_by_role("searchbox").fill("3d")
    admin.tap("搜索")
    admin.page.get_by_role("link", name="掌柜").wait_for(state="detached")
    follow(admin, "Lin")
    confirm(admin, "调整积分", sign="扣除", amount="40", reason="刷分")
    admin.sees("-40 分")
    confirm(admin, "调整金币", amount="7")
    admin.sees("+7")
    entries = lin.ask(read_ledger={}).ledger.entries
    assert [(each.coins, each.points, each.note) for each in entries[:2]] == [(7, 0, ""), (0, -40, "刷分")]

    confirm(admin, "禁言", seconds="3 天", reason=MARKUP)
    admin.sees(f"禁言中 · 还剩 3 天 · {MARKUP}")
    confirm(admin, "封禁", seconds="永久")
    admin.sees("封禁中 · 永久")
    fits(admin, "admin-account")
    with pytest.raises(Refusal) as refused:
        lin.again()
    assert refused.value.code == pb.ERROR_CODE_BANNED
    admin.tap("返回")
    admin.tap("封禁中")
    admin.sees("永久")
    fits(admin, "admin-accounts")
    follow(admin, "Lin 3D")
    admin.tap("解除封禁")
    admin.button("封禁").wait_for()
    assert lin.again().welcome.account.points == -40

    assert downloaded(admin, "下载数据")["details"]["account"]["name"] == "Lin 3D"
    confirm(admin, "注销账号", confirmation="Lin 3D")
    admin.sees("没有符合条件的账号")
    Raw(server).ask(register=pb.Register(name="Lin 3D", password=PASSWORD))


def test_a_report_leads_to_a_feeder_whose_games_are_undone(server, phone):
    fed, witness, feeder = players = [registered(server, name) for name in ("大户", "阿芳", "小号")]
    for player in players:
        player.ask(sit=pb.Sit(room_id="doudizhu-3"))
        player.ask(ready={})
    feeder.until(lambda table: table.HasField("game"))
    fed.ask(say=pb.Say(text=MARKUP))
    witness.ask(report_player=pb.ReportPlayer(key="1", player="大户", text="用小号刷分"))
    escape(feeder)
    fed.until(lambda table: table.HasField("last_result"))
    gain = fed.table.last_result.shares[0].points
    assert gain > 0

    admin = admin_on(phone, server, "#/admin/days", size=DESKTOP)
    admin.page.get_by_role("row", name=f"大户 +{gain}").wait_for()
    fits(admin, "admin-days")
    admin.tap("举报")
    admin.sees(MARKUP)
    fits(admin, "admin-reports")
    confirm(admin, "标为已处理", reason="属实")
    admin.sees("没有举报")
    admin.tap("已处理")
    admin.sees(re.compile("处理人：掌柜.*属实"))
    follow(admin, "大户")
    admin.page.get_by_role("row", name=f"小号 1 局 · 逃跑 1 次 +{gain}").wait_for()
    confirm(admin, "撤销对局", since="2020-01-01T00:00", reason="刷分")
    admin.page.get_by_role("link", name=re.compile("撤销对局.*刷分")).wait_for()
    fits(admin, "admin-inspect")
    assert feeder.ask(get_account={}).account.points == 0


@pytest.mark.parametrize("more", ['accounts.access = "invited"'])
def test_an_invitation_lets_one_player_in_by_its_link(server, phone):
    printed = server_command("invite", "--database", server.database).stdout
    admin = phone(server).open()
    admin.page.get_by_label("邀请码").fill(printed.split()[-1])
    admin.page.locator("input[name=name]").fill("掌柜")
    admin.tap("进茶馆")
    admin.sees("找人玩")
    grant(server, "掌柜")
    admin.open("admin#/admin/invitations").tap("生成邀请")
    link = admin.page.get_by_label("复制链接").input_value()
    fits(admin, "admin-invitation")
    route = link.removeprefix(admin.url)
    assert route.startswith("#/invite/")
    phone(server).enter("阿明", route).page.wait_for_url(admin.url + "#/")
    late = phone(server).open(route)
    late.tap("进茶馆")
    late.sees("需要有效的邀请码")
    fits(late, "invited")


def test_a_refusal_about_a_player_names_them_and_not_the_admin(server, phone):
    registered(server, "Lin").ask(sit={"room_id": "doudizhu-3"})
    admin = admin_on(phone, server, "")
    follow(admin, "Lin")
    admin.tap("调整金币")
    sheet = admin.page.get_by_role("dialog")
    sheet.locator("[name=sign]").select_option(label="扣除")
    sheet.locator("[name=amount]").fill("5")
    sheet.locator("[type=submit]").tap()
    admin.sees("Lin 已入座，这些金币可能正押在桌上。")
    fits(admin, "admin-refused")
