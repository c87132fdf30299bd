"""An admin's questions about accounts."""

from teahouse_protocol import pb
from teahouse_server.api.request import Request


async def find_accounts(request: Request, body: pb.FindAccounts) -> None:
    raise NotImplementedError


async def inspect_account(request: Request, body: pb.InspectAccount) -> None:
    raise NotImplementedError
