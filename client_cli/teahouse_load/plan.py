"""What a run is to do, once the command line has been checked against the server's rooms."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cached_property
from pathlib import Path

from teahouse_client.errors import ClientError
from teahouse_client.games import game_named
from teahouse_load.arguments import CONNECTIONS_PER_S, Rate, Stage, think_of
from teahouse_protocol import pb

_TOO_FEW = (
    "the server has room for only {} such tables; "
    "start it with `teahouse-server serve --load-test`, or lower --tables"
)


class CannotRun(ClientError):
    """The run cannot start. The text says what to do."""


class Phase(IntEnum):
    RAMP_UP = auto()
    """Tables are opened, or closed, until a stage has its number."""
    MEASURING = auto()
    WIND_DOWN = auto()
    OVER = auto()

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")


@dataclass(frozen=True, slots=True)
class TableKind:
    game: str
    seats: int
    rooms: tuple[str, ...] = ()
    """Its tables take these in turn."""
    weight: int = 1


@dataclass(frozen=True, slots=True)
class Thresholds:
    max_p50_ms: float | None = None
    max_p99_ms: float | None = None
    max_p999_ms: float | None = None
    max_wait_ms: float | None = None
    min_rate: Rate | None = None


@dataclass(frozen=True)
class Plan:
    kinds: tuple[TableKind, ...]
    stages: tuple[Stage, ...]
    """A search has one: the highest load that it may try."""
    search: bool = False
    servers: tuple[str, ...] = ()
    think_s: float = 0
    """The mean."""
    think_spread_s: float = 0
    """To either side of the mean."""
    ramp_up_s: float | None = None
    wind_down_s: float = 0
    processes: int = 1
    drop_rate: float = 0
    escape_rate: float = 0
    timeout_rate: float = 0
    chat_rate: float = 0
    lobby_rate: float = 0
    spectators: int = 0
    hints: bool = False
    strategy_file: Path | None = None
    ca: Path | None = None
    seed: int = 0
    thresholds: Thresholds = Thresholds()
    cannot_start_reason: str = ""
    """Why the tables cannot all be had. The run is then reported without being made."""

    @property
    def tables(self) -> int:
        return max(stage.tables for stage in self.stages)

    @cached_property
    def _order(self) -> list[tuple[TableKind, int]]:
        """Each kind as often as its weight, evenly spread, so that any number of tables keeps the mix."""
        turns = [(kind, turn) for kind in self.kinds for turn in range(kind.weight)]
        return sorted(turns, key=lambda each: (each[1] + 0.5) / each[0].weight)

    def table(self, number: int) -> tuple[TableKind, int]:
        """Its kind, and how many of that kind come before it."""
        rounds, place = divmod(number, len(self._order))
        kind, turn = self._order[place]
        return kind, rounds * kind.weight + turn

    def tables_of(self, kind: TableKind) -> int:
        """At the most."""
        return sum(self.table(number)[0] is kind for number in range(self.tables))

    def connections(self, tables: range) -> int:
        return sum(self.table(number)[0].seats + self.spectators for number in tables)

    def ramp_s(self, tables: range) -> float:
        return self.connections(tables) / CONNECTIONS_PER_S if self.ramp_up_s is None else self.ramp_up_s

    def target_moves_per_s(self, tables: float) -> float | None:
        return tables / self.think_s if self.think_s else None


def tables_text(count: int) -> str:
    return "1 table" if count == 1 else f"{count:,} tables"


def seats_for(game: str, asked: int | None) -> int:
    return asked or game_named(game).usual_seats


def make_plan(args: argparse.Namespace) -> Plan:
    """As far as the command line goes: it has no servers and no rooms yet."""
    think = think_of(args)
    least_s, most_s = think if isinstance(think, tuple) else (think, think)
    stages = tuple(args.stages or [Stage(args.tables, args.seconds or 0)])
    mix = args.mix or {args.game: 1}
    return Plan(
        kinds=tuple(TableKind(game, seats_for(game, args.seats), weight=mix[game]) for game in mix),
        stages=stages,
        search=args.search,
        think_s=(least_s + most_s) / 2,
        think_spread_s=(most_s - least_s) / 2,
        ramp_up_s=args.ramp_up,
        wind_down_s=args.wind_down,
        processes=min(args.processes, max(stage.tables for stage in stages)),
        drop_rate=args.drop_rate,
        escape_rate=args.escape_rate,
        timeout_rate=args.timeout_rate,
        chat_rate=args.chat_rate,
        lobby_rate=args.lobby_rate,
        spectators=args.spectators,
        hints=args.hints or args.script is not None,
        strategy_file=args.script,
        ca=args.ca,
        seed=args.seed,
        thresholds=Thresholds(
            args.max_p50_ms, args.max_p99_ms, args.max_p999_ms, args.max_wait_ms, args.min_rate
        ),
    )


def with_rooms(plan: Plan, args: argparse.Namespace, load_test: bool, rooms: Sequence[pb.Room]) -> Plan:
    named = next((room for room in rooms if room.id == args.room and room.starts_when_ready), None)
    kinds, reason = [], ""
    for kind in plan.kinds:
        seats = named.seats if named and not args.seats else kind.seats
        chosen = _choose_rooms(kind.game, args.room, seats, load_test, rooms)
        turn_s = min(room.durations.turn_ms for room in chosen) / 1000
        if plan.think_s + plan.think_spread_s >= turn_s:
            raise CannotRun(f"a turn in room {chosen[0].id} runs out after {turn_s:g} s; lower --think")
        if chosen[0].single_table and not load_test and len(chosen) < plan.tables_of(kind):
            reason = _TOO_FEW.format(len(chosen))
        kinds.append(replace(kind, seats=seats, rooms=tuple(room.id for room in chosen)))
    return replace(plan, kinds=tuple(kinds), cannot_start_reason=reason)


def _choose_rooms(
    game: str, room_id: str | None, seats: int, load_test: bool, rooms: Sequence[pb.Room]
) -> list[pb.Room]:
    playable = [room for room in rooms if room.game == game and not room.party]
    suitable = [
        room
        for room in playable
        if room_id in (None, room.id)
        and (room.seats == seats if room.starts_when_ready else room.seats >= seats)
    ]
    if not suitable:
        offered = ", ".join(f"{room.id} ({room.seats} seats)" for room in playable) or "none"
        wanted = f"{game} room {room_id!r}" if room_id else f"{game} room"
        raise CannotRun(f"the server has no {wanted} for {seats}; party rooms aside, it has {offered}")
    if roomy := [room for room in suitable if load_test or not room.single_table]:
        return [min(roomy, key=lambda room: room.min_coins)]  # a long run would ruin players in a coin room
    return suitable
