"""How many connections this process can hold, given its limit on open files and its reactor."""

import logging
import os
import sys
from contextlib import suppress

from msgspec.structs import replace

from teahouse_server.net.admission import METRICS_SOCKETS, MOST_EXTRA_SOCKETS, connections_within
from teahouse_server.net.server import CannotServe
from teahouse_server.settings.schema import Settings

log = logging.getLogger(__name__)

SPARE_FILES = 24
"""For the database and its temporary files, certificates, and modules that are imported late."""
POOL_FILES = 10
"""The pipes of the worker processes, besides two for each."""
SELECT_FILES = 512 if sys.platform == "win32" else 1024
"""Python's `select` fails outright past this."""


def fit_to_process(settings: Settings, reactor: object) -> Settings:
    """The settings, with no more connections than can be held. Raises the limit on files if it may."""
    asked = settings.limits.connections
    own = (
        _files_open() + SPARE_FILES + len(settings.listeners) + 2 * (POOL_FILES + settings.limits.workers + 1)
    )
    if settings.metrics.enabled:
        own += 1 + METRICS_SOCKETS
    files = _raise_file_limit(own + asked + MOST_EXTRA_SOCKETS)
    cause = f"the limit of {files} open files; raise it with ulimit -n, or LimitNOFILE under systemd"
    if type(reactor).__name__ == "SelectReactor" and files > SELECT_FILES:
        files, cause = SELECT_FILES, f"select(), which watches {SELECT_FILES} files; for more, use Linux"
    held = connections_within(files - own)
    if held < 1:
        raise CannotServe(f"no connection fits within {cause}")
    if held >= asked:
        log.info("Admitting up to %d connections", asked)
        return settings
    log.warning("Admitting up to %d connections, not %d, because of %s", held, asked, cause)
    return replace(settings, limits=replace(settings.limits, connections=held))


def _files_open() -> int:
    try:
        return len(os.listdir("/dev/fd"))  # noqa: PTH208
    except OSError:  # Windows, where only sockets count
        return 0


def _raise_file_limit(wanted: int) -> int:
    """Returns how many of the files wanted may be open."""
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < 0 or soft >= wanted:
        return wanted
    files = wanted if hard < 0 else min(wanted, hard)
    while files > soft:
        with suppress(ValueError, OSError):  # macOS has a ceiling below the hard limit
            resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
            return files
        files = files * 7 // 8
    return soft
