"""For each kind of request, clients that repeat its costliest form as fast as the limits let them."""

import asyncio
import os
import secrets
import time
from collections import Counter
from itertools import cycle

from websockets.asyncio.client import connect

from teahouse_protocol import pb
from teahouse_server.settings.schema import Rates
from tests.benchmarks.request_costs.large_database import TOURNAMENT_CODE

PAGE = {"page": {"size": 50}}
LONG_GAME = {"place": {"room_id": "long-game"}}
PASSWORD = "correct horse"
BUSIEST = "p77777"
"""The large database has them in every game of Bo Bing."""
TOURNAMENT = {"code": TOURNAMENT_CODE}
LIGHT_KINDS = ("ping", "get_hints")
AFTER_REFUSAL_S = 0.25
"""Any sooner, and the server would close the connection for going on."""


class Client:
    def __init__(self, socket, token):
        self.socket, self.token, self.table, self._id = socket, token, pb.TableSnapshot(), 0

    async def ask(self, **body):
        self._id += 1
        await self.socket.send(pb.ClientMessage(id=self._id, **body).SerializeToString())
        while True:
            data = await self.socket.recv()
            if len(data) > 50_000:  # only ever a reply, and parsing it would make this the slower side
                return pb.Reply()
            message = pb.ServerMessage.FromString(data)
            if message.HasField("snapshot"):
                self.table = message.snapshot
            elif message.HasField("update"):
                self.table.decision.CopyFrom(message.update.decision)
            if message.reply.id == self._id:
                return message.reply

    async def insist(self, **body):
        while (await self.ask(**body)).error.code == pb.ERROR_CODE_RATE_LIMITED:
            await asyncio.sleep(1)


async def _seated(client):
    await client.insist(sit={"open_private": {"game": "doudizhu", "turn_ms": 600_000}})


async def _on_first_lead(client):
    """As landlord, with all 41 cards."""
    await _seated(client)
    for body in ({"add_bot": {}}, {"add_bot": {}}, {"ready": {}}):
        await client.insist(**body)
    while not client.table.decision.id:
        await client.ask(ping={})
        await asyncio.sleep(0.05)
    if 1 not in client.table.decision.seats:  # the marked player may not grab
        await client.insist(leave={"accept": {"points": 99}})
        return await _on_first_lead(client)
    return await client.insist(make_move=_answer(client, client.table.decision.id))


def _answer(client, decision_id):
    return {
        "table_id": client.table.table_id,
        "decision_id": decision_id,
        "move": {"doudizhu": {"grab": True}},
    }


async def _watching(client):
    await client.insist(watch=LONG_GAME)


def _key():
    return secrets.token_hex()


def _in_turn(*bodies):
    return lambda client: cycle(bodies)


def _fresh(make):
    return lambda client: iter(lambda: make(client), None)


