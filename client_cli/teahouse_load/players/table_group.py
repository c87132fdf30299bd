"""The players of one table, and what they share."""

from dataclasses import dataclass, field
from enum import IntEnum, auto
from math import inf
from random import Random
from ssl import SSLContext
from typing import Protocol

from teahouse_client.session import Session
from teahouse_client.strategy import Strategy
from teahouse_load.figures.recorder import Recorder
from teahouse_load.figures.stats import Stats
from teahouse_load.plan import Plan
from teahouse_load.players.checks import check_result
from teahouse_load.players.schedule import Schedule
from teahouse_protocol import pb


@dataclass(slots=True)
class Run:
    """What all the tables of one process share."""

    plan: Plan
    strategy: Strategy
    tls: SSLContext | None = None
    recorder: Recorder = field(default_factory=Recorder)

    @property
    def stats(self) -> Stats:
        return self.recorder.total


class Activity(IntEnum):
    PLAYING = auto()
    FINISHING = auto()
    """The game is played out at once, and no other begins."""
    LEAVING = auto()
    """As well, players walk out of any game that lets them go free."""
    OVER = auto()


class Member(Protocol):
    session: Session

    def act(self) -> None:
        """Does whatever the state of the table now calls for."""


class TableGroup:
    def __init__(self, run: Run, number: int) -> None:
        plan = run.plan
        self.run = run
        self.number = number
        self.kind, earlier = plan.table(number)
        self.room_id = self.kind.rooms[earlier % len(self.kind.rooms)]
        self.activity = Activity.PLAYING
        self.rng = Random(f"{plan.seed}/{number}")
        self.schedule = Schedule(plan.think_s, self.rng, run.recorder, plan.think_spread_s)
        self.members: list[Member] = []
        self.table_id = 0
        self.opener: Member | None = None
        """Has asked for a new table, which the others wait for."""
        self.playing = False
        self.last_message_at = 0.0
        self._counted: list[str] = []  # the last few games

    @property
    def tables(self) -> list[pb.TableSnapshot]:
        """As each seated member last heard of it."""
        return [table for each in self.members if (table := each.session.table) and not each.session.error]

    def wake(self) -> None:
        for member in self.members:
            member.act()

    def on_message(self, now: float) -> None:
        self.last_message_at = now
        if self.schedule.pending:
            self.schedule.delivered(min([table.seq for table in self.tables], default=inf), now)

    def game_seen(self) -> None:
        self.playing = self.playing or self.activity is Activity.PLAYING

    def happens(self, rate: float) -> bool:
        return bool(rate) and self.activity is Activity.PLAYING and self.rng.random() < rate

    def waited(self, since: float, now: float) -> None:
        self.schedule.waited(since, now)

    def game_ended(self, result: pb.GameResult) -> None:
        if result.game.id in self._counted:
            return
        self._counted = [*self._counted[-15:], result.game.id]
        stats = self.run.stats
        check_result(result, stats)
        stats.games += result.ending == pb.ENDING_PLAYED
        stats.escapes += sum(share.escaped for share in result.shares)
