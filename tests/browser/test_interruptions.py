"""Whatever interrupts a player, they end in their seat and are told what they missed."""

import pytest

from tests.support.browser.network import Network
from tests.support.real.processes import server_command
from tests.support.real.raw import Raw

AWAY = "你不在的时候"
MARKUP = "<img src=x onerror=alert(1)><b>粗</b>"


@pytest.fixture
def settings():
    return "[durations]\nturn = 600\noffline = 600\n[games.doudizhu]\nclocks = { grab = 600 }"


class Table:
    """Bo Bing, with a guest in seat 1 on a phone, and a scripted friend in seat 2 who rolls first."""

    def __init__(self, server, phone):
        self.phone = phone.enter("阿梅", "#/room/bobing-1")
        self.phone.sees("空位")
        self.friend = Raw(server)
        self.friend.ask(sit={"room_id": "bobing-1"})
        self.friend.ask(script={"bobing": {"first_seat": 2, "rolls": [{"dice": [4, 1, 2, 3, 3, 6]}] * 20}})
        self.friend.ask(begin={})
        self.phone.button("托管").wait_for()

    def friend_rolls(self):
        self.friend.ask(make_move=self.friend.next_move())

    def told_of_the_roll(self):
        self.phone.page.locator(".toast", has_text=AWAY).filter(has_text="一秀").wait_for()

    def still_plays(self):
        """It is their turn, the tab's title says so, and what they tap reaches the table."""
        self.phone.page.wait_for_function("() => document.title.includes('轮到你了')")
        self.phone.tap("托管")
        self.friend.until(lambda table: [deed.seat for deed in table.view.bobing.history] == [2, 1])


def make_admin(server, client):
    server_command(
        "admin", "grant", client.welcome.account.name, "--database", server.database
    ).check_returncode()


@pytest.fixture
def network(server):
    with Network(server.port) as network:
        yield network


def test_a_reload(server, phone):
    table = Table(server, phone(server))
    table.phone.page.goto("about:blank")
    table.friend_rolls()
    table.phone.open()
    table.told_of_the_roll()
    table.still_plays()


def test_a_locked_screen_that_leaves_a_dead_socket_looking_open(server, network, phone):
    table = Table(server, phone(network))
    table.phone.set_hidden(True)
    network.silence_open_connections()
    table.friend_rolls()
    table.phone.set_hidden(False)
    table.told_of_the_roll()
    table.still_plays()


def test_the_back_button_closes_a_sheet_and_never_leaves_the_table(server, phone):
    table = Table(server, phone(server))
    table.phone.tap("聊天")
    table.phone.page.go_back()
    table.phone.page.get_by_role("dialog").wait_for(state="detached")
    table.phone.page.go_back()
    table.phone.sees("要离开这桌")
    table.friend_rolls()
    table.still_plays()


def test_a_player_is_warned_before_the_server_makes_them_ready(server, phone):
    player = phone(server).enter("阿梅", "#/room/doudizhu-3")
    others = [Raw(server) for _ in range(2)]
    for other in others:
        other.ask(sit={"room_id": "doudizhu-3"})
        other.ask(ready={})
    other.until(lambda table: table.HasField("game"))
    other.ask(leave={"accept": {"points": 99}})
    player.sees("秒后自动准备")
    player.photograph("between-games")


def test_a_hidden_tab_that_stays_connected(server, phone):
    table = Table(server, phone(server))
    table.phone.set_hidden(True)
    table.friend_rolls()
    table.phone.page.wait_for_function("() => document.title.includes('轮到你了')")
    table.phone.set_hidden(False)
    table.told_of_the_roll()


def test_a_lost_network(server, network, phone):
    table = Table(server, phone(network))
    with network.down():
        table.phone.sees("正在重连")
        table.phone.photograph("reconnecting")
        table.friend_rolls()
    table.told_of_the_roll()
    table.still_plays()


