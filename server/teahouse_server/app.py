"""The wiring: the one place that names the games and joins the layers."""

import secrets
import time
from collections.abc import Callable, Mapping
from typing import Any

from sqlalchemy import Engine
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.interfaces import IReactorTime

from teahouse_protocol.draw import SEED_BYTES
from teahouse_server.api.passwords import Passwords
from teahouse_server.api.rate_limits import RateLimits
from teahouse_server.api.request import Context
from teahouse_server.counters import Counters
from teahouse_server.games import bobing, doudizhu
from teahouse_server.lobby.cluster import Cluster
from teahouse_server.lobby.floor import Floor
from teahouse_server.lobby.lobby import Lobby
from teahouse_server.lobby.runner import Services
from teahouse_server.lobby.usher import Usher
from teahouse_server.lobby.venue import Venue
from teahouse_server.settings.schema import ORDINARY, Mode, Settings
from teahouse_server.storage.database import is_shared
from teahouse_server.storage.group_commit import Executor, Store
from teahouse_server.table.game_api import Rules
from teahouse_server.table.room import Room, Stakes
from teahouse_server.table.table import TableEnvironment
from teahouse_server.titles import title

GAMES: Mapping[str, Rules] = {rules.name: rules for rules in (doudizhu.RULES, bobing.RULES)}

_BOBING_HALLS = (
    "鼓浪屿 日光岩 南普陀 五老峰 胡里山 白鹭洲 万石岩 筼筜湖 集美 同安 海沧 翔安 金门 泉州 漳州 台南"
)

DEFAULT_ROOMS = (
    Room("doudizhu-3", "doudizhu", 3, "斗地主 三人", bots=True),
    Room("doudizhu-4", "doudizhu", 4, "斗地主 四人", bots=True),
    Room("doudizhu-3-coins", "doudizhu", 3, "斗地主 三人金币场", stakes=Stakes.COINS),
    Room("doudizhu-4-coins", "doudizhu", 4, "斗地主 四人金币场", stakes=Stakes.COINS),
    Room("doudizhu-3-stake10", "doudizhu", 3, "斗地主 三人十分场", stake=10),
    *(
        Room(f"bobing-{number}", "bobing", 12, f"博饼 {hall}", bots=True, single_table=True)
        for number, hall in enumerate(_BOBING_HALLS.split(), 1)
    ),
)


def assemble(
    settings: Settings,
    engine: Engine,
    clock: IReactorTime,
    *,
    mode: Mode = ORDINARY,
    games: Mapping[str, Rules] = GAMES,
    epoch: Callable[[], int] = lambda: int(time.time()),
    random_bytes: Callable[[int], bytes] = secrets.token_bytes,
    in_thread: Callable[..., Deferred[Any]] = maybeDeferred,
    execute: Executor = maybeDeferred,
) -> Context:
    """A whole server but for its sockets. Time, chance and threads are handed in, so it can be simulated."""
    counters = Counters()
    services = Services(clock, epoch, Store(engine, clock, counters, execute), counters)
    house = TableEnvironment(lambda: random_bytes(SEED_BYTES), title)
    floor = Floor(settings.rooms or DEFAULT_ROOMS, games, house, services)
    lobby = Lobby(floor, services, mode)
    venue = Cluster(lobby) if is_shared(settings.database) else Venue(lobby)
    usher = Usher(lobby, venue, settings.limits, random_bytes)
    passwords = Passwords(in_thread, settings.limits.password_queue)
    rate_limits = RateLimits(
        settings.limits, settings.rates, clock.seconds, lifted=mode.load_test or mode.local
    )
    return Context(lobby, venue, usher, passwords, settings.limits, rate_limits, house.title, random_bytes)
