"""What can go wrong on the way to the server. What the server itself refuses is a `Refusal`."""


class ClientError(Exception):
    """The base of this library's errors. Its text is one English line that names the cause."""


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
