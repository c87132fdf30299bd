"""What a phone does to the page: it sleeps, stalls, reloads, goes back, and forgets."""

import re
import time

import pytest

from teahouse_protocol import pb
from teahouse_server.settings.default_rooms import DEFAULT_ROOMS
from tests.support.browser.moderating import PASSWORD, administer, escape, raw_admin, registered
from tests.support.browser.network import Network
from tests.support.real.raw import Raw
from tests.support.world import refused

NO_STORAGE = "Object.defineProperty(window, 'localStorage', { get() { throw new Error('blocked'); } })"
NO_COOKIES = "Object.defineProperty(document, 'cookie', { get: () => '', set() {} })"
CHINESE = re.compile("[一-鿿]")


@pytest.fixture
def settings(more):
    return f"games.doudizhu.clocks = {{ grab = 99, yield = 99 }}\n{more}"


@pytest.fixture
def network(server):
    with Network(server.port) as network:
        yield network


def with_friends(server, player):
    """The phone in seat 1 of a table of Dou Dizhu. It is ready as soon as it sits."""
    player.enter("阿梅", "#/room/doudizhu-3")
    player.page.locator(".is-ready").wait_for()
    friends = [Raw(server), Raw(server)]
    for friend in friends:
        friend.ask(sit={"room_id": "doudizhu-3"})
        friend.ask(ready={})
    player.page.locator(".rank").first.wait_for()
    return friends


def rolls_first(server, player):
    player.enter("阿梅", "#/room/bobing-1").sees("空位")
    friend = Raw(server)
    friend.ask(sit={"room_id": "bobing-1"})
    friend.ask(script={"bobing": {"first_seat": 1}})
    friend.ask(begin={})
    player.page.get_by_role("timer").wait_for()
    return friend


def seconds_in(player, selector):
    return int(re.search(r"\d+", player.page.locator(selector).first.inner_text())[0])


def test_a_handshake_that_gets_no_answer_does_not_stop_the_next(server, network, phone):
    player = phone(network)
    friend = rolls_first(server, player)
    with network.stalling_handshakes():
        while not network.stalled:
            time.sleep(0.1)
    friend.until(lambda table: not table.seats[0].online)
    friend.until(lambda table: table.seats[0].online)


def test_a_page_that_cannot_connect_says_what_to_try(server, phone):
    player = phone(server)
    player.context.route_web_socket(re.compile("/ws$"), lambda socket: socket.close(code=1011))
    player.open().sees("还没连上")
    player.photograph("cannot-connect")


def test_the_countdown_to_the_next_deal_goes_on_after_a_reload_which_shows_no_result_again(server, phone):
    player = phone(server)
    escape(with_friends(server, player)[0])
    player.page.locator(".auto-start", has_text="25").wait_for()
    player.page.reload()
    assert seconds_in(player, ".auto-start") <= 25
    assert player.page.get_by_role("dialog").count() == 0


def test_nor_does_a_restart_show_it_again(server, phone):
    player = phone(server)
    escape(with_friends(server, player)[0])
    player.page.locator(".auto-start").wait_for()
    server.kill()
    server.start()
    player.sees("你已回到座位")
    assert player.page.get_by_role("dialog").count() == 0


def test_the_clock_stands_still_while_the_server_is_down_and_ignores_the_phones_clock(server, phone):
    player = phone(server)
    rolls_first(server, player)
    player.page.evaluate("() => { const now = Date.now; Date.now = () => now() + 3_600_000; }")
    time.sleep(1.5)
    assert 20 < seconds_in(player, "[role=timer]") < 30
    server.kill()
    player.sees("正在重连")
    stopped_at = seconds_in(player, "[role=timer]")
    time.sleep(2.5)
    assert seconds_in(player, "[role=timer]") == stopped_at


@pytest.mark.parametrize("more", ["durations.turn = 12"])
@pytest.mark.parametrize("sleep", ["frozen", "hidden"])
def test_a_sleeping_page_with_a_live_connection_collects_no_timeout(server, phone, sleep):
    player = phone(server)
    friend = rolls_first(server, player)
    with getattr(player, sleep)():
        friend.until(lambda table: 2 in table.decision.seats)
        assert (friend.table.seats[0].timeouts, friend.table.seats[0].online) == (0, False)
    player.page.evaluate("0")
    friend.until(lambda table: table.seats[0].online)


