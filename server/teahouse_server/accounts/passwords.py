"""Argon2id, off the reactor, with a bounded queue."""

import unicodedata
from collections.abc import Callable
from typing import Any, TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal

T = TypeVar("T")

MIN_LENGTH, MAX_LENGTH = 8, 128

HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
"""OWASP's minimum profile. The library's default costs about ten times the CPU."""


def check_length(password: str) -> None:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise Refusal(
            pb.ERROR_CODE_BAD_PASSWORD,
            f"A password has {MIN_LENGTH} to {MAX_LENGTH} characters.",
            limit=MAX_LENGTH if len(password) > MAX_LENGTH else 0,
        )


def digest(password: str) -> str:
    return HASHER.hash(_normal(password))


def _normal(password: str) -> str:
    """The same password, whichever input method typed it."""
    return unicodedata.normalize("NFKC", password)


def _matches(stored: str | None, password: str) -> bool:
    if stored is None:
        digest(password)  # takes as long, so the time does not tell which accounts have passwords
        return False
    try:
        return HASHER.verify(stored, _normal(password))
    except VerifyMismatchError:
        return False


class Passwords:
    def __init__(self, in_thread: Callable[..., Deferred[Any]], queue_limit: int) -> None:
        self._in_thread = in_thread
        self._room = queue_limit

    async def hash(self, password: str) -> str:
        check_length(password)
        return await self._run(digest, password)

    async def verify(self, stored: str | None, password: str, *, urgent: bool = False) -> bool:
        """An urgent check is never refused: it is for a player whose seat is waiting."""
        return await self._run(_matches, stored, password, urgent=urgent)

    async def _run(self, work: Callable[..., T], *args: object, urgent: bool = False) -> T:
        if self._room <= 0 and not urgent:
            raise Refusal(pb.ERROR_CODE_BUSY, "Too many passwords are being checked; try again shortly.")
        self._room -= 1
        try:
            result: T = await self._in_thread(work, *args)
        finally:
            self._room += 1
        return result
