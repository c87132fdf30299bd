"""Everything that an operator can set. example.toml explains each key."""

import os
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from teahouse_server.table.room import Room

Count = Annotated[int, Meta(ge=1, le=10**7)]
Amount = Annotated[int, Meta(ge=0, le=10**6)]
Port = Annotated[int, Meta(ge=0, le=65_535)]
Days = Annotated[int, Meta(ge=1, le=36_500)]


class _Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Rate(_Section, frozen=True):
    """`burst` at once, and the allowance refills in full over `seconds`."""

    burst: Count
    seconds: Annotated[float, Meta(ge=0.01, le=10**7)]


class Rates(_Section, frozen=True):
    requests: Rate = Rate(600, 3)
    requests_per_address: Rate = Rate(20_000, 20)
    requests_in_all: Rate = Rate(150, 0.03)
    connections_per_address: Rate = Rate(600, 30)
    pages_per_address: Rate = Rate(600, 30)
    accounts_per_address: Rate = Rate(400, 3600)
    wrong_passwords_per_address: Rate = Rate(300, 600)
    wrong_passwords_per_name: Rate = Rate(10, 600)
    wrong_codes_per_address: Rate = Rate(300, 600)
    logins_per_token: Rate = Rate(60, 120)
    table_changes: Rate = Rate(100, 100)
    chat: Rate = Rate(10, 10)
    posts: Rate = Rate(5, 150)
    reports: Rate = Rate(5, 3600)
    reviews: Rate = Rate(10, 120)
    practice_moves: Rate = Rate(60, 60)
    tournaments: Rate = Rate(20, 3600)


class Limits(_Section, frozen=True):
    connections: Count = 20_000
    connections_per_address: Count = 500
    handshake_bytes: Annotated[int, Meta(ge=512, le=2**20)] = 16_384
    handshake_seconds: Count = 10
    login_seconds: Count = 60
    message_bytes: Annotated[int, Meta(ge=1024, le=2**20)] = 4096
    fragments: Annotated[int, Meta(ge=1, le=1000)] = 16
    pending_requests: Annotated[int, Meta(ge=4, le=1000)] = 32
    queued_bytes: Annotated[int, Meta(ge=65_536, le=2**30)] = 2**20
    password_queue: Count = 256
    workers: Annotated[int, Meta(ge=1, le=32)] = 2
    page_size: Annotated[int, Meta(ge=1, le=100)] = 50
    post_characters: Annotated[int, Meta(ge=1, le=10_000)] = 500
    chat_characters: Annotated[int, Meta(ge=1, le=1000)] = 200
    fast_bot_ms: Annotated[int, Meta(ge=0, le=60_000)] = 50
    spectators: Annotated[int, Meta(ge=0, le=10_000)] = 200
    private_tables: Annotated[int, Meta(ge=0, le=10**6)] = 1000
    tournaments: Annotated[int, Meta(ge=0, le=1000)] = 50
    tournaments_per_organiser: Annotated[int, Meta(ge=1, le=1000)] = 3


class Listener(_Section, frozen=True):
    host: str = "127.0.0.1"
    port: Port = 8765
    certificate: str = ""
    key: str = ""


class Metrics(_Section, frozen=True):
    enabled: bool = False
    host: str = "127.0.0.1"
    port: Port = 9765


class LogFormat(StrEnum):
    PLAIN = "plain"
    JSON = "json"


class LogLevel(StrEnum):
    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


class Log(_Section, frozen=True):
    format: LogFormat = LogFormat.PLAIN
    level: LogLevel = LogLevel.INFO


class Retention(_Section, frozen=True):
    journal_days: Days = 30
    guest_days: Days = 90
    report_days: Days = 90


class FairPlay(_Section, frozen=True):
    daily_gain: Amount = 300
    escapes_before_wait: Amount = 3
    first_wait_seconds: Annotated[int, Meta(ge=0, le=86_400)] = 60
    longest_wait_seconds: Annotated[int, Meta(ge=0, le=86_400)] = 3600
    relief_coins: Amount = 100
    pace_lead_seconds: Amount = 900

    def in_mode(self, mode: "Mode") -> "FairPlay":
        if mode.load_test or mode.local:
            return replace(self, daily_gain=0, first_wait_seconds=0, relief_coins=0, pace_lead_seconds=0)
        return self


class Access(StrEnum):
    OPEN = "open"
    REGISTERED = "registered"
    INVITED = "invited"
    INVITED_AND_REGISTERED = "invited_and_registered"

    @property
    def needs_invitation(self) -> bool:
        return self in (Access.INVITED, Access.INVITED_AND_REGISTERED)

    @property
    def needs_password(self) -> bool:
        return self in (Access.REGISTERED, Access.INVITED_AND_REGISTERED)


class Accounts(_Section, frozen=True):
    access: Access = Access.OPEN
    reserved_names: Annotated[tuple[str, ...], Meta(max_length=1000)] = ()


class Club(_Section, frozen=True):
    name: Annotated[str, Meta(max_length=30)] = ""
    welcome: Annotated[str, Meta(max_length=500)] = ""


class Backups(_Section, frozen=True):
    enabled: bool = True
    folder: str = ""
    days: Days = 14

    def in_mode(self, mode: "Mode") -> "Backups":
        return replace(self, enabled=False) if mode.load_test or mode.development else self


class Settings(_Section, frozen=True):
    database: str = "teahouse.db"
    serve_page: bool = True
    origins: tuple[str, ...] = ()
    trusted_proxies: tuple[str, ...] = ()
    advertise: str = ""
    listeners: Annotated[tuple[Listener, ...], Meta(min_length=1, max_length=16)] = (Listener(),)
    club: Club = Club()
    backups: Backups = Backups()
    metrics: Metrics = Metrics()
    log: Log = Log()
    retention: Retention = Retention()
    utc_offset_hours: Annotated[float, Meta(ge=-12, le=14)] = 8
    accounts: Accounts = Accounts()
    fair_play: FairPlay = FairPlay()
    limits: Limits = Limits()
    rates: Rates = Rates()
    rooms: tuple[Room, ...] = ()
    """Empty for the default rooms."""

    def anchored(self, folder: Path) -> "Settings":
        """With relative paths taken from this folder, so a settings file means the same from anywhere."""
        listeners = tuple(
            replace(each, certificate=_anchor(each.certificate, folder), key=_anchor(each.key, folder))
            for each in self.listeners
        )
        backups = replace(self.backups, folder=_anchor(self.backups.folder, folder))
        return replace(self, database=_anchor(self.database, folder), listeners=listeners, backups=backups)


def _anchor(location: str, folder: Path) -> str:
    if not location or "://" in location:
        return location
    return str(folder / os.path.expanduser(location))  # noqa: PTH111 (Path's raises for an unknown user)


@dataclass(frozen=True, slots=True)
class Mode:
    """What the server is being run for, if not simply for play."""

    local: bool = False
    """One machine's own server, started by `teahouse play`."""
    load_test: bool = False
    development: bool = False


ORDINARY = Mode()
