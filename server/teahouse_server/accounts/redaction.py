"""Taking one account's names out of each form in which names are stored."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import msgspec
from google.protobuf.message import DecodeError
from msgspec import Struct
from msgspec.structs import fields, replace

from teahouse_protocol import pb
from teahouse_server.lobby import notices
from teahouse_server.moderation import acts
from teahouse_server.storage.accounts import retired_name
from teahouse_server.table import journal
from teahouse_server.table.personal import Name, Remark, StoredResult


@cache
def _fields(kind: type[Struct]) -> list[tuple[str, object]]:
    return [(each.name, each.type) for each in fields(kind)]


class Redaction:
    """Records are matched by the account's id, since its names may since have passed to others.

    Each method returns what it was given if there is nothing to change, or it cannot be read.
    """

    def __init__(self, account_id: int, names: Iterable[str]) -> None:
        self.account_id = account_id
        self.replacement = retired_name(account_id)
        self.names = set(names)
        """All that the account is known to have had. Reading a record may add one."""

    def result(self, record: bytes) -> bytes:
        try:
            result = pb.GameResult.FromString(record)
        except DecodeError:
            return record
        return result.SerializeToString() if self._rename(result.game.participants) else record

    def listing(self, record: bytes) -> bytes:
        entry = pb.TableList.Entry.FromString(record)
        return entry.SerializeToString() if self._rename(entry.seats) else record

    def _rename(self, players: Iterable[pb.Participant | pb.Seat]) -> bool:
        theirs = [each for each in players if self._is_theirs(each.account_id, each.name)]
        for player in theirs:
            player.name = self.replacement
        return bool(theirs)

    def _is_theirs(self, account_id: object, name: str) -> bool:
        if account_id != self.account_id or name in ("", self.replacement):
            return False
        self.names.add(name)
        return True

    def entry(self, stored: bytes) -> bytes:
        return self._json(stored, journal.decode_entry)

    def header(self, stored: bytes) -> bytes:
        return self._json(stored, journal.decode_header)

    def notice(self, stored: bytes) -> bytes:
        return self._json(stored, notices.decode)

    def act(self, stored: str) -> str:
        return self._json(stored.encode(), acts.decode).decode()

    def _json(self, stored: bytes, decode: Callable[[bytes], Struct]) -> bytes:
        try:
            value = decode(stored)
        except msgspec.DecodeError:
            return stored
        return stored if (new := self._without_names(value)) == value else journal.encode(new)

    def _without_names(self, value: Any, kind: object = None, owner_id: object = None) -> Any:
        """By the marks in `table/personal.py`."""
        match value:
            case Struct():
                owner_id = getattr(value, "account_id", None)
                parts = {
                    name: self._without_names(getattr(value, name), kind, owner_id)
                    for name, kind in _fields(type(value))
                }
                return replace(value, **parts)
            case dict():
                return {key: self._without_names(each) for key, each in value.items()}
            case list() | tuple():
                return type(value)(map(self._without_names, value))
            case str() if kind is Name and self._is_theirs(owner_id, value):
                return self.replacement
            case str() if kind is Remark and owner_id == self.account_id:
                return self.remark(value)
            case bytes() if kind is StoredResult:
                return self.result(value)
        return value

    def remark(self, text: str) -> str:
        """Somebody's words about the account: wherever one of its names stands as a word."""
        names = "|".join(map(re.escape, sorted(self.names, key=len, reverse=True)))
        word = rf"(?<![A-Za-z0-9#])(?:{names})(?![A-Za-z0-9])"
        return re.sub(word, self.replacement, text, flags=re.IGNORECASE) if names else text
