"""The benchmark of a large database writes rows past the storage functions, so it must follow the schema."""

import pytest

from teahouse_server.storage import audit
from tests.benchmarks.scale import Database
from tests.support.world import memory_engine


@pytest.mark.slow
def test_its_books_balance():
    filled = Database(memory_engine(), 300)
    filled.run_once()

    with filled.engine.begin() as connection:
        faults = list(audit.discrepancies(connection))
    assert [each for each in faults if "seed" not in each] == []  # its games were never dealt
