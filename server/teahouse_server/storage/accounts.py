"""Accounts and their login tokens."""

import hashlib
from dataclasses import dataclass, field, fields
from enum import StrEnum

from sqlalchemy import Connection, bindparam, delete, func, insert, or_, select, update
from sqlalchemy.exc import IntegrityError

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.storage import ledger, trusted_time
from teahouse_server.storage.schema import accounts, former_names, login_codes, seats, tokens
from teahouse_server.validation import name_key

OPENING_COINS = 1000
TOKEN_LIFE_S = 90 * 86_400
"""From a token's last use."""
TOKENS_PER_ACCOUNT = 20
GUEST_KEY_LIFE_S = 600


class Standing(StrEnum):
    PLAYER = "player"
    TEST = "test"
    BOT = "bot"
    RETIRED = "retired"


@dataclass(frozen=True, slots=True)
class Account:
    id: int
    name: str
    password_hash: str | None = field(repr=False)
    points: int
    coins: int
    admin: bool
    standing: str
    muted_until: int
    banned_until: int
    escaped_from: str | None
    ban_reason: str
    mute_reason: str
    created_at: int
    escape_cause: int
    untold_mute: bool
    untold_points: int
    untold_coins: int
    untold_reason: str

    @property
    def declared_bot(self) -> bool:
        return self.standing == Standing.BOT


SELECT = select(*(accounts.c[each.name] for each in fields(Account)))
_BY_ID = SELECT.where(accounts.c.id == bindparam("id"))

_newer = tokens.alias()
OPENS_A_SEAT = (
    select(seats).where(seats.c.account_id == tokens.c.account_id).correlate(tokens).exists()
    & ~select(_newer)
    .where(_newer.c.account_id == tokens.c.account_id, _newer.c.expires_at > tokens.c.expires_at)
    .correlate(tokens)
    .exists()
)
"""The token that a seated player used last, which does not expire while they sit."""


def retired_name(account_id: int) -> str:
    return f"#{account_id}"  # no player can choose such a name


def check_not_retired(account: Account) -> None:
    """For a request that was on its way when the account was deleted."""
    if account.standing == Standing.RETIRED:
        raise because(pb.CAUSE_ACCOUNT_DELETED)


def token_digest(token: str) -> bytes:
    """Tokens are long and random, so a fast hash is enough to make a stolen database useless."""
    return hashlib.sha256(token.encode()).digest()


def get(connection: Connection, account_id: int) -> Account:
    return Account(*connection.execute(_BY_ID, {"id": account_id}).one())


def lock(connection: Connection, account_id: int) -> None:
    """Until the transaction ends, against the other nodes of a cluster."""
    connection.execute(
        select(accounts.c.id).where(accounts.c.id == account_id).with_for_update(key_share=True)
    )


def find(connection: Connection, name: str) -> Account | None:
    found = connection.execute(SELECT.where(accounts.c.name_key == name_key(name))).first()
    return None if found is None else Account(*found)


def named(connection: Connection, name: str) -> Account:
    account = find(connection, name)
    if account is None:
        raise because(pb.CAUSE_NO_SUCH_PLAYER, name)
    return account


def repeated_guest(connection: Connection, key: str, now: int) -> int | None:
    """The guest who has only just been made with this key, if any."""
    same_key = select(accounts).where(accounts.c.guest_key_digest == token_digest(key))
    if not key or (made := connection.execute(same_key).first()) is None:
        return None
    if made.password_hash is not None or now - made.created_at > GUEST_KEY_LIFE_S:
        raise because(pb.CAUSE_KEY_USED)
    return int(made.id)


def create_guest(connection: Connection, name: str, key: str, standing: Standing, now: int) -> int:
    values = {
        "name": name,
        "name_key": name_key(name),
        "standing": standing,
        "guest_key_digest": token_digest(key) if key else None,
        "points": 0,
        "coins": 0,
        "created_at": now,
        "guest_seen_at": now,
    }
    try:
        account_id: int = connection.execute(insert(accounts).returning(accounts.c.id), values).scalar_one()
    except IntegrityError:
        raise _taken(name) from None
    ledger.transfer(
        connection, f"opening:{account_id}", [ledger.Change(account_id, d_coins=OPENING_COINS)], now
    )
    return account_id


