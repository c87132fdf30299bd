"""Reviews, puzzles and the look of a whole deal, in the browser."""

import re

import pytest

from teahouse_protocol import pb
from teahouse_protocol.cards import write_ranks
from tests.support.browser.cards import fits, ranks, selects, stack, swipe
from tests.support.browser.classic import begin, move
from tests.support.browser.phone import LARGE, SIDEWAYS, SMALLEST
from tests.support.real.raw import Raw

PHONES = SMALLEST, LARGE, SIDEWAYS
IS_ON_TOP = """(button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height / 2) === button;
}"""


@pytest.fixture
def settings():
    return """
        durations = { turn = 99, ready = 99 }
        games.classic.clocks = { bid = 99 }
    """


def play(player, letters):
    """By the keyboard, which takes each rank round its sizes."""
    player.page.locator(".prompt").wait_for()
    for letter in dict.fromkeys(letters):
        for _ in range(4):
            if stack(player, letter).locator(".taken").count() != letters.count(letter):
                player.page.keyboard.press(letter)
    selects(player, letters)
    name = re.compile("^(出牌|Play)$" if letters else "不出|要不起|Pass|Can't beat")
    player.page.locator(".controls .button:enabled", has_text=name).wait_for()
    player.page.keyboard.press("Enter" if letters else "p")
    player.page.locator(".prompt").wait_for(state="detached")


@pytest.mark.parametrize("language", ["zh-CN", "en-GB"])
def test_a_whole_deal_and_its_review(server, phone, language):
    zh = language == "zh-CN"
    hands = [
        {"seat": 1, "ranks": ranks("3456789TJQKA2JQKA")},
        {"seat": 3, "ranks": ranks("333444556789TSX22")},
    ]
    player = phone(server, language=language)
    first, second = begin(server, player, pb.Classic.Script(first_bidder=3, hands=hands, kitty=ranks("2A6")))
    player.tap("2分" if zh else "Bid 2")
    move(first, bid=0)
    move(second, bid=0)
    play(player, "33344456")
    move(first)
    move(second)
    play(player, "56789T")
    move(first, play={"ranks": ranks("6789TJ")})
    move(second)
    player.page.locator(".prompt").wait_for()
    fits(player, f"deal-{language}-1", PHONES)
    play(player, "")
    move(first, play={"ranks": ranks("J")})
    move(second)
    play(player, "A")
    move(first, play={"ranks": ranks("2")})
    move(second)
    player.page.locator(".prompt").wait_for()
    fits(player, f"deal-{language}-2", PHONES)
    play(player, "")  # with the rocket and three 2s, which could not lose
    for letters in ("QQ", "KK", "AA", "5", "4"):
        move(first, play={"ranks": ranks(letters)})
        move(second)
        play(player, "")
    move(first, play={"ranks": ranks("3")})
    player.sees("你输了" if zh else "You lose")
    player.sees("底分 1 × 叫 2 分 = 2" if zh else "Stake 1 × Bid 2 = 2")
    player.photograph(f"deal-{language}-3")

    player.tap("复盘" if zh else "Review")
    player.sees("错过必胜" if zh else "A missed win")
    player.sees("放走了胜局" if zh else "let the win go")
    player.photograph(f"review-{language}")
    player.page.locator(".findings article").filter(has=player.page.locator(".problem")).get_by_role(
        "button"
    ).tap()
    player.photograph(f"review-{language}-board")
    player.tap("从这里接着打" if zh else "Play from here")
    player.page.reload()
    play(player, "SX")
    play(player, "222")
    player.sees("你赢了" if zh else "You win!")


def test_a_puzzle_is_failed_tried_again_solved_and_counted(server, phone):
    player = phone(server).enter("小明")
    player.photograph("puzzle-lobby")
    player.page.get_by_role("link", name="残局闯关").tap()
    player.sees("请找出胜法")
    puzzle_id, raw = player.page.url.rpartition("/")[2], Raw(server)
    fits(player, "puzzle", PHONES)
    assert not player.button("提示").count()  # the first hint is never the answer
    position = raw.ask(practise={"puzzle": puzzle_id}).practice
    right = list(position.puzzle.solution[0].ranks)
    play(
        player,
        write_ranks(
            next(ranks for hint in position.hints.moves if (ranks := list(hint.classic.play.ranks)) != right)
        ),
    )
    player.sees("这样就赢不了了")
    player.tap("重来")
    player.tap("线索")
    player.sees("正解里有一张" if right else "一定要出牌吗")
    player.tap("答案")
    player.page.locator(".line li").first.wait_for()
    player.photograph("puzzle-solution")
    player.page.keyboard.press("Escape")
    while not position.won:
        best = position.puzzle.solution[0].ranks
        play(player, write_ranks(best))
        position = raw.ask(
            practise={"puzzle": puzzle_id, "moves": [*position.moves, {"ranks": best}]}
        ).practice
    player.sees("解开了！已解 1/")
    fits(player, "puzzle-solved", PHONES)
    player.tap("下一题")
    player.sees("请找出胜法")
    assert not player.page.url.endswith(puzzle_id)
    player.open("#/player/小明").sees("解开残局 1 题")
    player.open("#/puzzle/nonsense").sees("找不到残局")
    player.open("#/puzzle/doudizhu").sees("请找出胜法")
    fits(player, "puzzle-two-decks", PHONES)


