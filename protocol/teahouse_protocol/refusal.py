"""The exception that stands for an Error message, at either end of the wire."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any

from teahouse_protocol import facts
from teahouse_protocol.v1.error_pb2 import CAUSE_UNKNOWN_VALUE, CAUSE_UNSPECIFIED, Cause, Error, ErrorCode

LONGEST_SUBJECT = 40
CAUSES: dict[int, dict[str, str]] = {
    Cause.Value(f"CAUSE_{name}"): entry for name, entry in facts.read("causes").items()
}
"""Each with its `code`, and its sentence in `en` and `zh`."""


@dataclass(eq=False)
class Refusal(Exception):
    """A request was refused. error.proto says what each code and cause means, and which figures it has."""

    code: ErrorCode.ValueType
    message: str
    _: KW_ONLY
    needed: int = 0
    limit: int = 0
    wait_seconds: int = 0
    character: str = ""
    field: str = ""
    reason: str = ""
    relief: int = 0
    cause: Cause.ValueType = CAUSE_UNSPECIFIED
    subject: str = ""
    choices: Sequence[str] = ()

    def __str__(self) -> str:
        return self.message

    @staticmethod
    def from_error(error: Error) -> "Refusal":
        values = {each.name: getattr(error, each.name) for each in fields(Refusal)}
        return Refusal(**values | {"choices": tuple(error.choices)})

    def to_error(self) -> Error:
        return Error(**{each.name: getattr(self, each.name) for each in fields(Refusal)})


def because(cause: Cause.ValueType, subject: object = "", *, message: str = "", **figures: Any) -> Refusal:
    """The cause gives the code, and the message too unless there is more to say."""
    shown = "".join(each if each.isprintable() else "?" for each in str(subject)[:LONGEST_SUBJECT])
    code = ErrorCode.Value(f"ERROR_CODE_{CAUSES[cause]['code']}")
    refusal = Refusal(code, message, cause=cause, subject=shown, **figures)
    refusal.message = message or sentence_of(refusal, "en")
    return refusal


def sentence_of(refusal: Refusal, language: str) -> str:
    """In "en" or "zh". Empty if it has no cause that this version knows."""
    template = CAUSES.get(refusal.cause, {}).get(language, "")
    return template.format_map(vars(refusal) | {"choices": ", ".join(refusal.choices)})


def within(cause: Cause.ValueType, value: int, allowed: range, field: str = "") -> int:
    if value not in allowed:
        raise because(cause, needed=allowed[0], limit=allowed[-1], field=field)
    return value


def one_of(field: str, value: int, allowed: Sequence[int]) -> None:
    """For the number of an enum's value."""
    if value not in allowed:
        raise because(CAUSE_UNKNOWN_VALUE, value, field=field, choices=[str(each) for each in allowed])
