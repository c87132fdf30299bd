"""Taking one account's names out of each form in which names are stored."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import Any

import msgspec
from google.protobuf import text_encoding
from google.protobuf.message import DecodeError

from teahouse_protocol import pb
from teahouse_server.storage.accounts import retired_name
from teahouse_server.validation import name_key

_QUOTED = re.compile(r'(?<=player: ")(?:[^"\\]|\\.)*(?=")')
_LAST = re.compile(r"(^(?:grant|revoke) admin: |^reset password: | # .*, )([^,]+)$")
"""Where the first release's log of admins' acts has a name."""


class Redaction:
    """Records are matched by the account's id, since its names may since have passed to others.

    Each method returns what it was given if there is nothing to change, or it cannot be read.
    """

    def __init__(self, account_id: int, names: Iterable[str]) -> None:
        self.account_id = account_id
        self.replacement = retired_name(account_id)
        self.names = set(names)
        """All that the account is known to have had. Reading a record may add one."""

    # Records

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

    def json(self, stored: bytes) -> bytes:
        """A header, a journal entry or a notice. Read untyped, so that another version's fields are kept."""
        try:
            value = msgspec.json.decode(stored)
        except msgspec.DecodeError:
            return stored
        return msgspec.json.encode(value) if self._change(value) else stored

    def _change(self, value: Any) -> bool:
        if isinstance(value, list):
            return sum(map(self._change, value)) > 0
        if not isinstance(value, dict):
            return False
        new: dict[str, str] = {}
        name, kind = value.get("name", ""), value.get("type")
        # The first release's Amend gives only a seat, and an announcement only a name.
        unowned = kind == "Amend" and "account_id" not in value and name in self.names
        if unowned or self._is_theirs(value.get("account_id"), name):
            new["name"] = self.replacement
        if kind == "Announced" and value["admin"] in self.names:
            new["admin"] = self.replacement
        if value.get("account_id") == self.account_id and "reason" in value:
            new["reason"] = ""
        if last := value.get("last_result"):
            new["last_result"] = b64encode(self.result(b64decode(last))).decode()
        changed = any(value[key] != text for key, text in new.items())
        value.update(new)
        return self._change(list(value.values())) or changed

    # Text

    def text_about_them(self, text: str) -> str:
        """Wherever a name stands as a word."""
        names = "|".join(map(re.escape, sorted(self.names, key=len, reverse=True)))
        word = rf"(?<![A-Za-z0-9#])(?:{names})(?![A-Za-z0-9])"
        text = self.act(text)
        return re.sub(word, self.replacement, text, flags=re.IGNORECASE) if names else text

    def act(self, text: str) -> str:
        """Only where the log puts a whole name, or a player called "ban" could deface all of it."""
        keys = set(map(name_key, self.names))

        def quoted(found: re.Match[str]) -> str:
            name = text_encoding.CUnescape(found[0]).decode(errors="replace")
            return self.replacement if name_key(name) in keys else found[0]

        def last(found: re.Match[str]) -> str:
            return found[1] + self.replacement if found[2] in self.names else found[0]

        return _LAST.sub(last, _QUOTED.sub(quoted, text))
