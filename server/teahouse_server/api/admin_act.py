"""One act of an admin: storing it with its effects, logging it, and telling the other nodes."""

import logging
from dataclasses import dataclass
from functools import partial

from google.protobuf.text_format import MessageToString
from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.request import Context, Request
from teahouse_server.lobby import notices
from teahouse_server.lobby.notices import Notice
from teahouse_server.storage import admins
from teahouse_server.storage.batch import Work
from teahouse_server.table import inputs
from teahouse_server.table.room import Room
from teahouse_server.table.table import Table

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Act:
    request: Request
    body: pb.Administer
    player_id: int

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

    async def commit(self, work: Work | None = None, notice: Notice | None = None, about: str = "") -> None:
        """Store the act, with this work, this notice to other nodes, and whatever any table has just done."""
        context, admin = self.context, self.request.user
        keyless = pb.Administer()
        keyless.CopyFrom(self.body)
        keyless.ClearField("key")
        text, now = MessageToString(keyless, as_one_line=True, as_utf8=True), context.epoch()
        if about:
            text += f" # {about}"

        def store(connection: Connection) -> None:
            if work is not None:
                work(connection)
            if notice is not None:
                self.context.deployment.broadcast(connection, notice)
            admins.log_act(connection, admin.account_id, self.body.key, text, now)

        await context.store.run_until_stored(store)
        log.info("An admin acted", extra={"admin": admin.name, "act": text})

    async def commit_and_apply(self, notice: Notice, work: Work | None = None) -> None:
        """Store the act, and then have every node act on it, this one too."""
        await self.commit(work, notice)
        notices.apply(notice, self.context.presence, self.context.tables)

    async def switch(self, room_ids: list[str], **values: bool) -> None:
        self.context.tables.switch(room_ids, **values)
        save = partial(admins.save_switches, room_ids=room_ids, values=values)
        await self.commit(save, notices.Switched(room_ids, values))

    async def at_table(self, cause: inputs.Input, table: Table | None = None) -> None:
        """The log names the room, game and player, since their numbers will soon mean nothing."""
        table = table or await self.context.deployment.table(self.body.place)
        about = [table.state.room.id]
        if table.match is not None:
            about.append(f"game {table.match.info.id}")
        if isinstance(cause, inputs.Move | inputs.PutOut):
            about.append(table.seat(cause.seat).player.name)
        await self.commit(self.context.deployment.act(table, cause), about=", ".join(about))
