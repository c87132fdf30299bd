"""What each account has lately heard at tables, kept in memory for its return and for its reports."""

import math
from collections import OrderedDict, deque
from collections.abc import Collection, Iterator
from copy import copy
from typing import NamedTuple

from teahouse_protocol import pb

LINES = 30
LISTENERS = 5000
"""Past this many accounts, the one that has heard nothing for longest is forgotten."""
RECENT_S = 3600
IDS_PER_S = 100_000


class Line(NamedTuple):
    chat: pb.Chat
    room_id: str
    said_at: int


class RecentChat:
    """Kept by listener, so that it outlasts their seat, their connection and the table itself."""

    def __init__(self) -> None:
        self._heard: OrderedDict[int, deque[Line]] = OrderedDict()
        self._missed_from: dict[int, int] = {}
        """By account, the id of the first line that it was offline for."""
        self._last_id = 0

    def new_id(self, now: int) -> int:
        """They go on rising after a restart, too."""
        self._last_id = max(self._last_id + 1, now * IDS_PER_S)
        return self._last_id

    def add(self, line: Line, listeners: Collection[int], offline: Collection[int]) -> None:
        for account_id in offline:
            self._missed_from.setdefault(account_id, line.chat.id)
        for account_id in (*listeners, *offline):
            if account_id not in self._heard:
                self._heard[account_id] = deque(maxlen=LINES)
            self._heard[account_id].append(line)
            self._heard.move_to_end(account_id)
        while len(self._heard) > LISTENERS:
            self._missed_from.pop(self._heard.popitem(last=False)[0], None)

    def retell(self, account_id: int, table_id: int, now: int) -> Iterator[pb.Chat]:
        missed_from = self._missed_from.pop(account_id, math.inf)
        for line in self._recent(account_id, now):
            if line.chat.table_id == table_id:
                chat = copy(line.chat)
                chat.missed = chat.id >= missed_from
                yield chat

    def _recent(self, account_id: int, now: int) -> list[Line]:
        return [line for line in self._heard.get(account_id, ()) if now - line.said_at <= RECENT_S]

    def for_report(self, reporter_id: int, player_id: int, table_id: int | None, now: int) -> list[Line]:
        """From the table where the reporter last heard the player; or else their present or last one."""
        heard = self._recent(reporter_id, now)
        if theirs := [line for line in heard if line.chat.account_id == player_id]:
            table_id = theirs[-1].chat.table_id
        elif table_id is None and heard:
            table_id = heard[-1].chat.table_id
        return [line for line in heard if line.chat.table_id == table_id]

    def forget(self, account_id: int) -> None:
        """All that an account has said or heard."""
        self._heard.pop(account_id, None)
        self._missed_from.pop(account_id, None)
        for lines in self._heard.values():
            for line in [line for line in lines if line.chat.account_id == account_id]:
                lines.remove(line)
