"""Requests about accounts."""

from base64 import b32encode, urlsafe_b64encode
from collections.abc import Callable
from functools import partial
from itertools import count

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.passwords import check_length
from teahouse_server.api.rate_limits import HEAVY, USUAL
from teahouse_server.api.request import Call, Context
from teahouse_server.api.validation import check_key, clean_name
from teahouse_server.lobby.visitor import Visitor
from teahouse_server.storage import accounts, results, seats
from teahouse_server.storage.accounts import Account, Standing
from teahouse_server.table.state import Visibility

TOKEN_BYTES = 32
SHORTEST_GUEST_KEY = 16

_visits = count(1)

_Identify = Callable[[Connection, bytes, int], Account]
"""Finds or makes the account, given the token's digest and the time."""


async def login(call: Call, request: pb.Login) -> None:
    caller, context = call.caller, call.context
    if caller.visitor is not None:
        raise Refusal(pb.ERROR_CODE_ALREADY_LOGGED_IN, "This connection is logged in already.")
    new_token = urlsafe_b64encode(context.random_bytes(TOKEN_BYTES)).rstrip(b"=").decode()
    identify: _Identify
    match request.WhichOneof("method"):
        case "guest":
            if request.guest.key:
                check_key(request.guest.key, shortest=SHORTEST_GUEST_KEY)
            name = clean_name(request.guest.name) if request.guest.name else _guest_name(context)
            context.rate_limits.take("accounts_per_address", caller.address)
            identify = partial(_new_guest, name, request.guest)
        case "password":
            identify = partial(
                _known, await _check_password(call, request.password.name, request.password.password)
            )
        case "token":
            identify, new_token = accounts.use_token, ""
        case _:
            raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "Login needs a guest, a token or a password.")
    digest = accounts.token_digest(new_token or request.token)
    visit = next(_visits)
    check_in = partial(context.venue.check_in, visit=visit, address=caller.address)
    account, missed, seated = await context.store.run(_enter, identify, check_in, digest, context.epoch())
    if seated and account.id not in context.lobby.floor.seated:  # it lost its seat during that commit
        account, missed, _ = await context.store.run_until_stored(
            _enter, accounts.use_token, check_in, digest, context.epoch()
        )
    if not caller.open:
        if older := context.lobby.online.get(account.id):
            older.visit = visit  # it stays the account's one connection
        else:
            context.venue.check_out(account.id, visit)
        return
    audience = Visibility.TEST if account.standing == Standing.TEST else Visibility.PUBLIC
    caller.visitor, caller.token_digest = (
        Visitor(account.id, account.name, caller.link, audience, caller.address, account.muted_until, visit),
        digest,
    )
    caller.welcomed_through = missed[-1][0] if missed else 0 if account.escaped_from else None
    welcome = pb.Welcome(
        account=account_message(context, account),
        token=new_token,
        escaped_from=account.escaped_from or "",
        missed=[result for _, result in missed],
    )
    context.lobby.arrive(caller.visitor, pb.Reply(id=call.id, welcome=welcome))


def _guest_name(context: Context) -> str:
    return "Guest-" + b32encode(context.random_bytes(5)).decode().lower()


async def _check_password(call: Call, name: str, password: str) -> Account:
    """Every attempt is charged beforehand, so that many at once gain nothing, and a right one refunded."""
    context = call.context
    charges = {
        "wrong_passwords_per_address": call.caller.address,
        "wrong_passwords_per_name": accounts.name_key(name)[:64],
    }
    call.charge(HEAVY - USUAL)
    for rate, key in charges.items():
        context.rate_limits.take(rate, key)
    wrong = False
    try:
        account = await context.store.run(accounts.find, name)
        if await context.passwords.verify(account.password_hash if account else None, password) and account:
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


def _new_guest(name: str, guest: pb.Login.Guest, connection: Connection, digest: bytes, now: int) -> Account:
    account_id = accounts.create_guest(connection, name, guest.key, guest.test, now)
    accounts.issue_token(connection, account_id, digest, now)
    return accounts.use_token(connection, digest, now)


def _known(checked: Account, connection: Connection, digest: bytes, now: int) -> Account:
    _check_unchanged(connection, checked)
    accounts.issue_token(connection, checked.id, digest, now)
    return accounts.use_token(connection, digest, now)


def _enter(
    connection: Connection,
    identify: _Identify,
    check_in: Callable[[Connection, Account], None],
    digest: bytes,
    now: int,
) -> tuple[Account, list[tuple[int, pb.GameResult]], bool]:
    account = identify(connection, digest, now)
    check_in(connection, account)
    return account, results.untold(connection, account.id), seats.is_seated(connection, account.id)


async def register(call: Call, request: pb.Register) -> None:
    context = call.context
    name = clean_name(request.name) if request.name else ""
    password_hash = await context.passwords.hash(request.password)
    account = await context.store.run(accounts.register, call.visitor.account_id, name, password_hash)
    call.visitor.name = account.name
    context.lobby.floor.amend(account.id, name=account.name)
    call.answer(pb.Reply(account=account_message(context, account)))


async def change_password(call: Call, request: pb.ChangePassword) -> None:
    check_length(request.new_password)
    checked = await _check_password(call, call.visitor.name, request.old_password)
    password_hash = await call.context.passwords.hash(request.new_password)
    await call.context.store.run(_change_password, checked, password_hash, call.caller.token_digest)
    call.answer(call.done())


def _change_password(connection: Connection, checked: Account, password_hash: str, keep_token: bytes) -> None:
    _check_unchanged(connection, checked)
    accounts.set_password(connection, checked.id, password_hash, keep_token)


async def get_account(call: Call, _: pb.GetAccount) -> None:
    account = await call.context.store.run(accounts.get, call.visitor.account_id)
    call.answer(pb.Reply(account=account_message(call.context, account)))


async def logout(call: Call, request: pb.Logout) -> None:
    if request.everywhere:
        await call.context.store.run(accounts.revoke_tokens, call.visitor.account_id)
    else:
        await call.context.store.run(accounts.revoke_token, call.caller.token_digest)
    call.caller.leave(call.context)
    call.answer(call.done())
    call.caller.visitor = None


def account_message(context: Context, account: Account) -> pb.Account:
    return pb.Account(
        id=account.id,
        name=account.name,
        registered=account.password_hash is not None,
        points=account.points,
        coins=account.coins,
        title=context.title(account.points),
        admin=account.admin,
    )
