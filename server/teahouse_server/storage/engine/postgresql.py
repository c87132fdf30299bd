"""What is particular to PostgreSQL: connecting, and migrating one node at a time."""

import os
import re
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, select
from sqlalchemy.exc import ArgumentError

from teahouse_server.storage.engine.errors import UnusableDatabase
from teahouse_server.storage.engine.location import postgresql_url

_MIGRATION_LOCK = 0x7EA0000
_LOCAL_HOST = re.compile(r"localhost|127(\.\d+){3}|::1|[/@].*")
"""Loopback, or a Unix socket's folder."""
# A frozen node must not keep its locks past its lease, and no commit may be answered before it is on disk.
_SERVER_OPTIONS = "-c idle_in_transaction_session_timeout=4s -c synchronous_commit=on"
_TIMEOUTS = {"connect_timeout": 5, "keepalives_idle": 5, "keepalives_interval": 1, "tcp_user_timeout": 10_000}


def engine(location: str, isolation: str = "READ COMMITTED", *, for_server: bool = True) -> Engine:
    try:
        url = postgresql_url(location).set(drivername="postgresql+psycopg")
        if len(_hosts(url)) > 1 and "target_session_attrs" not in url.query:  # pass over the standbys
            url = url.update_query_dict({"target_session_attrs": "read-write"})
        if _is_remote(url) and "sslmode" not in url.query and "PGSSLMODE" not in os.environ:
            url = url.update_query_dict({"sslmode": "require"})  # libpq would fall back to plain text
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


def _hosts(url: URL) -> list[str]:
    """As libpq finds them."""
    query, environment = url.normalized_query, os.environ
    addresses = ",".join(query.get("hostaddr", [environment.get("PGHOSTADDR", "")]))
    return (addresses or ",".join(query.get("host", [url.host or environment.get("PGHOST", "")]))).split(",")


def _is_remote(url: URL) -> bool:
    """A service's host is in a file of libpq's, and may be anywhere."""
    by_service = "service" in url.query or "PGSERVICE" in os.environ
    return not all(_LOCAL_HOST.fullmatch(host) if host else not by_service for host in _hosts(url))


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
