"""Players' reports of one another."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.storage import accounts as account_store
from teahouse_server.storage.accounts import Account, Standing
from teahouse_server.storage.paging import Paging
from teahouse_server.storage.pruning import BATCH
from teahouse_server.storage.schema import accounts, report_lines, reports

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
        raise Refusal(pb.ERROR_CODE_NOT_FOUND, "That account no longer exists.")
    if is_made(connection, report.reporter_id, report.key):
        return
    theirs = reports.c.reporter_id == report.reporter_id
    _check_fewer_open(connection, OPEN_PER_REPORTER, "You have", theirs)
    _check_fewer_open(connection, OPEN_IN_ALL, "The server has")
    report_id = connection.scalar(insert(reports).returning(reports.c.id), report._asdict())
    if lines := [
        {"report_id": report_id, "number": number, **line._asdict()}
        for number, line in enumerate(chat)
        if line.account_id in present
    ]:
        connection.execute(insert(report_lines), lines)


def _check_fewer_open(connection: Connection, limit: int, who_has: str, *which: ColumnElement[bool]) -> None:
    if (
        connection.execute(select(func.count()).select_from(reports).where(_OPEN, *which)).scalar_one()
        >= limit
    ):
        raise Refusal(
            pb.ERROR_CODE_LIMIT_REACHED,
            f"{who_has} {limit} open reports; wait until an admin has closed some.",
            limit=limit,
        )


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


def close(connection: Connection, report_id: int, admin_id: int, note: str, now: int) -> Account:
    """Returns the player whom it is about."""
    closing = update(reports).where(reports.c.id == report_id, _OPEN).returning(reports.c.player_id)
    closing = closing.values(closed_at=now, closed_by=admin_id, note=note)
    if report_id >= 2**31 or (player_id := connection.scalar(closing)) is None:
        raise Refusal(pb.ERROR_CODE_NOT_FOUND, f"There is no open report {report_id}.")
    return account_store.get(connection, player_id)


def prune_closed(connection: Connection, before: int) -> int:
    """Drops a batch, as the functions of `pruning` do."""
    old = connection.scalars(select(reports.c.id).where(reports.c.closed_at < before).limit(BATCH)).all()
    connection.execute(delete(report_lines).where(report_lines.c.report_id.in_(old)))
    connection.execute(delete(reports).where(reports.c.id.in_(old)))
    return len(old)
