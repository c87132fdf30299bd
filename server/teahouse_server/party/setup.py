"""Checking what an organiser has set up, and the settings that it gives each table."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from teahouse_protocol import pb
from teahouse_protocol.party import FINAL, MOST_TABLES, USUAL_QUANTITIES, room_id
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.settings.rooms import PARTY_POLICIES
from teahouse_server.table.room import Durations, Room, Stakes
from teahouse_server.validation import clean_line, name_key, visible

SEATS = range(2, 21)
TABLES = range(1, MOST_TABLES + 1)
LONGEST_NAME, LONGEST_TABLE_NAME, LONGEST_PRIZE_NAME, LONGEST_URL = 30, 12, 20, 200

_DURATIONS = Durations(turn=15, offline=3, grace=86_400)
"""A guest who locks their phone an hour before the game keeps their seat, and holds nobody up."""


class RankRule(NamedTuple):
    cake: str
    """Its field in Bobing.Cakes."""
    most: int
    """More would take well over a thousand rolls."""


RANKS = {
    pb.Party.RANK_YIXIU: RankRule("yixiu", 200),
    pb.Party.RANK_ERJU: RankRule("erju", 100),
    pb.Party.RANK_SIJIN: RankRule("sijin", 50),
    pb.Party.RANK_SANHONG: RankRule("sanhong", 50),
    pb.Party.RANK_DUITANG: RankRule("duitang", 20),
    pb.Party.RANK_ZHUANGYUAN: RankRule("zhuangyuan", 10),
    pb.Party.RANK_FINAL: RankRule("zhuangyuan", 10),
}


def checked(wish: pb.Party.Setup, before: pb.Party.Setup, last_table: int) -> tuple[pb.Party.Setup, int]:
    """Returns the set-up in its normal form, with new tables numbered, and the last number used."""
    setup = pb.Party.Setup(
        name=_line("name", wish.name, LONGEST_NAME, required=True),
        prizes=_prizes(wish),
        door_code=read_door_code(wish.door_code),
        page_url=visible(wish.page_url).strip(),
    )
    if not re.fullmatch(r"([^\W_]{3,16})?", setup.door_code):
        raise because(pb.CAUSE_BAD_DOOR_CODE_FORM, field="door_code", needed=3, limit=16)
    if len(setup.page_url) > LONGEST_URL or not re.fullmatch(
        r"(https?://[^\s#?/]+(/[^\s#?]*)?)?", setup.page_url
    ):
        raise because(pb.CAUSE_BAD_PAGE_URL, field="page_url")
    _line("page_url", setup.page_url, LONGEST_URL)
    _within("tables", len(wish.tables), TABLES)
    unclaimed = {table.number for table in before.tables}
    for place, table in enumerate(wish.tables, 1):
        name = _line(f"tables.{place}.name", table.name, LONGEST_TABLE_NAME)
        if name and any(name_key(name) == name_key(other.name) for other in setup.tables):
            raise because(pb.CAUSE_TABLE_NAME_TAKEN, name, field=f"tables.{place}.name")
        if table.number and table.number not in unclaimed:
            raise because(pb.CAUSE_BAD_TABLE_NUMBER, table.number, field=f"tables.{place}.number")
        unclaimed.discard(table.number)
        last_table += not table.number
        seats = _within(f"tables.{place}.seats", table.seats, SEATS)
        setup.tables.add(number=table.number or last_table, name=name, seats=seats)
    if last_table >= FINAL:
        raise because(pb.CAUSE_TABLE_NUMBERS_USED_UP, limit=FINAL - 1)
    return setup, last_table


def read_door_code(typed: str) -> str:
    return unicodedata.normalize("NFKC", visible(typed)).strip().upper()


def _prizes(wish: pb.Party.Setup) -> Iterator[pb.Party.Prize]:
    given = {prize.rank: prize for prize in wish.prizes}
    if len(given) < len(wish.prizes) or given.keys() - RANKS.keys():
        raise because(pb.CAUSE_BAD_PRIZE_RANKS, field="prizes")
    for (rank, rule), usual in zip(RANKS.items(), USUAL_QUANTITIES, strict=True):
        prize = given.get(rank, pb.Party.Prize(quantity=usual))
        name = _line(f"prizes.{rank}.name", prize.name, LONGEST_PRIZE_NAME)
        quantity = _within(f"prizes.{rank}.quantity", prize.quantity, range(rule.most + 1))
        yield pb.Party.Prize(rank=rank, name=name, quantity=quantity)


def _line(field: str, typed: str, longest: int, *, required: bool = False) -> str:
    if not (required or visible(typed).strip()):
        return ""
    try:
        return clean_line(visible(typed, keep_marks=True).strip(), longest)
    except Refusal as refusal:
        refusal.field, refusal.message = field, f"{field}: {refusal.message}"
        raise


def _within(field: str, number: int, allowed: range) -> int:
    if number not in allowed:
        message = f"{field} must be from {allowed[0]} to {allowed[-1]}."
        raise Refusal(pb.ERROR_CODE_OUT_OF_RANGE, message, needed=allowed[0], limit=allowed[-1], field=field)
    return number


# Tables


def all_tables(setup: pb.Party.Setup) -> dict[int, pb.Party.Setup.Table]:
    final = pb.Party.Setup.Table(number=FINAL, seats=SEATS[-1])
    return {table.number: table for table in (*setup.tables, final)}


def room_of(setup: pb.Party.Setup, table: pb.Party.Setup.Table) -> Room:
    """Anyone may sit down during a game, as far as the table knows: the party decides who does."""
    final = table.number == FINAL
    options = {"final": int(final)} | {f"count_{rule.cake}": 0 for rule in RANKS.values()}
    for prize in setup.prizes:
        if (prize.rank == pb.Party.RANK_FINAL) == final:
            options[f"count_{RANKS[prize.rank].cake}"] = prize.quantity
    return Room(
        room_id(table.number),
        "bobing",
        table.seats,
        "王中王" if final else table.name or f"{setup.name} {table.number}",
        stakes=Stakes.NONE,
        single_table=True,
        late_join=True,
        policies=replace(PARTY_POLICIES, seats_assigned=True),
        durations=_DURATIONS,
        options=options,
    )
