"""Players' reports of one another."""

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.request import Request
from teahouse_server.storage import accounts, admins, reports
from teahouse_server.validation import check_key, check_line


async def report_player(request: Request, body: pb.ReportPlayer) -> None:
    """A muted player may report, since only admins read it."""
    context, user = request.context, request.user
    request.check_registered()
    check_key(body.key)
    check_line(body.text, context.limits.post_characters)
    player_id = await context.store.run(_whom_to_report, user.account_id, body)
    if player_id is not None:
        context.rate_limits.take("reports", user.account_id)
        now = context.epoch()
        lines = context.presence.recent_chat.for_report(user.account_id, player_id, user.viewing, now)
        runner = context.tables.runners.get(user.viewing or 0)
        room_id = lines[0].room_id if lines else runner.table.state.room.id if runner else ""
        report = reports.Report(user.account_id, body.key, player_id, body.text, room_id, now)
        chat = [reports.Said(line.account_id, line.text, line.said_at) for line in lines]
        await context.store.run(reports.add, report, chat)
    request.answer(request.done())


def _whom_to_report(connection: Connection, reporter_id: int, body: pb.ReportPlayer) -> int | None:
    """None if this report has been made already."""
    if reports.is_made(connection, reporter_id, body.key):
        return None
    player = accounts.named(connection, body.player)
    if player.id == reporter_id:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "You cannot report yourself.")
    return player.id


async def list_reports(request: Request, body: pb.ListReports) -> None:
    await request.read(admins.require, request.user.account_id)
    request.answer(
        pb.Reply(report_list=await request.read(reports.read, body.closed, request.paging(body.page)))
    )
