"""Players' reports of one another."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from teahouse_protocol import pb
from teahouse_protocol.refusal import because
from teahouse_server.api.request import Request
from teahouse_server.moderation.acts import ClosedReport, Who
from teahouse_server.moderation.order import Order, Outcome
from teahouse_server.storage import accounts as account_store
from teahouse_server.storage.accounts import Standing
from teahouse_server.storage.paging import Paging
from teahouse_server.storage.pruning import BATCH
from teahouse_server.storage.schema import accounts, report_lines, reports
from teahouse_server.validation import check_key, clean_line

OPEN_PER_REPORTER = 10
OPEN_IN_ALL = 5000
LARGEST_PAGE = 20
"""Each report carries its chat."""

_OPEN = reports.c.closed_at.is_(None)


class Said(NamedTuple):
    account_id: int
    text: str
    said_at: int


class Report(NamedTuple):
    reporter_id: int
    key: str
    player_id: int
    text: str
    room_id: str
    made_at: int


def is_made(connection: Connection, reporter_id: int, key: str) -> bool:
    this = select(reports.c.id).where(reports.c.reporter_id == reporter_id, reports.c.key == key)
    return connection.scalar(this) is not None


def add(connection: Connection, report: Report, chat: Sequence[Said]) -> None:
    """Once for each key. Nothing is kept of an account that another node has just deleted."""
    involved = {report.reporter_id, report.player_id, *(line.account_id for line in chat)}
    existing = select(accounts.c.id).where(
        accounts.c.id.in_(involved), accounts.c.standing != Standing.RETIRED
    )
    present = set(connection.scalars(existing.order_by(accounts.c.id).with_for_update(key_share=True)))
    if not present >= {report.reporter_id, report.player_id}:
        raise because(pb.CAUSE_ACCOUNT_DELETED)
    if is_made(connection, report.reporter_id, report.key):
        return
    theirs = reports.c.reporter_id == report.reporter_id
    _check_fewer_open(connection, OPEN_PER_REPORTER, pb.CAUSE_TOO_MANY_OWN_REPORTS, theirs)
    _check_fewer_open(connection, OPEN_IN_ALL, pb.CAUSE_TOO_MANY_REPORTS)
    report_id = connection.scalar(insert(reports).returning(reports.c.id), report._asdict())
    if lines := [
        {"report_id": report_id, "number": number, **line._asdict()}
        for number, line in enumerate(chat)
        if line.account_id in present
    ]:
        connection.execute(insert(report_lines), lines)


def _check_fewer_open(
    connection: Connection, limit: int, cause: pb.Cause.ValueType, *which: ColumnElement[bool]
) -> None:
    counted = select(func.count()).select_from(reports).where(_OPEN, *which)
    if connection.execute(counted).scalar_one() >= limit:
        raise because(cause, limit=limit)


def read(connection: Connection, closed: bool, paging: Paging) -> pb.ReportList:
    reporter, player, closer = accounts.alias(), accounts.alias(), accounts.alias()
    query = (
        select(
            *reports.c["id", "text", "made_at", "room_id", "closed_at", "note"],
            reporter.c.name.label("reporter"),
            player.c.name.label("player"),
            closer.c.name.label("closed_by"),
        )
        .join(reporter, reporter.c.id == reports.c.reporter_id)
        .join(player, player.c.id == reports.c.player_id)
        .outerjoin(closer, closer.c.id == reports.c.closed_by)
        .where(~_OPEN if closed else _OPEN)
    )
    paging = replace(paging, size=min(paging.size, LARGEST_PAGE))
    rows, following = paging.newest_first(connection, query, reports.c.id)
    listing = pb.ReportList(next=following)
    by_id = {row.id: listing.reports.add(**row._asdict()) for row in rows}
    lines = select(report_lines, accounts.c.name).join(accounts).where(report_lines.c.report_id.in_(by_id))
    for line in connection.execute(lines.order_by(report_lines.c.report_id, report_lines.c.number)):
        by_id[line.report_id].chat.add(name=line.name, text=line.text, said_at=line.said_at)
    return listing


async def close(order: Order) -> None:
    report_id, admin_id = order.body.close_report, order.request.user.account_id
    closing = update(reports).where(reports.c.id == report_id, _OPEN).returning(reports.c.player_id)
    closing = closing.values(closed_at=order.context.epoch(), closed_by=admin_id, note=order.body.reason)

    def store(connection: Connection) -> Outcome:
        if report_id >= 2**31 or (player_id := connection.scalar(closing)) is None:
            raise because(pb.CAUSE_NO_SUCH_REPORT, report_id)
        player = account_store.get(connection, player_id)
        if player.standing == Standing.RETIRED:  # their words were kept only for this
            connection.execute(delete(report_lines).filter_by(report_id=report_id, account_id=player_id))
        return Outcome(ClosedReport(Who(player_id, player.name), report_id))

    await order.carry_out(store)


def prune_closed(connection: Connection, before: int) -> int:
    """Drops a batch, as the functions of `pruning` do."""
    old = connection.scalars(select(reports.c.id).where(reports.c.closed_at < before).limit(BATCH)).all()
    connection.execute(delete(report_lines).where(report_lines.c.report_id.in_(old)))
    connection.execute(delete(reports).where(reports.c.id.in_(old)))
    return len(old)


async def report_player(request: Request, body: pb.ReportPlayer) -> None:
    """A muted player may report, since only admins read it."""
    context, user = request.context, request.user
    request.check_registered()
    check_key(body.key)
    body.text = clean_line(body.text, context.limits.post_characters)
    player_id = await context.store.run(_whom_to_report, user.account_id, body)
    if player_id is not None:
        context.rate_limits.take("reports", user.account_id)
        now = context.epoch()
        lines = context.presence.recent_chat.for_report(user.account_id, player_id, user.viewing, now)
        runner = context.tables.runners.get(user.viewing or 0)
        room_id = lines[0].room_id if lines else runner.table.state.room.id if runner else ""
        report = Report(user.account_id, body.key, player_id, body.text, room_id, now)
        chat = [Said(line.chat.account_id, line.chat.text, line.said_at) for line in lines]
        await context.store.run(add, report, chat)
    request.answer(request.done())


def _whom_to_report(connection: Connection, reporter_id: int, body: pb.ReportPlayer) -> int | None:
    """None if this report has been made already."""
    if is_made(connection, reporter_id, body.key):
        return None
    player = account_store.named(connection, body.player)
    if player.id == reporter_id:
        raise because(pb.CAUSE_REPORTING_ONESELF)
    return player.id


async def list_reports(request: Request, body: pb.ListReports) -> None:
    await request.read(account_store.require_admin, request.user.account_id)
    request.answer(pb.Reply(report_list=await request.read(read, body.closed, request.paging(body.page))))
