"""Log records, Twisted's included, as plain or JSON lines on standard error. `extra` gives their fields."""

import json
import logging
import sys
from datetime import UTC, datetime
from typing import Any

from twisted.logger import (
    FilteringLogObserver,
    LogEvent,
    LogLevel,
    LogLevelFilterPredicate,
    PredicateResult,
    STDLibLogObserver,
    globalLogBeginner,
)

from teahouse_server.runtime.output import Unblocked
from teahouse_server.settings.schema import Log, LogFormat

log = logging.getLogger(__name__)

_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "asctime"}


def start_logging(settings: Log) -> None:
    sys.stderr = Unblocked(sys.stderr)  # for what Python itself prints there, too
    handler = logging.StreamHandler()
    handler.setFormatter(Lines(settings.format))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("teahouse_server").setLevel(settings.level.upper())
    # Below errors, Autobahn reports each misbehaving client, in the client's own words.
    predicates: list[Any] = [LogLevelFilterPredicate(LogLevel.error), _demote_tls_failure]
    errors = FilteringLogObserver(STDLibLogObserver(), predicates)
    globalLogBeginner.beginLoggingTo([errors], redirectStandardIO=False)


def _demote_tls_failure(event: LogEvent) -> Any:
    """Autobahn calls it an error, but any port scanner or distrustful client causes one."""
    text = str(event.get("log_format"))
    if not text.startswith("SSL error: "):
        return PredicateResult.maybe
    log.debug("A client's TLS failed", extra={"reason": text.removeprefix("SSL error: ")})
    return PredicateResult.no


class Lines(logging.Formatter):
    """Only a record's first line starts at the margin, and no control character survives."""

    def __init__(self, style: LogFormat) -> None:
        super().__init__()
        self._json = style is LogFormat.JSON

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        fields = {name: value for name, value in vars(record).items() if name not in _BUILT_IN}
        trace = self.formatException(record.exc_info) if record.exc_info else ""
        if self._json:
            head = {"time": time, "level": record.levelname.lower(), "message": record.getMessage()}
            return json.dumps(head | fields | ({"traceback": trace} if trace else {}), default=str)
        pairs = (f"{name}={value!r}" for name, value in fields.items())
        lines = [" ".join([time, record.levelname, record.getMessage(), *pairs]), *trace.splitlines()]
        return "\n    ".join(map(_printable, lines))


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
