"""Downloading and deleting an account."""

import logging
from functools import partial

from sqlalchemy import Connection, select

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.accounts import check_password, details_message
from teahouse_server.api.admin_act import Act
from teahouse_server.api.request import Context, Request
from teahouse_server.lobby import notices
from teahouse_server.storage import account_data, accounts, admins, erasure, records, seats
from teahouse_server.storage.accounts import Account
from teahouse_server.storage.schema import admin_acts
from teahouse_server.validation import name_key

log = logging.getLogger(__name__)

DOWNLOAD_S = 600
"""The parts that an admin asks for within this time are logged as one download."""


async def get_account_data(request: Request, body: pb.GetAccountData) -> None:
    part = await request.context.store.run(_read, request.user.account_id, body, request.context.epoch())
    request.answer(pb.Reply(account_data=part))


def _read(connection: Connection, own_id: int, body: pb.GetAccountData, now: int) -> pb.AccountData:
    account = accounts.get(connection, own_id)
    if body.player and name_key(body.player) != name_key(account.name):
        admins.require(connection, own_id)
        account = accounts.named(connection, body.player)
        _log_download(connection, own_id, account, not body.cursor, now)
    part = account_data.read(connection, account, body.cursor)
    if not body.cursor:
        part.details.CopyFrom(details_message(account, now))
        part.tallies.update(records.profile(connection, "", account.id)[1])
    return part


def _log_download(connection: Connection, admin_id: int, account: Account, is_first: bool, now: int) -> None:
    """A later part counts too, or a made-up cursor would keep a download out of the log."""
    act = f"downloaded the data of {account.name}"
    same = select(admin_acts.c.id).filter_by(player_id=account.id, admin_id=admin_id, act=act)
    if is_first or not connection.scalar(same.where(admin_acts.c.done_at > now - DOWNLOAD_S)):
        admins.log_act(connection, admin_id, None, act, now, account.id)


async def delete_account(request: Request, body: pb.DeleteAccount) -> None:
    context, account_id = request.context, request.user.account_id
    own = partial(accounts.get, account_id=account_id)
    checked = await context.store.run(own)
    if name_key(body.name) != name_key(checked.name):
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "To confirm, give this account's name.", field="name")
    if checked.password_hash is not None:
        checked = await check_password(request, checked.name, own, body.password)
    await context.store.run(_delete_own, context, checked, request.client.token_digest, context.epoch())
    log.info("A player deleted their account", extra={"account": account_id})
    request.answer_at_once(request.done())
    notices.apply(notices.Deleted(account_id), context.presence, context.tables)


def _delete_own(connection: Connection, context: Context, checked: Account, digest: bytes, now: int) -> None:
    accounts.lock(connection, checked.id)  # against a claim to a seat at another node
    # A connection outlives a password reset, and briefly a ban; its token does not.
    if accounts.use_token(connection, digest, now).password_hash != checked.password_hash:
        raise Refusal(pb.ERROR_CODE_BAD_CREDENTIALS, "The account's password has just changed.")
    if seats.is_seated(connection, checked.id):
        raise Refusal(pb.ERROR_CODE_ALREADY_SEATED, "Leave your table before deleting your account.")
    _delete(connection, context, checked.id, now)


async def delete_player(act: Act) -> None:
    context, account_id = act.context, act.player_id
    if account_id == act.request.user.account_id:
        raise Refusal(
            pb.ERROR_CODE_INVALID_ARGUMENT, "Delete your own account as a player does, not as an admin."
        )
    delete = partial(_delete, context=context, account_id=account_id, now=context.epoch())
    await act.commit(f"deleted the account {accounts.retired_name(account_id)}", delete)
    notices.apply(notices.Deleted(account_id), context.presence, context.tables)


def _delete(connection: Connection, context: Context, account_id: int, now: int) -> None:
    erasure.begin(connection, account_id, now)
    context.deployment.broadcast(connection, notices.Deleted(account_id))
    # A node of the first release skips that notice, and unseats and disconnects the player for this one.
    context.deployment.broadcast(connection, notices.Banned(account_id))
