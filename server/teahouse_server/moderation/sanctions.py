"""Kicks, mutes and bans."""

from sqlalchemy import update

from teahouse_protocol import pb
from teahouse_protocol.refusal import because
from teahouse_server.lobby import notices
from teahouse_server.moderation.acts import OnAccount, Restricted
from teahouse_server.moderation.order import Order
from teahouse_server.storage.engine.batch import Work
from teahouse_server.storage.schema import accounts


async def kick(order: Order) -> None:
    player = order.player
    if not await order.context.deployment.is_online(player.account_id):
        raise because(pb.CAUSE_PLAYER_OFFLINE, player)
    await order.commit_and_apply(OnAccount(OnAccount.Kind.KICKED, player), notices.Kicked(player.account_id))


async def mute(order: Order) -> None:
    act = Restricted(order.player, ban=False, seconds=order.body.mute_seconds)
    until, reason = order.context.epoch() + act.seconds, order.body.reason if act.seconds else ""
    muted = notices.Muted(order.player.account_id, until, act.seconds, reason)
    await order.commit_and_apply(
        act, muted, _restrict(order, muted_until=until, mute_reason=reason, untold_mute=True)
    )


async def ban(order: Order) -> None:
    act = Restricted(order.player, ban=True, seconds=order.body.ban_seconds)
    until, reason = order.context.epoch() + act.seconds, order.body.reason if act.seconds else ""
    restrict = _restrict(order, banned_until=until, ban_reason=reason)
    if not act.seconds:
        await order.commit(act, restrict)
    elif order.player.account_id == order.request.user.account_id:
        raise because(pb.CAUSE_BANNING_ONESELF)
    else:
        banned = notices.Banned(order.player.account_id, until, act.seconds, reason)
        await order.commit_and_apply(act, banned, restrict)


def _restrict(order: Order, **terms: int | str) -> Work:
    change = update(accounts).filter_by(id=order.player.account_id).values(terms)
    return lambda connection: connection.execute(change)
