"""Chat at a table."""

from teahouse_protocol import pb
from teahouse_server.api.rate_limits import RECIPIENTS_PER_UNIT
from teahouse_server.api.request import Request
from teahouse_server.lobby.recent_chat import Line
from teahouse_server.lobby.runner import Runner
from teahouse_server.storage import accounts
from teahouse_server.validation import check_line


async def say(request: Request, body: pb.Say) -> None:
    context, user = request.context, request.user
    admin = await _is_admin(request)
    runner, seat = context.seating.table_of(user)  # after the wait, in which the user may have moved
    check_line(body.text, context.limits.chat_characters)
    request.charge(len(runner.viewers) // RECIPIENTS_PER_UNIT)
    request.check_may_speak("chat")
    chat = pb.Chat(table_id=runner.id, seat=seat, name=user.name, text=body.text, admin=admin)
    runner.broadcast(pb.ServerMessage(chat=chat))
    _keep_for_reports(request, runner, body.text)
    request.answer(request.done())


async def _is_admin(request: Request) -> bool:
    """The role can be revoked on the command line at any time, so the database has the last word."""
    context, user = request.context, request.user
    runner, seat = context.seating.table_of(user)
    marked = user.admin or (seat != 0 and runner.table.seat(seat).player.admin)
    return marked and (await context.store.run(accounts.get, user.account_id)).admin


def _keep_for_reports(request: Request, runner: Runner, text: str) -> None:
    context, room_id = request.context, runner.table.state.room.id
    line = Line(runner.id, room_id, request.user.account_id, text, context.epoch())
    context.presence.recent_chat.add(line, (viewer.account_id for viewer in runner.viewers))
