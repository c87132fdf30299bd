"""Checking what an organiser chose, and the room that follows from it."""

from collections.abc import Mapping

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because, within
from teahouse_protocol.tournament import ALLOWED, LONGEST_NAME, ROOM_PREFIX, USUAL
from teahouse_server.runtime.days import DAY_S
from teahouse_server.table.game_api import Rules
from teahouse_server.table.room import Durations, Policies, Room, Stakes
from teahouse_server.validation import clean_line

MOST_DAYS_AHEAD = 30
_SLOW_CLOCK_S = 120
"""A start that is no further past than this means now."""


def checked(wish: pb.Tournament.Setup, games: Mapping[str, Rules], now: int) -> pb.Tournament.Setup:
    """With the usual values filled in."""
    try:
        name = clean_line(wish.name.strip(), LONGEST_NAME)
    except Refusal as refusal:
        refusal.field = "name"
        raise
    choices = [each for each, rules in games.items() if rules.can_be_duplicate]
    if wish.game not in choices:
        raise because(pb.CAUSE_NOT_A_DUPLICATE_GAME, wish.game, choices=choices, field="game")
    if wish.starts_at and not now - _SLOW_CLOCK_S <= wish.starts_at <= now + MOST_DAYS_AHEAD * DAY_S:
        raise because(pb.CAUSE_BAD_START_TIME, limit=MOST_DAYS_AHEAD, field="starts_at")
    rules = games[wish.game]
    setup = pb.Tournament.Setup(
        name=name,
        game=wish.game,
        seats=within(
            pb.CAUSE_SEATS_OUT_OF_RANGE, wish.seats or rules.usual_seats, rules.seat_counts, "seats"
        ),
        starts_at=wish.starts_at,
        bots_allowed=wish.bots_allowed,
        listed=wish.listed,
    )
    for field, allowed in ALLOWED.items():
        value = getattr(wish, field) or USUAL[field]
        setattr(setup, field, within(pb.CAUSE_TOURNAMENT_SETTING, value, allowed, field))
    return setup


def room_id(tournament_id: int) -> str:
    """Not the code: results show their room to anyone."""
    return f"{ROOM_PREFIX}{tournament_id}"


def room_of(tournament_id: int, code: str, setup: pb.Tournament.Setup, rules: Rules) -> Room:
    return Room(
        room_id(tournament_id),
        setup.game,
        setup.seats,
        stakes=Stakes.NONE,
        policies=Policies(
            no_escapes=True, auto_play_allowed=True, seats_assigned=True, duplicate=True, event_code=code
        ),
        durations=Durations(turn=setup.turn_seconds),
        clocks={name: min(seconds, setup.turn_seconds) for name, seconds in rules.clocks.items()},
    )
