"""A whole club night, from the form to the CSV, with a crash in the middle."""

import csv
import re
import time

import pytest

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from tests.support.browser.phone import DESKTOP, LARGE, SMALLEST
from tests.support.real.raw import Raw


def create(organiser, name):
    """A guest is asked for a password on the way. Returns the link's route."""
    organiser.enter("老王")
    organiser.page.get_by_role("link", name=re.compile("^复式赛")).tap()
    for field, value in {"name": name, "rounds": "2", "deals": "1"}.items():
        organiser.page.locator(f"[name={field}]").fill(value)
    organiser.page.get_by_text("更多设置").tap()
    organiser.page.locator("[name=break_seconds]").fill("2")
    organiser.photograph("tournament-create")
    organiser.tap("办一场比赛")
    organiser.page.locator("[role=dialog] input[type=password]").first.fill("correct horse")
    organiser.page.locator("[role=dialog] button[type=submit]").tap()
    organiser.page.get_by_role("img", name="链接的二维码").wait_for()
    return organiser.page.get_by_role("textbox", name="复制链接").input_value().split("/", 3)[3]


def confirm(phone, action):
    phone.tap(action)
    phone.page.locator("[role=dialog]").last.get_by_role("button", name=action, exact=True).tap()


def move(raw):
    """The first to speak bids 1, so that cards are played."""
    try:
        raw.ask(get_snapshot={})
        if raw.table.your_seat in raw.table.decision.seats:
            made, view = raw.next_move(), raw.table.view.classic
            if view.phase == pb.Classic.PHASE_BID:
                made.move.classic.bid = int(not view.bid)
            raw.ask(make_move=made)
    except Refusal:
        time.sleep(0.05)


TAP_A_MOVE = """() => {
    const buttons = [...document.querySelectorAll(".controls button:enabled")];
    const named = (words) => buttons.find((each) => words.test(each.textContent));
    (named(/^(出牌|Play)$/) ?? named(/^(提示|Hint)$/) ?? buttons[0])?.click();
}"""


def play_until(condition, phones, raws):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        for phone in phones:
            phone.page.evaluate(TAP_A_MOVE)
        for raw in raws:
            move(raw)


def shows(phone, text):
    return lambda: phone.page.get_by_text(text).count() > 0


def test_a_whole_evening(server, phone, tmp_path):
    organiser, projector = phone(server, size=LARGE), phone(server, size=DESKTOP)
    route = create(organiser, "周六复式赛")
    code = route.rpartition("/")[2]
    projector.open(f"#/standings/{code}").sees("扫码报名")

    ming = phone(server, size=SMALLEST).open(route)
    ming.sees("周六复式赛")
    ming.photograph("tournament-door")
    ming.enter("小明", route).sees("已报名")
    ming.photograph("tournament-waiting")
    raws = [Raw(server, guest={"name": name}) for name in ("Ada", "Chen", "Dara", "1-2", "阿强")]
    for raw in raws:
        raw.ask(enter_tournament={"code": code})
    organiser.sees("6 人报名")
    projector.sees("阿强")
    organiser.photograph("tournament-organiser")
    projector.photograph("tournament-screen-waiting")
    confirm(organiser, "开赛")
    ming.sees("同桌：")
    ming.photograph("tournament-seated")
    ming.sees("2 桌在打")
    ming.photograph("tournament-playing")
    organiser.tap("下一副前暂停")

    server.kill()
    server.start()
    raws = [raw.again() for raw in raws]
    neighbours = [raw for raw in raws if any(seat.name == "小明" for seat in raw.table.seats)]
    play_until(shows(ming, "各桌都打完后公布"), [ming], neighbours)
    ming.sees("1 桌在打")
    ming.photograph("tournament-held")
    play_until(shows(ming, "拿同一手牌的人"), [], raws)
    ming.photograph("tournament-comparison")
    projector.sees("主办人已暂停")
    projector.photograph("tournament-screen")
    rows = ming.page.locator(".comparison li")
    for way_in, checked in (
        (rows.filter(has_text="小明").locator("a"), 4),
        (rows.filter(has_not_text="小明").locator("a"), 2),
        (ming.button("回放最好的一局"), None),
    ):
        way_in.tap()
        ming.sees("公平性验证")
        text = ming.page.locator(".page main").inner_text()
        assert "✗" not in text and checked in (None, text.count("✓"))
        ming.tap("返回")

    organiser.tap("作废一副牌")
    confirm(organiser, "各桌都作废")
    ming.sees("作废")
    organiser.photograph("tournament-void")
    organiser.page.get_by_role("button", name="恢复成绩").last.tap()
    organiser.button("各桌都作废").wait_for()
    organiser.tap("关闭")

    late = phone(server, language="en-GB").enter("Eve", route)
    late.sees("will be seated in the next round")
    organiser.tap("继续")
    late.sees("Deal 2/2")
    ming.page.locator(".hand").wait_for()
    ming.tap("离开这桌")
    ming.page.locator("[role=dialog] .button.grow").first.tap()
    ming.sees("机器人正在替你打")
    ming.page.reload()
    ming.tap("回到座位")
    ming.page.locator(".hand").wait_for()
    play_until(shows(projector, "最终排名"), [ming, late], raws)

    for each in (ming, late, organiser, projector):
        each.page.locator(".podium li").nth(2).wait_for()
        assert not each.page.locator("[role=dialog]").count()
    ming.photograph("tournament-podium")
    late.photograph("tournament-podium-en")
    projector.photograph("tournament-screen-final")
    final = raws[0].ask(get_tournament={"code": code}).tournament
    visitor = phone(server, language="en-GB").open(route)
    files = []
    for label in ("Standings as CSV", "Deals as CSV"):
        with visitor.page.expect_download() as download:
            visitor.tap(label)
        files.append(list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())))
    assert [(row["Name"].lstrip("'"), float(row["Percent"])) for row in files[0]] == [
        (each.name, pytest.approx(each.percent, abs=1e-3)) for each in final.entrants
    ]
    assert "'1-2" in [row["Name"] for row in files[0]] and len(files[1]) == 6 + 9

    ming.open("#/player/小明").sees("平均")
    ming.photograph("tournament-profile")
    ming.open("#/leaders/tournaments/week").sees("Ada")
    ming.photograph("tournament-leaders")


