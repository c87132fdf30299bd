"""Reading the `database` setting: a SQLite file, or a PostgreSQL URL."""

import re
from pathlib import Path
from urllib.parse import unquote

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from teahouse_server.settings.database import NOT_A_PATH, URL_FORM, is_connection_string
from teahouse_server.storage.engine.errors import UnusableDatabase

_URL = re.compile(r"(?P<start>[^/]*//(?:[^:/?]*(?::[^@]*)?@)?)(?P<hosts>[^/?]*)(?P<rest>.*)", re.DOTALL)
_HOST = re.compile(r"(?:\[(?P<ipv6>[^\]]+)\]|(?P<name>[^:\[\]]*))(?::(?P<port>[0-9]{0,5}))?")


def is_shared(location: str) -> bool:
    return location.startswith(("postgresql://", "postgres://", "postgresql+psycopg://"))


def postgresql_url(location: str) -> URL:
    """Takes libpq's list of hosts and its escaped socket folder too, which SQLAlchemy wants in the query."""
    malformed = UnusableDatabase(
        f"the database's URL is not of the form {URL_FORM} or postgresql://USER@HOST:PORT,HOST:PORT/NAME; "
        "in a password, write @ as %40"
    )
    parts = _URL.fullmatch(location)
    if parts is None:
        raise malformed
    # Part of a password with a bare @ would be taken for the host, and be quoted in errors.
    if re.match(r"[^=]*@", parts["hosts"] + parts["rest"]) or re.search(r"\?.*password=", parts["start"]):
        raise malformed
    try:
        if not re.search(r"[:\]].*,|,\[|%", parts["hosts"]):
            return make_url(location)
        url = make_url(parts["start"] + parts["rest"])
    except (ArgumentError, ValueError):
        raise malformed from None
    names, ports = [], []
    for each in parts["hosts"].split(","):
        if (host := _HOST.fullmatch(each)) is None:
            raise malformed
        names.append(unquote(host["ipv6"] or host["name"]))
        ports.append(host["port"] or "")
    return url.update_query_dict({"host": ",".join(names), "port": ",".join(ports)})


def sqlite_path(location: str) -> Path:
    """The file that a path or an sqlite:/// URL names."""
    if is_connection_string(location):
        raise UnusableDatabase(f"cannot use the database: {NOT_A_PATH}")
    if "://" not in location:
        return Path(location).expanduser()
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise UnusableDatabase("the database is neither a file path nor a URL") from None
    if url.get_backend_name() != "sqlite" or not url.database:
        if is_shared(location):
            raise UnusableDatabase("this command is for SQLite; on PostgreSQL use pg_dump and pg_restore")
        raise UnusableDatabase("the database must be a file path, sqlite:///PATH or postgresql://…")
    return Path(url.database)


def existing_file(location: str) -> Path:
    path = sqlite_path(location)
    if not path.is_file():
        raise UnusableDatabase(f"there is no database at {path}")
    return path
