"""Invitations: codes that open new accounts on a server that needs them."""

from base64 import b32encode
from collections.abc import Callable

from sqlalchemy import Connection, delete, func, insert, or_, select, update

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.api.request import Request
from teahouse_server.moderation import act_log
from teahouse_server.moderation.acts import Invited
from teahouse_server.runtime.days import DAY_S
from teahouse_server.storage import accounts
from teahouse_server.storage.schema import invitations
from teahouse_server.validation import name_key

CODE_BYTES = 10
MOST_USES = 1000
USUAL_DAYS, MOST_DAYS = 7, 365
MOST_OPEN = 1000


def draw_up(uses: int, seconds: int, random_bytes: Callable[[int], bytes]) -> pb.Invitation:
    """0 stands for the usual figure."""
    for field, value, most in (("uses", uses, MOST_USES), ("seconds", seconds, MOST_DAYS * DAY_S)):
        if not 0 <= value <= most:
            raise Refusal(
                pb.ERROR_CODE_OUT_OF_RANGE,
                f"An invitation opens 1 to {MOST_USES} accounts, and lasts up to {MOST_DAYS} days.",
                needed=1,
                limit=most,
                field=field,
            )
    code = b32encode(random_bytes(CODE_BYTES)).decode().lower()
    return pb.Invitation(code=code, uses=uses or 1, seconds=seconds or USUAL_DAYS * DAY_S)


def issue(connection: Connection, invitation: pb.Invitation, admin_id: int | None, now: int) -> None:
    spent = or_(invitations.c.expires_at <= now, invitations.c.uses_left == 0)
    connection.execute(delete(invitations).where(spent))
    if connection.execute(select(func.count()).select_from(invitations)).scalar_one() >= MOST_OPEN:
        raise because(pb.CAUSE_TOO_MANY_INVITATIONS, limit=MOST_OPEN)
    row = {
        "digest": _digest(invitation.code),
        "uses_left": invitation.uses,
        "expires_at": now + invitation.seconds,
    }
    connection.execute(insert(invitations), row)
    act_log.add(connection, admin_id, Invited(invitation.uses), now)


def withdraw_all(connection: Connection, now: int) -> None:
    connection.execute(delete(invitations))
    act_log.add(connection, None, Invited(0), now)


def use(connection: Connection, code: str, now: int) -> None:
    usable = update(invitations).where(
        invitations.c.digest == _digest(code), invitations.c.expires_at > now, invitations.c.uses_left > 0
    )
    if not connection.execute(usable.values(uses_left=invitations.c.uses_left - 1)).rowcount:
        cause = (
            "This one is unknown, used up or expired; ask an admin for another" if code else "Ask an admin"
        )
        raise Refusal(pb.ERROR_CODE_INVITATION_NEEDED, f"A new account here needs an invitation. {cause}.")


def _digest(code: str) -> bytes:
    """People type these, in any case and width."""
    return accounts.token_digest("".join(filter(str.isalnum, name_key(code))))


async def create_invitation(request: Request, body: pb.CreateInvitation) -> None:
    context, admin, now = request.context, request.user, request.context.epoch()
    invitation = draw_up(body.uses, body.seconds, context.random_bytes)

    def store(connection: Connection) -> None:
        accounts.require_admin(connection, admin.account_id)
        issue(connection, invitation, admin.account_id, now)

    await context.store.run(store)
    act_log.tell_operator(admin.name, Invited(invitation.uses))
    request.answer(pb.Reply(invitation=invitation))