def test_a_wrong_link_says_so(server, phone):
    phone(server, language="en-GB").open("#/tournament/AAAAAAAA").sees("No tournament has the code")


def with_entrants(server, count, **setup):
    """The code, the organiser, and the entrants."""
    olga, raws = Raw(server), [Raw(server) for _ in range(count)]
    olga.ask(register={"password": "correct horse", "name": "Olga"})
    asked = {"key": "k", "setup": {"name": "Saturday", "game": "classic", "turn_seconds": 99} | setup}
    code = olga.ask(create_tournament=asked).tournament.code
    for raw in raws:
        raw.ask(enter_tournament={"code": code})
    return code, olga, raws


def test_a_player_in_a_bot_game_is_called_and_a_last_replay_leads_back_to_the_podium(server, phone):
    code, olga, raws = with_entrants(server, 5, rounds=1, deals=2, break_seconds=1)
    eve = phone(server, size=SMALLEST, language="en-GB").enter("Eve", f"#/tournament/{code}")
    eve.sees("You are in")
    eve.tap("Back")
    eve.button("Play with bots").first.tap()
    eve.page.locator(".hand").wait_for()
    olga.ask(direct_tournament={"code": code, "begin": True})
    eve.sees("Your tournament has begun")
    eve.photograph("tournament-awaited")
    raws[0].until(lambda table: table and table.HasField("game"))
    eve.tap("Leave the table")
    eve.page.locator("[role=dialog] .button.grow").first.tap()
    eve.sees("A bot is playing your seat")
    eve.photograph("tournament-called")
    eve.tap("OK")

    play_until(lambda: eve.page.locator(".hand").count(), [], raws)
    olga.ask(direct_tournament={"code": code, "paused": True})
    eve.tap("Auto-play")
    eve.sees("at most 40%")
    eve.photograph("tournament-trustee")
    eve.button("Take over").first.tap()
    play_until(lambda: olga.ask(get_tournament={"code": code}).tournament.last_deal.number == 2, [eve], raws)
    eve.tap("Replay the best")
    olga.ask(direct_tournament={"code": code, "paused": False})
    eve.page.locator(".table-screen").wait_for(state="detached")
    eve.tap("Back")
    eve.page.locator(".podium").wait_for()


def test_a_playing_organisers_dialog_outlasts_the_round(server, phone):
    _, olga, raws = with_entrants(server, 5, rounds=2, deals=1, break_seconds=1)
    organiser = phone(server, size=SMALLEST, language="en-GB")
    organiser.open(f"#/login/{olga.ask(create_login_code={}).login_code.code}")
    organiser.page.locator("button.primary").first.tap()
    organiser.page.get_by_role("link", name=re.compile("^Saturday")).tap()
    organiser.tap("Enter")
    confirm(organiser, "Begin")
    organiser.page.locator(".hand").wait_for()
    organiser.page.locator(".tournament-bar").tap()
    organiser.tap("Pause before the next deal")
    organiser.tap("Close")
    play_until(shows(organiser, "With the same cards"), [organiser], raws)
    organiser.photograph("tournament-paused-organiser")
    organiser.tap("Void a deal")
    organiser.button("Void").first.tap()
    organiser.page.locator(".between-games > footer").get_by_role("button", name="Go on").dispatch_event(
        "click"
    )
    organiser.sees("Deal 2/2")
    organiser.page.locator(".hand").wait_for()
    organiser.sees("Deal 1 · Table 1")
    organiser.photograph("tournament-void-question")
    organiser.page.locator("[role=dialog]").last.get_by_role("button", name="Void", exact=True).tap()
    organiser.button("Count again").wait_for()
