"""An admin's changes to points and coins: grants, adjustments and reversals."""

from collections.abc import Sequence

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import because
from teahouse_server.api.rate_limits import HEAVY
from teahouse_server.lobby import notices
from teahouse_server.moderation import acts, reversals
from teahouse_server.moderation.order import Order, Outcome
from teahouse_server.storage import accounts, ledger, news, seats

LARGEST_AMOUNT = 1_000_000


async def grant(order: Order) -> None:
    await _correct(order, "grant", ledger.Change(order.player.account_id, d_coins=order.body.grant_coins))


async def adjust(order: Order) -> None:
    await _correct(order, "adjustment", ledger.Change(order.player.account_id, order.body.adjust_points))


async def _correct(order: Order, kind: str, change: ledger.Change) -> None:
    act = acts.Corrected(order.player, bool(change.d_coins), change.d_coins or change.d_points)
    key, now = f"{kind}:{order.request.user.account_id}:{order.body.key}", order.context.epoch()
    if not 0 < abs(act.amount) <= LARGEST_AMOUNT:
        raise because(pb.CAUSE_BAD_AMOUNT, limit=LARGEST_AMOUNT)

    def store(connection: Connection) -> Outcome:
        accounts.lock(connection, change.account_id)  # against a claim to a seat at another node
        if change.d_coins < 0:
            _check_may_take(connection, change.account_id, -change.d_coins)
        ledger.transfer(connection, key, [change], now, order.body.reason)
        return Outcome(act, _tell(connection, [change], order.body.reason))

    await order.carry_out(store)


def _check_may_take(connection: Connection, account_id: int, coins: int) -> None:
    account = accounts.get(connection, account_id)
    if seats.is_seated(connection, account_id):
        raise because(pb.CAUSE_PLAYER_SEATED, account.name)
    if account.coins < coins:
        raise because(pb.CAUSE_PLAYER_SHORT_OF_COINS, account.name, needed=coins, limit=account.coins)


async def reverse(order: Order) -> pb.Reply | None:
    player, since, now = order.player, order.body.reverse_since, order.context.epoch()
    if since > now:
        raise because(pb.CAUSE_TIME_TO_COME)
    order.request.charge(4 * HEAVY)

    def store(connection: Connection) -> Outcome:
        context = order.context
        done, changes, unrecovered = reversals.reverse(
            connection,
            context.rooms.games,
            context.calendar,
            player.account_id,
            since,
            order.body.reason,
            now,
        )
        act = acts.Reversed(player, since, done.games, done.points, done.coins, done.more, unrecovered)
        return Outcome(act, _tell(connection, changes, order.body.reason), pb.Reply(reversal=done))

    return await order.carry_out(store)


def _tell(connection: Connection, changes: Sequence[ledger.Change], reason: str) -> list[notices.Notice]:
    """Each account's seat, its connection, and its next login."""
    told: list[notices.Notice] = []
    for change in changes:
        account_id, points, coins = change
        news.note_correction(connection, change, reason)
        told.append(notices.Granted(account_id, coins, points=points))
        told.append(notices.BalanceChanged.of(accounts.get(connection, account_id)))
    return told
