"""What each account has lately heard at tables, kept in memory so that a report can carry it."""

from collections import OrderedDict, deque
from collections.abc import Iterable
from typing import NamedTuple

LINES = 30
LISTENERS = 5000
"""Past this many accounts, the one that has heard nothing for longest is forgotten."""
RECENT_S = 3600


class Line(NamedTuple):
    table_id: int
    room_id: str
    account_id: int
    text: str
    said_at: int


class RecentChat:
    """Kept by listener, so that it outlasts their seat, their connection and the table itself."""

    def __init__(self) -> None:
        self._heard: OrderedDict[int, deque[Line]] = OrderedDict()

    def add(self, line: Line, listeners: Iterable[int]) -> None:
        for account_id in listeners:
            if account_id not in self._heard:
                self._heard[account_id] = deque(maxlen=LINES)
            self._heard[account_id].append(line)
            self._heard.move_to_end(account_id)
        while len(self._heard) > LISTENERS:
            self._heard.popitem(last=False)

    def for_report(self, reporter_id: int, player_id: int, table_id: int | None, now: int) -> list[Line]:
        """From the table where the reporter last heard the player; or else their present or last one."""
        heard = [line for line in self._heard.get(reporter_id, ()) if now - line.said_at <= RECENT_S]
        if theirs := [line for line in heard if line.account_id == player_id]:
            table_id = theirs[-1].table_id
        elif table_id is None and heard:
            table_id = heard[-1].table_id
        return [line for line in heard if line.table_id == table_id]

    def forget(self, account_id: int) -> None:
        """All that an account has said or heard."""
        self._heard.pop(account_id, None)
        for lines in self._heard.values():
            for line in [line for line in lines if line.account_id == account_id]:
                lines.remove(line)
