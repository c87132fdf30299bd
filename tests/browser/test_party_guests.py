"""The party as its guests and its big screen see it."""

from uuid import uuid4

import pytest

from teahouse_protocol import pb
from tests.support.browser.phone import DESKTOP, SMALLEST
from tests.support.real.processes import server_command
from tests.support.real.raw import Raw

NAME = "2026 中秋博饼会"
FINAL = 1000
PROJECTOR = {"width": 1920, "height": 1080}
PRIZES = [
    pb.Party.Prize(rank=pb.Party.RANK_YIXIU, name="牙膏", quantity=3),
    pb.Party.Prize(rank=pb.Party.RANK_ERJU, name="洗衣液", quantity=2),
    pb.Party.Prize(rank=pb.Party.RANK_SIJIN, quantity=0),
    pb.Party.Prize(rank=pb.Party.RANK_ZHUANGYUAN, name="平板电脑", quantity=1),
    pb.Party.Prize(rank=pb.Party.RANK_FINAL, name="双人游", quantity=1),
]
_CLIPPED = """() => [...document.querySelectorAll('.big-screen :not(svg *, .celebration *)')]
.filter((each) => {
  const box = each.getBoundingClientRect();
  const around = (each.parentElement.closest('li, aside') ?? document.body).getBoundingClientRect();
  const cut = each.matches('.one-line') && each.scrollWidth > each.clientWidth;
  return cut || box.left < around.left - 1 || box.right > around.right + 1
    || box.top < around.top - 1 || box.bottom > around.bottom + 1;
}).map((each) => each.outerHTML.slice(0, 120))"""
_RECORD = """() => {
  window.celebrated = new Set();
  new MutationObserver(() => {
    const name = document.querySelector('.celebration .plaque-name');
    if (name) celebrated.add(name.textContent);
  }).observe(document.body, {subtree: true, childList: true, characterData: true});
}"""


class Organiser(Raw):
    def __init__(self, server):
        super().__init__(server)
        name = self.welcome.account.name
        server_command("admin", "grant", name, "--database", server.database).check_returncode()

    def act(self, **act):
        self.ask(administer=pb.Administer(key=uuid4().hex, party=pb.PartyAct(**act)))

    def set_up(self, tables=2, door_code=""):
        """Tables that exist are kept."""
        self.tables = max(tables, kept := getattr(self, "tables", 0))
        names = {1: "研发部", 2: "市场部"}
        rows = [
            pb.Party.Setup.Table(number=n if n <= kept else 0, name=names.get(n, ""), seats=20)
            for n in range(1, self.tables + 1)
        ]
        self.act(set_up=pb.Party.Setup(name=NAME, tables=rows, prizes=PRIZES, door_code=door_code))

    def party(self):
        return self.ask(get_party=pb.GetParty(detail=pb.GetParty.DETAIL_PRIZE_LIST)).party

    def account_of(self, name):
        return next(guest.account_id for guest in self.party().guests if guest.name == name)

    def move(self, name, table):
        self.act(move=pb.PartyAct.Move(account_id=self.account_of(name), table=table))

    def guest(self, name, table):
        guest = Raw(self.server)
        guest.ask(join_party=pb.JoinParty(table=table))
        self.act(rename=pb.PartyAct.Rename(account_id=guest.welcome.account.id, name=name))
        return guest

    def begin(self, table, first, *rolls):
        rolls = [pb.Bobing.Roll(dice=map(int, dice)) for dice in rolls]
        first.ask(get_snapshot={})
        script = pb.Bobing.Script(rolls=rolls, first_seat=first.table.your_seat)
        first.ask(script=pb.GameScript(bobing=script))
        self.act(begin=table)


@pytest.fixture
def organiser(server):
    return Organiser(server)


def roll(player):
    player.until(lambda table: table.your_seat in table.decision.seats)
    player.ask(make_move=player.next_move())


def sits_at(guest, table):
    guest.page.get_by_role("heading", name=f"{table} · {NAME}", exact=True).wait_for()


def test_guests_join_by_either_link_with_a_name_of_their_own_and_the_door_code(server, organiser, phone):
    organiser.set_up(door_code="moon")
    first = phone(server).open("#/party/code/moon/table/2")
    first.sees(NAME)
    assert first.page.locator("input").count() == 1
    first.page.locator("input").fill("张伟")
    first.tap("入座")
    sits_at(first, "市场部")
    first.sees("平板电脑")
    assert first.page.get_by_text("四进").count() == first.button("加机器人").count() == 0
    first.photograph("seated")
    first.tap("邀请朋友")
    assert first.page.get_by_role("textbox").input_value().lower().endswith("#/party/code/moon/table/2")

    second = phone(server, size=SMALLEST).open("#/party")
    second.page.get_by_label("入场口令").fill("sun")
    second.page.locator("input[name=name]").fill("张伟")
    second.tap("入座")
    second.sees("「张伟 研发部」")
    second.photograph("taken")
    second.page.locator("input[name=name]").fill("张伟 研发部")
    second.tap("入座")
    second.sees("入场口令不对")
    second.photograph("wrong-code")
    second.page.get_by_label("入场口令").fill("MOON")
    second.tap("入座")
    sits_at(second, "研发部")
    assert second.page.get_by_role("dialog").count() == 0


