"""Downloading and deleting an account."""

from teahouse_protocol import pb
from teahouse_server.api.admin_act import Act
from teahouse_server.api.request import Request


async def get_account_data(request: Request, body: pb.GetAccountData) -> None:
    raise NotImplementedError


async def delete_account(request: Request, body: pb.DeleteAccount) -> None:
    raise NotImplementedError


async def delete_player(act: Act) -> None:
    raise NotImplementedError
