"""The library recovers from each fault that a real development server provokes."""

import asyncio

import pytest

from teahouse_client import connect, events, pb, verify
from teahouse_client.errors import Closed
from teahouse_client.net.close_codes import should_reconnect
from teahouse_client.net.reconnect import Backoff
from tests.support.real.processes import Server
from tests.support.real.terminals import PATIENCE_S

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "--dev") as server:
        yield server


def with_client(server, story):
    """Returns the client's events."""
    heard = []

    async def tell():
        async with asyncio.timeout(PATIENCE_S), await connect(server.address, Backoff(0.01)) as client:
            client.listen(heard.append)
            await story(client)

    asyncio.run(tell())
    return heard


def of_kind(kind, heard):
    return [event for event in heard if isinstance(event, kind)]


def test_a_game_is_played_through_a_gap_a_pause_and_a_redirect(server):
    async def story(client):
        await client.log_in_as_guest()
        await client.open_private("classic")
        await client.fill_with_bots(fast=True)
        await client.ready()
        await client.decision()
        await client.provoke(pb.Provoke(recovery_pause_ms=300))
        assert client.table.status.pause == pb.PAUSE_RECOVERY
        await client.until(lambda: not client.table.status.pause)
        await client.provoke(pb.Provoke(redirect=True))
        await client.get_account()
        await client.provoke(pb.Provoke(missed_update=True))
        result = await client.play_game(lambda table, hints: hints.moves[0])
        assert verify(result, client.receipt(result.game.id)).fair

    heard = with_client(server, story)
    assert of_kind(events.Redirected, heard) == [events.Redirected(server.url)]
    assert len(of_kind(events.UpdateMissed, heard)) == 1
    assert not of_kind(events.Disconnected, heard)


def test_a_login_is_redirected(server):
    async def story(client):
        await client.provoke(pb.Provoke(redirect=True))
        assert (await client.log_in_as_guest()).account.id

    assert of_kind(events.Redirected, with_client(server, story)) == [events.Redirected(server.url)]


@pytest.mark.parametrize("code", pb.CloseCode.values()[1:])
def test_each_close_code_resumes_or_ends_the_session(server, code):
    async def story(client):
        await client.log_in_as_guest()
        table_id = (await client.open_private("doudizhu")).table_id
        synced = []
        client.listen(lambda event: isinstance(event, events.Synced) and synced.append(event))
        await client.provoke(pb.Provoke(close_code=code))
        if should_reconnect(code):
            await client.until(lambda: synced)
            assert client.table.table_id == table_id
        else:
            with pytest.raises(Closed, check=lambda closed: closed.code == code):
                await client.until(lambda: synced)

    with_client(server, story)
