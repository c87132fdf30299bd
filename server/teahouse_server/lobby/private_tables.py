"""A private table's settings and code."""

import unicodedata
from collections.abc import Callable, Mapping

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.table.game_api import Rules
from teahouse_server.table.room import PRIVATE, Durations, Room, Stakes

CODE_LENGTH = 6
_ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # 32, so a byte maps evenly; no 0, O, 1 or I
_STAKES = range(1, 1001)
_TURNS_MS = range(5000, 600_001)


def new_code(random_bytes: Callable[[int], bytes]) -> str:
    return "".join(_ALPHABET[byte % len(_ALPHABET)] for byte in random_bytes(CODE_LENGTH))


def read_code(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).strip().upper()


def private_room(wish: pb.PrivateTable, games: Mapping[str, Rules]) -> Room:
    rules = games.get(wish.game)
    if rules is None:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, f"The games are: {', '.join(games)}.")
    if wish.late_join and rules.starts_when_ready:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, f"Nobody can join a game of {rules.name} late.")
    durations = (
        Durations(turn=_within("turn_ms", wish.turn_ms, _TURNS_MS) / 1000) if wish.turn_ms else Durations()
    )
    return Room(
        PRIVATE,
        rules.name,
        seats=_within("seats", wish.seats or rules.usual_seats, rules.seat_counts),
        stake=_within("stake", wish.stake or 1, _STAKES),
        stakes=Stakes.NONE,
        bots=True,
        late_join=wish.late_join,
        durations=durations,
    )


def _within(name: str, value: int, allowed: range) -> int:
    if value not in allowed:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, f"{name} must be from {allowed[0]} to {allowed[-1]}.")
    return value