def test_a_game_that_ends_while_the_network_is_down(server, network, phone):
    table = Table(server, phone(network))
    with network.down():
        table.friend.until(lambda snapshot: not snapshot.seats[0].online)
        make_admin(server, table.friend)
        table.friend.ask(administer={"key": "k", "place": {"room_id": "bobing-1"}, "void_game": True})
    dialog = table.phone.page.get_by_role("dialog", name=AWAY)
    dialog.get_by_text("本局作废").wait_for()
    table.phone.tap("知道了")
    table.phone.button("开始").wait_for()
    assert dialog.count() == 0


def test_a_second_tab_takes_over_and_the_first_waits_to_be_asked(server, phone):
    table = Table(server, phone(server))
    first, second = table.phone.page, table.phone.new_tab()
    second.goto(table.phone.url)
    second.get_by_role("button", name="托管").wait_for()
    table.phone.sees("已在别处打开")
    table.phone.photograph("open-elsewhere")
    sockets = []
    first.on("websocket", sockets.append)
    table.phone.set_hidden(False)
    first.evaluate("dispatchEvent(new Event('online'))")
    table.friend_rolls()
    second.wait_for_function("() => document.title.includes('轮到你了')")
    assert sockets == []

    table.phone.tap("在这里继续")
    second.get_by_text("已在别处打开").wait_for()
    table.still_plays()


@pytest.mark.parametrize("end", ["kill", "stop"])
def test_a_restart_of_the_server(server, phone, end):
    table = Table(server, phone(server))
    table.friend_rolls()
    getattr(server, end)()
    table.phone.sees("正在重连" if end == "kill" else "正在重")
    server.start()
    table.phone.sees("正在等大家回来")
    table.friend = table.friend.again()
    table.still_plays()


def test_a_tap_whose_answer_is_lost_is_sent_again_and_acts_once(server, network, phone):
    table = Table(server, phone(network))
    table.friend_rolls()
    roll = table.phone.page.get_by_role("button", name="掷骰子").last
    table.phone.page.wait_for_function("() => document.title.includes('轮到你了')")
    network.silence_open_connections(only_answers=True)
    roll.tap()
    table.friend.until(lambda snapshot: len(snapshot.view.bobing.history) == 2)
    table.friend_rolls()
    table.phone.page.evaluate("dispatchEvent(new Event('online'))")
    table.told_of_the_roll()
    table.phone.tap("聊天")
    table.phone.tap("大家好！")
    while not table.friend.read().HasField("chat"):  # it was sent after the copy of the move
        pass
    assert [deed.seat for deed in table.friend.table.view.bobing.history] == [2, 1, 2]


def test_markup_in_chat_and_announcements_stays_text(server, phone):
    table = Table(server, phone(server))
    table.friend.ask(say={"text": MARKUP})
    table.phone.tap("聊天，1 条未读")
    table.phone.page.locator(".chat-lines").get_by_text(MARKUP, exact=True).wait_for()
    table.phone.photograph("chat")
    table.phone.tap("关闭")
    make_admin(server, table.friend)
    table.friend.ask(administer={"key": "k", "announce": MARKUP})
    table.phone.page.get_by_role("dialog").get_by_text(MARKUP, exact=True).wait_for()
    assert table.phone.page.locator("img").count() == 0


def test_an_escape_is_quoted_and_must_be_confirmed(server, phone):
    player = phone(server).enter("阿梅", "#/room/doudizhu-3")
    others = [Raw(server), Raw(server)]  # bots might grab, and raise the cost between question and answer
    for other in others:
        other.ask(sit={"room_id": "doudizhu-3"})
        other.ask(ready={})
    player.button("托管").wait_for()
    for answer in ("否，继续玩", "是，退出"):
        player.tap("离开这桌")
        player.page.get_by_text("你真的要退出吗？").filter(has_text="现在退出将会扣").wait_for()
        player.photograph("escape")
        player.tap(answer)
    player.sees("本局记为逃跑")
    player.photograph("escaped")
