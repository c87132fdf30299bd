"""A scripted server on loopback, for the library to talk to."""

import asyncio

from websockets.asyncio.server import serve

from teahouse_client import Backoff, connect
from teahouse_protocol import pb

QUICK = Backoff(first_s=0.001, longest_s=0.01, give_up_s=0.05)
TABLE = pb.TableSnapshot(table_id=7, your_seat=1, decision=pb.Decision(id=3, seats=[1]))


async def say(peer, **fields):
    await peer.send(pb.ServerMessage(**fields).SerializeToString())


async def hear(peer):
    return pb.ClientMessage.FromString(await peer.recv())


async def admit(peer, snapshot=TABLE):
    reply = pb.Reply(id=(await hear(peer)).id, welcome=pb.Welcome(token="secret"))
    await say(peer, reply=reply, snapshot=snapshot)


def run(player, *connections):
    """Gives the player a logged-in client; each connection that it makes gets the next handler."""
    handlers = list(connections)

    async def handle(peer):
        await say(peer, greeting=pb.Greeting(protocol_version=1))
        await handlers.pop(0)(peer)
        await peer.wait_closed()

    async def main():
        async with asyncio.timeout(20), serve(handle, "127.0.0.1", 0, close_timeout=0) as server:
            port = server.sockets[0].getsockname()[1]
            async with await connect(f"127.0.0.1:{port}", QUICK) as client:
                await client.log_in_as_guest()
                return await player(client, server)

    outcome = asyncio.run(main())
    assert handlers == []
    return outcome


async def accept_the_move(peer):
    await admit(peer)
    request = await hear(peer)
    await say(peer, reply=pb.Reply(id=request.id, move_accepted={"seq": request.make_move.decision_id}))


async def move(client, _):
    return await client.move(pb.GameMove(), await client.decision())