def register(connection: Connection, account_id: int, name: str, password_hash: str) -> Account:
    """An empty name keeps the present one."""
    account = get(connection, account_id)
    if account.password_hash is not None:
        raise Refusal(pb.ERROR_CODE_ALREADY_REGISTERED, f"{account.name} has a password already.")
    rename(connection, account_id, name or account.name)
    change = update(accounts).where(accounts.c.id == account_id)
    connection.execute(change.values(password_hash=password_hash, guest_seen_at=None))
    return get(connection, account_id)


def rename(connection: Connection, account_id: int, name: str) -> None:
    lock(connection, account_id)
    account = get(connection, account_id)
    check_not_retired(account)
    former = {"account_id": account_id, "name": account.name}
    if name != account.name and not connection.execute(select(former_names).filter_by(**former)).first():
        connection.execute(insert(former_names), former)
    change = update(accounts).where(accounts.c.id == account_id)
    try:
        connection.execute(change.values(name=name, name_key=name_key(name)))
    except IntegrityError:
        raise _taken(name) from None


def issue_token(connection: Connection, account_id: int, digest: bytes, now: int) -> None:
    """Past the limit, the tokens that were used longest ago are revoked."""
    theirs = select(tokens.c.digest).where(tokens.c.account_id == account_id)
    surplus = theirs.order_by(tokens.c.expires_at.desc()).offset(TOKENS_PER_ACCOUNT - 1)
    connection.execute(delete(tokens).where(tokens.c.digest.in_(surplus)))
    expires_at = max(now, trusted_time.read(connection, now)) + TOKEN_LIFE_S
    connection.execute(insert(tokens), {"digest": digest, "account_id": account_id, "expires_at": expires_at})


def last_login(connection: Connection) -> int | None:
    expires_at: int | None = connection.scalar(select(func.max(tokens.c.expires_at)))
    return None if expires_at is None else expires_at - TOKEN_LIFE_S


def use_token(connection: Connection, digest: bytes, now: int) -> Account:
    trusted = trusted_time.read(connection, now)
    seen_at = max(now, trusted)  # so the login counts as recent, whichever proves right
    renew = update(tokens).where(tokens.c.digest == digest, or_(tokens.c.expires_at > trusted, OPENS_A_SEAT))
    account_id = connection.scalar(
        renew.values(expires_at=seen_at + TOKEN_LIFE_S).returning(tokens.c.account_id)
    )
    if account_id is None:
        raise Refusal(pb.ERROR_CODE_BAD_TOKEN, "The token is unknown, expired or revoked.")
    account = get(connection, account_id)
    if account.banned_until > now:
        hours = -((now - account.banned_until) // 3600)
        term = f"for {hours} more hours" if hours < 24 * 365 * 50 else "for good"
        raise Refusal(
            pb.ERROR_CODE_BANNED,
            with_reason(f"An admin has banned this account {term}.", account.ban_reason),
            reason=account.ban_reason,
            wait_seconds=account.banned_until - now,
        )
    if account.password_hash is None:
        connection.execute(update(accounts).where(accounts.c.id == account_id).values(guest_seen_at=seen_at))
    return account


def with_reason(message: str, reason: str) -> str:
    return f"{message} The reason: {reason}" if reason else message


def revoke_token(connection: Connection, digest: bytes) -> None:
    connection.execute(delete(tokens).where(tokens.c.digest == digest))


def revoke_tokens(connection: Connection, account_id: int, keep: bytes = b"") -> None:
    """The login code goes first, so that a token which another node is giving for it goes too."""
    connection.execute(delete(login_codes).where(login_codes.c.account_id == account_id))
    log_out_everywhere(connection, account_id, keep)


def log_out_everywhere(connection: Connection, account_id: int, keep: bytes = b"") -> None:
    connection.execute(delete(tokens).where(tokens.c.account_id == account_id, tokens.c.digest != keep))
    connection.execute(update(accounts).where(accounts.c.id == account_id).values(guest_key_digest=None))


def set_password(connection: Connection, account_id: int, password_hash: str) -> None:
    change = update(accounts).where(accounts.c.id == account_id)
    connection.execute(change.values(password_hash=password_hash, guest_seen_at=None))


def _taken(name: str) -> Refusal:
    return Refusal(pb.ERROR_CODE_NAME_TAKEN, f"The name {name} is taken.")


def require_admin(connection: Connection, account_id: int) -> None:
    """Read each time, so that a role revoked on the command line is gone at once."""
    if not get(connection, account_id).admin:
        raise Refusal(pb.ERROR_CODE_NOT_ADMIN, "Only an admin (巫师) may do this.")
