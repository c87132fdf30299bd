"""One-time codes, which log an account in on another device. An account has at most one."""

from base64 import b32encode
from collections.abc import Callable

from sqlalchemy import ColumnElement, Connection, delete, insert, update

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.api.request import Request
from teahouse_server.moderation import act_log
from teahouse_server.moderation.acts import OnAccount, Who
from teahouse_server.party import stored as party
from teahouse_server.storage import accounts
from teahouse_server.storage.schema import login_codes

LIFE_S = 600
CODE_BYTES = 15


def new_code(random_bytes: Callable[[int], bytes]) -> str:
    """Letters and digits only, since messengers cut punctuation off the end of a link."""
    return b32encode(random_bytes(CODE_BYTES)).decode().lower()


def issue(
    connection: Connection,
    account_id: int,
    code: str,
    now: int,
    life_s: int = LIFE_S,
    *,
    replaces_logins: bool = False,
    sets_password: bool = False,
) -> None:
    accounts.lock(connection, account_id)
    connection.execute(delete(login_codes).where(login_codes.c.account_id == account_id))
    row = {"account_id": account_id, "digest": accounts.token_digest(code), "expires_at": now + life_s}
    connection.execute(
        insert(login_codes), row | {"replaces_logins": replaces_logins, "sets_password": sets_password}
    )


def use(connection: Connection, code: str, key: str, password_hash: str | None, now: int) -> int:
    """Returns the account's id. From now on the code works only with this key, and without one not at all."""
    key_digest = accounts.token_digest(key) if key else b""
    usable: ColumnElement[bool] = login_codes.c.key_digest.is_(None)
    if key:
        usable |= login_codes.c.key_digest == key_digest
    claim = update(login_codes).where(
        login_codes.c.digest == accounts.token_digest(code), login_codes.c.expires_at > now, usable
    )
    claim = claim.values(key_digest=key_digest)
    found = connection.execute(claim.returning(login_codes)).first()
    if found is None:
        raise Refusal(
            pb.ERROR_CODE_BAD_LOGIN_CODE, "The login code is unknown, used or expired; ask for a new one."
        )
    if found.sets_password != (password_hash is not None):
        raise because(
            pb.CAUSE_CODE_NEEDS_A_PASSWORD if found.sets_password else pb.CAUSE_CODE_SETS_NO_PASSWORD
        )
    if password_hash is not None:
        accounts.set_password(connection, found.account_id, password_hash)
    if found.replaces_logins:
        accounts.log_out_everywhere(connection, found.account_id)
    return int(found.account_id)


async def create_login_code(request: Request, body: pb.CreateLoginCode) -> None:
    context = request.context
    code = new_code(context.random_bytes)
    own_id, now = request.user.account_id, context.epoch()
    if body.account_id in (0, own_id):
        await context.store.run(_issue_code, own_id, request.user.token_digest, code, now)
    else:
        await context.store.run(_issue_guests_code, own_id, body.account_id, code, now)
    request.answer(pb.Reply(login_code=pb.LoginCode(code=code, seconds=LIFE_S)))


def _issue_code(connection: Connection, account_id: int, token_digest: bytes, code: str, now: int) -> None:
    accounts.use_token(connection, token_digest, now)  # a connection briefly outlives its token
    issue(connection, account_id, code, now)


def _issue_guests_code(connection: Connection, admin_id: int, guest_id: int, code: str, now: int) -> None:
    accounts.require_admin(connection, admin_id)
    guest = party.ordinary_guest(connection, guest_id)
    issue(connection, guest_id, code, now, replaces_logins=True)  # their phone may be lost, or borrowed
    act_log.add(connection, admin_id, OnAccount(OnAccount.Kind.LOGIN_LINK, Who(guest_id, guest.name)), now)
