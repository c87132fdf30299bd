"""One-time codes, which log an account in on another device. An account has at most one."""

from base64 import b32encode
from collections.abc import Callable

from sqlalchemy import ColumnElement, Connection, delete, insert, update

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.storage import accounts
from teahouse_server.storage.schema import login_codes

LIFE_S = 600
CODE_BYTES = 15


def new_code(random_bytes: Callable[[int], bytes]) -> str:
    """Letters and digits only, since messengers cut punctuation off the end of a link."""
    return b32encode(random_bytes(CODE_BYTES)).decode().lower()


def issue(connection: Connection, account_id: int, code: str, now: int, life_s: int = LIFE_S) -> None:
    accounts.lock(connection, account_id)
    connection.execute(delete(login_codes).where(login_codes.c.account_id == account_id))
    row = {"account_id": account_id, "digest": accounts.token_digest(code), "expires_at": now + life_s}
    connection.execute(insert(login_codes), row)


def use(connection: Connection, code: str, key: str, now: int) -> int:
    """Returns the account's id. From now on the code works only with this key, and without one not at all."""
    key_digest = accounts.token_digest(key) if key else b""
    usable: ColumnElement[bool] = login_codes.c.key_digest.is_(None)
    if key:
        usable |= login_codes.c.key_digest == key_digest
    claim = update(login_codes).where(
        login_codes.c.digest == accounts.token_digest(code), login_codes.c.expires_at > now, usable
    )
    account_id = connection.scalar(claim.values(key_digest=key_digest).returning(login_codes.c.account_id))
    if account_id is None:
        raise Refusal(
            pb.ERROR_CODE_BAD_LOGIN_CODE, "The login code is unknown, used or expired; ask for a new one."
        )
    return int(account_id)
