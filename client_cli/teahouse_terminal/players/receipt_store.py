"""The receipts that this machine keeps for one server, so that a game can be verified another day."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from teahouse_client.errors import ClientError
from teahouse_client.receipts import Receipt
from teahouse_terminal.i18n import Say
from teahouse_terminal.i18n.entry import EntrySay

MOST_RECEIPTS = 500


class ReceiptStore:
    """A file for each game and account, so that several terminals need no lock."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def save(self, account_id: int, receipt: Receipt) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        path = self._folder / f"{_stem(receipt.game_id)}-{account_id}.json"
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(msgspec.json.encode(receipt))
        draft.replace(path)
        if len(kept := list(self._folder.iterdir())) > MOST_RECEIPTS:
            with suppress(FileNotFoundError):  # another terminal is at it too
                kept.sort(key=lambda each: (each == path, each.stat().st_mtime_ns))
                for oldest in kept[:-MOST_RECEIPTS]:
                    oldest.unlink()

    def forget(self, account_id: int) -> None:
        for path in self._folder.glob(f"*-{account_id}.json"):
            path.unlink(missing_ok=True)

    def find(
        self, game_id: str, account_id: int | None = None, warn: Callable[[str], None] | None = None
    ) -> list[Receipt]:
        """One account's, or those of all who play on this machine. With `warn`, a damaged one is left out."""
        receipts = []
        for path in self._folder.glob(f"{_stem(game_id)}-{account_id or '*'}.json"):
            try:
                receipts.append(msgspec.json.decode(path.read_bytes(), type=Receipt))
            except (msgspec.DecodeError, UnicodeError, OSError):
                if warn is None:
                    raise ClientError(Say.DAMAGED_RECEIPT(path=path)) from None
                warn(EntrySay.RECEIPT_SKIPPED(path=path))
        return receipts


def _stem(game_id: str) -> str:
    """The id is the server's text, and so no file name."""
    return hashlib.sha256(game_id.encode()).hexdigest()[:24]
