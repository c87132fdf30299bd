"""How a party's tables are numbered and named, and what a new party begins with."""

import secrets

from teahouse_protocol import facts, pb
from teahouse_protocol.refusal import Refusal

_FACTS = facts.read("party")
ROOM_PREFIX: str = _FACTS["room_prefix"]
FINAL: int = _FACTS["final_table"]
MOST_TABLES: int = _FACTS["most_tables"]
USUAL_SEATS: int = _FACTS["usual_seats"]
USUAL_QUANTITIES: list[int] = _FACTS["usual_quantities"]
"""By rank, from the lowest."""


def room_id(number: int) -> str:
    return f"{ROOM_PREFIX}{number}"


def table_number(room: str) -> int | None:
    """None for a room that is not the party's."""
    return int(room.removeprefix(ROOM_PREFIX)) if room.startswith(ROOM_PREFIX) else None


def new_door_code() -> str:
    return f"{secrets.randbelow(10**6):06}"


def bad_door_code() -> Refusal:
    return Refusal(pb.ERROR_CODE_BAD_DOOR_CODE, "The party's door code is missing or wrong.")
