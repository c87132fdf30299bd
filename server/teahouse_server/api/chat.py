"""Chat at a table."""

from teahouse_protocol import pb
from teahouse_server.api.rate_limits import RECIPIENTS_PER_UNIT
from teahouse_server.api.request import Request
from teahouse_server.lobby.recent_chat import Line
from teahouse_server.storage import accounts
from teahouse_server.validation import clean_line


async def say(request: Request, body: pb.Say) -> None:
    context, user = request.context, request.user
    admin = await _is_admin(request)
    runner, seat = context.seating.table_of(user)  # after the wait, in which the user may have moved
    body.text = clean_line(body.text, context.limits.chat_characters)
    request.charge(len(runner.viewers) // RECIPIENTS_PER_UNIT)
    request.check_may_speak("chat")
    recent, now = context.presence.recent_chat, context.epoch()
    chat = pb.Chat(table_id=runner.id, seat=seat, name=user.name, text=body.text, admin=admin)
    chat.id, chat.account_id = recent.new_id(now), user.account_id
    runner.broadcast(pb.ServerMessage(chat=chat))
    offline = [each.player.account_id for each in runner.table.people if not each.online]
    recent.add(
        Line(chat, runner.table.state.room.id, now), [each.account_id for each in runner.viewers], offline
    )
    request.answer(request.done())


async def _is_admin(request: Request) -> bool:
    """The role can be revoked on the command line at any time, so the database has the last word."""
    context, user = request.context, request.user
    runner, seat = context.seating.table_of(user)
    marked = user.admin or (seat != 0 and runner.table.seat(seat).player.admin)
    return marked and (await context.store.run(accounts.get, user.account_id)).admin
