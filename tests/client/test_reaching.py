"""Pasted addresses, proxies, private authorities, and servers that are busy or say too much."""

import asyncio
import os
import socket
import ssl
import traceback

import pytest
import trustme

from teahouse_client import BadProxy, Closed, Interrupted, connect
from teahouse_client.net import addresses, dial, proxies
from teahouse_protocol import pb
from tests.support.fake_server import accept_the_move, admit, hear, move, run, say

PUBLIC = "ws://tea.example:8765/ws"
WATCHED = pb.TableSnapshot(table_id=7)


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.mark.parametrize(
    ("pasted", "url", "route"),
    [
        ("ws://host:8765/ws/", "ws://host:8765/ws", []),
        ("192。168。1。20：８７６５", "ws://192.168.1.20:8765/ws", []),
        ("「host：8765」。", "ws://host:8765/ws", []),
        ("http://host:8765/", "ws://host:8765/ws", []),
        ("HTTPS://Host/tea/admin#/organise", "wss://host/tea/ws", ["organise"]),
        ("http://host:8765/?from=chat#/join/AB12CD\n", "ws://host:8765/ws", ["join", "AB12CD"]),
        ("host:8765/#/party/code/%E6%9C%88", "ws://host:8765/ws", ["party", "code", "月"]),
        ("<http://[::1]:8765>", "ws://[::1]:8765/ws", []),
    ],
)
def test_an_address_as_it_is_pasted(pasted, url, route):
    assert (dial.server_url(pasted), dial.route_of(pasted)) == (url, route)


@pytest.mark.parametrize(
    "host",
    [
        "192.168.1.20",
        "10.0.0.5",
        "100.64.0.1",
        "169.254.1.1",
        "[fd00::1]",
        "laptop",
        "tea.local",
        "localhost",
    ],
)
def test_the_local_network_is_dialled_directly(monkeypatch, host):
    monkeypatch.setenv("https_proxy", "http://proxy.example:3128")
    assert proxies.proxy_for(f"ws://{host}:8765/ws") is None
    assert proxies.proxy_for(PUBLIC) == "http://proxy.example:3128"
    monkeypatch.setenv("no_proxy", "tea.example")
    assert proxies.proxy_for(PUBLIC) is None


def failure(monkeypatch, setting, answer=None):
    """With a proxy that gives this answer, or with none listening."""

    async def proxy(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(answer)
        writer.close()

    async def main():
        with socket.socket() as listener:
            listener.bind(("127.0.0.1", 0))
            place = f"127.0.0.1:{listener.getsockname()[1]}"
            monkeypatch.setenv("https_proxy", setting.format(place))
            server = answer and await asyncio.start_server(proxy, sock=listener.dup())
            with pytest.raises(BadProxy) as caught:
                await connect(PUBLIC)
            if server:
                server.close()
        assert caught.value.proxy == place
        assert "s3cret" not in "".join(traceback.format_exception(caught.value))
        return str(caught.value)

    return asyncio.run(main())


@pytest.mark.parametrize(
    ("setting", "answer", "problem"),
    [
        ("http://me:s3cret@{}", None, "refused the connection"),
        ("http://me:s3cret@{}", b"HTTP/1.1 407 No\r\nContent-Length: 0\r\n\r\n", "answered HTTP 407"),
        ("http://me:s3cret@{}", b"nonsense\r\n", "did not pass the connection on"),
        ("me:s3cret@{}", None, "is not written as"),
        ("http://me:s3cret/x@{}", None, "is not written as"),
    ],
)
def test_a_proxy_at_fault_is_named_without_its_password(monkeypatch, setting, answer, problem):
    assert problem in failure(monkeypatch, setting, answer)


def test_a_private_authority_is_not_held_to_the_strict_profile(tmp_path, monkeypatch):
    def as_in_python_3_13(**options):
        context = create(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    create = ssl.create_default_context
    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
    trustme.CA().cert_pem.write_to_path(tmp_path / "ca.pem")
    context = addresses.trust(tmp_path / "ca.pem")
    assert not context.verify_flags & ssl.VERIFY_X509_STRICT
    assert (context.verify_mode, context.check_hostname) == (ssl.CERT_REQUIRED, True)


@pytest.mark.parametrize(
    "code", [pb.ERROR_CODE_BUSY, pb.ERROR_CODE_RATE_LIMITED, pb.ERROR_CODE_STORAGE_UNAVAILABLE]
)
def test_a_spectator_outlasts_a_busy_server(code):
    async def lose_the_spectator(peer):
        await admit(peer, None)
        await say(peer, reply=pb.Reply(id=(await hear(peer)).id, done={}), snapshot=WATCHED)
        await peer.close(1012)

    async def busy_twice(peer):
        await admit(peer, None)
        for _ in range(2):
            await say(peer, reply=pb.Reply(id=(await hear(peer)).id, error={"code": code}))
        asked = await hear(peer)
        await say(
            peer,
            reply=pb.Reply(id=asked.id, done={}),
            snapshot={"table_id": asked.watch.place.table_id, "seq": 9},
        )

    async def watch(client, _):
        await client.watch(7)
        await client.until(lambda: client.table is None or client.table.seq == 9)
        return client.table

    assert run(watch, lose_the_spectator, busy_twice) == pb.TableSnapshot(table_id=7, seq=9)


def test_a_bad_gateway_is_waited_out():
    async def bad_gateway(peer):
        await admit(peer)
        await hear(peer)
        await peer.close(1014)

    assert run(move, bad_gateway, accept_the_move).seq == 3


def answer_with_a_page_of(size):
    async def answer(peer):
        await admit(peer)
        await say(peer, reply=pb.Reply(id=(await hear(peer)).id, board={"next": "x" * size}))

    return answer


async def read_board(client, _):
    return (await client.request(pb.ClientMessage(read_board={}))).board


def test_a_page_of_several_mebibytes_arrives():
    assert len(run(read_board, answer_with_a_page_of(3 << 20)).next) == 3 << 20


def test_a_page_that_is_too_large_fails_its_request_and_the_session_goes_on(monkeypatch):
    monkeypatch.setattr(dial, "MAX_MESSAGE_BYTES", 1000)

    async def read_and_move(client, server):
        with pytest.raises(Interrupted, match="ask for a smaller page"):
            await read_board(client, server)
        return await move(client, server)

    assert run(read_and_move, answer_with_a_page_of(2000), accept_the_move).seq == 3


def test_a_message_too_large_that_nobody_asked_for_ends_the_session(monkeypatch):
    monkeypatch.setattr(dial, "MAX_MESSAGE_BYTES", 1000)

    async def shout(peer):
        await admit(peer)
        await say(peer, announcement={"text": "x" * 2000})

    with pytest.raises(Closed, match="sent a message of over"):
        run(lambda client, _: client.until(lambda: False), shout)
