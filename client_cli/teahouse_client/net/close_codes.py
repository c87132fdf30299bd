"""What a WebSocket close code means."""

from teahouse_protocol import pb

_CAUSES: dict[int, str] = {
    pb.CLOSE_CODE_TEXT_MESSAGE: "the server closed the link: it was sent text, and the protocol is binary",
    pb.CLOSE_CODE_MALFORMED: "the server closed the link: it could not read a message",
    pb.CLOSE_CODE_TOO_BIG: "the server closed the link: a message was too big",
    pb.CLOSE_CODE_RESTARTING: "the server is restarting",
    pb.CLOSE_CODE_RELOAD: "the server closed the link, so that the table is loaded afresh",
    pb.CLOSE_CODE_TOO_SLOW: "the server closed the link: this client fell too far behind in reading",
    pb.CLOSE_CODE_SERVER_FULL: "the server is full; try again later",
    pb.CLOSE_CODE_TOO_MANY_CONNECTIONS: "too many connections come from your address; try again later",
    pb.CLOSE_CODE_LOGIN_TIMEOUT: "the server closed the link: no login came in time",
    pb.CLOSE_CODE_REDIRECT: "your table is on another server",
    pb.CLOSE_CODE_ASLEEP: "the server closed the link: this client had said that it was asleep",
    pb.CLOSE_CODE_LOGIN_REVOKED: "this account's password has been reset",
    pb.CLOSE_CODE_REPLACED: "this account has logged in somewhere else",
    pb.CLOSE_CODE_FLOODING: "the server closed the link: too many requests",
    pb.CLOSE_CODE_KICKED: "an admin disconnected you; you may log in again",
    pb.CLOSE_CODE_BANNED: "an admin has banned this account",
    pb.CLOSE_CODE_DELETED: "this account has been deleted",
    pb.CLOSE_CODE_BAD_ORIGIN: "the server does not accept connections from this origin",
}


def close_cause(code: int) -> str:
    return _CAUSES.get(code, f"the server closed the link: code {code}")


def should_reconnect(code: int | None) -> bool:
    """None, 1005 and 1006 all mean that no code came. A proxy in trouble sends 1001, 1011, 1013 or 1014."""
    return (
        code is None
        or code in (1001, 1005, 1006, 1011, 1013, 1014, pb.CLOSE_CODE_RESTARTING)
        or 4000 <= code <= 4099
    )