def test_back_never_leaves_a_game(server, phone):
    player = phone(server)
    player.page.goto("data:text/html,before")
    rolls_first(server, player)
    for _ in range(4):
        player.press_back()
    assert player.page.url.startswith(player.url)
    player.sees("左上角")


def test_leaving_the_page_in_a_game_asks_first(server, phone):
    """Closing the tab fires the same event, but Chromium can crash when a half-closed tab is disposed of."""
    player = phone(server)
    rolls_first(server, player)
    table = player.page.url
    with player.page.expect_event("dialog") as asked:
        player.page.evaluate("setTimeout(() => location.assign('about:blank')), 0")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    assert player.page.evaluate("location.href") == table


def test_a_private_tables_spectator_can_reload_and_replay(server, phone):
    host, friend = Raw(server), Raw(server)
    host.ask(sit={"open_private": {"game": "bobing"}})
    friend.ask(sit={"code": host.table.code})
    host.ask(begin={})
    watcher = phone(server).enter("看客", f"#/join/{host.table.code}")
    watcher.tap("旁观")
    watcher.page.get_by_role("timer").wait_for()
    watcher.page.reload()
    watcher.page.get_by_role("timer").wait_for()
    raw_admin(server).ask(administer={"key": "k", "place": {"table_id": host.table.table_id}, "stop": True})
    watcher.tap("回放与验证")
    watcher.page.locator(".replay").wait_for()
    watcher.tap("返回")
    watcher.tap("离开这桌")
    watcher.sees("找人玩")
    watcher.page.reload()
    watcher.sees("找人玩")


def test_an_account_outlasts_the_loss_of_all_that_scripts_stored(server, phone):
    player = phone(server)
    with player.page.expect_response(lambda response: response.request.method == "HEAD") as kept:
        player.enter("阿梅")
    assert "Max-Age=34560000" in kept.value.header_value("set-cookie")
    player.page.evaluate("localStorage.clear()")
    player.page.reload()
    player.sees("阿梅")
    player.open("#/account").tap("退出登录")
    player.tap("不要了，退出")
    player.page.locator("input[name=name]").wait_for()
    assert player.context.cookies() == []


@pytest.mark.parametrize("cookies", [True, False])
def test_blocked_storage_falls_back_on_the_cookie_or_else_warns(server, phone, cookies):
    player = phone(server)
    player.context.add_init_script(NO_STORAGE if cookies else f"{NO_STORAGE};{NO_COOKIES}")
    player.enter("阿梅").sees("找人玩")
    if cookies:
        player.page.reload()
        player.sees("阿梅")
    assert player.page.get_by_text("不允许保存数据").count() == (not cookies)
    player.photograph(f"storage-blocked-{cookies}")


def test_a_password_is_offered_after_a_few_games(server, phone):
    player = phone(server)
    friends = with_friends(server, player)
    for game in range(3):
        escape(friends[0])
        player.page.locator(".auto-start").wait_for()
        assert player.button("设置密码").count() == (game == 2)
        if game < 2:
            friends[0].ask(sit={"room_id": "doudizhu-3"})
            for friend in friends:
                friend.ask(ready={})
            player.tap("开始")
            player.page.locator(".rank").first.wait_for()
    player.photograph("keep-account")
    player.tap("设置密码")
    player.page.locator("input[name=new]").fill(PASSWORD)
    player.page.locator("[type=submit]").tap()
    player.button("设置密码").wait_for(state="detached")


def test_a_one_time_link_is_not_spent_by_the_app_that_loads_it_first(server, phone):
    code = registered(server, "阿梅").ask(create_login_code={}).login_code.code
    wechat = phone(server).open(f"#/login/{code}")
    wechat.sees("在浏览器打开")
    wechat.photograph("login-link")
    browser = phone(server).open(wechat.page.url.removeprefix(wechat.url))
    browser.tap("在这里登录")
    browser.sees("阿梅")
    assert code not in browser.page.url


