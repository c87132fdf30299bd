"""Tells a player's name from what follows it on a line, when names may hold spaces and digits.

Quotation marks or a colon end a name, for no name holds either. Otherwise every place where it could end is
tried against the players who exist, and a line that fits two of them is refused.
"""

import re
import shlex
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeVar

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.i18n import AccountSay, Sentence, sanitised
from teahouse_terminal.typed.vocabulary import command_word

T = TypeVar("T")
Exists = Callable[[str], Awaitable[bool]]

COLONS = ":："
_QUOTES = '"＂“”「」『』'
_MOST_WORDS = 8  # in a name of 16 characters


class Reading(NamedTuple):
    name: str
    rest: str
    delimited: bool
    """The line itself says that the name ends here."""


class AmbiguousName(ClientError):
    def __init__(self, command: str, readings: list[Reading]) -> None:
        self._command, self._readings = command_word(command), readings
        super().__init__(self._describe(str))

    def for_shell(self) -> ClientError:
        """A shell would take the quotation marks away."""
        return ClientError(self._describe(shlex.quote))

    def _describe(self, protect: Callable[[str], str]) -> str:
        lines = (
            " ".join([self._command, protect(f'"{each.name}"'), *map(protect, each.rest.split())])
            for each in self._readings
        )
        return f"{AccountSay.AMBIGUOUS_NAME()} {'  |  '.join(map(sanitised, lines))}"


def is_quoted(words: str) -> bool:
    return words.startswith(tuple(_QUOTES))


def unquoted(words: str) -> str:
    """A name that is all of the words."""
    whole = re.fullmatch(f"[{_QUOTES}]([^{_QUOTES}]+)[{_QUOTES}]", words)
    return whole[1].strip() if whole else words


def readings(words: str) -> list[Reading]:
    """Every way to read the words as a name and a rest, the shortest name first."""
    if is_quoted(words):
        found = re.fullmatch(rf"[{_QUOTES}]([^{_QUOTES}]+)[{_QUOTES}]\s*[{COLONS}]?(.*)", words, re.DOTALL)
        if not (found and found[1].strip()):
            raise ClientError(AccountSay.UNCLOSED_QUOTE())
        return [Reading(found[1].strip(), found[2].strip(), True)]
    head = re.split(rf"(?<!\d)[{COLONS}]|[{COLONS}](?!\d\d\b)", words, maxsplit=1)[0]  # but not in 18:00
    ends = [word.end() for word in re.finditer(r"\S+", head)][:_MOST_WORDS]
    parts = ((words[:end], words[end:].strip()) for end in ends)
    return [
        Reading(name, rest.lstrip(COLONS).strip(), rest.startswith(tuple(COLONS))) for name, rest in parts
    ]


async def split_name(
    command: str,
    words: str,
    read: Callable[[Reading], T],
    exists: Exists,
    nobody: Sentence = AccountSay.NO_PLAYER_CALLED,
) -> tuple[str, T]:
    """The name, and what `read` makes of the rest. `read` raises ClientError if the rest will not do."""
    values: dict[Reading, T] = {}
    errors: dict[Reading, ClientError] = {}
    possible = readings(words)
    if not possible:
        read(Reading("", "", False))  # its own complaint says more
        raise ClientError(nobody(name=words[:40]))
    for each in possible:
        try:
            values[each] = read(each)
        except ClientError as error:
            errors[each] = error
    real = [each for each in possible if await exists(each.name)]
    if chosen := next((each for each in real if each in values), None):
        # A longer name counts even if the rest does not suit it: the rest may have been forgotten.
        if len(rivals := real[real.index(chosen) :]) > 1:
            raise AmbiguousName(command, rivals)
        return chosen.name, values[chosen]
    causes = [nobody(name=each.name[:40]) for each in values][:1]
    if real or (errors and not any(each.rest for each in values)):
        causes.append(str(errors[real[-1] if real else next(iter(errors))]))
    raise ClientError(" ".join(causes))


async def split_player(
    client: Client, command: str, words: str, read: Callable[[Reading], T]
) -> tuple[str, T]:
    """`split_name`, among all the server's accounts."""

    async def exists(name: str) -> bool:
        try:
            await client.profile(name)
        except Refusal as refusal:
            if refusal.code != pb.ERROR_CODE_NOT_FOUND:
                raise
            return False
        return True

    return await split_name(command, words, read, exists)