def test_a_guest_is_moved_wins_leaves_and_is_removed(server, organiser, phone):
    organiser.set_up()
    friend = organiser.guest("李娜", 2)
    mei = phone(server, size=SMALLEST).enter("小美")
    mei.sees("参加博饼")
    mei.photograph("lobby")
    mei.page.get_by_role("link", name="参加博饼").tap()
    sits_at(mei, "研发部")
    organiser.move("小美", 2)
    mei.sees("你现在坐在：市场部")
    mei.tap("知道了")

    organiser.begin(2, friend, "122356", "412235", "122356", "444423")
    roll(friend)
    mei.tap("掷骰子")
    mei.sees("博得牙膏")
    assert mei.page.locator(".cake-stock .cake").count() == 5
    assert mei.page.get_by_text("你已回到座位").count() == 0
    mei.photograph("playing")
    roll(friend)
    mei.tap("掷骰子")
    friend.until(lambda table: table.view.bobing.leader)
    organiser.act(stop=2)
    winnings = mei.page.locator(".own-winnings")
    winnings.get_by_text("平板电脑 ×1").wait_for()
    winnings.get_by_role("img", name="4 4 4 4 2 3").wait_for()
    mei.photograph("won")
    account, game = organiser.account_of("小美"), organiser.party().games[0].id
    organiser.act(hand_out=pb.PartyAct.HandOut(game_id=game, account_id=account, rank=1, handed_out=True))
    mei.tap("菜单")
    mei.tap("我的奖品")
    mei.page.get_by_role("dialog").get_by_text("已领取").wait_for()
    mei.tap("关闭")

    mei.tap("离开这桌")
    mei.tap("是，退出")
    mei.sees("各桌都已经博完了")
    mei.tap("入座")
    sits_at(mei, "市场部")
    organiser.act(remove=account)
    mei.tap("知道了")
    mei.sees("主持人已把你移出名单")
    mei.sees("平板电脑 ×1")
    mei.photograph("removed")


def test_a_latecomer_watches_is_admitted_and_plays_the_final(server, organiser, phone):
    organiser.set_up()
    players = [organiser.guest(name, 1 + n // 2) for n, name in enumerate(["李娜", "王芳", "陈静", "刘洋"])]
    organiser.begin(1, players[0], "122356", "122356", "444423")
    organiser.begin(2, players[2], "444412")
    roll(players[2])
    late = phone(server, language="en").enter("Mark", "#/party/table/1")
    late.sees("Your table is playing")
    late.photograph("late")
    late.tap("Watch")
    late.page.locator(".bobing").wait_for()
    organiser.move("Mark", 1)
    late.sees("You now sit at: 研发部")
    late.page.get_by_role("dialog").get_by_role("button").last.tap()
    roll(players[0])
    roll(players[1])
    late.tap("Roll the dice")
    players[0].until(lambda table: table.view.bobing.leader)
    organiser.act(stop=0)
    organiser.act(seat_final=True)
    late.sees("You now sit at: Grand Final")
    late.page.get_by_role("dialog").get_by_role("button").last.tap()
    late.sees("双人游")
    late.photograph("final-waiting")
    organiser.begin(FINAL, players[2], "412235", "444456")
    roll(players[2])
    late.sees("no prize here")
    late.photograph("final")
    late.tap("Roll the dice")
    late.page.locator(".own-winnings").get_by_text("双人游 ×1").wait_for()


def test_the_big_screen_follows_an_evening_beside_the_organisers_tab(server, organiser, phone):
    organiser.set_up(tables=1)
    players = [organiser.guest(name, 1) for name in ["欧阳娜娜", "王芳"]]
    organiser.begin(1, players[0], "444411")
    roll(players[0])
    organiser.set_up(door_code="moon", tables=1)
    laptop = phone(server, size=DESKTOP).enter("主持人")
    tab, laptop.page = laptop.page, laptop.new_tab()
    laptop.page.set_viewport_size(PROJECTOR)
    laptop.open("admin#/screen").page.evaluate(_RECORD)
    laptop.page.get_by_label("入场口令").fill("moon")
    laptop.tap("打开大屏幕")

    def shows(text, name):
        laptop.sees(text)
        laptop.page.locator(".celebration").wait_for(state="detached")
        laptop.photograph(name)
        assert laptop.page.evaluate(_CLIPPED) == []

    shows("状元插金花", "screen-1")
    assert laptop.page.evaluate("[...celebrated]") == []
    organiser.set_up(tables=4)
    players += [organiser.guest(name, 2) for name in ["张伟 研发部", "刘洋"]]
    organiser.begin(2, players[2], "333335")
    roll(players[2])
    laptop.page.wait_for_function("() => celebrated.has('张伟 研发部')")
    laptop.photograph("screen-celebration")
    shows("4 号桌", "screen-4")
    organiser.set_up(tables=20, door_code="moon")
    shows("20 号桌", "screen-20")
    laptop.tap("English")
    shows("Table 20", "screen-20-en")
    laptop.tap("中文")
    assert tab.get_by_role("dialog").count() == 0
    laptop.page.get_by_role("img", name="链接的二维码").wait_for()

    organiser.act(stop=0)
    organiser.act(seat_final=True)
    organiser.begin(FINAL, players[0], "444456", "122356")
    roll(players[0])
    roll(players[2])
    server.kill()
    laptop.sees("正在连接")
    server.start()
    laptop.page.get_by_text("正在连接").wait_for(state="detached")
    shows("状元榜", "screen-closing")
    laptop.sees("夺魁")
