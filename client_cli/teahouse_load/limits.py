"""The limits that a load test runs into, the server's and this machine's, and what to do about each."""

import errno
import sys
from contextlib import suppress
from http import HTTPStatus

from websockets.exceptions import ConnectionClosed, InvalidStatus

from teahouse_client.errors import Unreachable
from teahouse_load.plan import CannotRun
from teahouse_protocol import pb

SPARE_FILES = 64
LIFT_LIMITS = "start the server with `teahouse-server serve --load-test`, or lower --tables"
MORE_FILES = "raise the limit with `ulimit -n` (or LimitNOFILE under systemd), or lower --tables"

_REFUSALS = {"ERROR_CODE_RATE_LIMITED", "ERROR_CODE_LIMIT_REACHED", "ERROR_CODE_TABLE_FULL"}
_CLOSES = {"CLOSE_CODE_FLOODING", "CLOSE_CODE_SERVER_FULL", "CLOSE_CODE_TOO_MANY_CONNECTIONS"}


def advice_on_refusal(code: int, message: str) -> str | None:
    if any(number == code and name in _REFUSALS for name, number in pb.ErrorCode.items()):
        return f"the server refused: {message.rstrip('.')}; {LIFT_LIMITS}"
    return None


def advice_on_close(code: int | None) -> str | None:
    for name, number in pb.CloseCode.items():
        if number == code and name in _CLOSES:
            return f"the server closed a link with {name}; {LIFT_LIMITS}"
    return None


def advice_on_dial(error: Unreachable) -> str | None:
    match error.__cause__:
        case InvalidStatus(response=response) if response.status_code in (
            HTTPStatus.TOO_MANY_REQUESTS,
            HTTPStatus.SERVICE_UNAVAILABLE,
        ):
            return f"the server turned a connection away with HTTP {response.status_code}; {LIFT_LIMITS}"
        case ConnectionClosed(rcvd=close) if close:
            return advice_on_close(close.code)
        case OSError(errno=errno.EMFILE | errno.ENFILE):
            return f"the driver has run out of file descriptors; {MORE_FILES}"
        case OSError(errno=errno.EADDRNOTAVAIL):
            return (
                "this machine has run out of ports; add --server addresses, or lower --tables or --drop-rate"
            )
    return None


def may_be_an_outage(error: Unreachable) -> bool:
    """HTTP 503 is also what a proxy says while the server behind it restarts."""
    cause = error.__cause__
    return isinstance(cause, InvalidStatus) and cause.response.status_code == HTTPStatus.SERVICE_UNAVAILABLE


def reserve_files(connections: int) -> None:
    """Raises the limit on open files, for this process and those that it starts."""
    if sys.platform != "win32":
        import resource

        needed = connections + SPARE_FILES
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # Room to spare if possible, as a connection that was cut may close after its successor has opened.
        for wanted in (2 * needed, hard, needed):
            if soft == resource.RLIM_INFINITY or soft >= wanted >= needed:
                return
            if wanted >= needed:
                with suppress(ValueError, OSError):
                    resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                    return
        raise CannotRun(
            f"{connections} connections need {needed} file descriptors in one process, "
            f"and this system allows {max(soft, hard)}; {MORE_FILES}"
        )
