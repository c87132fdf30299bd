import pytest
from sqlalchemy.exc import DBAPIError, IntegrityError

from teahouse_server.storage.engine.failures import Cause, cause_of
from teahouse_server.storage.engine.prepared import Prepared
from tests.support.postgresql import on_both_databases

pytestmark = on_both_databases

ADD = Prepared("INSERT INTO daily_keys (day, key) VALUES (:day, :key)")
READ = Prepared("SELECT day, key FROM daily_keys WHERE day >= :day ORDER BY day")


def test_rows_are_written_and_read(engine):
    with engine.begin() as connection:
        assert ADD.run(connection, {"day": 1, "key": b"\0"}) == []
        ADD.run_each(connection, [{"day": 2, "key": b"b"}, {"day": 3, "key": b"c"}])
        ADD.run_each(connection, [])
    with engine.begin() as connection:
        assert READ.run(connection, {"day": 1}) == [(1, b"\0"), (2, b"b"), (3, b"c")]


@pytest.mark.parametrize("many", [False, True])
def test_a_first_statement_begins_a_transaction(engine, many):
    row = {"day": 1, "key": b"a"}
    with engine.connect() as connection:
        ADD.run_each(connection, [row]) if many else ADD.run(connection, row)
        connection.rollback()
        assert READ.run(connection, {"day": 1}) == []


@pytest.mark.parametrize("many", [False, True])
def test_a_failure_is_sqlalchemys_and_shows_no_value(engine, many):
    engine.hide_parameters = True  # as the server's engines have it
    row = {"day": 1, "key": b"secret"}
    with engine.connect() as connection:
        ADD.run(connection, row)
        with pytest.raises(IntegrityError, match="INSERT INTO daily_keys") as caught:
            ADD.run_each(connection, [row, row]) if many else ADD.run(connection, row)
    assert "secret" not in str(caught.value)


def test_a_missing_table_is_blamed_on_the_statement(engine):
    with pytest.raises(DBAPIError, match="nowhere") as caught, engine.begin() as connection:
        Prepared("SELECT 1 FROM nowhere").run(connection, {})
    assert cause_of(caught.value) is Cause.STATEMENT
