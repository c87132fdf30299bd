"""Resetting a password, by an admin or on the command line, and ending the logins that it revokes."""

from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import Connection, select

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.accounts import login_codes
from teahouse_server.accounts.passwords import Passwords
from teahouse_server.api.request import Context, Request
from teahouse_server.lobby.close_reasons import with_reason
from teahouse_server.moderation import act_log
from teahouse_server.moderation.acts import OnAccount, Who
from teahouse_server.runtime.days import DAY_S
from teahouse_server.storage import accounts
from teahouse_server.storage.engine.prepared import Prepared
from teahouse_server.storage.schema import tokens

LINK_LIFE_S = DAY_S
CHECK_EVERY_S = 1
TOKENS_AT_ONCE = 500

_COUNT = Prepared("SELECT value FROM counters WHERE name = 'password_resets'")
_COUNT_ONE = Prepared(
    "INSERT INTO counters (name, value) VALUES ('password_resets', 1)"
    " ON CONFLICT (name) DO UPDATE SET value = counters.value + 1"
)


def reset(
    connection: Connection, account: accounts.Account, password_hash: str, admin_id: int | None, now: int
) -> OnAccount:
    accounts.check_not_retired(account)
    accounts.set_password(connection, account.id, password_hash)
    accounts.revoke_tokens(connection, account.id)
    _COUNT_ONE.run(connection, {})
    act = OnAccount(OnAccount.Kind.PASSWORD_RESET, Who(account.id, account.name))
    act_log.add(connection, admin_id, act, now)
    return act


async def reset_password(passwords: Passwords, request: Request, body: pb.ResetPassword) -> None:
    """The old password stops working at once, or a thief who knows it could replace the code."""
    context, admin = request.context, request.user
    await request.read(accounts.require_admin, admin.account_id)
    unknown_password = await passwords.hash(login_codes.new_code(context.random_bytes))
    code, now = login_codes.new_code(context.random_bytes), context.epoch()

    def store(connection: Connection) -> OnAccount:
        account = accounts.named(connection, body.player)
        if account.admin:  # or one admin could act in another's name
            raise because(pb.CAUSE_RESETTING_AN_ADMIN, account.name)
        act = reset(connection, account, unknown_password, admin.account_id, now)
        login_codes.issue(
            connection, account.id, code, now, LINK_LIFE_S, replaces_logins=True, sets_password=True
        )
        return act

    act_log.tell_operator(admin.name, await context.store.run(store))
    request.answer(pb.Reply(login_code=pb.LoginCode(code=code, seconds=LINK_LIFE_S)))


class RevokedLogins:
    """A reset may come from another node or from the command line, so each server watches their count."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._seen: Sequence[object] = []

    async def close(self) -> None:
        context = self._context
        with suppress(Refusal):  # an outage, which the store has logged
            count = await context.store.run(_COUNT.run, {})
            users = list(context.presence.online.values()) if count != self._seen else []
            for start in range(0, len(users), TOKENS_AT_ONCE):
                some = {user.token_digest: user for user in users[start : start + TOKENS_AT_ONCE]}
                for digest in await context.store.run(_revoked, set(some)):
                    if context.presence.is_current(user := some[digest]):
                        user.socket.close(*with_reason(pb.CLOSE_CODE_LOGIN_REVOKED))
                        context.tables.excuse(user.account_id)
            self._seen = count


def _revoked(connection: Connection, digests: set[bytes]) -> set[bytes]:
    return digests - set(connection.scalars(select(tokens.c.digest).where(tokens.c.digest.in_(digests))))
