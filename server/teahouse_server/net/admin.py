"""Requests that only an admin may make."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from google.protobuf.text_format import MessageToString
from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.lobby import Lobby
from teahouse_server.lobby.runner import Runner
from teahouse_server.net.call import Call
from teahouse_server.net.text import check_key, check_line
from teahouse_server.storage import accounts, admins, board
from teahouse_server.storage.store import Work
from teahouse_server.table import checks, inputs
from teahouse_server.table.game import NOBODY
from teahouse_server.table.room import PRIVATE, Room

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
    def runner(self) -> Runner:
        return self.lobby.floor.at(self.request.place)

    @property
    def rooms(self) -> list[Room]:
        floor, place = self.lobby.floor, self.request.place
        if place.WhichOneof("place") not in (None, "room_id"):
            raise Refusal(
                pb.ERROR_CODE_INVALID_ARGUMENT, "This act takes a room, or no place for every room."
            )
        return [floor.room(place.room_id)] if place.HasField("room_id") else list(floor.rooms.values())

    async def record(self, work: Work | None = None) -> None:
        """Store the act, with this work and with whatever it has just made any table do."""
        context, admin = self.call.context, self.call.visitor
        keyless = pb.Administer()
        keyless.CopyFrom(self.request)
        keyless.ClearField("key")
        text, now = MessageToString(keyless, as_one_line=True, as_utf8=True), context.epoch()

        def store(connection: Connection) -> None:
            if work is not None:
                work(connection)
            admins.record(connection, admin.account_id, self.request.key, text, now)

        await context.store.insist(store)
        log.info("An admin acted", extra={"admin": admin.name, "act": text})


async def administer(call: Call, request: pb.Administer) -> None:
    kind = request.WhichOneof("act")
    named = request.player if kind in _ABOUT_A_PLAYER else None
    done_before, player_id = await call.context.store.ask(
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
    await act.record(
        partial(admins.save_switches, changed=floor.switch(room_ids, rewards=act.request.rewards))
    )


async def _set_paused(act: Act) -> None:
    room_ids = [room.id for room in act.rooms]
    if not act.request.place.HasField("room_id"):  # a game can outlive its room
        room_ids = sorted(
            {*room_ids, PRIVATE, *act.lobby.floor.switches, *(id_ for id_, _ in act.lobby.floor.sections)}
        )
    changed = act.lobby.floor.switch(room_ids, paused=act.request.paused)
    await act.record(partial(admins.save_switches, changed=changed))


async def _begin(act: Act) -> None:
    checks.not_draining(act.lobby.floor.house)
    if act.request.place.WhichOneof("place"):
        act.runner.submit(inputs.Begin(on_command=True, by_admin=True))
    elif not act.lobby.floor.begin_everywhere():
        raise Refusal(pb.ERROR_CODE_TOO_FEW_PLAYERS, "No table is able to begin, with enough players.")
    await act.record()


async def _skip(act: Act) -> None:
    decision = act.runner.table.in_game().decision
    decision_id = act.request.skip.decision_id or decision.id
    await _at_table(act, inputs.Move(decision.question.seats[0], decision_id, None, inputs.Mover.ADMIN))


async def _at_table(act: Act, cause: inputs.Input) -> None:
    act.runner.submit(cause)
    await act.record()


# Players


async def _kick(act: Act) -> None:
    if act.player_id not in act.lobby.online:
        raise Refusal(pb.ERROR_CODE_NOT_FOUND, "That player is not online.")
    await act.record()
    if visitor := act.lobby.online.get(act.player_id):
        visitor.link.close(pb.CLOSE_CODE_KICKED, "An admin has disconnected you.")


async def _mute(act: Act) -> None:
    until = act.call.context.epoch() + act.request.mute_seconds
    await act.record(partial(admins.restrict, account_id=act.player_id, muted_until=until))
    if visitor := act.lobby.online.get(act.player_id):
        visitor.muted_until = until


async def _ban(act: Act) -> None:
    seconds = act.request.ban_seconds
    if seconds and act.player_id == act.call.visitor.account_id:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "You cannot ban yourself.")
    until = act.call.context.epoch() + seconds
    await act.record(partial(admins.restrict, account_id=act.player_id, banned_until=until))
    if seconds:
        if runner := act.lobby.floor.seated.get(act.player_id):
            runner.tell(inputs.PutOut(runner.table.seat_of(act.player_id), unseat=True))
        if visitor := act.lobby.online.get(act.player_id):
            visitor.link.close(pb.CLOSE_CODE_BANNED, "An admin has banned this account.")


async def _grant(act: Act) -> None:
    coins = act.request.grant_coins
    if not 0 < abs(coins) <= LARGEST_GRANT:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, f"A grant gives or takes 1 to {LARGEST_GRANT} coins.")
    key, now = f"{act.call.visitor.account_id}:{act.request.key}", act.call.context.epoch()
    await act.record(partial(admins.grant, account_id=act.player_id, coins=coins, key=key, now=now))
    act.lobby.floor.amend(act.player_id, coins=coins)


# The whole server


async def _announce(act: Act) -> None:
    check_line(act.request.announce, act.call.context.limits.post_characters)
    await act.record()
    announcement = pb.Announcement(admin=act.call.visitor.name, text=act.request.announce)
    act.lobby.tell_everyone(pb.ServerMessage(announcement=announcement))


async def _drain(act: Act) -> None:
    await act.record()
    act.lobby.drain(act.request.draining)


_ACTS: dict[str, Callable[[Act], Awaitable[None]]] = {
    "rewards": _set_rewards,
    "paused": _set_paused,
    "begin": _begin,
    "skip": _skip,
    "put_out": lambda act: _at_table(act, inputs.PutOut(act.request.put_out)),
    "stop": lambda act: _at_table(act, inputs.Stop()),
    "void_game": lambda act: _at_table(act, inputs.Void()),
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
    await store.ask(admins.require, call.visitor.account_id)
    if request.game not in floor.games:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, f"The games are: {', '.join(floor.games)}.")
    runners, following = call.paging(request.page).lowest_first(
        {each.id: each for each in floor.runners.values() if each.table.rules.name == request.game}
    )
    overview = pb.Overview(tables=[runner.snapshot(NOBODY) for runner in runners], next=following)
    for table in overview.tables:
        table.ClearField("last_result")
    await call.answer_once_stored(pb.Reply(overview=overview))


async def list_online(call: Call, request: pb.ListOnline) -> None:
    lobby = call.context.lobby
    await call.context.store.ask(admins.require, call.visitor.account_id)
    visitors, following = call.paging(request.page).lowest_first(lobby.online)
    games = sum(runner.table.match is not None for runner in lobby.floor.runners.values())
    online = pb.Online(next=following, total=len(lobby.online), games=games)
    for visitor in visitors:
        runner = lobby.floor.seated.get(visitor.account_id)
        online.players.add(
            account_id=visitor.account_id,
            name=visitor.name,
            address=visitor.address,
            table_id=runner.id if runner else 0,
            room_id=runner.table.state.room.id if runner else "",
            muted=visitor.muted_until > call.context.epoch(),
        )
    await call.answer_once_stored(pb.Reply(online=online))
