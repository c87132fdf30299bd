"""Requests about rooms, seats and games."""

from collections.abc import Coroutine
from functools import partial
from typing import Any

from teahouse_protocol import pb
from teahouse_protocol.party import bad_door_code, table_number
from teahouse_protocol.refusal import Refusal, one_of
from teahouse_server.api.rate_limits import ITEMS_PER_UNIT, RECIPIENTS_PER_UNIT, USUAL
from teahouse_server.api.request import Request
from teahouse_server.lobby import encoding, views
from teahouse_server.lobby.listings import RoomCounts
from teahouse_server.lobby.runner import Runner
from teahouse_server.storage import journal
from teahouse_server.table import checks, inputs
from teahouse_server.table.journal import decode_entry
from teahouse_server.table.state import Visibility


def _seat(request: Request) -> tuple[Runner, int]:
    runner, seat = request.context.seating.seat_of(request.user)
    if runner.table.state.holds:
        runner.follow_storage_health()
    return runner, seat


def _charge_for_telling(request: Request, runner: Runner) -> None:
    request.charge(len(runner.viewers) // RECIPIENTS_PER_UNIT)


def change_table(request: Request, runner: Runner, change: inputs.Input) -> None:
    """For a change that a player could make for ever, each time adding to the journal."""
    _charge_for_telling(request, runner)
    request.context.rate_limits.take("table_changes", request.user.account_id)
    runner.submit(change, request.user, request.done())


async def list_rooms(request: Request, _: pb.ListRooms) -> None:
    rooms, user = request.context.rooms, request.client.user
    request.charge(len(rooms.by_id) // ITEMS_PER_UNIT - USUAL)
    counts = await request.context.listings.room_counts(user.visibility if user else Visibility.PUBLIC)
    listing = pb.RoomList()
    for room in rooms.by_id.values():
        listing.rooms.add(
            room=views.room_message(room, rooms.games[room.game]),
            **counts.get(room.id, RoomCounts())._asdict(),
            **rooms.switches(room.id)._asdict(),
        )
    request.answer(pb.Reply(room_list=listing))


async def list_tables(request: Request, body: pb.ListTables) -> None:
    room = request.context.rooms.get(body.room_id)
    listing = await request.context.listings.table_list(
        room, request.user.visibility, request.paging(body.page)
    )
    await request.answer_once_stored(pb.Reply(table_list=listing))


async def look(request: Request, body: pb.Look) -> None:
    snapshot = await request.context.listings.look(body.place, request.user.visibility)
    await _check_door(request, snapshot.room.id)
    await request.answer_once_stored(pb.Reply(table=snapshot))


async def _check_door(request: Request, room_id: str) -> None:
    context = request.context
    if table_number(room_id) and not await context.store.run(context.may_see_party, request.client):
        raise bad_door_code()


async def sit(request: Request, body: pb.Sit) -> None:
    request.check_registered()
    await request.context.seating.sit(request.user, body, request.done())


async def watch(request: Request, body: pb.Watch) -> None:
    await request.context.seating.watch(
        request.user, body.place, request.done(), partial(_check_door, request)
    )


def leave(request: Request, body: pb.Leave) -> None:
    if request.context.presence.is_watching(request.user):
        request.context.presence.stop_viewing(request.user)
        request.answer(request.done())
        return
    runner, seat = _seat(request)
    cost = runner.quote(seat)
    if cost is None or (body.HasField("accept") and _covers(body.accept, cost)):
        runner.submit(inputs.Leave(seat), request.user, request.done())
    else:
        request.answer(pb.Reply(quote=cost))


def _covers(accepted: pb.Quote, cost: pb.Quote) -> bool:
    """A client that knows nothing of the score sends none."""
    score_agreed = not accepted.score or accepted.score >= cost.score
    return score_agreed and accepted.points >= cost.points and accepted.coins >= cost.coins


def ready(request: Request, body: pb.Ready) -> None:
    runner, seat = _seat(request)
    change = inputs.Ready(seat, body.entropy, body.seed_hash)
    if runner.table.seat(seat).ready:
        change_table(request, runner, change)
    else:
        runner.submit(change, request.user, request.done())


def begin(request: Request, body: pb.Begin) -> None:
    runner, _ = _seat(request)
    checks.not_draining(request.context.node.draining)
    runner.submit(inputs.Begin(on_command=True, seed_hash=body.seed_hash), request.user, request.done())


def add_bot(request: Request, body: pb.AddBot) -> None:
    runner, _ = _seat(request)
    one_of("level", body.level, pb.BotLevel.values())
    pause_ms = request.context.rate_limits.fast_bot_ms if body.fast else None
    change_table(request, runner, inputs.AddBot(body.level or pb.BOT_LEVEL_NORMAL, pause_ms))


def remove_bot(request: Request, body: pb.RemoveBot) -> None:
    runner, _ = _seat(request)
    change_table(request, runner, inputs.RemoveBot(body.seat))


def set_trustee(request: Request, body: pb.SetTrustee) -> None:
    runner, seat = _seat(request)
    own = runner.table.seat(seat)
    if own.trustee == body.on and runner.table.is_playing(own):
        request.answer(request.done())
    else:
        change_table(request, runner, inputs.SetTrustee(seat, body.on))


def get_snapshot(request: Request, _: pb.GetSnapshot) -> None:
    runner, seat = request.context.seating.table_of(request.user)
    runner.send_snapshot(request.user, seat, request.done())


def get_hints(request: Request, _: pb.GetHints) -> None:
    runner, seat = _seat(request)
    with request.context.queue.timing():  # a first lead has a hundred times the hints of a last
        hints = runner.hints(seat)
    request.user.send(encoding.hints(request.id, hints))


def make_move(request: Request, body: pb.MakeMove) -> Coroutine[Any, Any, None] | None:
    move = body.move
    move.DiscardUnknownFields()  # or padding would be journalled
    try:
        runner, seat = _seat(request)
        if runner.id != body.table_id:
            raise Refusal(pb.ERROR_CODE_STALE_DECISION, f"You do not sit at table {body.table_id}.")
        accepted = pb.Reply()
        accepted.id, accepted.move_accepted.seq = request.id, runner.table.state.seq + 1
        runner.submit(inputs.Move(seat, body.decision_id, move), request.user, accepted)
    except Refusal as refusal:
        if refusal.code not in _MAY_BE_A_COPY:
            raise
        return _repeat_answer(request, body, refusal)
    return None


_MAY_BE_A_COPY = (pb.ERROR_CODE_NOT_SEATED, pb.ERROR_CODE_STALE_DECISION, pb.ERROR_CODE_NOT_YOUR_TURN)


async def _repeat_answer(request: Request, body: pb.MakeMove, refusal: Refusal) -> None:
    """The journal remembers the first copy, whatever has since become of the game, table or server."""
    await request.queue_for(USUAL)
    row = await request.context.store.run(
        journal.find_answer, body.table_id, body.decision_id, request.user.account_id
    )
    if row is None:
        raise refusal
    first = decode_entry(row.entry).input
    if not (isinstance(first, inputs.Move) and first.move == body.move):
        raise Refusal(pb.ERROR_CODE_STALE_DECISION, f"You answered decision {body.decision_id} otherwise.")
    request.answer(pb.Reply(move_accepted=pb.MoveAccepted(seq=row.seq)))
