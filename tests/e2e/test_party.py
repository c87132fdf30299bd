"""Bo Bing over real sockets: a whole party through the library, and the terminal's commands."""

import asyncio
import csv
import re
from collections import Counter
from contextlib import AsyncExitStack

import pytest

from teahouse_client import events
from teahouse_protocol import pb
from tests.support.checkout import read_manual
from tests.support.real.processes import Server, server_command
from tests.support.real.terminals import PATIENCE_S, guest, results, terminals

COINS = {"一秀": 1, "二举": 2, "四进": 4, "三红": 8, "对堂": 16, "状元": 32}
FIELDS = dict(zip(COINS, ("yixiu", "erju", "sijin", "sanhong", "duitang", "zhuangyuan"), strict=True))


@pytest.fixture
def party(tmp_path):
    """A server with the manual's settings."""
    manual = read_manual("admin.md")
    settings = tmp_path / "party.toml"
    settings.write_text(re.search("```toml\n(.*?)```", manual, re.DOTALL)[1], encoding="utf-8")
    with Server(tmp_path, "--config", settings) as server:
        yield server


@pytest.fixture
def teahouse(tmp_path):
    yield from terminals(tmp_path)


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as server:
        yield server


def grant(server, name):
    assert server_command("admin", "grant", name, "--database", server.database).returncode == 0


def roll(table, hints):
    return hints.moves[0]


async def hold_party(server):
    async with asyncio.timeout(2 * PATIENCE_S), AsyncExitStack() as stack:
        organiser = await guest(stack, server, "Mei")
        grant(server, "Mei")
        await organiser.admin.set_rewards(True)

        async def fill(room):
            guests = [await guest(stack, server, f"客人{room}-{seat}") for seat in range(12)]
            for each in guests:
                await each.sit(f"party-{room}")
            await guests[0].until(lambda: sum(bool(seat.entropy) for seat in guests[0].table.seats) == 12)
            return guests

        guests = [each for room in await asyncio.gather(*map(fill, range(1, 17))) for each in room]
        assert [len(table.seats) for table in await organiser.admin.overview("bobing")] == [12] * 16
        *played, _ = await asyncio.gather(*(each.play_game(roll) for each in guests), organiser.admin.begin())
        saved = [entry.result async for entry in organiser.results_since("bobing")]
        assert {each.game.id: each for each in played} == {each.game.id: each for each in saved}
        gains = {each.account.name: -each.account.coins + (await each.get_account()).coins for each in guests}
        return saved, gains


