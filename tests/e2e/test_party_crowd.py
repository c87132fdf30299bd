"""Two hundred guests behind one address, on default limits. Any refusal or lost connection fails the test."""

import asyncio
import secrets
from collections import Counter
from contextlib import AsyncExitStack
from itertools import count

import pytest
from websockets.asyncio.client import connect

from teahouse_client.snapshot import apply_update
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.party.setup import RANKS
from tests.support.real.processes import PartyServer

GUESTS, TABLES, DOOR_CODE = 200, 20, "2026"
ARRIVING_S = 10
"""Joining and beginning weigh about 26,000 in all. One address may spend 20,000, and 1,000 more a second."""
OWN_ROLLS = 2
"""By each guest, before the organiser has the server finish."""


class Phone:
    def __init__(self, socket):
        self.socket, self.table = socket, pb.TableSnapshot()
        self._ids = count(1)

    async def read(self):
        message = pb.ServerMessage.FromString(await self.socket.recv())
        if message.HasField("snapshot"):
            self.table = message.snapshot
        elif message.HasField("update"):
            assert apply_update(self.table, message.update)
        return message

    async def ask(self, **request):
        sent = next(self._ids)
        await self.socket.send(pb.ClientMessage(id=sent, **request).SerializeToString())
        while (reply := (await self.read()).reply).id != sent:
            pass
        if reply.HasField("error"):
            raise Refusal.from_error(reply.error)
        return reply

    async def party(self, detail):
        return (await self.ask(get_party={"detail": f"DETAIL_{detail}", "door_code": DOOR_CODE})).party

    async def organise(self, **act):
        await self.ask(administer={"key": secrets.token_hex(), "party": act})


async def open_page(server, stack):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    headers = f"Host: {server.address}\r\nAccept-Encoding: gzip\r\nConnection: close"
    writer.write(f"GET / HTTP/1.1\r\n{headers}\r\n\r\n".encode())
    assert (await reader.read()).startswith(b"HTTP/1.1 200 ")
    writer.close()
    calling = connect(server.url, origin=f"http://{server.address}", proxy=None, max_queue=None)
    return Phone(await stack.enter_async_context(calling))


async def arrive(server, stack, number):
    await asyncio.sleep(ARRIVING_S * number / GUESTS)
    guest = await open_page(server, stack)
    assert (await guest.party("UNSPECIFIED")).needs_door_code
    await guest.ask(login={"guest": {"name": f"来宾{number}"}})
    await guest.party("GUEST")
    await guest.ask(join_party={"door_code": DOOR_CODE})
    assert (await guest.party("GUEST")).guests[0].seated
    return guest


def is_playing(table):
    """Six dice alike end the game, or put their roller out of it. Among 200 guests that is not rare."""
    out = [player.seat for player in table.view.bobing.players if player.out]
    return not table.HasField("last_result") and table.your_seat not in out


async def roll(guest):
    await guest.party("GUEST")  # as the page does when a game begins
    answered = set()
    while len(answered) < OWN_ROLLS and is_playing(guest.table):
        decision = guest.table.decision
        if guest.table.your_seat in decision.seats and decision.id not in answered:
            answered.add(decision.id)
            move = {"table_id": guest.table.table_id, "decision_id": decision.id, "move": {"bobing": {}}}
            await guest.ask(make_move=move)
        else:
            await guest.read()


async def winnings_of(guest):
    while not guest.table.HasField("last_result"):
        await guest.read()
    return (await guest.party("GUEST")).winnings


async def poll(phone, detail, until):
    while not until.done():
        await phone.party(detail)
        await asyncio.wait([until], timeout=1)
    return await until


async def evening(server):
    async with AsyncExitStack() as stack:
        organiser, screen = await open_page(server, stack), await open_page(server, stack)
        await organiser.ask(login={"code": {"code": server.organisers_link.split("/")[-2]}})
        setup = {"name": "中秋", "door_code": DOOR_CODE, "tables": [{"seats": 12}] * TABLES}
        await organiser.organise(set_up=setup)

        async def watching(everyone):
            until = asyncio.gather(*everyone)
            return (
                await asyncio.gather(poll(screen, "SCREEN", until), poll(organiser, "PRIZE_LIST", until))
            )[0]

        guests = await watching(arrive(server, stack, number) for number in range(GUESTS))
        await organiser.organise(begin=0)
        await watching(map(roll, guests))
        await organiser.organise(finish=0)
        own_winnings = await watching(map(winnings_of, guests))
        return await organiser.party("PRIZE_LIST"), own_winnings


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_two_hundred_guests_from_one_address(tmp_path):
    with PartyServer(tmp_path) as server:
        party, own_winnings = asyncio.run(evening(server))
        assert server.stop() == 0
        assert server.audit().returncode == 0
    assert "Traceback" not in server.log.read_text("utf-8")
    assert [(each.guests, each.status) for each in party.tables] == [(10, pb.Party.STATUS_FINISHED)] * TABLES
    assert [(each.seated, each.online) for each in party.guests] == [(True, True)] * GUESTS
    assert sorted(str(each) for own in own_winnings for each in own) == sorted(map(str, party.winnings))
    won = Counter()
    for winning in party.winnings:
        won[winning.game_id, winning.rank] += winning.count
    assert len(party.games) == TABLES
    for game in party.games:
        for prize in party.setup.prizes[:-1]:  # the last is the final's
            left = getattr(game.left_over, RANKS[prize.rank].cake)
            assert won[game.id, prize.rank] + left == prize.quantity
