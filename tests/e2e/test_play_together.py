"""Private tables, spectators, replays and verifying, against a real server."""

import asyncio
import re
from contextlib import AsyncExitStack
from dataclasses import replace

import pytest

from teahouse_client import Check, events, pb, verify
from teahouse_client.games import bobing, doudizhu
from teahouse_terminal.commands.replay import replay_steps
from tests.support.real.processes import Server
from tests.support.real.terminals import PATIENCE_S, guest, terminals

ALL_HELD = dict.fromkeys(Check, True)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "--dev", "--load-test") as server:
        yield server


@pytest.fixture
def teahouse(tmp_path):
    yield from terminals(tmp_path)


def first_hint(table, hints):
    return hints.moves[0]


def together(server, count, story):
    async def tell():
        async with asyncio.timeout(PATIENCE_S), AsyncExitStack() as stack:
            return await story(*[await guest(stack, server, "") for _ in range(count)])

    return asyncio.run(tell())


@pytest.fixture(scope="module")
def played(server):
    """For each game, the second at a table, with its receipt."""

    async def story(client):
        games = {}
        for game in ("doudizhu", "bobing"):
            await client.open_private(game, seats=4)
            await client.fill_with_bots(fast=True)
            for _ in range(2):
                result = await client.play_game(first_hint)
                games[game] = result, client.receipt(result.game.id)
                assert verify(*games[game]).checks == ALL_HELD
            await client.leave()
        return games

    return together(server, 1, story)


def copy(result):
    return pb.GameResult.FromString(result.SerializeToString())


def change_first(numbers):
    numbers[0] = numbers[0] % 6 + 1


def last(history, deed):
    return next(getattr(each, deed) for each in reversed(history) if each.HasField(deed))


@pytest.mark.parametrize(
    ("game", "tamper", "failed"),
    [
        ("doudizhu", lambda r: change_first(last(r.view.doudizhu.history, "played").cards), "DRAW"),
        ("doudizhu", lambda r: change_first(r.view.doudizhu.kitty), "DRAW"),
        ("doudizhu", lambda r: r.view.doudizhu.hands[0].cards.append(12), "DRAW"),
        ("doudizhu", lambda r: r.view.doudizhu.ClearField("first_drawer"), "DRAW"),
        ("doudizhu", lambda r: r.view.doudizhu.ClearField("marked_seat"), "DRAW"),
        ("doudizhu", lambda r: r.game.participants[0].ClearField("entropy"), "OWN_BYTES DRAW"),
        ("doudizhu", lambda r: r.game.ClearField("participants"), "OWN_BYTES DRAW"),
        ("doudizhu", lambda r: r.ClearField("seed"), "SEED SEEN DRAW"),
        ("bobing", lambda r: change_first(last(r.view.bobing.history, "rolled").dice), "DRAW"),
        ("bobing", lambda r: change_first(r.view.bobing.opening_dice), "DRAW"),
        ("bobing", lambda r: r.view.bobing.ClearField("first_seat"), "DRAW"),
    ],
)
def test_a_tampered_record_fails(played, game, tamper, failed):
    result, receipt = played[game]
    tamper(result := copy(result))
    verdict = verify(result, receipt)
    assert not verdict.fair
    assert [check.name for check, held in verdict.checks.items() if not held] == failed.split()


def test_a_consistent_record_fails_against_what_the_client_saw(played):
    result, receipt = played["doudizhu"]
    assert verify(result).checks == {Check.SEED: True, Check.DRAW: True}
    for check, lie in [
        (Check.SEEN, {"seed_hash": b"another"}),
        (Check.OWN_BYTES, {"entropy": b"dropped"}),
        (Check.DRAW, {"drawer_before": receipt.drawer_before % 4 + 1}),
    ]:
        assert verify(result, replace(receipt, **lie)).checks == ALL_HELD | {check: False}


def test_a_replay_runs_from_the_deal_to_the_final_position(played):
    final = played["doudizhu"][0].view.doudizhu
    assert [hand.count for hand in next(doudizhu.positions(final)).hands] == [25] * 4
    assert [*doudizhu.positions(final)][-1].hands == final.hands
    assert len(replay_steps(played["bobing"][0])) == len(played["bobing"][0].view.bobing.history) + 2


def test_a_scripted_game_says_so_and_its_replay_moves_stolen_cakes(server):
    async def story(client):
        await client.open_private("bobing", seats=2)
        await client.fill_with_bots(fast=True)
        rolls = [{"dice": dice} for dice in ([1, 2, 3, 4, 5, 6], [4, 4, 4, 4, 1, 1], [1] * 6)]
        await client.script(pb.Bobing.Script(rolls=rolls))
        return await client.play_game(first_hint)

    result = together(server, 1, story)
    assert (verify(result).scripted, verify(result).fair) == (True, False)
    end = [*bobing.positions(result.view.bobing)][-1]
    assert [each.cakes for each in end.players] == [each.cakes for each in result.view.bobing.players]
    assert end.stock == result.view.bobing.stock


