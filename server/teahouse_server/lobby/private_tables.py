"""A private table's settings and code."""

import unicodedata
from collections.abc import Callable, Mapping

from teahouse_protocol import pb
from teahouse_protocol.refusal import because, within
from teahouse_server.table.game_api import Rules
from teahouse_server.table.room import PRIVATE, Durations, Room, Stakes

CODE_LENGTH = 6
_ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # 32, so a byte maps evenly; no 0, O, 1 or I
_STAKES = range(1, 1001)
_SHORTEST_TURN_S, _LONGEST_TURN_S = 5, 600


def new_code(random_bytes: Callable[[int], bytes], length: int = CODE_LENGTH) -> str:
    return "".join(_ALPHABET[byte % len(_ALPHABET)] for byte in random_bytes(length))


def read_code(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).strip().upper()


def private_room(wish: pb.PrivateTable, games: Mapping[str, Rules]) -> Room:
    rules = games.get(wish.game)
    if rules is None:
        raise because(pb.CAUSE_UNKNOWN_GAME, wish.game, choices=list(games))
    if wish.late_join and rules.starts_when_ready:
        raise because(pb.CAUSE_NO_LATE_JOINING, rules.name)
    durations = Durations(turn=wish.turn_ms / 1000) if wish.turn_ms else Durations()
    if not _SHORTEST_TURN_S <= durations.turn <= _LONGEST_TURN_S:
        raise because(pb.CAUSE_TURN_OUT_OF_RANGE, needed=_SHORTEST_TURN_S, limit=_LONGEST_TURN_S)
    return Room(
        PRIVATE,
        rules.name,
        seats=within(pb.CAUSE_SEATS_OUT_OF_RANGE, wish.seats or rules.usual_seats, rules.seat_counts),
        stake=within(pb.CAUSE_STAKE_OUT_OF_RANGE, wish.stake or 1, _STAKES),
        stakes=Stakes.NONE,
        bots=True,
        late_join=wish.late_join,
        durations=durations,
    )
