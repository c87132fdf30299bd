"""Invitations to a server that needs them."""

from teahouse_protocol import pb
from teahouse_server.api.request import Request


async def create_invitation(request: Request, body: pb.CreateInvitation) -> None:
    raise NotImplementedError
