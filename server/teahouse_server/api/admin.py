"""Requests that only an admin may make."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from google.protobuf.text_format import MessageToString
from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.request import Call
from teahouse_server.api.validation import check_key, check_line
from teahouse_server.lobby import notices
from teahouse_server.lobby.lobby import Lobby
from teahouse_server.lobby.notices import Notice
from teahouse_server.lobby.venue import Venue
from teahouse_server.storage import accounts, admins, board
from teahouse_server.storage.batch import Work
from teahouse_server.table import checks, inputs
from teahouse_server.table.room import PRIVATE, Room
from teahouse_server.table.table import Table

log = logging.getLogger(__name__)

LARGEST_GRANT = 1_000_000
_TRUE_ONLY = ("begin", "stop", "void_game", "kick")
_ABOUT_A_PLAYER = ("kick", "mute_seconds", "ban_seconds", "grant_coins")


@dataclass(frozen=True, slots=True)
class Act:
    call: Call
    request: pb.Administer
    player_id: int

    @property
    def lobby(self) -> Lobby:
        return self.call.context.lobby

    @property
    def venue(self) -> Venue:
        return self.call.context.venue

    @property
    def rooms(self) -> list[Room]:
        floor, place = self.lobby.floor, self.request.place
        if place.WhichOneof("place") not in (None, "room_id"):
            raise Refusal(
                pb.ERROR_CODE_INVALID_ARGUMENT, "This act takes a room, or no place for every room."
            )
        return [floor.room(place.room_id)] if place.HasField("room_id") else list(floor.rooms.values())

    async def record(self, work: Work | None = None, notice: Notice | None = None, about: str = "") -> None:
        """Store the act, with this work, this word to other nodes, and whatever any table has just done."""
        context, admin = self.call.context, self.call.visitor
        keyless = pb.Administer()
        keyless.CopyFrom(self.request)
        keyless.ClearField("key")
        text, now = MessageToString(keyless, as_one_line=True, as_utf8=True), context.epoch()
        if about:
            text += f" # {about}"

        def store(connection: Connection) -> None:
            if work is not None:
                work(connection)
            if notice is not None:
                self.venue.spread(connection, notice)
            admins.record(connection, admin.account_id, self.request.key, text, now)

        await context.store.run_until_stored(store)
        log.info("An admin acted", extra={"admin": admin.name, "act": text})

    async def decree(self, notice: Notice, work: Work | None = None) -> None:
        """Record the act, and then have every node act on it, this one too."""
        await self.record(work, notice)
        notices.act_on(self.lobby, notice)

    async def switch(self, room_ids: list[str], **values: bool) -> None:
        self.lobby.floor.switch(room_ids, **values)
        save = partial(admins.save_switches, room_ids=room_ids, values=values)
        await self.record(save, notices.Switched(room_ids, values))

    async def at_table(self, cause: inputs.Input, table: Table | None = None) -> None:
        """The record names the room, game and player, since their numbers will soon mean nothing."""
        table = table or await self.venue.table(self.request.place)
        about = [table.state.room.id]
        if table.match is not None:
            about.append(f"game {table.match.info.id}")
        if isinstance(cause, inputs.Move | inputs.PutOut):
            about.append(table.seat(cause.seat).player.name)
        await self.record(self.venue.act(table, cause), about=", ".join(about))


async def administer(call: Call, request: pb.Administer) -> None:
    kind = request.WhichOneof("act")
    named = request.player if kind in _ABOUT_A_PLAYER else None
    done_before, player_id = await call.context.store.run(
        _prepare, call.visitor.account_id, request.key, named
    )
    if kind is None or (kind in _TRUE_ONLY and not getattr(request, kind)):
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "Administer needs an act.")
    if call.caller.open and not call.context.lobby.halted:  # or else it will come again, with the same key
        if not done_before:
            await _ACTS[kind](Act(call, request, player_id))
        call.answer(call.done())


def _prepare(connection: Connection, admin_id: int, key: str, player: str | None) -> tuple[bool, int]:
    admins.require(connection, admin_id)
    check_key(key)
    return admins.has_done(connection, admin_id, key), 0 if player is None else accounts.named(
        connection, player
    ).id


# Rooms and tables


async def _set_rewards(act: Act) -> None:
    floor = act.lobby.floor
    room_ids = [room.id for room in act.rooms if floor.games[room.game].pays_rewards]
    if not room_ids:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "No game there has rewards.")
    await act.switch(room_ids, rewards=act.request.rewards)


async def _set_paused(act: Act) -> None:
    room_ids = [room.id for room in act.rooms]
    if not act.request.place.HasField("room_id"):  # a game can outlive its room
        room_ids = sorted(
            {*room_ids, PRIVATE, *act.lobby.floor.switches, *(id_ for id_, _ in act.lobby.floor.sections)}
        )
    await act.switch(room_ids, paused=act.request.paused)


async def _begin(act: Act) -> None:
    checks.not_draining(act.lobby.floor.house)
    if act.request.place.WhichOneof("place"):
        await act.at_table(inputs.Begin(on_command=True, by_admin=True))
    elif act.lobby.floor.begin_everywhere() or act.lobby.floor.node_id:  # other nodes may have such tables
        await act.record(notice=notices.BeginEverywhere())
    else:
        raise Refusal(pb.ERROR_CODE_TOO_FEW_PLAYERS, "No table is able to begin, with enough players.")


async def _skip(act: Act) -> None:
    table = await act.venue.table(act.request.place)
    decision = table.in_game().decision
    decision_id = act.request.skip.decision_id or decision.id
    await act.at_table(inputs.Move(decision.question.seats[0], decision_id, None, inputs.Mover.ADMIN), table)


# Players


async def _kick(act: Act) -> None:
    if not await act.venue.is_online(act.player_id):
        raise Refusal(pb.ERROR_CODE_NOT_FOUND, "That player is not online.")
    await act.decree(notices.Kicked(act.player_id))


async def _mute(act: Act) -> None:
    until = act.call.context.epoch() + act.request.mute_seconds
    restrict = partial(admins.restrict, account_id=act.player_id, muted_until=until)
    await act.decree(notices.Muted(act.player_id, until), restrict)


async def _ban(act: Act) -> None:
    seconds = act.request.ban_seconds
    if seconds and act.player_id == act.call.visitor.account_id:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "You cannot ban yourself.")
    restrict = partial(
        admins.restrict, account_id=act.player_id, banned_until=act.call.context.epoch() + seconds
    )
    await (act.decree(notices.Banned(act.player_id), restrict) if seconds else act.record(restrict))


async def _grant(act: Act) -> None:
    coins = act.request.grant_coins
    if not 0 < abs(coins) <= LARGEST_GRANT:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, f"A grant gives or takes 1 to {LARGEST_GRANT} coins.")
    key, now = f"{act.call.visitor.account_id}:{act.request.key}", act.call.context.epoch()
    grant = partial(admins.grant, account_id=act.player_id, coins=coins, key=key, now=now)
    await act.decree(notices.Granted(act.player_id, coins), grant)


# The whole server


async def _announce(act: Act) -> None:
    check_line(act.request.announce, act.call.context.limits.post_characters)
    await act.decree(notices.Announced(act.call.visitor.name, act.request.announce))


async def _drain(act: Act) -> None:
    await act.record()
    await act.venue.drain(act.request.draining)


_ACTS: dict[str, Callable[[Act], Awaitable[None]]] = {
    "rewards": _set_rewards,
    "paused": _set_paused,
    "begin": _begin,
    "skip": _skip,
    "put_out": lambda act: act.at_table(inputs.PutOut(act.request.put_out)),
    "stop": lambda act: act.at_table(inputs.Stop()),
    "void_game": lambda act: act.at_table(inputs.Void()),
    "remove_post": lambda act: act.record(
        partial(board.set_removed, post_id=act.request.remove_post, removed=True)
    ),
    "restore_post": lambda act: act.record(
        partial(board.set_removed, post_id=act.request.restore_post, removed=False)
    ),
    "kick": _kick,
    "mute_seconds": _mute,
    "ban_seconds": _ban,
    "grant_coins": _grant,
    "announce": _announce,
    "draining": _drain,
}


# Questions


async def get_overview(call: Call, request: pb.GetOverview) -> None:
    store, floor = call.context.store, call.context.lobby.floor
    await store.run(admins.require, call.visitor.account_id)
    if request.game not in floor.games:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, f"The games are: {', '.join(floor.games)}.")
    overview = await call.context.venue.overview(request.game, call.paging(request.page))
    for table in overview.tables:
        table.ClearField("last_result")
    await call.answer_once_stored(pb.Reply(overview=overview))


async def list_online(call: Call, request: pb.ListOnline) -> None:
    await call.context.store.run(admins.require, call.visitor.account_id)
    online = await call.context.venue.online(call.paging(request.page))
    await call.answer_once_stored(pb.Reply(online=online))
