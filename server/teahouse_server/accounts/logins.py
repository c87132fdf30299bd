"""Logging in and out, registering, and changing a password."""

from base64 import b32encode, urlsafe_b64encode
from collections.abc import Callable
from functools import partial
from itertools import count

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.accounts import invitations, login_codes
from teahouse_server.accounts.passwords import Passwords, check_length
from teahouse_server.api.account_messages import account_message
from teahouse_server.api.rate_limits import HEAVY, USUAL
from teahouse_server.api.request import Context, Request
from teahouse_server.lobby import notices
from teahouse_server.lobby.presence import OnlineUser
from teahouse_server.party import names as party_names
from teahouse_server.settings.schema import Access
from teahouse_server.storage import accounts, news, results, seats
from teahouse_server.storage.accounts import Account, Standing
from teahouse_server.table.state import Visibility
from teahouse_server.validation import ReservedNames, check_key, clean_name, name_key

TOKEN_BYTES = 32
SHORTEST_KEY = 16

_login_numbers = count(1)

_Identify = Callable[[Connection, bytes, int], Account]
"""Finds or makes the account, given the token's digest and the time."""


async def login(passwords: Passwords, reserved: ReservedNames, request: Request, body: pb.Login) -> None:
    client, context = request.client, request.context
    if client.user is not None:
        raise Refusal(pb.ERROR_CODE_ALREADY_LOGGED_IN, "This connection is logged in already.")
    new_token = urlsafe_b64encode(context.random_bytes(TOKEN_BYTES)).rstrip(b"=").decode()
    identify = await _identification(passwords, reserved, request, body)
    if body.HasField("token"):
        new_token = ""
    digest, number = accounts.token_digest(new_token or body.token), next(_login_numbers)
    announce = partial(context.deployment.register_login, number=number)
    account, missed, seated = await context.store.run(_enter, identify, announce, digest, context.epoch())
    if body.HasField("code"):
        context.rate_limits.refund("wrong_codes_per_address", client.address)
    if seated and account.id not in context.presence.seats:  # it lost its seat during that commit
        account, missed, _ = await context.store.run_until_stored(
            _enter, accounts.use_token, announce, digest, context.epoch()
        )
    if not request.still_connected:
        if account.id in context.presence.online:  # the older one stays the account's connection
            context.presence.renumber_login(account.id, number)
        else:
            context.deployment.user_left(account.id, number)
        return
    visibility = Visibility.TEST if account.standing == Standing.TEST else Visibility.PUBLIC
    own_address = client.address
    if client.claimed_address is not None:
        own_address = client.claimed_address or f"#{account.id}"
    client.user = OnlineUser(
        account.id,
        account.name,
        client.socket,
        visibility,
        client.address,
        account.muted_until,
        number,
        account.admin,
        account.mute_reason,
        token_digest=digest,
        wants_hints=body.hints,
        own_address=own_address,
    )
    client.registered = account.password_hash is not None
    client.declared_bot = account.declared_bot
    welcome = news.for_welcome(account, context.epoch())
    welcome.missed.extend(result for _, result in missed)
    client.user.has_been_told, client.welcomed_through = (
        welcome.ByteSize() > 0,
        missed[-1][0] if missed else 0,
    )
    welcome.MergeFrom(pb.Welcome(account=account_message(account), token=new_token))
    context.seating.log_in(client.user, pb.Reply(id=request.id, welcome=welcome))


async def _identification(
    passwords: Passwords, reserved: ReservedNames, request: Request, body: pb.Login
) -> _Identify:
    context = request.context
    match body.WhichOneof("method"):
        case "guest":
            if body.guest.key:
                check_key(body.guest.key, shortest=SHORTEST_KEY)
            name = clean_name(body.guest.name) if body.guest.name else _guest_name(context)
            reserved.check(name)
            request.charge(USUAL)
            context.rate_limits.take("accounts_per_address", request.client.address)
            if body.guest.name:
                await party_names.free(context, name)
            return partial(_new_guest, name, body.guest, context.access)
        case "password":
            name, password = body.password.name, body.password.password
            find = partial(accounts.find, name=name)
            return partial(_known, await check_password(passwords, request, name, find, password))
        case "token":
            context.rate_limits.take("logins_per_token", accounts.token_digest(body.token))
            return accounts.use_token
        case "code":
            if body.code.key:
                check_key(body.code.key, shortest=SHORTEST_KEY)
            request.charge(USUAL)
            context.rate_limits.take("logins_per_token", accounts.token_digest(body.code.code))
            context.rate_limits.take("wrong_codes_per_address", request.client.address)  # refunded if right
            password_hash = None
            if body.code.new_password:
                request.charge(HEAVY - USUAL)
                password_hash = await passwords.hash(body.code.new_password)
            return partial(_with_code, body.code, password_hash)
    raise because(pb.CAUSE_FIELD_MISSING, field="method")


