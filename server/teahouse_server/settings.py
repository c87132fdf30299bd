"""Everything that an operator can set."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from teahouse_server.table.room import Room

Count = Annotated[int, Meta(ge=1, le=2**31 - 1)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    message_bytes: Annotated[int, Meta(ge=1024, le=2**20)] = 4096
    pending_requests: Count = 32
    page_size: Annotated[int, Meta(ge=1, le=1000)] = 50
    post_characters: Annotated[int, Meta(ge=1, le=10_000)] = 500
    chat_characters: Annotated[int, Meta(ge=1, le=1000)] = 200
    spectators: Annotated[int, Meta(ge=0, le=10_000)] = 200
    private_tables: Annotated[int, Meta(ge=0, le=10**6)] = 1000
    password_queue: Count = 64


@dataclass(frozen=True, slots=True)
class Mode:
    """What the server is being run for, if not simply for play."""

    local: bool = False
    """One machine's own server, started by `teahouse play`."""
    load_test: bool = False
    development: bool = False


ORDINARY = Mode()


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    host: str = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65_535)] = 8765
    database: str = "teahouse.db"
    limits: Limits = Limits()
    rooms: tuple[Room, ...] = ()

    def anchored(self, folder: Path) -> "Settings":
        """With relative paths taken from this folder, so a settings file means the same from anywhere."""
        return replace(self, database=_anchor(self.database, folder))


def _anchor(location: str, folder: Path) -> str:
    # Path.expanduser raises for a user who does not exist.
    return location if not location or "://" in location else str(folder / os.path.expanduser(location))  # noqa: PTH111
