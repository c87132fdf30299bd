"""What is particular to PostgreSQL: connecting, and filling it from a SQLite database."""

from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, select
from sqlalchemy.exc import ArgumentError

from teahouse_server.storage.engine.errors import UnusableDatabase
from teahouse_server.storage.engine.location import postgresql_url

_MIGRATION_LOCK = 0x7EA0000
# A frozen node must not keep its locks past its lease, and no commit may be answered before it is on disk.
_SERVER_OPTIONS = "-c idle_in_transaction_session_timeout=4s -c synchronous_commit=on"
_TIMEOUTS = {"connect_timeout": 5, "keepalives_idle": 5, "keepalives_interval": 1, "tcp_user_timeout": 10_000}


def engine(location: str, isolation: str = "READ COMMITTED", *, for_server: bool = True) -> Engine:
    try:
        url = postgresql_url(location).set(drivername="postgresql+psycopg")
        if _has_several_hosts(url) and "target_session_attrs" not in url.query:  # pass over the standbys
            url = url.update_query_dict({"target_session_attrs": "read-write"})
        options = f"{_SERVER_OPTIONS if for_server else ''} {url.query.get('options', '')}"
        made = create_engine(
            url,
            connect_args=_TIMEOUTS | {"options": options, "client_encoding": "UTF8"},
            isolation_level=isolation,
            hide_parameters=True,
            pool_size=1,
        )
    except ImportError:
        raise UnusableDatabase("PostgreSQL needs an extra: in a clone, pip install '.[postgresql]'") from None
    except (ArgumentError, ValueError):
        raise UnusableDatabase("the database's URL is not of the form postgresql://USER@HOST/NAME") from None
    event.listen(made, "do_executemany", _execute_as_one)
    return made


def _has_several_hosts(url: URL) -> bool:
    return "," in ",".join(url.normalized_query.get("host", [url.host or ""]))


def _execute_as_one(cursor: Any, statement: str, rows: Any, _context: Any) -> bool:
    """psycopg would send the rows one by one in a pipeline, where no timeout ends a frozen node's locks."""
    from psycopg import ClientCursor

    with ClientCursor(cursor.connection) as writer:
        script = ";".join(writer.mogrify(statement, row) for row in rows)
    cursor.execute(script, prepare=False)
    return True


def exclude_other_migrations(connection: Connection) -> None:
    connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
    connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
