"""What a run is to do, once the command line has been checked against the server's rooms."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from pathlib import Path

from teahouse_client.errors import ClientError
from teahouse_client.games import game_named
from teahouse_client.load.arguments import CONNECTIONS_PER_S
from teahouse_protocol import pb

_TOO_FEW = (
    "the server has room for only {} such tables; "
    "start it with `teahouse-server serve --load-test`, or lower --tables"
)


class CannotRun(ClientError):
    """The run cannot start. The text says what to do."""


class Stage(IntEnum):
    RAMP_UP = auto()
    MEASURING = auto()
    FINISHING = auto()
    """Games are played out at once, and no more begin."""
    LEAVING = auto()
    """As well, players walk out of any game that lets them go free."""
    OVER = auto()


@dataclass(frozen=True, slots=True)
class Plan:
    servers: tuple[str, ...]
    game: str
    rooms: tuple[str, ...]
    """The tables take these in turn."""
    tables: int
    seats: int
    seconds: float
    think_s: float = 0
    ramp_up_s: float = 0
    wind_down_s: float = 0
    processes: int = 1
    drop_rate: float = 0
    escape_rate: float = 0
    timeout_rate: float = 0
    hints: bool = False
    strategy_file: Path | None = None
    ca: Path | None = None
    seed: int = 0
    max_p50_ms: float | None = None
    max_p99_ms: float | None = None
    cannot_start_reason: str = ""
    """Why the tables cannot all be had. The run is then reported without being made."""


def seats_for(args: argparse.Namespace) -> int:
    return int(args.seats or game_named(args.game).usual_seats)


def make_plan(
    args: argparse.Namespace, servers: Sequence[str], greeting: pb.Greeting, rooms: Sequence[pb.Room]
) -> Plan:
    named = next((room for room in rooms if room.id == args.room and room.starts_when_ready), None)
    seats = named.seats if named and not args.seats else seats_for(args)
    chosen = _choose_rooms(args, seats, greeting.load_test, rooms)
    turn_s = min(room.durations.turn_ms for room in chosen) / 1000
    if args.think >= turn_s:
        raise CannotRun(f"a turn in room {chosen[0].id} runs out after {turn_s:g} s; lower --think")
    one_each = chosen[0].single_table and not greeting.load_test
    return Plan(
        servers=tuple(servers),
        game=args.game,
        rooms=tuple(room.id for room in chosen),
        tables=args.tables,
        seats=seats,
        seconds=args.seconds,
        think_s=args.think,
        ramp_up_s=args.tables * seats / CONNECTIONS_PER_S if args.ramp_up is None else args.ramp_up,
        wind_down_s=args.wind_down,
        processes=min(args.processes, args.tables),
        drop_rate=args.drop_rate,
        escape_rate=args.escape_rate,
        timeout_rate=args.timeout_rate,
        hints=args.hints or args.script is not None,
        strategy_file=args.script,
        ca=args.ca,
        seed=args.seed,
        max_p50_ms=args.max_p50_ms,
        max_p99_ms=args.max_p99_ms,
        cannot_start_reason=_TOO_FEW.format(len(chosen)) if one_each and len(chosen) < args.tables else "",
    )


def _choose_rooms(
    args: argparse.Namespace, seats: int, load_test: bool, rooms: Sequence[pb.Room]
) -> list[pb.Room]:
    playable = [room for room in rooms if room.game == args.game and not room.party]
    suitable = [
        room
        for room in playable
        if args.room in (None, room.id)
        and (room.seats == seats if room.starts_when_ready else room.seats >= seats)
    ]
    if not suitable:
        offered = ", ".join(f"{room.id} ({room.seats} seats)" for room in playable) or "none"
        wanted = f"{args.game} room {args.room!r}" if args.room else f"{args.game} room"
        raise CannotRun(f"the server has no {wanted} for {seats}; party rooms aside, it has {offered}")
    if roomy := [room for room in suitable if load_test or not room.single_table]:
        return [min(roomy, key=lambda room: room.min_coins)]  # a long run would ruin players in a coin room
    return suitable[: args.tables]
