"""Requests that only an admin may make."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from google.protobuf.text_format import MessageToString
from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.floor import Floor
from teahouse_server.lobby.lobby import Lobby
from teahouse_server.net.call import Call
from teahouse_server.net.text import check_key
from teahouse_server.storage import admins, board
from teahouse_server.storage.store import Work
from teahouse_server.table import inputs
from teahouse_server.table.game import NOBODY
from teahouse_server.table.room import PRIVATE, Room

_Act = Callable[[Lobby, pb.Administer], Work | None]
"""Does its part in memory or raises `Refusal`, and gives whatever must be stored with the record."""


async def administer(call: Call, request: pb.Administer) -> None:
    context, admin_id = call.context, call.visitor.account_id
    done_before = await context.store.ask(admins.has_done, admin_id, request.key)
    check_key(request.key)
    kind = request.WhichOneof("act")
    if kind is None or (kind in ("begin", "stop") and not getattr(request, kind)):
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "Administer needs an act.")
    if not call.caller.open:  # a newer connection may be sending the same key
        return
    if not done_before:
        work = _ACTS[kind](context.lobby, request)
        # Queued in the same instant as the tables' own entries, so committed with them.
        await context.store.insist(_record, work, admin_id, request, context.epoch())
    call.answer(call.done())


def _record(
    connection: Connection, work: Work | None, admin_id: int, request: pb.Administer, now: int
) -> None:
    if work is not None:
        work(connection)
    act = pb.Administer()
    act.CopyFrom(request)
    act.ClearField("key")
    admins.record(connection, admin_id, request.key, MessageToString(act, as_one_line=True), now)


def _rooms(floor: Floor, place: pb.Place) -> list[Room]:
    if place.WhichOneof("place") not in (None, "room_id"):
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "This act takes a room, or no place for every room.")
    return [floor.room(place.room_id)] if place.HasField("room_id") else list(floor.rooms.values())


def _set_rewards(lobby: Lobby, request: pb.Administer) -> Work:
    floor = lobby.floor
    room_ids = [room.id for room in _rooms(floor, request.place) if floor.games[room.game].pays_rewards]
    if not room_ids:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "No game there has rewards.")
    return partial(admins.save_switches, changed=floor.switch(room_ids, rewards=request.rewards))


def _set_paused(lobby: Lobby, request: pb.Administer) -> Work:
    room_ids = [room.id for room in _rooms(lobby.floor, request.place)]
    if not request.place.HasField("room_id"):
        room_ids.append(PRIVATE)
    changed = lobby.floor.switch(room_ids, paused=request.paused)
    return partial(admins.save_switches, changed=changed)


def _begin(lobby: Lobby, request: pb.Administer) -> None:
    if request.place.WhichOneof("place"):
        lobby.floor.at(request.place).submit(inputs.Begin(on_command=True, by_admin=True))
        return
    begun = 0
    for runner in [each for each in lobby.floor.runners.values() if not each.table.state.code]:
        with suppress(Refusal):
            runner.submit(inputs.Begin(on_command=True, by_admin=True))
            begun += 1
    if not begun:
        raise Refusal(pb.ERROR_CODE_TOO_FEW_PLAYERS, "No table is waiting to begin with enough players.")


def _skip(lobby: Lobby, request: pb.Administer) -> None:
    runner = lobby.floor.at(request.place)
    decision = runner.table.in_game().decision
    seat = decision.question.seats[0]
    runner.submit(inputs.Move(seat, request.skip.decision_id or decision.id, None, inputs.Mover.ADMIN))


_ACTS: dict[str, _Act] = {
    "rewards": _set_rewards,
    "paused": _set_paused,
    "begin": _begin,
    "skip": _skip,
    "put_out": lambda lobby, request: lobby.floor.at(request.place).submit(inputs.PutOut(request.put_out)),
    "stop": lambda lobby, request: lobby.floor.at(request.place).submit(inputs.Stop()),
    "remove_post": lambda _, request: partial(board.set_removed, post_id=request.remove_post, removed=True),
}


async def get_overview(call: Call, request: pb.GetOverview) -> None:
    store, floor = call.context.store, call.context.lobby.floor
    await store.ask(admins.require, call.visitor.account_id)
    if request.game not in floor.games:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, f"The games are: {', '.join(floor.games)}.")
    runners, following = call.paging(request.page).lowest_first(
        {
            table_id: runner
            for table_id, runner in floor.runners.items()
            if runner.table.rules.name == request.game
        }
    )
    overview = pb.Overview(tables=[runner.snapshot(NOBODY) for runner in runners], next=following)
    for table in overview.tables:
        table.ClearField("last_result")
    await call.answer_once_stored(pb.Reply(overview=overview))
