"""Telling a mistyped connection string from a file's path, before it becomes a file's name."""

import re

URL_FORM = "postgresql://USER@HOST/NAME"

_KEYWORDS = "host|hostaddr|port|user|dbname|service|sslmode|passfile|server|database"
_CONNECTION_STRING = re.compile(
    rf"""
    ^[\s'"]* ({_KEYWORDS}) \s*=   # libpq's and ODBC's key=value pairs
    | [\s;] (host|dbname) \s*=
    | (^|[\s;?&'"]) (password|sslpassword|pwd) \s*=
    | ^[\s'"]* postgres(ql)? (\+\w+)? (:|//)          # a URL that lacks part of its ://
    | ^[^/\\:]{{2,}} : .* @                           # or all of its scheme; one letter is a drive
    | ^[^/\\:]{{2,}} : \d{{1,5}} (/[^/\\]*)? $            # HOST:PORT, perhaps with USER@ and /NAME
    | ^[^/\\]+ @ (\[ | [^/\\]+ (/[^/\\]*)? (?<!\.db) (?<!\.sqlite) (?<!\.sqlite3) $)  # USER@HOST/NAME
    """,
    re.IGNORECASE | re.VERBOSE,
)

NOT_A_PATH = (
    f"it looks like a connection string, not a file's path. For PostgreSQL write {URL_FORM}, "
    "and put the password in ~/.pgpass. For a file of that very name write sqlite:///PATH"
)
"""It never quotes the setting, which may hold a password."""


def is_connection_string(location: str) -> bool:
    return "://" not in location and _CONNECTION_STRING.search(location) is not None
