"""A club's name and welcome, a forgotten password, and the server's health."""

import pytest

from tests.support.browser.moderating import PASSWORD, fits, grant, registered
from tests.support.browser.phone import SMALLEST
from tests.support.real.commands import with_settings
from tests.support.real.raw import Raw

NAME = "厦门市思明区鹭江街道老年棋牌爱好者俱乐部"
WELCOME = "欢迎！<b>每周六</b>晚七点开赛。\n忘了密码请找王老师。"


@pytest.fixture
def settings():
    return f"[club]\nname = '{NAME}'\nwelcome = '''{WELCOME}'''"


def log_in(player, password):
    player.page.locator("input[name=username]").fill("阿明")
    player.page.locator("input[name=current]").fill(password)
    player.tap("登录")


def test_the_club_is_named_at_the_door_and_in_the_lobby(server, phone):
    player = phone(server, size=SMALLEST).open()
    player.sees(NAME)
    assert player.page.locator(".club-welcome").inner_text() == WELCOME
    fits(player, "club-door")
    player.enter("阿明").sees("每周六")
    assert player.page.title() == NAME
    fits(player, "club-lobby")


def test_a_forgotten_password_is_mended_by_a_link(server, phone):
    registered(server, "阿明")
    member = phone(server, size=SMALLEST).open("#/login")
    member.sees("忘了密码？请向管理员")
    fits(member, "login-forgotten")
    log_in(member, PASSWORD)
    member.page.locator(".game-card").first.wait_for()
    admin = phone(server, size=SMALLEST).enter("掌柜")
    grant(server, "掌柜")
    admin.open("admin#/inspect/阿明").tap("重置密码")
    fits(admin, "admin-reset-asks")
    admin.page.get_by_role("dialog").locator("button[type=submit]").tap()
    link = admin.page.locator("input[readonly]").input_value()
    fits(admin, "admin-reset-link")

    member.sees("无法登录")
    fits(member, "reset-logged-out")
    member.page.goto(link)
    member.page.locator("input[name=new]").fill("短")
    member.tap("保存并登录")
    member.page.locator(".problem").wait_for()
    fits(member, "reset-form")
    member.page.reload()
    member.page.locator("input[name=new]").fill("a new password")
    member.tap("保存并登录")
    member.page.locator(".own-account").get_by_text("阿明").wait_for()

    other = phone(server)
    other.page.goto(link)
    other.page.locator("input[name=new]").fill("a thief's password")
    other.tap("保存并登录")
    other.page.locator(".problem").wait_for()
    log_in(other.open("#/login"), "a new password")
    other.page.locator(".game-card").first.wait_for()


@pytest.mark.parametrize(
    ("language", "alert", "problem"),
    [("zh-CN", "服务器需要处理", "备份失败"), ("en", "needs attention", "backup failed")],
)
def test_an_admin_is_led_to_what_is_wrong(browser, tmp_path, phone, language, alert, problem):
    with with_settings(tmp_path, "backups.folder = 'unplugged/disk'") as server:
        Raw(server, additional_headers={"X-Forwarded-For": "203.0.113.1"})
        admin = phone(server, size=SMALLEST, language=language).enter("Wu")
        grant(server, "Wu")
        admin.open("admin#/admin").sees(alert)
        fits(admin, f"admin-alert-{language}")
        admin.page.get_by_text(alert).tap()
        for text in (problem, "No such file or directory", "trusted_proxies"):
            admin.sees(text)
        fits(admin, f"admin-health-{language}")
