"""Requests that only an admin may make."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from google.protobuf.text_format import MessageToString
from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.rate_limits import RECIPIENTS_PER_UNIT
from teahouse_server.api.request import Context, Request
from teahouse_server.api.validation import check_key, check_line
from teahouse_server.lobby import notices
from teahouse_server.lobby.notices import Notice
from teahouse_server.storage import accounts, admins, message_board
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


async def administer(request: Request, body: pb.Administer) -> None:
    kind = body.WhichOneof("act")
    named = body.player if kind in _ABOUT_A_PLAYER else None
    done_before, player_id = await request.context.store.run(
        _prepare, request.user.account_id, body.key, named
    )
    if kind is None or (kind in _TRUE_ONLY and not getattr(body, kind)):
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "Administer needs an act.")
    if (
        request.still_connected and not request.context.node.halted
    ):  # or else it will come again, with the same key
        if not done_before:
            await _ACTS[kind](Act(request, body, player_id))
        request.answer(request.done())


def _prepare(connection: Connection, admin_id: int, key: str, player: str | None) -> tuple[bool, int]:
    admins.require(connection, admin_id)
    check_key(key)
    return admins.has_done(connection, admin_id, key), 0 if player is None else accounts.named(
        connection, player
    ).id


# Rooms and tables


async def _set_rewards(act: Act) -> None:
    room_ids = [room.id for room in act.rooms if act.context.rooms.games[room.game].pays_rewards]
    if not room_ids:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "No game there has rewards.")
    await act.switch(room_ids, rewards=act.body.rewards)


async def _set_paused(act: Act) -> None:
    room_ids = [room.id for room in act.rooms]
    if not act.body.place.HasField("room_id"):  # a game can outlive its room
        in_use = (room_id for room_id, _ in act.context.tables.pools)
        room_ids = sorted({*room_ids, PRIVATE, *act.context.rooms.switched, *in_use})
    await act.switch(room_ids, paused=act.body.paused)


async def _begin(act: Act) -> None:
    checks.not_draining(act.context.node.draining)
    if act.body.place.WhichOneof("place"):
        await act.at_table(inputs.Begin(on_command=True, by_admin=True))
    elif act.context.deployment.begin_everywhere():
        await act.commit(notice=notices.BeginEverywhere())
    else:
        raise Refusal(pb.ERROR_CODE_TOO_FEW_PLAYERS, "No table is able to begin, with enough players.")


async def _skip(act: Act) -> None:
    table = await act.context.deployment.table(act.body.place)
    decision = table.in_game().decision
    decision_id = act.body.skip.decision_id or decision.id
    await act.at_table(inputs.Move(decision.question.seats[0], decision_id, None, inputs.Mover.ADMIN), table)


# Players


async def _kick(act: Act) -> None:
    if not await act.context.deployment.is_online(act.player_id):
        raise Refusal(pb.ERROR_CODE_NOT_FOUND, "That player is not online.")
    await act.commit_and_apply(notices.Kicked(act.player_id))


async def _mute(act: Act) -> None:
    until = act.context.epoch() + act.body.mute_seconds
    restrict = partial(admins.restrict, account_id=act.player_id, muted_until=until)
    await act.commit_and_apply(notices.Muted(act.player_id, until), restrict)


async def _ban(act: Act) -> None:
    seconds = act.body.ban_seconds
    if seconds and act.player_id == act.request.user.account_id:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "You cannot ban yourself.")
    restrict = partial(admins.restrict, account_id=act.player_id, banned_until=act.context.epoch() + seconds)
    await (act.commit_and_apply(notices.Banned(act.player_id), restrict) if seconds else act.commit(restrict))


async def _grant(act: Act) -> None:
    coins = act.body.grant_coins
    if not 0 < abs(coins) <= LARGEST_GRANT:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, f"A grant gives or takes 1 to {LARGEST_GRANT} coins.")
    key, now = f"{act.request.user.account_id}:{act.body.key}", act.context.epoch()
    grant = partial(admins.grant, account_id=act.player_id, coins=coins, key=key, now=now)
    await act.commit_and_apply(notices.Granted(act.player_id, coins), grant)


# The whole server


async def _announce(act: Act) -> None:
    check_line(act.body.announce, act.context.limits.post_characters)
    act.request.charge(len(act.context.presence.online) // RECIPIENTS_PER_UNIT)
    act.context.rate_limits.take("chat", "announcements")  # one allowance for all admins
    await act.commit_and_apply(notices.Announced(act.request.user.name, act.body.announce))


async def _drain(act: Act) -> None:
    await act.commit()
    await act.context.deployment.drain(act.body.draining)


_ACTS: dict[str, Callable[[Act], Awaitable[None]]] = {
    "rewards": _set_rewards,
    "paused": _set_paused,
    "begin": _begin,
    "skip": _skip,
    "put_out": lambda act: act.at_table(inputs.PutOut(act.body.put_out)),
    "stop": lambda act: act.at_table(inputs.Stop()),
    "void_game": lambda act: act.at_table(inputs.Void()),
    "remove_post": lambda act: act.commit(
        partial(message_board.set_removed, post_id=act.body.remove_post, removed=True)
    ),
    "restore_post": lambda act: act.commit(
        partial(message_board.set_removed, post_id=act.body.restore_post, removed=False)
    ),
    "kick": _kick,
    "mute_seconds": _mute,
    "ban_seconds": _ban,
    "grant_coins": _grant,
    "announce": _announce,
    "draining": _drain,
}


# Questions


async def get_overview(request: Request, body: pb.GetOverview) -> None:
    store, games = request.context.store, request.context.rooms.games
    await store.run(admins.require, request.user.account_id)
    if body.game not in games:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, f"The games are: {', '.join(games)}.")
    overview = await request.context.listings.overview(body.game, request.paging(body.page))
    for table in overview.tables:
        table.ClearField("last_result")
    await request.answer_once_stored(pb.Reply(overview=overview))


async def list_online(request: Request, body: pb.ListOnline) -> None:
    await request.context.store.run(admins.require, request.user.account_id)
    online = await request.context.listings.online(request.paging(body.page), request.context.epoch())
    await request.answer_once_stored(pb.Reply(online=online))
