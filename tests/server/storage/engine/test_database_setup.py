"""A mistake in naming or creating the database is named at the start, with its remedy."""

import re
import shutil
import socket
import sqlite3
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from teahouse_server.settings.errors import SettingsError
from teahouse_server.storage import database
from teahouse_server.storage.engine import postgresql
from teahouse_server.storage.engine.errors import UnusableDatabase
from teahouse_server.storage.engine.location import postgresql_url, sqlite_path
from tests.support.checkout import read_manual, require_program
from tests.support.real.processes import free_port
from tests.support.released import write_schema
from tests.support.settings import parse
from tests.support.world import World

MANUAL = read_manual("operating.md")


def refusal(location, opening=database.for_server):
    with pytest.raises(UnusableDatabase) as raised, opening(location):
        pass
    assert "hunter2" not in str(raised.value)
    return str(raised.value)


def create(postgres, name, options):
    engine = postgresql.engine(postgres.migrated.rpartition("/")[0] + "/postgres", "AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE template0 {options}")
    engine.dispose()
    return f"postgresql://tea@127.0.0.1:{postgres.port}/{name}"


@pytest.mark.parametrize(
    "location",
    [
        "host=127.0.0.1 user=tea password=hunter2 dbname=tea",
        "application_name=tea password = hunter2/x",
        "dbname=tea",
        "Host=db;Username=tea;Password=hunter2",
        "postgresql:/tea:hunter2@db/tea",
        "postgresql//tea:hunter2@db/tea",
        "tea:hunter2@db/tea",
        "db/tea?password=hunter2",
    ],
)
def test_a_connection_string_is_never_taken_for_a_file(location, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for opening in (database.for_server, database.for_command):
        assert "write postgresql://USER@HOST/NAME" in refusal(location, opening)
    with pytest.raises(SettingsError, match=r"^database: it looks like a connection string") as raised:
        parse(f"database = '{location}'")
    assert "hunter2" not in str(raised.value)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("path", ["a=b.db", "/srv/host=a/t.db", r"C:\me@home\t.db", "postgres.db", "a b.db"])
def test_an_odd_path_is_still_a_path(path):
    assert sqlite_path(path) == Path(path)


@pytest.mark.parametrize(
    ("hosts", "names", "ports"),
    [
        ("h1:5432,h2:5433", "h1,h2", "5432,5433"),
        ("h1:5433,h2", "h1,h2", "5433,"),
        ("[::1]:1,[::2]:2", "::1,::2", "1,2"),
        ("%2Frun%2Fpostgresql", "/run/postgresql", ""),
    ],
)
def test_hosts_are_read_as_libpq_reads_them(hosts, names, ports):
    url = postgresql_url(f"postgresql://tea:a,b%40@{hosts}/tea?sslmode=require")
    assert (url.username, url.password, url.database) == ("tea", "a,b@", "tea")
    assert url.query == {"host": names, "port": ports, "sslmode": "require"}


@pytest.mark.parametrize(
    "rest", ["tea:x@hunter2@db/tea", "tea:x@hunter2/y@db/tea", "db:1/tea?password=x@hunter2", "a:x,b:y/tea"]
)
def test_a_malformed_url_is_not_quoted(rest):
    with pytest.raises(UnusableDatabase, match="not of the form") as raised:
        postgresql_url(f"postgresql://{rest}")
    assert "hunter2" not in str(raised.value)


def test_the_second_host_is_used_when_the_first_is_down(shared_url):
    with socket.socket() as down:
        down.bind(("127.0.0.1", 0))
        url = shared_url.replace("@", f"@127.0.0.1:{down.getsockname()[1]},")
        with database.for_server(url) as engine:
            assert World(engine=engine).guest().id == 1
            assert engine.url.query["target_session_attrs"] == "read-write"


def test_an_old_sqlite_is_refused_before_any_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    for opening in (database.for_server, database.for_command):
        assert "has SQLite 3.34.1, and Teahouse needs 3.35" in refusal(str(tmp_path / "t.db"), opening)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_another_encoding_is_refused_unless_the_database_is_in_use(postgres, encoding, caplog):
    url = create(postgres, encoding.lower(), f"ENCODING '{encoding}'")
    cause, _, remedy = refusal(url).partition("create it again with: ")
    assert f"encoding is {encoding}" in cause
    assert f"`{remedy}`" in MANUAL
    write_schema(url)
    with database.for_server(url):
        assert "encoding is not UTF8" in caplog.text


def test_a_user_who_does_not_own_the_database_is_told_so(postgres):
    url = postgres.new_database()
    engine = postgresql.engine(url)
    with engine.begin() as connection:
        connection.exec_driver_sql("CREATE ROLE lodger LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    engine.dispose()
    said = refusal(url.replace("tea@", "lodger:hunter2@"))
    assert re.match("permission denied for schema public; .* createdb --owner USER", said)


@contextmanager
def pgbouncer(postgres, setting):
    port = free_port()
    settings = postgres.folder / "pgbouncer.ini"
    settings.write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=tea\n[pgbouncer]\nauth_type = any\n"
        f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n{setting}\n"
    )
    with subprocess.Popen(
        [shutil.which("pgbouncer"), "-q", settings], user=postgres.folder.owner()
    ) as pooler:
        try:
            for _ in range(200):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.025)
            yield port
        finally:
            pooler.kill()


@pytest.mark.parametrize("setting", ["", "pool_mode = transaction\nignore_startup_parameters = options"])
def test_through_pgbouncer_the_operator_is_told_to_connect_directly(postgres, shared_url, setting):
    require_program("pgbouncer")
    with pgbouncer(postgres, setting) as port:
        said = refusal(shared_url.replace(f":{postgres.port}/", f":{port}/"))
    assert re.search("PgBouncer.*connect directly", said)


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_new_database_is_logged_as_new_once(kind, request, tmp_path, caplog):
    location = str(tmp_path / "t.db")
    if kind == "postgresql":
        location = request.getfixturevalue("postgres").new_database().replace("tea@", "tea:hunter2@")
    caplog.set_level("INFO", "teahouse_server")
    caplog.clear()
    for _ in range(2):
        with database.for_server(location):
            pass
    assert [(each.message, each.database.replace("+psycopg", "")) for each in caplog.records] == [
        ("Created a new database, with no accounts", location.replace("hunter2", "***"))
    ]


def test_a_postgresql_elsewhere_is_not_spoken_to_in_plain_text_unless_the_url_says_so(shared_url):
    elsewhere = shared_url.replace("127.0.0.1", "127.1")  # the same server, under a name not known as local
    with pytest.raises(UnusableDatabase, match="offers no TLS; set ssl = on"), database.for_server(elsewhere):
        pass
    with database.for_server(f"{elsewhere}?sslmode=disable") as engine:
        assert World(engine=engine).guest().id == 1