@pytest.mark.parametrize("phase", [pb.Doudizhu.PHASE_GRAB, pb.Doudizhu.PHASE_YIELD])
def test_a_deal_that_ends_before_it_has_a_landlord_verifies(server, phase):
    async def story(*players):
        code = (await players[0].open_private("doudizhu")).code
        for each in players[1:]:
            await each.join_private(code)
        for each in players:
            await each.ready()
        first = players[0]
        await asyncio.gather(*(each.until(lambda each=each: each.table.HasField("view")) for each in players))
        for each in players:
            if (
                phase == pb.Doudizhu.PHASE_YIELD
                and each.table.your_seat != first.table.view.doudizhu.marked_seat
            ):
                await each.move(pb.GameMove(doudizhu={"grab": False}), await each.decision())
        await first.until(lambda: first.table.view.doudizhu.phase == phase)
        await first.leave(await first.leave())
        return first.last_result, first.receipt(first.last_result.game.id)

    result, receipt = together(server, 3, story)
    assert sum(hand.count for hand in result.view.doudizhu.hands) == (
        108 if phase == pb.Doudizhu.PHASE_YIELD else 100
    )
    assert verify(result, receipt).checks == ALL_HELD
    assert sum(hand.count for hand in next(doudizhu.positions(result.view.doudizhu)).hands) == 100


@pytest.mark.slow
def test_dice_verify_after_one_player_leaves_and_another_joins_late(server):
    async def story(host, leaver, stayer, latecomer):
        code = (await host.open_private("bobing", late_join=True)).code
        for each in (leaver, stayer):
            await each.join_private(code)
        await host.begin()
        await leaver.leave(pb.Quote())
        await latecomer.join_private(code)
        [result, *_] = await asyncio.gather(
            *(each.play_game(first_hint) for each in (host, stayer, latecomer))
        )
        return result, host.receipt(result.game.id)

    result, receipt = together(server, 4, story)
    assert len(result.game.participants) == 4
    assert verify(result, receipt).checks == ALL_HELD
    assert len(replay_steps(result)) == len(result.view.bobing.history) + 2


def test_a_spectator_resumes_sees_no_hand_and_is_told_of_the_close(server):
    async def story(host, spectator):
        told = []
        spectator.listen(told.append)
        await spectator.watch(code=(await host.open_private("doudizhu")).code)
        spectator.drop_link()
        await spectator.until(lambda: not spectator.online)
        await host.fill_with_bots()
        await host.ready()
        await spectator.until(lambda: spectator.online and spectator.table.HasField("view"))
        assert spectator.watching
        assert not any(
            hand.cards
            for hand in spectator.table.view.doudizhu.hands
            if not spectator.table.view.doudizhu.open
        )
        await host.say("好")
        await host.leave(pb.Quote(points=1000))
        await spectator.until(lambda: spectator.table is None)
        return told.copy()

    told = together(server, 2, story)
    assert [event.chat.text for event in told if isinstance(event, events.Chatted)] == ["好"]
    assert told[-1] == events.WatchEnded(closed=True)


@pytest.mark.slow
def test_friends_meet_through_the_lobby(server, teahouse):
    at = ("play", "--server", server.address)
    mei = teahouse(*at, "--name", "Mei", "--lobby")
    mei.type("private stake=two").expect("Type private")
    code = mei.type("private seats=4 stake=2 turn=60").expect(r"The code is (\w+)")[1]
    lan = teahouse(*at, "--name", "Lan", "--watch", code)
    lan.expect("You watch table")
    lan.type("55").expect("You are only watching")
    lan.type("say 加油").type(f"join {code.lower()}")
    mei.expect(r"Lan \(watching\): 加油")
    mei.expect("Lan sits down")
    mei.type("sign").expect("4 seats, stake 2")
    table = mei.type("leave").type("join doudizhu-4").expect(r"You sit at table (\d+)")[1]
    lan.type("leave").type("tables").expect(rf"#{table} +doudizhu-4 +1/4 +seats free +Mei")
    lan.type(f"watch #{table}").type("leave").expect("You have stopped watching")
    lan.type(f"加入 ＃{table}").expect(f"You sit at table {table}")
    lan.type("lang zh").type("profile Mei").expect("Mei（秀才），积分 0")
    lan.finish()
    mei.finish()


@pytest.mark.slow
def test_verify_uses_the_kept_receipt_and_fails_an_edited_file(server, teahouse, tmp_path):
    at, saved = ("--server", server.address), tmp_path / "game.txt"
    teahouse("play", *at, "--auto", "--bots", "--fast", "--games", 1).finish()
    output = teahouse("verify", *at, "--save", saved).finish()
    assert (output.count("  ok  "), "Verified" in output) == (4, True)
    assert "there is no receipt" in teahouse("verify", "--file", saved, home="other").finish(3)
    assert "step 2 of" in teahouse("replay", "--file", saved).finish()
    saved.write_text(
        re.sub(r"kitty: \[\d+", "kitty: [99", saved.read_text(encoding="utf-8")), encoding="utf-8"
    )
    assert "Verification FAILED" in teahouse("verify", *at, "--file", saved).finish(1)
    assert "is no saved game" in teahouse("replay", "--file", saved).finish(1)
