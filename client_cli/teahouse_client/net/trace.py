"""Messages as protobuf text, fit to be pasted into a bug report."""

from collections.abc import Callable

from google.protobuf.message import Message
from google.protobuf.text_format import MessageToString

from teahouse_protocol import pb

Trace = Callable[[str], None]
"""Is given one line for each message sent or received."""

_SECRETS = frozenset({"token", "password", "old_password", "new_password", "key", "invitation"})
_LOGIN_CODES = (pb.Login.Code, pb.LoginCode, pb.Invitation)


def trace_line(data: bytes, *, sent: bool) -> str:
    """`->` is to the server. Tokens, passwords, login codes, invitations and keys are hidden."""
    message = (pb.ClientMessage if sent else pb.ServerMessage).FromString(data)
    _hide_secrets(message)
    text = MessageToString(message, as_one_line=True, as_utf8=True, use_short_repeated_primitives=True)
    return f"{'->' if sent else '<-'} {text}"


def _hide_secrets(message: Message) -> None:
    for field, value in message.ListFields():
        if isinstance(value, Message):
            _hide_secrets(value)
        elif field.name in _SECRETS or (field.name == "code" and isinstance(message, _LOGIN_CODES)):
            setattr(message, field.name, "(hidden)")
