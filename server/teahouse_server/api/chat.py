"""Chat at a table."""

from teahouse_protocol import pb
from teahouse_server.api.rate_limits import RECIPIENTS_PER_UNIT
from teahouse_server.api.request import Request
from teahouse_server.lobby.recent_chat import Line
from teahouse_server.validation import check_line


def say(request: Request, body: pb.Say) -> None:
    user = request.user
    runner, seat = request.context.seating.table_of(user)
    check_line(body.text, request.context.limits.chat_characters)
    request.charge(len(runner.viewers) // RECIPIENTS_PER_UNIT)
    request.check_may_speak("chat")
    chat = pb.Chat(table_id=runner.id, seat=seat, name=user.name, text=body.text, admin=user.admin)
    runner.broadcast(pb.ServerMessage(chat=chat))
    line = Line(runner.id, runner.table.state.room.id, user.account_id, body.text, request.context.epoch())
    request.context.presence.recent_chat.add(line, (viewer.account_id for viewer in runner.viewers))
    request.answer(request.done())