def test_a_guest_who_is_banned_for_a_while_cannot_lose_the_account_by_a_tap_and_gets_back_in(server, phone):
    player = phone(server).enter("阿梅")
    administer(raw_admin(server), "阿梅", ban_seconds=5)
    player.tap("重新连接")
    player.sees("无法登录")
    assert player.page.locator(".sheet .primary").all_inner_texts() == ["重试"]
    assert player.button("换个名字重新开始").count() == 0
    player.page.get_by_role("dialog").wait_for(state="detached")
    player.sees("阿梅")


def test_an_expired_login_offers_logging_in(server, phone):
    registered(server, "阿梅")
    player = phone(server).open()
    player.page.evaluate("""localStorage['teahouse:/:token'] = '"expired"' """)
    player.page.reload()
    player.tap("登录")
    player.page.locator("input[name=username]").fill("阿梅")
    player.page.locator("input[name=current]").fill(PASSWORD)
    player.page.locator("[type=submit]").tap()
    player.sees("找人玩")


def test_text_typed_while_a_line_is_being_sent_stays(server, network, phone):
    player = phone(network)
    rolls_first(server, player)
    player.tap("聊天")
    network.delay_s = 0.5
    field = player.page.locator("input[name=text]")
    field.press_sequentially("first\nsecond")
    player.page.locator(".chat-lines", has_text="first").wait_for()
    player.page.locator("[aria-busy=true]").wait_for(state="detached")
    assert field.input_value() == "second"


def test_one_who_returns_is_told_of_chat_a_mute_and_a_correction_once(server, phone):
    player, admin = phone(server), raw_admin(server)
    friend = rolls_first(server, player)
    player.page.goto("about:blank")
    friend.until(lambda table: not table.seats[0].online)
    friend.ask(say={"text": "人呢"})
    administer(admin, "阿梅", mute_seconds=600, reason="刷屏")
    administer(admin, "阿梅", adjust_points=-40, reason="刷分")
    player.open().sees("刷屏")
    player.tap("知道了")
    player.sees(re.compile("-40 .*刷分"))
    player.photograph("corrected-while-away")
    player.tap("知道了")
    assert player.page.locator(".unread").inner_text() == "1"
    player.page.reload()
    player.tap("聊天")
    player.sees("人呢")
    assert player.page.get_by_role("dialog").count() == 1


@pytest.mark.parametrize("more", ["durations.turn = 1.5"])
def test_a_timeout_gives_the_price_and_an_escape_its_cause(server, phone):
    player = phone(server)
    friends = with_friends(server, player)
    for friend in friends:
        friend.ask(set_trustee={"on": True})
    player.page.locator(".controls .button:not(.gold)").first.tap()
    player.sees(re.compile(r"你已超时 1 次.*要扣 \d+ "))
    player.sees("你三次超时，按逃跑处理。")
    player.photograph("escaped-by-timeouts")


def test_in_english_the_default_rooms_and_the_titles_are_english(server, phone):
    player, names = phone(server, language="en").enter("Ada"), set()
    for game in {room.game for room in DEFAULT_ROOMS}:
        player.open(f"#/rooms/{game}").page.reload()
        player.page.locator(".rows b").first.wait_for()
        names.update(player.page.locator(".rows b").all_inner_texts())
    assert (len(names), CHINESE.findall("".join(names))) == (len(DEFAULT_ROOMS), [])
    player.open("#/room/doudizhu-3").sees("0 points")
    assert CHINESE.findall(player.page.locator(".table-screen").inner_text()) == []


def test_a_deleted_name_leaves_a_table_mates_open_result_and_chat(server, phone):
    player = phone(server)
    gone, other = with_friends(server, player)
    name = gone.welcome.account.name
    gone.ask(say={"text": "bye"})
    escape(other)
    player.page.locator(".between-games", has_text=name).wait_for()
    administer(raw_admin(server), name, delete_account=True)
    player.page.get_by_text(name).first.wait_for(state="detached")
    player.tap("聊天")
    assert name not in player.page.content()


def test_no_name_can_pass_for_a_bots(server, phone):
    player = phone(server).enter("阿梅", "#/room/doudizhu-3")
    player.tap("机器人补位")
    shown = player.page.locator(".seat.right .plate bdi").inner_text()
    with refused(pb.ERROR_CODE_BAD_NAME):
        Raw(server, guest={"name": shown})
