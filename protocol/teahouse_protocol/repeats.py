"""Which requests may be sent again when the connection is lost before their replies."""

from operator import attrgetter

from teahouse_protocol import facts, pb

RULES: dict[str, bool | list[str]] = facts.read("repeats")
"""By request: whether it is safe, or the fields of which one makes it so."""


def is_safe_to_repeat(message: pb.ClientMessage) -> bool:
    kind = message.WhichOneof("request") or ""
    if isinstance(rule := RULES.get(kind, False), bool):
        return rule
    values = (attrgetter(path)(getattr(message, kind)) for path in rule)
    return any(value if isinstance(value, str | bytes) else value.ByteSize() for value in values)
