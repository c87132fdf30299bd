"""An admin's request for an invitation."""

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_server.api.admin_act import log_to_operator
from teahouse_server.api.request import Request
from teahouse_server.storage import admins, invitations


async def create_invitation(request: Request, body: pb.CreateInvitation) -> None:
    context, admin, now = request.context, request.user, request.context.epoch()
    invitation = invitations.draw_up(body.uses, body.seconds, context.random_bytes)

    def store(connection: Connection) -> str:
        admins.require(connection, admin.account_id)
        return invitations.issue(connection, invitation, admin.account_id, now)

    log_to_operator(admin.name, await context.store.run(store))
    request.answer(pb.Reply(invitation=invitation))