def _guest_name(context: Context) -> str:
    return "Guest-" + b32encode(context.random_bytes(5)).decode().lower()


async def check_password(
    passwords: Passwords,
    request: Request,
    name: str,
    find: Callable[[Connection], Account | None],
    password: str,
) -> Account:
    """Every attempt is charged beforehand, so that many at once gain nothing, and a right one refunded."""
    context = request.context
    charges = {
        "wrong_passwords_per_address": request.client.address,
        "wrong_passwords_per_name": name_key(name)[:64],
    }
    request.charge(HEAVY - USUAL)
    for rate, key in charges.items():
        context.rate_limits.take(rate, key)
    wrong = False
    try:
        account = await context.store.run(find)
        stored = account.password_hash if account else None
        urgent = account is not None and account.id in context.presence.offline_seats
        if await passwords.verify(stored, password, urgent=urgent) and account:
            return account
        wrong = True
        raise _bad_credentials()
    finally:
        if not wrong:
            for rate, key in charges.items():
                context.rate_limits.refund(rate, key)


def _check_unchanged(connection: Connection, checked: Account) -> None:
    if accounts.get(connection, checked.id).password_hash != checked.password_hash:
        raise _bad_credentials()  # it changed while the old one was being checked


def _bad_credentials() -> Refusal:
    return Refusal(pb.ERROR_CODE_BAD_CREDENTIALS, "No registered account has this name and password.")


def _new_guest(
    name: str, guest: pb.Login.Guest, access: Access, connection: Connection, digest: bytes, now: int
) -> Account:
    if (account_id := accounts.repeated_guest(connection, guest.key, now)) is None:
        if access.needs_invitation:
            invitations.use(connection, guest.invitation, now)
        standing = Standing.TEST if guest.test else Standing.BOT if guest.bot else Standing.PLAYER
        account_id = accounts.create_guest(connection, name, guest.key, standing, now)
    accounts.issue_token(connection, account_id, digest, now)
    return accounts.use_token(connection, digest, now)


def _known(checked: Account, connection: Connection, digest: bytes, now: int) -> Account:
    _check_unchanged(connection, checked)
    accounts.issue_token(connection, checked.id, digest, now)
    return accounts.use_token(connection, digest, now)


def _with_code(
    code: pb.Login.Code, password_hash: str | None, connection: Connection, digest: bytes, now: int
) -> Account:
    account_id = login_codes.use(connection, code.code, code.key, password_hash, now)
    accounts.issue_token(connection, account_id, digest, now)
    return accounts.use_token(connection, digest, now)


def _enter(
    connection: Connection,
    identify: _Identify,
    announce: Callable[[Connection, int], None],
    digest: bytes,
    now: int,
) -> tuple[Account, list[tuple[int, pb.GameResult]], bool]:
    account = identify(connection, digest, now)
    announce(connection, account.id)
    return account, results.untold(connection, account.id), seats.is_seated(connection, account.id)


async def register(
    passwords: Passwords, reserved: ReservedNames, request: Request, body: pb.Register
) -> None:
    context = request.context
    name = clean_name(body.name) if body.name else ""
    if name not in ("", request.user.name) and not request.user.admin:
        reserved.check(name)
    password_hash = await passwords.hash(body.password)
    renamed = notices.Renamed(request.user.account_id, name) if name else None

    def store(connection: Connection) -> Account:
        party_names.check_may_rename(connection, request.user.account_id, name)
        account = accounts.register(connection, request.user.account_id, name, password_hash)
        if renamed is not None:
            context.deployment.broadcast(connection, renamed)
        return account

    account = await context.store.run(store)
    request.client.registered = True
    if renamed is not None:
        notices.apply(renamed, context.presence, context.tables)
    request.answer(pb.Reply(account=account_message(account)))


async def change_password(passwords: Passwords, request: Request, body: pb.ChangePassword) -> None:
    check_length(body.new_password)
    own = partial(accounts.get, account_id=request.user.account_id)
    checked = await check_password(passwords, request, request.user.name, own, body.old_password)
    password_hash = await passwords.hash(body.new_password)
    await request.context.store.run(_change_password, checked, password_hash, request.user.token_digest)
    request.answer(request.done())


def _change_password(connection: Connection, checked: Account, password_hash: str, keep_token: bytes) -> None:
    _check_unchanged(connection, checked)
    accounts.set_password(connection, checked.id, password_hash)
    accounts.revoke_tokens(connection, checked.id, keep_token)


async def get_account(request: Request, _: pb.GetAccount) -> None:
    account = await request.read(accounts.get, request.user.account_id)
    request.answer(pb.Reply(account=account_message(account)))


async def logout(request: Request, body: pb.Logout) -> None:
    if body.everywhere:
        await request.context.store.run(accounts.revoke_tokens, request.user.account_id)
    else:
        await request.context.store.run(accounts.revoke_token, request.user.token_digest)
    request.context.seating.log_out(request.user)
    request.answer(request.done())
    request.client.user = None
