"""An admin's changes to points and coins: grants, adjustments and reversals."""

from collections.abc import Sequence

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api import act_words
from teahouse_server.api.admin_act import Act, Outcome
from teahouse_server.api.rate_limits import HEAVY
from teahouse_server.lobby import notices
from teahouse_server.storage import accounts, admins, ledger, reversals

LARGEST_AMOUNT = 1_000_000


async def grant(act: Act) -> None:
    coins, now = _checked(act.body.grant_coins, "A grant", "coins"), act.context.epoch()

    def store(connection: Connection) -> Outcome:
        admins.grant(connection, act.player_id, coins, _key(act), now, act.body.reason)
        told = _notices(connection, [ledger.Change(act.player_id, d_coins=coins)])
        return Outcome(act_words.moved(coins, "coin", act.player_name), act.player_id, told)

    await act.carry_out(store)


async def adjust(act: Act) -> None:
    points, now = _checked(act.body.adjust_points, "An adjustment", "points"), act.context.epoch()

    def store(connection: Connection) -> Outcome:
        changes = [ledger.Change(act.player_id, d_points=points)]
        ledger.transfer(connection, f"adjustment:{_key(act)}", changes, now, act.body.reason)
        told = _notices(connection, changes)
        return Outcome(act_words.moved(points, "point", act.player_name), act.player_id, told)

    await act.carry_out(store)


async def reverse(act: Act) -> pb.Reply | None:
    since, now = act.body.reverse_since, act.context.epoch()
    if since > now:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "That time is still to come; give one that has passed.")
    act.request.charge(4 * HEAVY)

    def store(connection: Connection) -> Outcome:
        done = reversals.reverse(
            connection, act.context.rooms.games, act.player_id, since, act.body.reason, now
        )
        words = act_words.reversal(done.summary, act.player_name, since, done.unrecovered_coins)
        return Outcome(
            words, act.player_id, _notices(connection, done.changes), pb.Reply(reversal=done.summary)
        )

    return await act.carry_out(store)


def _checked(amount: int, what: str, currency: str) -> int:
    if not 0 < abs(amount) <= LARGEST_AMOUNT:
        raise Refusal(
            pb.ERROR_CODE_INVALID_ARGUMENT, f"{what} gives or takes 1 to {LARGEST_AMOUNT} {currency}."
        )
    return amount


def _key(act: Act) -> str:
    return f"{act.request.user.account_id}:{act.body.key}"


def _notices(connection: Connection, changes: Sequence[ledger.Change]) -> list[notices.Notice]:
    """For each account's seat, and for its connection."""
    told: list[notices.Notice] = []
    for account_id, points, coins in changes:
        told.append(notices.Granted(account_id, coins, points=points))
        told.append(notices.BalanceChanged.of(accounts.get(connection, account_id)))
    return told