KINDS = {
    "ping": (None, _in_turn({"ping": {}})),
    "get_hints": (_on_first_lead, _in_turn({"get_hints": {}})),
    "make_move": (_on_first_lead, _fresh(lambda client: {"make_move": _answer(client, 1)})),
    "set_trustee": (_on_first_lead, _in_turn({"set_trustee": {"on": True}}, {"set_trustee": {"on": False}})),
    "ready": (_seated, _in_turn({"ready": {}})),
    "add_bot, remove_bot": (_seated, _in_turn({"add_bot": {}}, {"remove_bot": {"seat": 2}})),
    "begin, script": (_seated, _in_turn({"begin": {}}, {"script": {}})),
    "provoke": (_on_first_lead, _in_turn({"provoke": {"recovery_pause_ms": 1}})),
    "sit, leave": (None, _in_turn({"sit": {"room_id": "spare-1", "alone": True}}, {"leave": {}})),
    "watch": (None, _in_turn({"watch": LONG_GAME})),
    "get_party": (None, _in_turn({"get_party": {"detail": "DETAIL_PRIZE_LIST"}})),
    "follow_party": (None, _in_turn({"follow_party": {"detail": "DETAIL_PRIZE_LIST"}})),
    "join_party, leave": (None, _in_turn({"join_party": {}}, {"leave": {}})),
    "create_tournament": (
        None,
        _fresh(lambda _: {"create_tournament": {"key": _key(), "setup": {"name": "茶", "game": "classic"}}}),
    ),
    "get_tournament": (None, _in_turn({"get_tournament": TOURNAMENT})),
    "follow_tournament": (None, _in_turn({"follow_tournament": TOURNAMENT})),
    "get_tournament_deal": (None, _in_turn({"get_tournament_deal": {"deal": 1, **TOURNAMENT}})),
    "enter_tournament, withdraw_from_tournament": (
        None,
        _in_turn({"enter_tournament": TOURNAMENT}, {"withdraw_from_tournament": TOURNAMENT}),
    ),
    "direct_tournament": (
        None,
        _in_turn({"direct_tournament": {"void": {"deal": 1, "table": 1}, **TOURNAMENT}}),
    ),
    "list_tournaments": (None, _in_turn({"list_tournaments": {}})),
    "get_snapshot": (_watching, _in_turn({"get_snapshot": {}})),
    "say": (_watching, _in_turn({"say": {"text": "茶" * 200}})),
    "look": (None, _in_turn({"look": LONG_GAME})),
    "list_rooms": (None, _in_turn({"list_rooms": {}})),
    "list_tables": (None, _in_turn({"list_tables": {"room_id": "crowded", **PAGE}})),
    "list_results": (None, _in_turn({"list_results": {"game": "bobing", **PAGE}})),
    "get_account": (None, _in_turn({"get_account": {}})),
    "get_profile": (None, _in_turn({"get_profile": {"name": "p77777"}})),
    "get_leaderboard": (None, _in_turn({"get_leaderboard": {"by": "tournaments", **PAGE}})),
    "review_game": (None, _in_turn({"review_game": {"game_id": "0-1"}})),
    "practise": (None, _in_turn({"practise": {"puzzle": "today"}})),
    "read_ledger": (None, _in_turn({"read_ledger": PAGE})),
    "read_board": (None, _in_turn({"read_board": PAGE})),
    "write_post": (None, _fresh(lambda _: {"write_post": {"key": _key(), "text": "茶" * 500}})),
    "administer": (None, _fresh(lambda _: {"administer": {"key": _key(), "announce": "茶" * 500}})),
    "get_overview": (None, _in_turn({"get_overview": {"game": "doudizhu", **PAGE}})),
    "list_online": (None, _in_turn({"list_online": PAGE})),
    "find_accounts": (None, _in_turn({"find_accounts": {"text": "nobody", **PAGE}})),
    "inspect_account": (None, _in_turn({"inspect_account": {"player": BUSIEST}})),
    "get_account_data": (None, _in_turn({"get_account_data": {"player": BUSIEST}})),
    "report_player": (
        _watching,
        _fresh(lambda _: {"report_player": {"key": _key(), "player": BUSIEST, "text": "茶" * 500}}),
    ),
    "list_reports": (None, _in_turn({"list_reports": PAGE})),
    "get_daily_figures": (None, _in_turn({"get_daily_figures": PAGE})),
    "create_invitation": (None, _in_turn({"create_invitation": {}})),
    "reset_password": (None, _in_turn({"reset_password": {"player": "nobody"}})),
    "get_health": (None, _in_turn({"get_health": {}})),
    "claim_relief": (None, _in_turn({"claim_relief": {}})),
    "delete_account": (None, _in_turn({"delete_account": {"name": "not mine"}})),
    "register": (None, _in_turn({"register": {"password": PASSWORD}})),
    "change_password": (None, _in_turn({"change_password": {"old_password": "x", "new_password": PASSWORD}})),
    "create_login_code": (None, _in_turn({"create_login_code": {}})),
    "logout, login": (None, _in_turn({"logout": {}}, {"login": {"guest": {}}})),
}


async def _prepare(port, address, account_id, prepare):
    socket = await connect(
        f"ws://127.0.0.1:{port}/ws", local_addr=(address, 0), proxy=None, max_size=None, max_queue=None
    )
    client = Client(socket, f"token-{account_id}")
    await client.insist(login={"token": client.token})
    if prepare:
        await prepare(client)
    return client


async def _repeat(client, bodies, seconds, least_gap_s, outcomes):
    """Each goes as soon as the last is answered; light ones keep to the rate, or refusals would slow them."""
    began = time.monotonic()
    for number, body in enumerate(bodies):
        if (elapsed := time.monotonic() - began) > seconds:
            return
        if (early := number * least_gap_s - elapsed) > 0:
            await asyncio.sleep(early)
        limited = (await client.ask(**body)).error.code == pb.ERROR_CODE_RATE_LIMITED
        outcomes["refused" if limited else "served"] += 1
        if limited:
            await asyncio.sleep(AFTER_REFUSAL_S)


async def _run(pipe, port, kind, accounts, addresses, seconds):
    prepare, bodies = KINDS[kind]
    clients = await asyncio.gather(
        *map(lambda i, a: _prepare(port, a, i, prepare), accounts, cycle(addresses))
    )
    rate, outcomes = Rates().requests, Counter()
    gap_s = rate.seconds / rate.burst if kind in LIGHT_KINDS else 0
    pipe.send("ready")
    await asyncio.gather(*(_repeat(each, bodies(each), seconds, gap_s, outcomes) for each in clients))
    pipe.send(outcomes)
    await asyncio.gather(*(each.insist(leave={"accept": {"points": 99}}) for each in clients))
    await asyncio.gather(*(each.socket.close() for each in clients))


def run(*arguments):
    """In a process of its own, which yields to the one that times the ordinary players."""
    os.nice(5)
    asyncio.run(_run(*arguments))
