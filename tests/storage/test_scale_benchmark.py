"""The benchmark of a large database writes rows past the storage functions, so it must follow the schema."""

from teahouse_server.storage import audit
from tests.benchmarks.scale import House
from tests.world import memory_engine


def test_its_database_is_one_that_play_could_have_made():
    house = House(memory_engine(), 300)
    house.visit()

    with house.engine.begin() as connection:
        assert list(audit.faults(connection)) == []
