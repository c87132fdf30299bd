"""Players' reports of one another."""

from teahouse_protocol import pb
from teahouse_server.api.request import Request


async def report_player(request: Request, body: pb.ReportPlayer) -> None:
    raise NotImplementedError


async def list_reports(request: Request, body: pb.ListReports) -> None:
    raise NotImplementedError
