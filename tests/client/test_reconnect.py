"""The asyncio layer, against a fake server on loopback."""

import socket

import pytest

from teahouse_client import Backoff, BadAddress, Closed, Refusal, Unreachable
from teahouse_client.net import addresses, dial
from teahouse_client.net.reconnect import _destination
from teahouse_protocol import pb
from tests.support.fake_server import accept_the_move, admit, hear, move, run, say


async def lose_one_request(peer):
    await admit(peer)
    await hear(peer)
    peer.transport.abort()


def test_a_move_outlives_a_lost_connection_and_a_busy_login():
    async def busy_at_first(peer):
        await say(peer, reply=pb.Reply(id=(await hear(peer)).id, error={"code": pb.ERROR_CODE_BUSY}))
        await accept_the_move(peer)

    assert run(move, lose_one_request, busy_at_first).seq == 3


def test_a_silent_connection_is_found_and_replaced(monkeypatch):
    for name in ("PING_INTERVAL_S", "PING_TIMEOUT_S", "CLOSE_TIMEOUT_S"):
        monkeypatch.setattr(dial, name, 0.2)

    async def go_deaf(peer):
        await admit(peer)
        peer.transport.pause_reading()

    assert run(move, go_deaf, accept_the_move).seq == 3


def test_a_leave_whose_reply_was_lost_is_known_by_the_missing_seat():
    assert run(lambda client, _: client.leave(), lose_one_request, lambda peer: admit(peer, None)) is None


def test_a_replaced_client_does_not_come_back():
    async def replace(peer):
        await admit(peer)
        await peer.close(pb.CLOSE_CODE_REPLACED)

    with pytest.raises(Closed, match="this account has logged in somewhere else"):
        run(move, replace)


def test_reconnecting_is_given_up_in_the_end():
    async def move_after_the_server_has_gone(client, server):
        server.server.close()
        await move(client, server)

    with pytest.raises(Unreachable, match="connection refused"):
        run(move_after_the_server_has_gone, lose_one_request)


def test_waits_grow_to_a_limit_and_differ():
    backoff = Backoff(first_s=1, longest_s=8)
    for failures, ceiling in [(0, 1), (2, 4), (5000, 8)]:
        delays = {backoff.delay_s(failures) for _ in range(20)}
        assert len(delays) > 1
        assert all(ceiling / 2 <= delay <= ceiling for delay in delays)


@pytest.mark.parametrize(
    ("address", "url"),
    [
        ("Tea.example:9000", "ws://tea.example:9000/ws"),
        ("[::1]:9000", "ws://[::1]:9000/ws"),
        ("ws://tea.example:9000/", "ws://tea.example:9000/ws"),
        ("wss://tea.example/games/ws", "wss://tea.example/games/ws"),
    ],
)
def test_addresses(address, url):
    assert dial.server_url(address) == url


@pytest.mark.parametrize(
    ("address", "problem"),
    [
        ("tea.example", "it has no port"),
        ("tea.example:99999", "its host or port is malformed"),
        ("tea..example:1", "its host or port is malformed"),
        ("ftp://tea.example:1", "it must begin with ws://, wss://, http:// or https://"),
        ("", "its host is missing or malformed"),
    ],
)
def test_bad_addresses(address, problem):
    with pytest.raises(BadAddress, match=problem):
        dial.server_url(address)


def refuse_with(*codes):
    async def handler(peer):
        await admit(peer)
        for code in codes:
            answer = {"error": {"code": code, "message": "No."}} if code else {"account": {"name": "Mei"}}
            await say(peer, reply=pb.Reply(id=(await hear(peer)).id, **answer))

    return handler


def test_temporary_refusals_are_waited_out():
    handler = refuse_with(
        pb.ERROR_CODE_RATE_LIMITED, pb.ERROR_CODE_BUSY, pb.ERROR_CODE_STORAGE_UNAVAILABLE, None
    )
    assert run(lambda client, _: client.get_account(), handler).name == "Mei"


def test_but_not_for_ever(monkeypatch):
    monkeypatch.setattr("tests.support.fake_server.QUICK", Backoff(retry_s=0))
    with pytest.raises(Refusal) as raised:
        run(lambda client, _: client.get_account(), refuse_with(pb.ERROR_CODE_BUSY))
    assert raised.value.code == pb.ERROR_CODE_BUSY


def redirect_to(url=None):
    """Without a URL, to itself."""

    async def handler(peer):
        await admit(peer, None)
        target = url or f"ws://127.0.0.1:{peer.local_address[1]}/ws"
        error = {"code": pb.ERROR_CODE_REDIRECT, "url": target}
        await say(peer, reply=pb.Reply(id=(await hear(peer)).id, error=error))

    return handler


def test_a_chain_of_redirects_is_bounded():
    with pytest.raises(Unreachable, match="redirected 30 times in a row"):
        run(lambda client, _: client.sit(7), *[redirect_to()] * 31)


def test_a_frozen_server_is_given_up_for_the_first_address(monkeypatch):
    monkeypatch.setattr(addresses, "MOVE_ON_S", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as frozen:
        lead_astray = redirect_to(f"ws://127.0.0.1:{frozen.getsockname()[1]}/ws")
        account = run(lambda client, _: client.get_account(), lead_astray, refuse_with(None))
    assert account.name == "Mei"


def test_a_redirect_to_no_address_is_an_error():
    with pytest.raises(Unreachable, match="redirects to 'tea', which is no address"):
        run(lambda client, _: client.sit(7), redirect_to("tea"))


def test_a_redirect_never_drops_encryption():
    assert _destination("ws://a/ws", "wss://b/ws") == "wss://b/ws"
    for plain in ("ws://b/ws", "WS://b/ws", "b:8765"):
        with pytest.raises(Unreachable, match="not encrypted"):
            _destination("wss://a/ws", plain)
