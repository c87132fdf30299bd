"""One act of an admin: storing it with its effects, logging it, and telling the other nodes."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api import act_words
from teahouse_server.api.request import Context, Request
from teahouse_server.lobby import notices
from teahouse_server.lobby.notices import Notice
from teahouse_server.storage import admins
from teahouse_server.storage.batch import Work
from teahouse_server.table import inputs
from teahouse_server.table.room import Room
from teahouse_server.table.table import Table

log = logging.getLogger(__name__)


def log_to_operator(admin_name: str, words: str) -> None:
    """In the server's own log, once the act is stored."""
    log.info("An admin acted", extra={"admin": admin_name, "act": words})


class Outcome(NamedTuple):
    words: str
    """For the log, which adds the reason."""
    player_id: int | None = None
    """Whom the words name."""
    told: Sequence[Notice] = ()
    reply: pb.Reply | None = None


@dataclass(frozen=True, slots=True)
class Act:
    request: Request
    body: pb.Administer
    player_id: int
    """0 unless the act is about `body.player`."""
    player_name: str

    @property
    def context(self) -> Context:
        return self.request.context

    @property
    def rooms(self) -> list[Room]:
        rooms, place = self.context.rooms, self.body.place
        if place.WhichOneof("place") not in (None, "room_id"):
            raise Refusal(
                pb.ERROR_CODE_INVALID_ARGUMENT, "This act takes a room, or no place for every room."
            )
        return [rooms.get(place.room_id)] if place.HasField("room_id") else list(rooms.by_id.values())

    async def commit(
        self, words: str, work: Work | None = None, notice: Notice | None = None, naming: int | None = None
    ) -> None:
        """Store the act, with this work, this notice to other nodes, and whatever any table has just done.

        `naming` is the account that the words name, if that is not `body.player`.
        """

        def store(connection: Connection) -> Outcome:
            if work is not None:
                work(connection)
            return Outcome(words, naming or self.player_id or None, [] if notice is None else [notice])

        await self._store(store)

    async def commit_and_apply(
        self, words: str, notice: Notice, work: Work | None = None, naming: int | None = None
    ) -> None:
        """Store the act, and then have every node act on it, this one too."""
        await self.commit(words, work, notice, naming)
        notices.apply(notice, self.context.presence, self.context.tables)

    async def carry_out(self, work: Callable[[Connection], Outcome]) -> pb.Reply | None:
        """The same, for an act whose words and notices depend on what is stored."""
        outcome = await self._store(work)
        for notice in outcome.told:
            notices.apply(notice, self.context.presence, self.context.tables)
        return outcome.reply

    async def _store(self, work: Callable[[Connection], Outcome]) -> Outcome:
        context, admin, now = self.context, self.request.user, self.context.epoch()
        reason = f": {self.body.reason}" if self.body.reason else ""

        def store(connection: Connection) -> Outcome:
            outcome = work(connection)
            for notice in outcome.told:
                context.deployment.broadcast(connection, notice)
            words = outcome.words + reason
            admins.log_act(
                connection, admin.account_id, self.body.key, words, now, outcome.player_id, outcome.reply
            )
            return outcome

        outcome = await context.store.run_until_stored(store)
        log_to_operator(admin.name, outcome.words + reason)
        return outcome

    async def switch(self, words: str, room_ids: list[str], **values: bool) -> None:
        self.context.tables.switch(room_ids, **values)
        save = partial(admins.save_switches, room_ids=room_ids, values=values)
        await self.commit(words, save, notices.Switched(room_ids, values))

    async def at_table(self, cause: inputs.Input, table: Table | None = None) -> None:
        table = table or await self.context.deployment.table(self.body.place)
        words, naming = act_words.at_table(cause, table), notices.Target.of(cause, table).account_id
        await self.commit(words, self.context.deployment.act(table, cause), naming=naming)
