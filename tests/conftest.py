import pytest

from tests.world import World


@pytest.fixture
def world():
    """A server with the default rooms. Whatever a test does, the books must balance and nothing crash."""
    world = World()
    yield world
    assert world.audit() == []
    assert world.lobby.services.counters.faults == 0
