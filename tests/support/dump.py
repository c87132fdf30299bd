"""Looking for a name in all that a database holds."""

from base64 import b64encode
from json import dumps

from google.protobuf.text_encoding import CEscape
from sqlalchemy import inspect, text

from teahouse_server.accounts import eraser
from teahouse_server.app import upkeep_of
from teahouse_server.settings.schema import Retention


def encodings(name):
    raw = name.encode()
    yield from (raw, raw.lower(), raw.hex().encode(), raw.hex().upper().encode())
    yield from (dumps(name)[1:-1].encode(), CEscape(raw, as_utf8=False).encode())
    for skipped in range(3):  # base64 spells it by where it begins
        whole = raw[skipped:]
        yield b64encode(whole[: len(whole) // 3 * 3])


def holds(data, *names):
    return any(form in data for name in names for form in encodings(name))


def places(world, *names):
    """The tables of the database that hold any of these names."""
    with world.engine.begin() as connection:
        return {
            table
            for table in inspect(connection).get_table_names()
            for row in connection.execute(text(f'SELECT * FROM "{table}"')).all()
            for value in row
            if holds(value if isinstance(value, bytes) else str(value).encode(), *names)
        }


def erase(*worlds, seconds=3 * eraser.EVERY_S):
    """Run these servers' upkeep for a while."""
    upkeep = [upkeep_of(world.context, Retention()) for world in worlds]
    for each in upkeep:
        each.start()
    worlds[0].wait(seconds)
    for each in upkeep:
        each.stop()
