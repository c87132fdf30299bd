"""Deleting an account, by its owner or by an admin. `erasure` then takes its names out."""

import logging
from functools import partial

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.accounts import erasure
from teahouse_server.accounts.logins import check_password
from teahouse_server.accounts.passwords import Passwords
from teahouse_server.api.request import Context, Request
from teahouse_server.lobby import notices
from teahouse_server.moderation.acts import OnAccount, Who
from teahouse_server.moderation.order import Order
from teahouse_server.storage import accounts, seats
from teahouse_server.storage.accounts import Account
from teahouse_server.validation import name_key

log = logging.getLogger(__name__)


async def delete_account(passwords: Passwords, request: Request, body: pb.DeleteAccount) -> None:
    context, account_id = request.context, request.user.account_id
    own = partial(accounts.get, account_id=account_id)
    checked = await context.store.run(own)
    if name_key(body.name) != name_key(checked.name):
        raise because(pb.CAUSE_NAME_NOT_CONFIRMED, field="name")
    if checked.password_hash is not None:
        checked = await check_password(passwords, request, checked.name, own, body.password)
    await context.store.run(_delete_own, context, checked, request.user.token_digest, context.epoch())
    log.info("A player deleted their account", extra={"account": account_id})
    request.answer_at_once(request.done())
    notices.apply(notices.Deleted(account_id), context.presence, context.tables)


def _delete_own(connection: Connection, context: Context, checked: Account, digest: bytes, now: int) -> None:
    accounts.lock(connection, checked.id)  # against a claim to a seat at another node
    # A connection briefly outlives a password reset or a ban; its token does not.
    if accounts.use_token(connection, digest, now).password_hash != checked.password_hash:
        raise Refusal(pb.ERROR_CODE_BAD_CREDENTIALS, "The account's password has just changed.")
    if seats.is_seated(connection, checked.id):
        raise because(pb.CAUSE_SEATED_WHILE_DELETING)
    erasure.begin(connection, checked.id)
    context.deployment.broadcast(connection, notices.Deleted(checked.id))


async def delete_player(order: Order) -> None:
    account_id = order.player.account_id
    if account_id == order.request.user.account_id:
        raise because(pb.CAUSE_DELETING_ONESELF)
    act = OnAccount(OnAccount.Kind.DELETED, Who(account_id, accounts.retired_name(account_id)))
    await order.commit_and_apply(
        act, notices.Deleted(account_id), partial(erasure.begin, account_id=account_id)
    )
