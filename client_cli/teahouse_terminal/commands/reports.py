"""What an admin reads to keep watch: players' reports, and each day's figures."""

import re
from collections.abc import Iterator

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_protocol import pb
from teahouse_terminal.i18n import AdminSay, Say, sanitised
from teahouse_terminal.text.columns import in_columns
from teahouse_terminal.text.marks import player_name, quoted
from teahouse_terminal.typed.parsing import Command, normalised
from teahouse_terminal.typed.times import describe_time
from teahouse_terminal.ui.pager import Pager
from teahouse_terminal.ui.screen import Screen

_CLOSED = ("closed", "已结案")
_REPORTS_AT_ONCE = 5
_USUAL_DAYS, _MOST_DAYS = 7, 366


class ReportCommands:
    def __init__(self, client: Client, screen: Screen, pager: Pager) -> None:
        self._admin = client.admin
        self._screen = screen
        self._pager = pager
        self.commands: dict[str, Command] = {
            "reports": self._list,
            "close": self._close,
            "figures": self._figures,
        }

    async def _list(self, word: str) -> None:
        if word and normalised(word) not in _CLOSED:
            raise ClientError(AdminSay.USAGE_REPORTS())

        async def reports(cursor: str) -> tuple[list[Text], str]:
            page = await self._admin.reports(closed=bool(word), cursor=cursor, size=_REPORTS_AT_ONCE)
            return [line for each in page.reports for line in _describe_report(each)], page.next

        heading = AdminSay.CLOSED_REPORTS if word else AdminSay.OPEN_REPORTS
        await self._pager.show([Text(heading(), "bold")], reports)

    async def _close(self, words: str) -> None:
        word, note, *_ = *words.split(maxsplit=1), "", ""
        if not (number := re.fullmatch("#?([1-9][0-9]{0,8}):?", normalised(word))):
            raise ClientError(AdminSay.USAGE_CLOSE())
        await self._admin.close_report(int(number[1]), note)
        self._screen.show(AdminSay.DID_CLOSE(id=number[1]))

    async def _figures(self, word: str) -> None:
        word = normalised(word) or str(_USUAL_DAYS)
        if not (re.fullmatch("[0-9]{1,3}", word) and 0 < (wanted := int(word)) <= _MOST_DAYS):
            raise ClientError(AdminSay.USAGE_FIGURES(most=_MOST_DAYS))
        days: list[pb.DailyFigures.Day] = []
        cursor = ""
        while len(days) < wanted:
            page = await self._admin.daily_figures(cursor=cursor, size=wanted - len(days))
            days += page.days
            if not (cursor := page.next):
                break
        self._screen.show_page(list(_describe_days(days)))


def _describe_report(report: pb.PlayerReport) -> Iterator[Text]:
    reporter, name = player_name(report.reporter), player_name(report.player)
    when = describe_time(report.made_at)
    yield Text(AdminSay.REPORT(id=report.id, when=when, reporter=reporter, name=name), "cyan")
    yield quoted(Text(sanitised(report.text)))
    if report.chat:
        yield Text(AdminSay.REPORT_CHAT(room=report.room_id), "dim")
    for line in report.chat:
        said = Say.CHAT(name=player_name(line.name), text=line.text)
        yield quoted(Text(f"{describe_time(line.said_at)[-5:]} {said}"))
    if report.closed_at:
        closer, when = player_name(report.closed_by), describe_time(report.closed_at)
        yield Text(AdminSay.REPORT_CLOSED(name=closer, when=when, note=report.note))


def _describe_days(days: list[pb.DailyFigures.Day]) -> Iterator[Text]:
    rows = [[day.date, *map(str, (day.players, day.new_accounts, day.games, day.escapes))] for day in days]
    heading, *lines = in_columns(AdminSay.FIGURE_COLUMNS(), rows)
    yield heading
    for day, line in zip(days, lines, strict=True):
        yield line
        if day.winners:
            yield Text(f"  {AdminSay.WINNERS(winners=', '.join(map(_describe_winner, day.winners)))}")


def _describe_winner(winner: pb.DailyFigures.Winner) -> str:
    amounts = Say.SHARE_WITH_COINS if winner.coins else Say.SHARE
    return f"{player_name(winner.name)} {amounts(score=f'{winner.points:+}', coins=f'{winner.coins:+}')}"
