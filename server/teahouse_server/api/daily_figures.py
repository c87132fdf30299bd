"""Each day's figures, for an admin."""

from teahouse_protocol import pb
from teahouse_server.api.request import Request


async def get_daily_figures(request: Request, body: pb.GetDailyFigures) -> None:
    raise NotImplementedError
