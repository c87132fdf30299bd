import os

import pytest

from teahouse_server.storage import database
from tests.support.checkout import unavailable
from tests.support.postgresql import Postgres, find_programs
from tests.support.world import World, memory_engine


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not os.environ.get("CI"):
        pytest.skip("slow: .ci/run runs it, and so does CI=true make test")


@pytest.fixture(scope="session")
def postgres():
    if not find_programs():
        unavailable("PostgreSQL is not installed")
    with Postgres() as postgres:
        postgres.migrated = postgres.new_database()
        with database.for_server(postgres.migrated):
            pass
        yield postgres


@pytest.fixture
def shared_url(postgres):
    return postgres.new_database(like=postgres.migrated)


@pytest.fixture
def engine(request):
    """SQLite, and PostgreSQL too for a test marked `on_both_databases`."""
    if getattr(request, "param", "sqlite") == "sqlite":
        yield memory_engine()
    else:
        with database.for_server(request.getfixturevalue("shared_url")) as engine:
            yield engine


@pytest.fixture
def world(engine):
    """A server with the default rooms. Whatever a test does, the books must balance and nothing crash."""
    world = World(engine=engine)
    yield world
    assert world.audit() == []
    assert world.context.counters.faults == 0
    world.context.store.close()