@pytest.mark.slow
def test_sixteen_rooms_of_twelve(party, teahouse, tmp_path):
    saved, gains = asyncio.run(hold_party(party))
    assert [(each.ending, each.rewarded) for each in saved] == [(pb.ENDING_PLAYED, True)] * 16
    assert len({player.entropy for each in saved for player in each.game.participants}) == 192

    teahouse("export", tmp_path / "cakes.csv", "--server", party.address, "--since", "1h").finish()
    with (tmp_path / "cakes.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert Counter(row["Section"] for row in rows) == {"Won": 192, "Total": 192, "Left over": 16}
    listed = {(row["Room id"], row["Player"]): row for row in rows}
    for result in saved:
        game, in_room = result.view.bobing, [row for row in rows if row["Room id"] == result.room_id]
        assert sum(int(row["Cakes"]) for row in in_room) == 63
        for who, player in zip(result.game.participants, game.players, strict=True):
            cakes = {cake: getattr(player.cakes, field) for cake, field in FIELDS.items()}
            earned = sum(COINS[cake] * count for cake, count in cakes.items()) + 100 * player.six_red
            for row in (listed[result.room_id, who.name], listed["", who.name]):
                assert {cake: int(row[cake]) for cake in FIELDS} == cakes
                assert int(row["Coins"]) == gains[who.name] == earned
    assert party.stop() == 0
    assert party.audit().returncode == 0


@pytest.mark.slow
def test_three_local_games(teahouse):
    output = teahouse("play", "bobing", "--auto", "--fast", "--games", 3).finish()
    assert len(set(results(output))) == 3
    assert output.count("sits down") == 3


@pytest.mark.slow
def test_an_organiser_without_a_seat_directs_a_room(party, teahouse, tmp_path):
    at = ("play", "bobing", "--server", party.address)
    mei = teahouse(*at, "--name", "Mei", "--no-seat")
    mei.type("pause").expect("Only an admin")
    grant(party, "Mei")
    file = tmp_path / "Prize List.csv"
    mei.type(f"export {file}").expect("no Bo Bing game has finished yet")
    lan = teahouse(*at, "--name", "Lan 2", "--room", "party-3")
    lan.expect("You sit")
    ming = teahouse(*at, "--name", "小明")
    ming.expect("You sit")
    ming.type("startbp").expect("admin")

    mei.type("startbp").expect("name the room")
    mei.type("start").expect("Rewards are on in every room")
    mei.type("sign 3").expect("Rewards are on")
    mei.type("startbp all").expect("Games in progress: 1")
    mei.type("pause 3").type("overview").expect(r"party-3 +2 +(Lan 2|小明) +63 left +on +paused")
    lan.expect("An admin has paused play")
    skipped = mei.type("resume").type("nextbp party-3").expect("Skipped (.*) in party-3")[1]
    lan.expect(f"{skipped}'s turn is skipped")
    mei.type("kkout lan 2").expect("Put Lan 2 out in party-3")
    mei.type("kout 9 3").expect("'9 3' fits nobody")
    mei.type("joiner 3").expect(r"1 Lan 2 .* put out")
    mei.type("stopbp 3").expect("Ended the game in party-3")
    game = ming.expect(r"Game (\S+) is over: it was stopped. Nobody is 状元")[1]
    mei.type("startbp all").expect("Left out, having finished.*: party-3")
    mei.type("kout 2 3").expect("Put 小明 out")
    ming.expect("An admin takes 小明's seat away")
    ming.type("join 4").expect("You sit")
    ming.type("leave").type("joiner").expect("You have no seat, so name the room")

    mei.type("results").expect(f"{game} .* party-3 +no winner")
    mei.type(f"results {game}").expect("Cakes left  一秀 32")
    mei.type("results 小明").expect("Bo Bing: games 1, escapes 0")
    mei.type("fame games").expect(r"1  (Lan 2|小明) +1")
    file.write_text("mine")
    mei.type(f"export {file}").expect("exists already")
    assert "exists already" in teahouse("export", file, "--server", party.address).finish(1)
    mei.type(f"export {file} --force --since 2999-01-01").expect("nothing was written")
    assert file.read_text() == "mine"
    mei.type(f'export "{file}" --since 1h --force').expect("Games: 1")
    assert file.read_text(encoding="utf-8").endswith(",,1,32,16,8,4,2,1,63,0,0\n")
    for each in (mei, lan, ming):
        each.finish()


@pytest.mark.slow
def test_an_evening_from_the_terminal_in_chinese(server, teahouse, tmp_path):
    at = ("play", "bobing", "--server", server.address, "--lang", "zh")
    mei = teahouse(*at, "--name", "Mei", "--no-seat")
    mei.type("设置").expect("管理员")
    grant(server, "Mei")
    mei.type("设置 座位 3").expect("请先输入：设置 名称")
    mei.type("设置 名称 中秋").type("设置 桌子 研发部 市场部").expect("1. 研发部.*2. 市场部")
    mei.type("设置 座位 21").expect("须在 2 到 20 之间")
    mei.type("设置 奖品 状元 平板电脑 1").type("设置 奖品 一秀 纸巾 200").type("设置 口令 moon")
    mei.expect("入场口令：MOON")

    mark = teahouse(*at, "--name", "Mark2", "--table", "市场部")
    mark.type("sun").expect("入场口令不对")
    mark.type("ｍｏｏｎ").expect("奖品：.*状元 平板电脑 x1")
    assert "已在「市场部」入座" in mark.output
    lan = teahouse(*at, "--name", "Lan 2", "--door-code", "moon")
    lan.expect("已在「研发部」入座")
    mei.type("换桌 lan 2 市场部").expect("已安排 Lan 2 坐到「市场部」")
    lan.expect("管理员已安排你坐到「市场部」")
    mei.type("开始 全部").expect("进行中的对局：1")
    late = teahouse(*at, "--name", "007", "--door-code", "moon", "--table", "2", "--auto", "--games", 1)
    late.expect("「市场部」已经开局")
    mei.type("暂停 市场部").type("总览").expect("市场部 +3/12，1 人待入席 +进行中, .*暂停")
    mei.type("继续 2").type("入席 007").expect("已安排 007")
    late.expect("管理员已安排你坐到「市场部」")
    mei.type("代博 全部").expect("「市场部」已由服务器代博")
    mark.expect("你博到了 一秀 纸巾")
    mei.type("结束 市场部").expect("已结束 市场部")
    mark.expect("你的奖品")
    late.finish()
    mei.type("开始 全部").expect("已博完，未重开.*市场部")
    mei.type("已领 mark2 一秀").expect("Mark2 已领：一秀 纸巾")
    mei.type("奖品 按桌").expect(r"\[x\] 一秀 纸巾 x\d+  Mark2  [1-6]{6}")
    mei.type("链接 Mark2").expect(f"^http://{server.address}/#/login/.+")
    mei.type("改名 Lan 2 小兰").type("移除 小兰").type("宾客").expect("小兰（已移除）")
    mei.type("王中王").expect("至少要有两位状元")

    file = tmp_path / "prizes.csv"
    mei.type(f"导出 {file}").expect("prizes.csv")
    rows = file.read_text(encoding="utf-8-sig")
    assert re.search(r",市场部,Mark2,一秀,纸巾,\d+,[1-6 ]+,是\n", rows)
    assert "is for admins" in teahouse("export", file, "--server", server.address).finish(1)
    mei.type("划掉 市场部").expect("已经发出")
    mei.type("是").expect("已划掉「市场部」")
    mei.type(f"导出 {file} --force").expect("没有")
    mei.type("取消划掉 2").expect("已重新计入")
    for each in (mei, lan, mark):
        each.finish()

    teahouse("export", file, "--force", "--server", server.address, "--lang", "zh").finish()
    assert file.read_text(encoding="utf-8-sig") == rows
    admin = ("admin", "--server", server.address)
    assert "afresh yes" in teahouse(*admin, "afresh").finish(1)
    assert "starts afresh" in teahouse(*admin, "重新开始", "确定").finish()


@pytest.mark.slow
def test_the_server_finishes_a_game_in_a_party_room(party, teahouse):
    at = ("play", "bobing", "--server", party.address)
    mei, lan = (teahouse(*at, "--name", name, "--room", "party-3", home=name) for name in ("Mei", "Lan"))
    for each in (mei, lan):
        each.expect("You sit in 中秋")
    grant(party, "Mei")
    mei.type("startbp").type("finish").expect("The server is rolling for everyone in party-3")
    lan.expect("^Lan +([⚀-⚅] ){6}")
    mei.type("unfinish 3").expect("roll for themselves again")


@pytest.fixture
def unlimited(tmp_path):
    with Server(tmp_path, "--load-test") as server:
        yield server


def test_a_player_rolls_and_uses_the_board(unlimited, teahouse):
    server = unlimited  # a dozen posts at once are over the usual rate
    mei = teahouse("play", "bobing", "--server", server.address, "--name", "Mei", "--bots", "--seats", 12)
    for number in range(1, 13):
        mei.type(f"post Happy 中秋！ No. {number}").expect(f"Posted as #{number}")
    mei.type("unpost 2").expect("Only an admin")
    grant(server, "Mei")
    mei.type("unpost 2").type("board").expect("#12 .* Mei: Happy 中秋！ No. 12")
    mei.expect("Type more")
    assert mei.type("more").expect(r"#(\d+) ")[1] == "1"
    mei.type("more").expect("There is no more")
    mei.type("bp").expect("No game is being played")
    assert mei.output.count("sits down") == 11
    mei.type("leave").expect("Mei leaves")
    mei.finish()
    mei = teahouse("play", "bobing", "--server", server.address, "--name", "Mei", "--bots", "--fast")
    mei.type("startbp").type("bp").expect("^Mei +([⚀-⚅] ){6} [1-6]{6}")
    mei.finish()


@pytest.mark.slow
def test_a_post_over_a_lost_link_and_two_beginnings_happen_once(server):
    async def play():
        async with asyncio.timeout(PATIENCE_S), AsyncExitStack() as stack:
            mei, lan = await guest(stack, server, "Mei"), await guest(stack, server, "Lan")
            told = []
            mei.listen(told.append)
            for each in (mei, lan):
                await each.sit("bobing-1")
            posting = asyncio.create_task(mei.post("中秋快乐"))
            await asyncio.sleep(0)
            mei.drop_link()
            await posting
            assert [post.text for post in (await lan.board()).posts] == ["中秋快乐"]
            assert any(isinstance(event, events.Disconnected) for event in told)

            await asyncio.gather(mei.begin(), lan.begin())
            first, second = await asyncio.gather(mei.play_game(roll), lan.play_game(roll))
            assert first == second
            assert first.game.id.endswith("-1")
            assert all(player.entropy for player in first.game.participants)

    asyncio.run(play())
