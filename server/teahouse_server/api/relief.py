"""The day's relief (救济金)."""

from teahouse_protocol import pb
from teahouse_server.api.request import Request


async def claim_relief(request: Request, body: pb.ClaimRelief) -> None:
    raise NotImplementedError
