"""A plain strategy thinks away from the connection."""

import asyncio
import threading

import pytest

from teahouse_client import Closed
from teahouse_protocol import pb
from tests.support.fake_server import admit, hear, run, say

PATIENCE_S = 5


def table_at(decision_id):
    decision = pb.Decision(id=decision_id, seats=[1])
    return pb.TableSnapshot(table_id=7, your_seat=1, seq=decision_id, game={"id": "g"}, decision=decision)


async def give_hints(peer, decision_id):
    await say(peer, reply=pb.Reply(id=(await hear(peer)).id, hints={"decision_id": decision_id}))


def test_a_slow_strategy_blocks_nothing_and_its_late_answer_is_dropped():
    thinking, moved_on, calls, moves = threading.Event(), threading.Event(), [], []

    def slow(table, hints):
        thinking.set()
        calls.append((moved_on.wait(PATIENCE_S), table.decision.id, threading.get_ident()))
        return {"classic": {"bid": hints.decision_id}}

    async def server(peer):
        await admit(peer, table_at(1))
        await give_hints(peer, 1)
        await asyncio.to_thread(thinking.wait, PATIENCE_S)
        await say(peer, snapshot=table_at(2))
        await give_hints(peer, 2)
        moved_on.set()
        moves.append((await hear(peer)).make_move)
        await peer.close(pb.CLOSE_CODE_REPLACED)

    with pytest.raises(Closed):
        run(lambda client, _: client.play_game(slow), server)
    assert calls == [(True, 1, calls[0][2]), (True, 2, calls[0][2])]
    assert [(each.decision_id, each.move.classic.bid) for each in moves] == [(2, 2)]


@pytest.mark.parametrize(
    ("strategy", "error"), [(lambda *_: 1 / 0, ZeroDivisionError), (lambda *_: next(iter([])), RuntimeError)]
)
def test_what_it_raises_reaches_the_caller(strategy, error):
    async def server(peer):
        await admit(peer, table_at(1))
        await give_hints(peer, 1)

    with pytest.raises(error):
        run(lambda client, _: client.play_game(strategy), server)


def test_its_thread_ends_with_the_session():
    threads = []

    def strategy(table, hints):
        threads.append(threading.current_thread())
        return {"classic": {"bid": 1}}

    async def server(peer):
        await admit(peer, table_at(1))
        await give_hints(peer, 1)
        await hear(peer)
        await peer.close(pb.CLOSE_CODE_REPLACED)

    async def play(client, _):
        with pytest.raises(Closed):
            await client.play_game(strategy)
        await asyncio.to_thread(threads[0].join, PATIENCE_S)
        return threads[0].is_alive()

    assert not run(play, server)
