"""The players kept on this machine: for each server and profile, a name and its token."""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from teahouse_client.errors import ClientError
from teahouse_client.i18n import Say
from teahouse_client.terminal.receipt_store import ReceiptStore

DEFAULT = "default"


def data_folder() -> Path:
    home = os.environ.get("TEAHOUSE_HOME")
    folder = Path(home).expanduser().resolve() if home else user_data_path("teahouse", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@dataclass(frozen=True)
class SavedPlayer:
    name: str
    token: str
    registered: bool


class Profile:
    """One player's file, and a lock that tells other terminals that the player is in use."""

    def __init__(self, folder: Path, name: str) -> None:
        if not re.fullmatch(r"[\w-]{1,32}", name):
            raise ClientError(Say.BAD_PROFILE(name=name))
        self.name = name
        self.path = folder / f"profile-{name}.json"
        self._lock = FileLock(self.path.with_suffix(".lock"), mode=0o600)
        self._seat_mark = self.path.with_suffix(".seated")

    def claim(self) -> bool:
        """False if another client holds the profile. The system frees it when that one ends, however."""
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            return False
        return True

    def load(self) -> SavedPlayer | None:
        try:
            saved = json.loads(self.path.read_text(encoding="utf-8"))
            return SavedPlayer(str(saved["name"]), str(saved["token"]), bool(saved["registered"]))
        except FileNotFoundError:
            return None
        except (ValueError, KeyError, TypeError):
            raise ClientError(Say.DAMAGED_PROFILE(path=self.path)) from None

    def save(self, player: SavedPlayer) -> None:
        """Whole or not at all, whoever else is writing. A temporary file is private from its birth."""
        handle, draft = tempfile.mkstemp(dir=self.path.parent, suffix=".tmp")
        try:
            with os.fdopen(handle, "w", encoding="utf-8") as file:
                json.dump(asdict(player), file)
                file.flush()
                os.fsync(handle)
            Path(draft).replace(self.path)
        finally:
            Path(draft).unlink(missing_ok=True)

    def forget(self) -> None:
        self.path.unlink(missing_ok=True)
        self.mark_seated(False)

    def mark_seated(self, seated: bool) -> None:
        """The mark outlasts a client that is killed, so that the next one comes back to its seat."""
        with suppress(OSError):
            if seated:
                self._seat_mark.touch(0o600)
            else:
                self._seat_mark.unlink()


class Profiles:
    """The profiles of one server: that at `url`, or with None the local one, whose port changes."""

    def __init__(self, data: Path, url: str | None) -> None:
        self._folder = data / "players" / _folder_name(url)
        self._folder.parent.mkdir(mode=0o700, exist_ok=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self.receipts = ReceiptStore(self._folder / "receipts")

    def named(self, name: str) -> Profile:
        return Profile(self._folder, name)

    def holding(self, player_name: str) -> Profile | None:
        names = [path.stem.removeprefix("profile-") for path in self._folder.glob("profile-*.json")]
        for name in sorted(names, key=lambda name: (name.startswith("kept-"), name)):
            player = self.named(name).load()
            if player and player.name.casefold() == player_name.casefold():
                return self.named(name)
        return None

    def claim_seated(self) -> Profile | None:
        """One that left a seat behind, of those that `claim_free` gives out."""
        marked = (path.stem.removeprefix("profile-") for path in self._folder.glob("profile-*.seated"))
        names = sorted((name for name in marked if name == DEFAULT or name.isdecimal()), key=str.isdecimal)
        return next((each for each in map(self.named, names) if each.claim()), None)

    def claim_free(self, *, empty: bool = False) -> Profile:
        """The first of `default`, `2`, `3` and so on that no other client holds."""
        return next(each for each in self._in_turn() if not (empty and each.path.exists()) and each.claim())

    def set_aside(self, profile: Profile) -> Profile:
        """Empties a profile without losing its token, which may be a guest's only key."""
        kept = next(each for n in count(1) if not (each := self.named(f"kept-{n}")).path.exists())
        profile.path.replace(kept.path)
        return kept

    def _in_turn(self) -> Iterator[Profile]:
        yield self.named(DEFAULT)
        yield from (self.named(str(number)) for number in count(2))


def _folder_name(url: str | None) -> str:
    if url is None:
        return "local"
    url = url.replace("://localhost:", "://127.0.0.1:")
    readable = re.sub(r"[^a-z0-9]+", "-", url.split("/")[2])[:40]
    return f"{readable}-{hashlib.sha256(url.encode()).hexdigest()[:16]}"
