"""The players kept on this machine: for each server and profile, a name and its token."""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from teahouse_client.errors import ClientError
from teahouse_terminal.i18n import Say
from teahouse_terminal.i18n.entry import EntrySay
from teahouse_terminal.players.receipt_store import ReceiptStore
from teahouse_terminal.players.recent_games import RecentGames

DEFAULT = "default"
_NAME = re.compile(r"[\w-]{1,32}")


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
        if not _NAME.fullmatch(name):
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

    def release(self) -> None:
        self._lock.release(force=True)

    def damaged(self) -> bool:
        try:
            self.load()
        except ClientError:
            return True
        return False

    def move_damaged(self) -> Path:
        """Empties the profile. Returns where its file is kept, since the token may yet be read from it."""
        kept = next(path for n in count(1) if not (path := self.path.with_suffix(f".damaged-{n}")).exists())
        self.path.replace(kept)
        self.mark_seated(False)
        return kept

    def load(self) -> SavedPlayer | None:
        try:
            saved = json.loads(self.path.read_text(encoding="utf-8"))
            return SavedPlayer(str(saved["name"]), str(saved["token"]), bool(saved["registered"]))
        except FileNotFoundError:
            return None
        except (ValueError, KeyError, TypeError, RecursionError, OSError):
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

    def recent_games(self, player_name: str) -> RecentGames:
        return RecentGames(self._folder / "games", player_name)

    def saved(self, warn: Callable[[str], None]) -> Iterator[tuple[Profile, SavedPlayer]]:
        """Those that can be read, with the ones that were set aside last."""
        names = [path.stem.removeprefix("profile-") for path in self._folder.glob("profile-*.json")]
        for name in sorted(filter(_NAME.fullmatch, names), key=lambda name: (name.startswith("kept-"), name)):
            if (profile := self.named(name)).damaged():
                warn(EntrySay.PROFILE_SKIPPED(path=profile.path))
            elif player := profile.load():
                yield profile, player

    def holding(self, player_name: str, warn: Callable[[str], None]) -> Profile | None:
        wanted = player_name.casefold()
        return next((each for each, player in self.saved(warn) if player.name.casefold() == wanted), None)

    def in_place_of_damaged(self, profile: Profile, warn: Callable[[str], None]) -> Profile:
        """Itself if it is sound, or if no other player is."""
        if not profile.damaged():
            return profile
        return next(
            (each for each, _ in list(self.saved(warn)) if not each.name.startswith("visitor-")), profile
        )

    def claim_seated(self) -> Profile | None:
        """One that left a seat behind, of those that `claim_free` gives out."""
        marked = (path.stem.removeprefix("profile-") for path in self._folder.glob("profile-*.seated"))
        names = sorted((name for name in marked if name == DEFAULT or name.isdecimal()), key=str.isdecimal)
        return next((each for each in map(self.named, names) if each.claim()), None)

    def claim_free(self, *, empty: bool = False) -> Profile:
        """The first of `default`, `2`, `3` and so on that no other client holds."""
        return next(each for each in self._in_turn() if not (empty and each.path.exists()) and each.claim())

    def claim_visitor(self) -> Profile:
        """For a guest who only reads or watches, and so is nobody's player."""
        visitors = (self.named(f"visitor-{number}") for number in count(1))
        return next(each for each in visitors if not each.damaged() and each.claim())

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
