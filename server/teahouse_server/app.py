"""All the wiring: the one place that names the games, knows of the cluster and joins the layers."""

import math
import secrets
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Engine
from twisted.internet import threads
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.interfaces import IReactorTime

from teahouse_protocol.draw import SEED_BYTES
from teahouse_server.api.passwords import Passwords
from teahouse_server.api.rate_limits import RateLimits
from teahouse_server.api.request import Context
from teahouse_server.api.request_queue import RequestQueue
from teahouse_server.cluster.deployment import Cluster
from teahouse_server.cluster.listings import ClusterListings
from teahouse_server.cluster.membership import Membership
from teahouse_server.cluster.publisher import Publisher
from teahouse_server.cluster.table_replicas import Replicas
from teahouse_server.counters import Counters
from teahouse_server.days import Calendar
from teahouse_server.default_rooms import DEFAULT_ROOMS
from teahouse_server.games import bobing, classic, doudizhu
from teahouse_server.lobby.deployment import Deployment
from teahouse_server.lobby.listings import Listings, LocalListings
from teahouse_server.lobby.matchmaking import Matchmaking
from teahouse_server.lobby.open_tables import OpenTables, TableObserver
from teahouse_server.lobby.presence import Presence
from teahouse_server.lobby.recovery import Recovery
from teahouse_server.lobby.rooms import Rooms
from teahouse_server.lobby.seating import Seating
from teahouse_server.lobby.services import Services
from teahouse_server.lobby.single_server import SingleServer
from teahouse_server.maintenance import Maintenance
from teahouse_server.net.client_address import ClientAddresses
from teahouse_server.net.page import Page
from teahouse_server.net.websocket import ServerFactory
from teahouse_server.node import Event, Node
from teahouse_server.party.party import Party
from teahouse_server.party.tables import PartyTables
from teahouse_server.server import Server
from teahouse_server.settings.schema import ORDINARY, Mode, Settings
from teahouse_server.storage.database_thread import SQLITE_WAIT_S, DatabaseThread
from teahouse_server.storage.group_commit import LONG_OUTAGE_S, Executor, Store
from teahouse_server.storage.location import is_shared
from teahouse_server.storage.sqlite_files import Files, files_of
from teahouse_server.table.game_api import Rules
from teahouse_server.table.table import TableEnvironment
from teahouse_server.validation import ReservedNames

GAMES: Mapping[str, Rules] = {rules.name: rules for rules in (doudizhu.RULES, bobing.RULES, classic.RULES)}


def build_server(reactor: Any, settings: Settings, engine: Engine, mode: Mode = ORDINARY) -> Server:
    """A whole server, on real threads and sockets."""
    in_thread = partial(threads.deferToThreadPool, reactor, reactor.getThreadPool())
    execute = DatabaseThread(reactor, 0 if is_shared(settings.database) else SQLITE_WAIT_S).run
    context = assemble(settings, engine, reactor, mode=mode, in_thread=in_thread, execute=execute)
    addresses = ClientAddresses(settings.trusted_proxies, settings.origins)
    factory = ServerFactory(context, reactor, addresses, Page() if settings.serve_page else None)
    return Server(reactor, settings, context, factory, Maintenance(context, reactor, settings.retention))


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
    files: Files | None = None,
) -> Context:
    """A server without its sockets. Time, chance, threads and files are handed in, so it can be simulated."""
    clustered, limits = is_shared(settings.database), settings.limits
    node, counters = Node(), Counters()
    calendar = Calendar(round(settings.utc_offset_hours * 3600))
    # In a cluster this node alone may be cut off from the database, and its players be awaited at another.
    give_up_after_s = LONG_OUTAGE_S if clustered else math.inf
    store = Store(engine, clock, node, counters, execute, give_up_after_s, files or files_of(engine))
    fair_play = settings.fair_play
    if mode.load_test or mode.local:
        fair_play = replace(fair_play, daily_gain=0, first_wait_seconds=0)
    services = Services(node, clock, epoch, store, counters, calendar, fair_play)

    presence = Presence(node, clock)
    rooms = Rooms(settings.rooms or DEFAULT_ROOMS, games)
    environment = TableEnvironment(partial(random_bytes, SEED_BYTES), lambda: node.draining)
    publisher = Publisher(services) if clustered else None
    tables = OpenTables(
        services,
        presence,
        rooms,
        environment,
        observer=publisher or TableObserver(),
        close_failed=lambda table_id: recovery.close_failed(table_id),
    )
    recovery: Recovery = Recovery(services, presence, rooms, environment, tables)
    node.subscribe(
        Event.STORAGE_HEALTH_CHANGED, presence.announce_server_status, tables.follow_storage_health
    )
    node.subscribe(Event.DRAINING_CHANGED, presence.announce_server_status, tables.reschedule_timers)
    node.subscribe(Event.HALTED, tables.halt)

    deployment: Deployment
    listings: Listings
    if publisher is None:
        deployment = SingleServer(services, presence, tables, recovery)
        listings = LocalListings(presence, tables)
    else:
        membership = Membership(services, presence, rooms, tables, recovery, publisher)
        replicas = Replicas(store, rooms, environment, tables)
        deployment = Cluster(services, tables, membership, publisher, replicas)
        listings = ClusterListings(store, tables, replicas)
        node.subscribe(Event.LEASE_ENDED, tables.drop_all, publisher.forget_all, presence.send_everyone_away)

    matchmaking = Matchmaking(store, rooms, tables, deployment, limits, mode, random_bytes)
    seating = Seating(services, presence, tables, matchmaking, deployment, limits, mode)
    return Context(
        node=node,
        store=store,
        counters=counters,
        presence=presence,
        rooms=rooms,
        tables=tables,
        seating=seating,
        party=Party(services, deployment, PartyTables(presence, rooms, tables, matchmaking, seating)),
        deployment=deployment,
        listings=listings,
        passwords=Passwords(in_thread, limits.password_queue),
        rate_limits=RateLimits(limits, settings.rates, clock.seconds, lifted=mode.load_test or mode.local),
        queue=RequestQueue(settings.rates.requests_in_all, clock, node, store),
        limits=limits,
        access=settings.accounts.access,
        reserved_names=ReservedNames(settings.accounts.reserved_names),
        fair_play=settings.fair_play,
        calendar=calendar,
        mode=mode,
        epoch=epoch,
        random_bytes=random_bytes,
    )
