import pytest

from teahouse_server.settings.schema import Mode
from tests.support.world import World


@pytest.fixture
def world(engine):
    """A development server, so that dice can be fixed. The books must balance and nothing crash."""
    world = World(engine=engine, mode=Mode(development=True))
    yield world
    assert (world.audit(), world.context.counters.faults) == ([], 0)
    world.context.store.close()
