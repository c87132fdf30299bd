import pytest

from tests.support.world import World


@pytest.fixture
def world():
    world = World()
    yield world
    assert (world.audit(), world.context.counters.faults) == ([], 0)
