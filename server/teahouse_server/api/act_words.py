"""Admins' acts in words, for the log. Each names one account at most, so that its deletion finds the name."""

import time

from teahouse_protocol import pb
from teahouse_server.days import DAY_S
from teahouse_server.table import inputs
from teahouse_server.table.table import Table

FOR_GOOD_S = 50 * 365 * DAY_S
_UNITS = (("day", DAY_S), ("hour", 3600), ("minute", 60), ("second", 1))


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def term(seconds: int) -> str:
    """Such as "for 1 day 12 hours"."""
    if seconds >= FOR_GOOD_S:
        return "for good"
    parts = []
    for unit, length in _UNITS:
        number, seconds = divmod(seconds, length)
        if number:
            parts.append(count(number, unit))
    return "for " + " ".join(parts)


def moved(amount: int, noun: str, player: str) -> str:
    return (
        f"gave {player} {count(amount, noun)}" if amount > 0 else f"took {count(-amount, noun)} from {player}"
    )


def in_rooms(place: pb.Place) -> str:
    return f"in {place.room_id}" if place.HasField("room_id") else "everywhere"


def at_table(cause: inputs.Input, table: Table) -> str:
    """With the room, game and player, since the numbers of a table and a seat will soon mean nothing."""
    match cause:
        case inputs.Begin():
            what = "began a game"
        case inputs.Move(seat=seat):
            what = f"skipped {table.seat(seat).player.name}"
        case inputs.PutOut(seat=seat):
            what = f"put out {table.seat(seat).player.name}"
        case inputs.Stop():
            what = "stopped the game"
        case inputs.Void():
            what = "voided the game"
        case inputs.AutoPlay(on=on):
            what = f"turned auto-play {'on' if on else 'off'}"
        case _:
            raise ValueError(f"no admin's act is a {type(cause).__name__}")
    game = "" if table.match is None else f", game {table.match.info.id}"
    return f"{what} at table {table.state.id} ({table.state.room.id}{game})"


def reversal(summary: pb.Reversal, player: str, since: int, unrecovered_coins: int) -> str:
    figures = f"{summary.points:+} points, {summary.coins:+} coins{', more left' if summary.more else ''}"
    when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(since))
    words = f"reversed {count(summary.games, 'game')} ({figures}) of {player} since {when}"
    return f"{words}, with {count(unrecovered_coins, 'coin')} not recovered" if unrecovered_coins else words
