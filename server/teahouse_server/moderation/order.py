"""Carrying out an admin's order: storing it with its effects, logging it, and telling other nodes."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_server.api.request import Context, Request
from teahouse_server.lobby import notices
from teahouse_server.lobby.notices import Notice
from teahouse_server.moderation import act_log, relayed
from teahouse_server.moderation.acts import Act, Who
from teahouse_server.moderation.relayed import Relay
from teahouse_server.storage import switches
from teahouse_server.storage.engine.batch import Work


class Outcome(NamedTuple):
    act: Act
    told: Sequence[Notice] = ()
    reply: pb.Reply | None = None


@dataclass(frozen=True, slots=True)
class Order:
    request: Request
    body: pb.Administer
    player: Who
    """Account 0 unless the act is about `body.player`."""

    @property
    def context(self) -> Context:
        return self.request.context

    async def commit(self, act: Act, work: Work | None = None, notice: Notice | None = None) -> None:
        """Store the act, with this work, this notice to other nodes, and whatever any table has just done."""

        def store(connection: Connection) -> Outcome:
            if work is not None:
                work(connection)
            return Outcome(act, [] if notice is None else [notice])

        await self._store(store)

    async def commit_and_apply(self, act: Act, notice: Notice, work: Work | None = None) -> None:
        """Store the act, and then have every node act on it, this one too."""
        await self.commit(act, work, notice)
        notices.apply(notice, self.context.presence, self.context.tables)

    async def relay(self, act: Act, send: Work) -> None:
        """For another node's table. Returns once that has carried the act out."""
        context, admin, key, reason = self.context, self.request.user, self.body.key, self.body.reason
        now = context.epoch()

        def store(connection: Connection) -> None:
            send(connection)
            act_log.add(connection, admin.account_id, act, now, key=key, reason=reason, relay=Relay.SENT)

        await context.store.run(store)
        await relayed.outcome(context, admin.account_id, key)
        act_log.tell_operator(admin.name, act, reason)

    async def carry_out(self, work: Callable[[Connection], Outcome]) -> pb.Reply | None:
        """The same, for an act whose figures and notices depend on what is stored."""
        outcome = await self._store(work)
        for notice in outcome.told:
            notices.apply(notice, self.context.presence, self.context.tables)
        return outcome.reply

    async def switch(self, act: Act, room_ids: list[str], work: Work | None = None, **values: bool) -> None:
        def store(connection: Connection) -> None:
            switches.save(connection, room_ids, values)
            if work is not None:
                work(connection)

        self.context.tables.switch(room_ids, **values)
        await self.commit(act, store, notices.Switched(room_ids, values))

    async def _store(self, work: Callable[[Connection], Outcome]) -> Outcome:
        context, admin, now = self.context, self.request.user, self.context.epoch()
        key, reason = self.body.key, self.body.reason

        def store(connection: Connection) -> Outcome:
            act, told, reply = outcome = work(connection)
            for notice in told:
                context.deployment.broadcast(connection, notice)
            act_log.add(connection, admin.account_id, act, now, key=key, reason=reason, reply=reply)
            return outcome

        outcome = await context.store.run_until_stored(store)
        act_log.tell_operator(admin.name, outcome.act, reason)
        return outcome


Carry = Callable[[Order], Awaitable[pb.Reply | None]]
"""Carries out one kind of order. None is answered by Done."""
