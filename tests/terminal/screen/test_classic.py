"""A classic deal in Chinese on a pseudo-terminal, from the bidding to the replay; and the load tester."""

import asyncio

import pytest

from teahouse_client import connect, pb
from teahouse_protocol.cards import read_ranks
from tests.support.real.commands import load
from tests.support.real.ptys import NEEDS_PTY
from tests.support.real.terminals import PATIENCE_S

pytestmark = NEEDS_PTY


@pytest.mark.slow
def test_a_spring_with_a_bomb_at_a_private_table(teahouse, server):
    player = teahouse("play", "--name", "老王", "--lang", "zh", "--lobby")
    player.expect("老王")
    code = player.type("好友桌 经典 限时600").expect(r"\b[2-9A-Z]{6}\b")[0]
    with asyncio.Runner() as runner:

        def run(work):
            return runner.run(asyncio.wait_for(work, PATIENCE_S))

        def answer(client, **move):
            run(client.move(pb.GameMove(classic=move), run(client.decision())))

        rivals = [run(connect(server.address)) for _ in range(2)]
        for client, name in zip(rivals, ("Alpha", "Lan"), strict=True):
            run(client.log_in_as_guest(name, bot=name == "Alpha"))
            run(client.join_private(code))
        hands = [{"seat": 1, "ranks": read_ranks("3456789TJQK 2222 AA")}]
        run(rivals[0].script(pb.Classic.Script(hands=hands, kitty=read_ranks("ASX"), first_bidder=3)))
        for client in rivals:
            run(client.ready())
        answer(rivals[1], bid=1)
        player.expect("已有人叫 1 分。请输入 2、3 或「不叫」")
        player.type("1").expect("不能这样叫")
        player.type("叫2分").expect("老王 叫 2 分")
        answer(rivals[0], bid=0)
        player.expect(r"底牌 +A S X +叫 2 分，倍数 2")
        player.expect(r"\[机器人\] Alpha +剩 17 张 +农民")
        for typed, told in (("3到A", "顺子"), ("2222", "炸弹"), ("对A", "对子")):
            player.type(typed).expect(f"老王 出 .*（{told}）")
            for client in rivals:
                answer(client, pass_turn={})
            player.expect("轮到你先出")
        player.type("王炸").expect("倍数 16：叫 2 分、炸弹 x4、春天 x2")
        player.expect(r"老王 +\+32 +地主")
        player.type("回放").expect("Lan 先叫分")
        for client in rivals:
            run(client.close())


@pytest.mark.slow
def test_the_load_tester_finds_nothing_wrong(server):
    flags = "--game classic --tables 3 --seconds 1 --think 0 --drop-rate 0.02 --escape-rate 0.002"
    status, report, errors = load(flags, "--server", server.address)
    assert status == 0, errors
    assert (report["tables"], report["errors"], report["tables_left_behind"]) == (3, 0, 0)
    assert report["games"] + report["escapes"] >= 3
