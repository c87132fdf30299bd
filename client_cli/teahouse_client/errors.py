"""What can go wrong on the way to the server. What the server itself refuses is a `Refusal`."""

from collections.abc import Mapping
from enum import Enum, unique
from typing import Any, Self

from teahouse_protocol import pb


@unique
class Fault(Enum):
    """The causes that a class or a close code does not tell apart, each with its English."""

    UNREACHABLE = "cannot reach {url}: {problem}"
    NO_ANSWER = "cannot reach {url}: no answer in time"
    REFUSED = "cannot reach {url}: connection refused (is the server running?)"
    UNKNOWN_HOST = "cannot reach {url}: the host name is unknown"
    HUNG_UP = (
        "cannot reach {url}: "
        "it hung up without a word (is it ws:// or wss://? too many connections from here?)"
    )
    NO_TLS = "cannot reach {url}: it does not speak TLS (try ws://)"
    NOT_TEAHOUSE = "cannot reach {url}: what answers there is not a Teahouse server"
    PROXY = (
        "cannot reach {url}: the proxy {proxy} {problem} "
        "(check https_proxy and http_proxy, or list the server in no_proxy)"
    )
    STORAGE_FAILING = "{url} cannot use its database"
    BAD_REDIRECT = "{url} redirects to {target!r}, which is no address"
    INSECURE_REDIRECT = "{url} redirects to {target}, which is not encrypted, so it was not followed"
    ENDLESS_REDIRECTS = "redirected {count} times in a row, and now to {url}"
    CERTIFICATE_EXPIRED = "cannot trust the certificate of {url}: certificate has expired"
    CERTIFICATE_MISMATCH = "cannot trust the certificate of {url}: {problem}"
    NO_PEM = "{path} holds no PEM certificate"
    AUTHORITY_UNREADABLE = "cannot read the authority's certificate {path}: {problem}"
    AUTHORITY_UNUSED = "a certificate authority is of use only with a wss:// address"
    OTHER_PROTOCOL = "the server speaks protocol {theirs}, this client {ours}"
    LOGIN_REFUSED = "could not log in again: {problem}"
    MESSAGE_TOO_BIG = "the server sent a message of over {limit} bytes"
    PAGE_TOO_BIG = "the server sent a message of over {limit} bytes; ask for a smaller page"


class ClientError(Exception):
    """The base of this library's errors. Its text is one English line that names the cause."""

    fault: Fault | None = None
    details: Mapping[str, object] = {}
    """What the fault's sentence is filled in with."""

    @classmethod
    def of(cls, fault: Fault, *args: Any, **details: object) -> Self:
        error = cls(fault.value.format_map(details), *args)
        error.fault, error.details = fault, details
        return error


class BadAddress(ClientError):
    """The text is no server address."""


class Unreachable(ClientError):
    """No Teahouse server took the connection. `code` is the close code of one that turned it away."""

    def __init__(self, message: str, code: int | None = None) -> None:
        super().__init__(message)
        self.code = code


class BadCertificate(Unreachable):
    """The server's certificate cannot be trusted, or the authority's cannot be read. Waiting is no cure."""


class BadProxy(Unreachable):
    """The proxy that the environment names has failed. `proxy` is its host and port, with no password."""

    def __init__(self, message: str, proxy: str) -> None:
        super().__init__(message)
        self.proxy = proxy


class Interrupted(ClientError):
    """The connection broke before the reply to a request that is unsafe to repeat. It may have had effect."""


class Closed(ClientError):
    """The session is over for good. `code` is the server's close code, if it sent one."""

    def __init__(self, message: str, code: int | None = None) -> None:
        super().__init__(message)
        self.code = code


TEMPORARY = frozenset({pb.ERROR_CODE_STORAGE_UNAVAILABLE, pb.ERROR_CODE_BUSY, pb.ERROR_CODE_RATE_LIMITED})
LOST_RACE = frozenset(
    {
        pb.ERROR_CODE_STALE_DECISION,
        pb.ERROR_CODE_STALE_SEED,
        pb.ERROR_CODE_NOT_YOUR_TURN,
        pb.ERROR_CODE_NO_GAME,
        pb.ERROR_CODE_GAME_IN_PROGRESS,
        pb.ERROR_CODE_OUT_OF_GAME,
        pb.ERROR_CODE_TOO_FEW_PLAYERS,
        pb.ERROR_CODE_NO_SUCH_TABLE,
        pb.ERROR_CODE_NOT_SEATED,
        pb.ERROR_CODE_PAUSED,
    }
)
"""The table moved on while a request was on its way. That is nobody's mistake."""
