"""The usual reason that goes with each close code."""

from teahouse_protocol import pb

REASONS = {
    pb.CLOSE_CODE_TEXT_MESSAGE: "The protocol is binary protobuf, not text.",
    pb.CLOSE_CODE_MALFORMED: "These bytes are not a ClientMessage.",
    pb.CLOSE_CODE_RESTARTING: "The server is stopping; games resume when it is back.",
    pb.CLOSE_CODE_RELOAD: "The table failed and has closed.",
    pb.CLOSE_CODE_TOO_SLOW: "You are not reading what the server sends.",
    pb.CLOSE_CODE_SERVER_FULL: "The server has all the connections that it allows.",
    pb.CLOSE_CODE_TOO_MANY_CONNECTIONS: "This address is connecting too often.",
    pb.CLOSE_CODE_LOGIN_TIMEOUT: "No login came in time.",
    pb.CLOSE_CODE_ASLEEP: "The table needed you, and you seemed to be away.",
    pb.CLOSE_CODE_LOGIN_REVOKED: "The account's password has been reset.",
    pb.CLOSE_CODE_REPLACED: "A newer login has taken this account over.",
    pb.CLOSE_CODE_FLOODING: "Requests went on past the rate limit.",
    pb.CLOSE_CODE_KICKED: "An admin has disconnected you.",
    pb.CLOSE_CODE_BANNED: "An admin has banned this account.",
    pb.CLOSE_CODE_BAD_ORIGIN: "This web page is not among the server's origins.",
    pb.CLOSE_CODE_DELETED: "This account has been deleted.",
}


def with_reason(code: pb.CloseCode.ValueType) -> tuple[pb.CloseCode.ValueType, str]:
    return code, REASONS[code]


def too_big(message_bytes: int) -> str:
    return f"A message may have at most {message_bytes} bytes."
