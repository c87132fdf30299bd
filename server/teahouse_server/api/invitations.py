"""An admin's request for an invitation."""

import logging

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_server.api.request import Request
from teahouse_server.storage import admins, invitations

log = logging.getLogger(__name__)


async def create_invitation(request: Request, body: pb.CreateInvitation) -> None:
    context, admin, now = request.context, request.user, request.context.epoch()
    invitation = invitations.draw_up(body.uses, body.seconds, context.random_bytes)

    def store(connection: Connection) -> None:
        admins.require(connection, admin.account_id)
        invitations.issue(connection, invitation, admin.account_id, now)

    await context.store.run(store)
    log.info("An admin made an invitation", extra={"admin": admin.name, "uses": invitation.uses})
    request.answer(pb.Reply(invitation=invitation))
