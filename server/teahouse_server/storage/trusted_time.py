"""The date by which things expire. It follows the system's clock, but not across a leap.

A clock that is wrong looks the same as a server that was off for a long time. So after a leap, either
way, nothing is pruned and tokens expire by the old date, until the clock is put right or the server has
run on it for a week. After a real absence, that week lets players come back.
"""

from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from teahouse_server.storage.schema import counters

LEAP_S = 2 * 86_400
DOUBT_S = 7 * 86_400
CHECK_EVERY_S = 3600

_TRUSTED, _LAST_READING, _DOUBTED = _NAMES = "trusted_time", "last_clock_reading", "seconds_in_doubt"
_READ = select(counters.c.value).where(counters.c.name == _TRUSTED)


class Doubt(NamedTuple):
    leap_s: int
    """Negative if the clock went back."""
    remaining_s: int


def read(connection: Connection, now: int) -> int:
    trusted: int | None = connection.scalar(_READ)
    return now if trusted is None or abs(now - trusted) <= LEAP_S else trusted


def last_reading(connection: Connection) -> int:
    """When a server last ran on this database, to the hour; or 0."""
    return connection.scalar(select(counters.c.value).where(counters.c.name == _LAST_READING)) or 0


def check(connection: Connection, now: int, last_known: int | None) -> Doubt | None:
    """Record the clock's reading. `last_known` stands in for the record before the first."""
    # One node at a time, by a row that is always there.
    connection.execute(select(counters).where(counters.c.name == "table_id").with_for_update(key_share=True))
    stored = {row.name: row.value for row in connection.execute(select(counters))}
    # Only time spent running counts, and only once however many nodes there are.
    ran = min(max(0, now - stored.get(_LAST_READING, now)), CHECK_EVERY_S)
    trusted = stored.get(_TRUSTED, now if last_known is None else last_known) + ran
    doubted = stored.get(_DOUBTED, 0) + ran
    if abs(now - trusted) <= LEAP_S - CHECK_EVERY_S or doubted >= DOUBT_S:
        trusted, doubted = now, 0
    values = {_TRUSTED: trusted, _LAST_READING: now, _DOUBTED: doubted}
    connection.execute(delete(counters).where(counters.c.name.in_(_NAMES)))
    connection.execute(insert(counters), [{"name": name, "value": value} for name, value in values.items()])
    return None if trusted == now else Doubt(now - trusted, DOUBT_S - doubted)
