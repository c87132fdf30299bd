"""A world on a SQLite file, which outlasts it."""

from contextlib import contextmanager
from itertools import count

from teahouse_server.storage import database
from tests.support.world import World

SEEDS = count(1)


@contextmanager
def serving(path):
    with database.for_server(str(path)) as engine:
        world = World(engine=engine, seed=next(SEEDS))
        yield world
        assert (world.audit(), world.context.counters.faults) == ([], 0)
        world.crash()


def returns(world, token):
    client = world.connect()
    client.log_in(token=token)
    return client
