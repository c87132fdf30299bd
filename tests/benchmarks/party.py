"""How long a roll waits at a large party behind one address, on default limits, before and after a crash."""

import argparse
import asyncio
import random
import secrets
import statistics
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from teahouse_client.snapshot import apply_update
from teahouse_protocol import pb
from tests.support.real.processes import PartyServer

SEATS, ARRIVING_S, THINKING_S = 20, 20, 0.3
RETRY_S = 1
"""The longest that a phone waits before it calls again. A page may wait longer, which is gentler."""


class Phone:
    """It asks what the page asks, follows the party, and rolls when its turn comes."""

    def __init__(self, server, waits, detail, login):
        self.table, self.party, self.following = pb.TableSnapshot(), pb.Party(), asyncio.Event()
        self._server, self._waits, self._detail, self._login = server, waits, detail, login
        self._ids, self._replies, self._rolling = count(1), {}, None

    async def ask(self, **request):
        sent = next(self._ids)
        answer = self._replies[sent] = asyncio.get_running_loop().create_future()
        await self._socket.send(pb.ClientMessage(id=sent, **request).SerializeToString())
        reply = await answer
        assert not reply.HasField("error"), reply.error
        return reply

    async def organise(self, **act):
        await self.ask(administer={"key": secrets.token_hex(), "party": act})

    async def stay(self, door_code):
        while True:
            with suppress(OSError, ConnectionClosed):
                async with connect(self._server.url, proxy=None, max_queue=None) as self._socket:
                    entering = asyncio.create_task(self._enter(door_code))
                    async for data in self._socket:
                        self._hear(pb.ServerMessage.FromString(data))
                        if entering.done():
                            entering.result()
            if self._rolling:
                self._rolling[1].cancel()
            self._rolling, self.table = None, pb.TableSnapshot()
            await asyncio.sleep(random.uniform(0, RETRY_S))

    async def _enter(self, door_code):
        new = not self.following.is_set()
        if new:
            await self.ask(get_party={})
        if self._login and (token := (await self.ask(login=self._login)).welcome.token):
            self._login = {"token": token}
        if new and self._detail == "DETAIL_GUEST":
            await self.ask(join_party={"door_code": door_code})
        self.party = (await self.ask(follow_party={"detail": self._detail, "door_code": door_code})).party
        self.following.set()

    def _hear(self, message):
        if message.HasField("snapshot"):
            self.table = message.snapshot
        elif message.HasField("update"):
            assert apply_update(self.table, message.update)
        elif message.HasField("party"):
            self.party = message.party
        if answer := self._replies.pop(message.reply.id, None):
            answer.set_result(message.reply)
        decision = self.table.decision
        on_turn = self.table.your_seat in decision.seats and not self.table.status.pause
        if on_turn and (self._rolling is None or self._rolling[0] != decision.id):
            self._rolling = decision.id, asyncio.create_task(self._roll(decision.id))

    async def _roll(self, decision_id):
        move = {"table_id": self.table.table_id, "decision_id": decision_id}
        await asyncio.sleep(THINKING_S)
        sent_at = time.monotonic()
        with suppress(ConnectionClosed):
            await self.ask(make_move=move | {"move": {"bobing": {}}})
            self._waits.append((sent_at, time.monotonic() - sent_at))


def report(title, waits):
    ms = sorted(1000 * each for each in waits)
    p99 = ms[len(ms) * 99 // 100]
    figures = f"median {statistics.median(ms):.0f} ms, p99 {p99:.0f} ms, longest {ms[-1]:.0f} ms"
    print(f"{title}: {len(ms):,} rolls, {figures}")


async def evening(server, guests, seconds):
    waits, door_code = [], server.guests_link.rpartition("/")[2]
    organiser = Phone(
        server, waits, "DETAIL_PRIZE_LIST", {"code": {"code": server.organisers_link.split("/")[-2]}}
    )
    async with asyncio.TaskGroup() as group:
        tasks = [
            group.create_task(each.stay(door_code))
            for each in (organiser, Phone(server, waits, "DETAIL_SCREEN", None))
        ]
        await organiser.following.wait()
        tables = [{"seats": SEATS}] * -(-guests // SEATS)
        await organiser.organise(set_up={"name": "中秋", "door_code": door_code, "tables": tables})
        phones = [
            Phone(server, waits, "DETAIL_GUEST", {"guest": {"name": f"来宾{n}"}}) for n in range(guests)
        ]
        for phone in phones:
            tasks.append(group.create_task(phone.stay(door_code)))
            await asyncio.sleep(ARRIVING_S / guests)
        for phone in phones:
            await phone.following.wait()
        await organiser.organise(begin=0)
        await asyncio.sleep(seconds)
        server.kill()
        await asyncio.to_thread(server.start)
        restarted_at = time.monotonic()
        await asyncio.sleep(4 * seconds)
        for task in tasks:
            task.cancel()
    after = [(at - restarted_at, wait) for at, wait in waits if at > restarted_at]
    report("Before the crash", [wait for at, wait in waits if at <= restarted_at])
    report("The first 10 s after the restart", [wait for at, wait in after if at < 10])
    finished = sum(each.status == pb.Party.STATUS_FINISHED for each in organiser.party.tables)
    report(f"After that, as {finished} tables finished", [wait for at, wait in after if at >= 10])
    print(f"The first roll came {min(after)[0]:.1f} s after the server listened again")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.party", description=__doc__)
    parser.add_argument("--guests", type=int, default=400)
    parser.add_argument("--seconds", type=float, default=15, help="before the crash; a fifth of all play")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, PartyServer(Path(folder)) as party_server:
        asyncio.run(evening(party_server, args.guests, args.seconds))
