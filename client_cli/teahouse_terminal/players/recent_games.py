"""Each player's last few games, for a second terminal: its login would take the player's connection over."""

import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path

from google.protobuf.message import DecodeError

from teahouse_protocol import pb

MOST_GAMES = 20


class RecentGames:
    """Only copies of what the server keeps, so one that cannot be written or read is done without."""

    def __init__(self, folder: Path, player_name: str) -> None:
        self._folder = folder / _stem(player_name)
        self._latest = self._folder / "latest"

    def save(self, account_id: int, result: pb.GameResult) -> None:
        path = self._folder / f"{_stem(result.game.id)}-{account_id}.binpb"
        draft = path.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            self._folder.parent.mkdir(mode=0o700, exist_ok=True)
            self._folder.mkdir(mode=0o700, exist_ok=True)
            draft.write_bytes(result.SerializeToString())
            draft.replace(path)
            self._latest.write_text(_stem(result.game.id), encoding="ascii")
            kept = sorted(
                self._folder.glob("*.binpb"), key=lambda each: (each == path, each.stat().st_mtime_ns)
            )
            for oldest in kept[:-MOST_GAMES]:
                oldest.unlink()

    def find(self, game_id: str) -> tuple[pb.GameResult, int] | None:
        """With the player's account id. Without a game's id, the last to end since the player's login."""
        with suppress(OSError, ValueError):
            stem = _stem(game_id) if game_id else self._latest.read_text(encoding="ascii")
            for path in self._folder.glob("*.binpb"):
                if path.name.startswith(f"{stem}-"):
                    return _read(path)
        return None

    def newest_after(self, unix_time: float) -> tuple[pb.GameResult, int] | None:
        with suppress(OSError, ValueError):
            newest = max(self._folder.glob("*.binpb"), key=lambda each: each.stat().st_mtime_ns)
            if newest.stat().st_mtime > unix_time:
                return _read(newest)
        return None

    def forget_latest(self) -> None:
        """At a login, because the player may have played elsewhere since."""
        with suppress(OSError):
            self._latest.unlink()

    def forget(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _read(path: Path) -> tuple[pb.GameResult, int] | None:
    with suppress(DecodeError):
        if (result := pb.GameResult.FromString(path.read_bytes())).game.id:
            return result, int(path.stem.partition("-")[2])
    return None


def _stem(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
