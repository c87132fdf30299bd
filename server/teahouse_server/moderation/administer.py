"""The `Administer` request: checking an order, and finding what carries it out."""

from collections.abc import Mapping
from functools import partial

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import because
from teahouse_server.api.rate_limits import RECIPIENTS_PER_UNIT
from teahouse_server.api.request import Request
from teahouse_server.lobby import notices
from teahouse_server.moderation import act_log, acts, corrections, relayed, reports, sanctions, table_acts
from teahouse_server.moderation.acts import TableAct, Who
from teahouse_server.moderation.order import Carry, Order
from teahouse_server.records import message_board
from teahouse_server.storage import accounts
from teahouse_server.validation import check_key, clean_line

_TRUE_ONLY = ("begin", "stop", "void_game", "kick", "delete_account")
_ABOUT_A_PLAYER = (
    *("kick", "mute_seconds", "ban_seconds", "delete_account"),
    *("grant_coins", "adjust_points", "reverse_since"),
)


async def administer(others: Mapping[str, Carry], request: Request, body: pb.Administer) -> None:
    """`others` are the kinds of order that other features carry out."""
    kind = body.WhichOneof("act")
    named = body.player if kind in _ABOUT_A_PLAYER else None
    context, admin_id = request.context, request.user.account_id
    earlier, on_its_way, player = await context.store.run(_prepare, admin_id, body.key, named)
    if on_its_way:
        await relayed.outcome(context, admin_id, body.key)
        earlier = request.done()
    if kind is None or (kind in _TRUE_ONLY and not getattr(body, kind)):
        raise because(pb.CAUSE_FIELD_MISSING, field="act")
    if body.reason:
        body.reason = clean_line(body.reason, context.limits.chat_characters)
    if not request.still_connected or context.node.halted:  # it will come again, with the same key
        return
    carry = others.get(kind) or _OWN[kind]
    request.answer(earlier or await carry(Order(request, body, player)) or request.done())


def _prepare(
    connection: Connection, admin_id: int, key: str, name: str | None
) -> tuple[pb.Reply | None, bool, Who]:
    """For a repeat, its reply and whether another node has yet to settle it; or else the order's player."""
    accounts.require_admin(connection, admin_id)
    check_key(key)
    earlier = act_log.earlier_reply(connection, admin_id, key)
    if earlier is not None or name is None:
        return earlier, earlier is not None and relayed.is_open(connection, admin_id, key), Who(0, "")
    player = accounts.named(connection, name)
    return None, False, Who(player.id, player.name)


async def _set_post_removed(order: Order, post_id: int, removed: bool) -> None:
    change = partial(message_board.set_removed, post_id=post_id, removed=removed)
    await order.commit(acts.PostRemoved(post_id, removed), change)


async def _announce(order: Order) -> None:
    context, admin = order.context, order.request.user
    text = clean_line(order.body.announce, context.limits.post_characters)
    order.request.charge(len(context.presence.online) // RECIPIENTS_PER_UNIT)
    context.rate_limits.take("chat", "announcements")  # one allowance for all admins
    await order.commit_and_apply(acts.Announced(text), notices.Announced(admin.account_id, admin.name, text))


async def _drain(order: Order) -> None:
    await order.commit(acts.Drained(order.body.draining))
    await order.context.deployment.drain(order.body.draining)


_OWN: dict[str, Carry] = {
    "rewards": table_acts.set_rewards,
    "paused": table_acts.set_paused,
    "begin": table_acts.begin,
    "skip": partial(table_acts.at_place, TableAct.SKIP),
    "put_out": partial(table_acts.at_place, TableAct.PUT_OUT),
    "stop": partial(table_acts.at_place, TableAct.STOP),
    "void_game": partial(table_acts.at_place, TableAct.VOID),
    "auto_play": table_acts.set_auto_play,
    "remove_post": lambda order: _set_post_removed(order, order.body.remove_post, True),
    "restore_post": lambda order: _set_post_removed(order, order.body.restore_post, False),
    "close_report": reports.close,
    "kick": sanctions.kick,
    "mute_seconds": sanctions.mute,
    "ban_seconds": sanctions.ban,
    "grant_coins": corrections.grant,
    "adjust_points": corrections.adjust,
    "reverse_since": corrections.reverse,
    "announce": _announce,
    "draining": _drain,
}