def test_selections_are_cleared_and_changed_in_one_tap_and_a_pass_can_be_automatic(server, phone):
    hands = [{"seat": 1, "ranks": ranks("SX")}, {"seat": 3, "ranks": ranks("333444555679JKKA2")}]
    player = phone(server)
    first, second = begin(server, player, pb.Classic.Script(first_bidder=3, hands=hands, kitty=ranks("QQQ")))
    player.tap("3分")
    player.sees("轮到你先出")
    swipe(player, "3", "7")
    selects(player, "34567")
    player.tap("重选")
    for letter in "39J":
        stack(player, letter).tap()
    selects(player, "333J")
    stack(player, "3").tap()
    player.tap("出牌")
    refusal, hand = (player.page.locator(each).bounding_box() for each in (".refusal", ".hand"))
    assert 0 < hand["y"] - refusal["y"] < 160
    before = stack(player, "A").bounding_box()
    player.tap("重选")
    play(player, "333J")
    assert stack(player, "A").bounding_box()["y"] == before["y"]
    player.tap("菜单")
    player.tap("要不起时自动不出：关")
    player.page.keyboard.press("Escape")
    move(first, play={"ranks": ranks("SX")})
    move(second)
    first.until(lambda table: table.view.classic.history[-1].ends_trick)


def test_the_level_of_the_bots_is_chosen_in_the_lobby_and_kept(server, phone):
    player = phone(server).enter("小明")
    player.tap("高手")
    player.page.reload()
    player.page.get_by_role("region", name="经典斗地主").get_by_role("button", name="和机器人玩").tap()
    player.page.locator(".hand").wait_for()
    raw = Raw(server)
    [listed] = raw.ask(list_tables={"room_id": "classic"}).table_list.tables
    seats = raw.ask(look={"place": {"table_id": listed.table_id}}).table.seats
    assert sorted(seat.bot for seat in seats) == [0, pb.BOT_LEVEL_EXPERT, pb.BOT_LEVEL_EXPERT]
    fits(player, "bots", PHONES)


def lose_a_quick_deal(server, player):
    """Returns the others, who are ready for the next."""
    hands = [{"seat": 1, "ranks": ranks("333444555666777JQ")}, {"seat": 3, "ranks": ranks("SX")}]
    others = begin(server, player, pb.Classic.Script(first_bidder=1, hands=hands, kitty=ranks("KA2")))
    move(others[0], bid=3)
    move(others[0], play={"ranks": ranks("333444555666777JQKA2")})
    for other in others:
        other.ask(ready={})
    return others


def test_review_is_in_sight_and_a_reviewer_can_leave_before_being_dealt_in(server, phone):
    player = phone(server, language="en-GB")
    first, _ = lose_a_quick_deal(server, player)
    player.sees("You lose")
    for width, height in PHONES:
        player.page.set_viewport_size({"width": width, "height": height})
        player.photograph(f"result-{width}")
        assert player.button("Review").evaluate(IS_ON_TOP)
    player.page.set_viewport_size(dict(zip(("width", "height"), SMALLEST, strict=True)))
    player.tap("Review")
    player.sees("Before move")
    player.photograph("review-at-a-table")
    player.tap("Play from here")
    player.page.locator(".practice .hand").wait_for()
    player.photograph("practice-at-a-table")
    player.page.locator(".still-seated").get_by_role("button", name="Leave the table").tap()
    first.until(lambda table: len(table.seats) == 2)
    player.page.locator(".still-seated").wait_for(state="detached")
    assert "#/practice/" in player.page.url


def test_a_spectators_review_outlasts_the_next_deal(server, phone):
    player = phone(server)
    lose_a_quick_deal(server, player)
    watcher = phone(server).enter("看客", "#/tables/classic")
    watcher.tap("旁观")
    watcher.tap("复盘")
    watcher.sees("按亮出的牌算")
    player.tap("开始")
    watcher.page.locator(".ddz-table").wait_for(state="attached")
    assert "#/review/" in watcher.page.url and watcher.page.get_by_text("按亮出的牌算").is_visible()
