"""The library as its page describes it, against a real server."""

import asyncio
import re
import time

import pytest

from teahouse_client import Backoff, Closed, Refusal, connect, events, pb, verify
from teahouse_client.games import classic, classic_following
from tests.support.checkout import read_manual
from tests.support.real.processes import Server, server_command

PAGE = read_manual("library.md")
pytestmark = pytest.mark.slow
PATIENCE_S = 40


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("library")) as server:
        yield server


@pytest.fixture
def run(server):
    async def as_guest(scenario):
        async with (
            asyncio.timeout(PATIENCE_S),
            await connect(server.address, Backoff(), None, None) as client,
        ):
            await client.log_in_as_guest()
            await scenario(client)

    return lambda scenario: asyncio.run(as_guest(scenario))


async def sit_with_bots(client, room="classic"):
    await client.sit(room, alone=True)
    await client.fill_with_bots(fast=True)


def test_the_examples(run, capsys):
    bot, *others = re.findall(r"(?s)```python\n(.*?)```", PAGE)
    example = {}
    exec("\n".join([bot.removesuffix("asyncio.run(main())\n"), *others]), example)

    async def scenario(client):
        assert client.last_result == pb.GameResult()
        client.listen(example["show_chat"])
        await sit_with_bots(client)
        await client.say("你好")
        result = await client.play_game(example["most_cards"], 2)
        assert capsys.readouterr().out == "你好\n"
        assert verify(result, client.receipt(result.game.id)).fair
        final = result.view.classic
        positions = list(classic.positions(final=final))
        assert classic_following.playable(deal=positions[0], seat=1) == classic_following.playable(
            positions[0], 1
        )
        assert [each async for each in client.results_since("classic", since=0)]
        assert not [each async for each in client.results_since("classic", since=time.time() + 60)]

        number = client.table.table_id
        async with await connect(client.url) as other:
            await other.log_in_as_guest()
            assert (await other.look(where=number)).table_id == number
            await other.watch(where=number)
            assert other.watching
            await other.log_out(False)
            assert not other.token

    run(scenario)


def test_an_admins_calls_by_keyword(run, server):
    async def scenario(client):
        await client.register("mooncake 1234", "Wu")
        assert server_command("admin", "grant", "Wu", "--database", server.database).returncode == 0
        async with await connect(server.address) as wu, await connect(server.address) as lin:
            await wu.log_in_with_password("Wu", "mooncake 1234")
            await lin.log_in_as_guest()
            post = await wu.post("Hello")
            await wu.admin.remove_post(post_id=post.id)
            assert not (await lin.board()).posts
            await wu.admin.restore_post(post_id=post.id)
            assert len((await lin.board()).posts) == 1
            await lin.report("Wu", "Rude")
            await wu.admin.close_report(report_id=(await wu.admin.reports(False)).reports[0].id, note="No")
            assert len((await wu.admin.reports(True)).reports) == 1
            await sit_with_bots(lin)
            await lin.ready()
            await lin.decision()
            await wu.admin.void(where=lin.table.table_id)
            await lin.until(lambda: lin.last_result.game.id)

    run(scenario)


def test_a_strategy_that_returns_the_wrong_type_is_told_so(run):
    async def forgets_to_return(table, hints):
        pass

    async def scenario(client):
        await sit_with_bots(client)
        for strategy, what in [
            (forgets_to_return, "None"),
            (lambda table, hints: "33", "the str '33'"),
            (lambda table, hints: hints.moves[0].classic, "a pb.Classic.Move"),
            (lambda table, hints: hints.moves, "a list of moves"),
            (lambda table, hints: {"bid": 1}, "the dict {'bid': 1}"),
        ]:
            with pytest.raises(TypeError) as raised:
                await client.play_game(strategy)
            expected = "it must return a pb.GameMove, such as hints.moves[0]"
            assert str(raised.value) == f"the strategy returned {what}; {expected}"
        with pytest.raises(Refusal):
            await client.play_game(lambda table, hints: pb.GameMove(classic={"bid": 9}))
        result = await client.play_game(lambda table, hints: {"classic": hints.moves[0].classic})
        assert result.ending == pb.ENDING_PLAYED

    run(scenario)


def test_an_async_strategy_outlasts_a_lost_connection_but_not_its_decision(run):
    async def scenario(client):
        asked, cancelled, heard = [], [], []
        client.listen(heard.append)

        async def strategy(table, hints):
            asked.append(hints.decision_id)
            if len(asked) == 1:
                client.drop_link()
                await client.until(lambda: any(isinstance(each, events.LoggedIn) for each in heard))
            elif len(asked) == 2:
                try:
                    await client.move(hints.moves[0], hints.decision_id)
                    await asyncio.Event().wait()
                except asyncio.CancelledError:
                    cancelled.append(hints.decision_id)
                    raise
            return hints.moves[0]

        await sit_with_bots(client)
        assert (await client.play_game(strategy)).ending == pb.ENDING_PLAYED
        await client.get_account()
        moved = [
            each.request.make_move.decision_id
            for each in heard
            if isinstance(each, events.Answered) and each.request.HasField("make_move")
        ]
        assert cancelled == [asked[1]]
        assert moved == asked == sorted(set(asked))

    run(scenario)


@pytest.mark.parametrize("error", [Closed, asyncio.CancelledError])
def test_an_async_strategy_ends_with_the_session_or_its_caller(run, error):
    async def scenario(client):
        thinking, stopped = asyncio.Event(), asyncio.Event()

        async def strategy(table, hints):
            thinking.set()
            try:
                await asyncio.Event().wait()
            finally:
                stopped.set()

        await sit_with_bots(client)
        game = asyncio.create_task(client.play_game(strategy))
        await thinking.wait()
        if error is Closed:
            await client.close()
        else:
            game.cancel()
        with pytest.raises(error):
            await game
        assert stopped.is_set()

    run(scenario)


def test_a_whole_game_is_played_without_asking_for_hints(run):
    async def scenario(client):
        await sit_with_bots(client)
        asked, request = [], client.request
        client.request = lambda message, **how: (
            asked.append(message.WhichOneof("request")) or request(message, **how)
        )
        await client.play_game(lambda table, hints: hints.moves[0])
        assert ("make_move" in asked, "get_hints" in asked) == (True, False)

    run(scenario)
