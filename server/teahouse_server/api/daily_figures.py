"""Each day's figures, for an admin."""

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_server.api.request import Request
from teahouse_server.storage import admins, daily

DAYS_PER_COMMIT = 7
"""A day is added up from a row for each of its players, and moves must not wait for a whole page."""


async def get_daily_figures(request: Request, body: pb.GetDailyFigures) -> None:
    store, calendar = request.context.store, request.context.calendar
    admin_id, today = request.user.account_id, calendar.day(request.context.epoch())
    paging = request.paging(body.page)
    (after,) = paging.after(1) or (today + 1,)

    def first_day(connection: Connection) -> int:
        admins.require(connection, admin_id)
        return daily.first_day(connection, calendar, today)

    remaining = range(min(today, after - 1), await store.run(first_day) - 1, -1)
    days = remaining[: paging.size]
    page = pb.DailyFigures(next=str(days[-1]) if len(remaining) > len(days) else "")
    for start in range(0, len(days), DAYS_PER_COMMIT):
        page.days.extend(await store.run(daily.figures, calendar, days[start : start + DAYS_PER_COMMIT]))
    request.answer(pb.Reply(daily_figures=page))
