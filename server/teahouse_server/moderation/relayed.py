"""An admin's act at another node's table. It is answered, and shown in the log, only once it has happened.

Its row of the log is written with the notice, and its `relay` says how far it has got. The table's node
marks it as taken, and then as done or refused in the commit of whatever the table did.
"""

from enum import StrEnum

from sqlalchemy import Connection, delete, select, update
from twisted.internet.task import deferLater

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.lobby.services import Services
from teahouse_server.storage.schema import admin_acts

POLL_S = 0.05
TAKEN_WITHIN_S = 10
"""Long enough for a dead node's table to be adopted."""
DONE_WITHIN_S = 30
"""By then a node that took the act has stored it, or lost its lease."""


class Relay(StrEnum):
    SENT = "sent"
    TAKEN = "taken"
    REFUSED = "refused"


def is_open(connection: Connection, admin_id: int, key: str) -> bool:
    return connection.scalar(select(admin_acts.c.relay).filter_by(admin_id=admin_id, key=key)) is not None


def take(connection: Connection, admin_id: int, key: str) -> bool:
    """False if the act has been withdrawn."""
    sent = update(admin_acts).filter_by(admin_id=admin_id, key=key, relay=Relay.SENT)
    return bool(connection.execute(sent.values(relay=Relay.TAKEN)).rowcount)


def settle(connection: Connection, admin_id: int, key: str, refusal: Refusal | None) -> None:
    reply = refusal and pb.Reply(error=refusal.to_error()).SerializeToString()
    this = update(admin_acts).filter_by(admin_id=admin_id, key=key)
    connection.execute(this.values(relay=refusal and Relay.REFUSED, reply=reply))


async def outcome(services: Services, admin_id: int, key: str) -> None:
    """Returns once the act is done. Otherwise raises `Refusal`, and leaves no trace of it."""
    began = services.clock.seconds()
    while True:
        await deferLater(services.clock, POLL_S)
        waited_s = services.clock.seconds() - began
        reply = await services.store.run_until_stored(_collect, admin_id, key, waited_s)
        if reply is not None and reply.HasField("error"):
            raise Refusal.from_error(reply.error)
        if reply is not None:
            return


def _collect(connection: Connection, admin_id: int, key: str, waited_s: float) -> pb.Reply | None:
    this = select(admin_acts.c.relay, admin_acts.c.reply).filter_by(admin_id=admin_id, key=key)
    relay, reply = connection.execute(this.with_for_update()).first() or (Relay.REFUSED, None)
    if relay is None:
        return pb.Reply(done=pb.Done())
    if relay != Relay.REFUSED and waited_s < (TAKEN_WITHIN_S if relay == Relay.SENT else DONE_WITHIN_S):
        return None
    connection.execute(delete(admin_acts).filter_by(admin_id=admin_id, key=key))
    return pb.Reply.FromString(reply) if reply else pb.Reply(error=because(pb.CAUSE_ACT_NOT_TAKEN).to_error())
