"""Requests about rooms, seats and games."""

from collections.abc import Coroutine
from typing import Any

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.rate_limits import USUAL
from teahouse_server.api.request import Call
from teahouse_server.api.validation import check_line
from teahouse_server.lobby.runner import Runner
from teahouse_server.storage import journal
from teahouse_server.table import checks, inputs, views
from teahouse_server.table.journal import decode_entry
from teahouse_server.table.state import Visibility


def _seat(call: Call) -> tuple[Runner, int]:
    return call.context.lobby.seat_of(call.visitor)


async def list_rooms(call: Call, _: pb.ListRooms) -> None:
    floor, visitor = call.context.lobby.floor, call.caller.visitor
    counts = await call.context.venue.room_counts(visitor.audience if visitor else Visibility.PUBLIC)
    listing = pb.RoomList()
    for room in floor.rooms.values():
        tables, players, games = counts.get(room.id, (0, 0, 0))
        message = views.room_message(room, floor.games[room.game])
        listing.rooms.add(
            room=message, tables=tables, players=players, games=games, **floor.switches[room.id]._asdict()
        )
    call.answer(pb.Reply(room_list=listing))


async def list_tables(call: Call, request: pb.ListTables) -> None:
    room = call.context.lobby.floor.room(request.room_id)
    listing = await call.context.venue.table_list(room, call.visitor.audience, call.paging(request.page))
    await call.answer_once_stored(pb.Reply(table_list=listing))


async def look(call: Call, request: pb.Look) -> None:
    snapshot = await call.context.venue.look(request.place, call.visitor.audience)
    await call.answer_once_stored(pb.Reply(table=snapshot))


async def sit(call: Call, request: pb.Sit) -> None:
    await call.context.usher.sit(call.visitor, request, call.done())


async def watch(call: Call, request: pb.Watch) -> None:
    await call.context.usher.watch(call.visitor, request.place, call.done())


def say(call: Call, request: pb.Say) -> None:
    runner, seat = call.context.lobby.table_of(call.visitor)
    check_line(request.text, call.context.limits.chat_characters)
    call.check_may_speak("chat")
    chat = pb.Chat(table_id=runner.id, seat=seat, name=call.visitor.name, text=request.text)
    runner.broadcast(pb.ServerMessage(chat=chat))
    call.answer(call.done())


def leave(call: Call, request: pb.Leave) -> None:
    if call.context.lobby.floor.stop_watching(call.visitor):
        call.answer(call.done())
        return
    runner, seat = _seat(call)
    cost, accept = runner.quote(seat), request.accept
    if cost is None or (
        request.HasField("accept") and accept.points >= cost.points and accept.coins >= cost.coins
    ):
        runner.submit(inputs.Leave(seat), call.visitor, call.done())
    else:
        call.answer(pb.Reply(quote=cost))


def ready(call: Call, request: pb.Ready) -> None:
    runner, seat = _seat(call)
    runner.submit(inputs.Ready(seat, request.entropy, request.seed_hash), call.visitor, call.done())


def begin(call: Call, request: pb.Begin) -> None:
    runner, _ = _seat(call)
    checks.not_draining(runner.table.house)
    runner.submit(inputs.Begin(on_command=True, seed_hash=request.seed_hash), call.visitor, call.done())


def script(call: Call, request: pb.GameScript) -> None:
    if not call.context.lobby.mode.development:
        raise Refusal(pb.ERROR_CODE_NOT_DEVELOPMENT, "Only a server started with --dev takes scripts.")
    runner, _ = _seat(call)
    runner.submit(inputs.Script(request.SerializeToString()), call.visitor, call.done())


def add_bot(call: Call, request: pb.AddBot) -> None:
    runner, _ = _seat(call)
    if request.level not in pb.BotLevel.values():
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, f"There is no bot level {request.level}.")
    pause_ms = call.context.rate_limits.fast_bot_ms if request.fast else None
    runner.submit(inputs.AddBot(request.level or pb.BOT_LEVEL_NORMAL, pause_ms), call.visitor, call.done())


def remove_bot(call: Call, request: pb.RemoveBot) -> None:
    runner, _ = _seat(call)
    runner.submit(inputs.RemoveBot(request.seat), call.visitor, call.done())


def set_trustee(call: Call, request: pb.SetTrustee) -> None:
    runner, seat = _seat(call)
    runner.submit(inputs.SetTrustee(seat, request.on), call.visitor, call.done())


def get_snapshot(call: Call, _: pb.GetSnapshot) -> None:
    runner, _seat_number = call.context.lobby.table_of(call.visitor)
    runner.show(call.visitor, call.done())


def get_hints(call: Call, _: pb.GetHints) -> None:
    runner, seat = _seat(call)
    call.answer(pb.Reply(hints=runner.hints(seat)))


def make_move(call: Call, request: pb.MakeMove) -> Coroutine[Any, Any, None] | None:
    move = request.move
    move.DiscardUnknownFields()  # or padding would be journalled
    try:
        runner, seat = _seat(call)
        if runner.id != request.table_id:
            raise Refusal(pb.ERROR_CODE_STALE_DECISION, f"You do not sit at table {request.table_id}.")
        accepted = pb.Reply()
        accepted.id, accepted.move_accepted.seq = call.id, runner.table.state.seq + 1
        runner.submit(inputs.Move(seat, request.decision_id, move), call.visitor, accepted)
    except Refusal as refusal:
        if refusal.code not in _MAY_BE_A_COPY:
            raise
        return _repeat_answer(call, request, refusal)
    return None


_MAY_BE_A_COPY = (pb.ERROR_CODE_NOT_SEATED, pb.ERROR_CODE_STALE_DECISION, pb.ERROR_CODE_NOT_YOUR_TURN)


async def _repeat_answer(call: Call, request: pb.MakeMove, refusal: Refusal) -> None:
    """The journal remembers the first copy, whatever has since become of the game, table or server."""
    call.charge(USUAL)
    row = await call.context.store.run(
        journal.find_answer, request.table_id, request.decision_id, call.visitor.account_id
    )
    if row is None:
        raise refusal
    first = decode_entry(row.entry).input
    if not (isinstance(first, inputs.Move) and first.move == request.move):
        raise Refusal(pb.ERROR_CODE_STALE_DECISION, f"You answered decision {request.decision_id} otherwise.")
    call.answer(pb.Reply(move_accepted=pb.MoveAccepted(seq=row.seq)))
