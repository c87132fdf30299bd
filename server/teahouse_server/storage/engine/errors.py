"""Saying why a database cannot be used, without its password."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL
from sqlalchemy.exc import DBAPIError


class UnusableDatabase(Exception):
    """The database cannot be used, for the reason given."""


def without_password(location: str) -> str:
    return re.sub(r"(?i)(password=)[^&]*", r"\1***", re.sub(r"(://[^:/@]*:).*@", r"\1***@", location))


@contextmanager
def explained(path: Path | URL, task: str = "") -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error, OSError) as error:
        cause = getattr(error, "orig", None) or getattr(error, "strerror", None) or error
        task = task or f"use the database {without_password(str(path))}"
        raise UnusableDatabase(f"cannot {task}: {' '.join(str(cause).split())}") from None
