"""All the wiring: the one place that names the games, knows of the cluster and joins the layers."""

import math
import secrets
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from sqlalchemy import Engine
from twisted.internet import threads
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.interfaces import IReactorTime

from teahouse_protocol.draw import SEED_BYTES
from teahouse_server.accounts import eraser, expiry, resets
from teahouse_server.accounts import routes as account_routes
from teahouse_server.accounts.deletion import delete_player
from teahouse_server.accounts.passwords import Passwords
from teahouse_server.api import routes as api_routes
from teahouse_server.api.rate_limits import SWEEP_EVERY_S, RateLimits
from teahouse_server.api.request import Context
from teahouse_server.api.request_queue import RequestQueue
from teahouse_server.backups import daily
from teahouse_server.cluster.deployment import Cluster
from teahouse_server.cluster.listings import ClusterListings
from teahouse_server.cluster.membership import Membership
from teahouse_server.cluster.publisher import Publisher
from teahouse_server.cluster.table_replicas import Replicas
from teahouse_server.fair_play import escapes, gains
from teahouse_server.fair_play.escapes import EscapeWait
from teahouse_server.fair_play.gain_limit import GainLimit
from teahouse_server.fair_play.relief import Relief
from teahouse_server.fair_play.tallies import Tallies
from teahouse_server.games import bobing, classic, doudizhu
from teahouse_server.lobby.deployment import Deployment
from teahouse_server.lobby.listings import Listings, LocalListings
from teahouse_server.lobby.matchmaking import Matchmaking
from teahouse_server.lobby.observer import TableObserver
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.presence import Presence
from teahouse_server.lobby.recovery import Recovery
from teahouse_server.lobby.rooms import Rooms
from teahouse_server.lobby.seating import Seating
from teahouse_server.lobby.services import Services
from teahouse_server.lobby.single_server import SingleServer
from teahouse_server.moderation import daily_figures, reports
from teahouse_server.moderation import routes as moderation_routes
from teahouse_server.net.client_address import ClientAddresses
from teahouse_server.net.page import Page
from teahouse_server.net.server import Server
from teahouse_server.net.websocket import ServerFactory
from teahouse_server.party import door
from teahouse_server.party import requests as party_requests
from teahouse_server.party.followers import PartyFollowers
from teahouse_server.party.organiser import organise
from teahouse_server.party.party import Party
from teahouse_server.party.tables import PartyTables
from teahouse_server.records import periods
from teahouse_server.records import requests as record_requests
from teahouse_server.runtime.counters import Counters
from teahouse_server.runtime.days import DAY_S, Calendar
from teahouse_server.runtime.node import Event, Node
from teahouse_server.runtime.spare_time import SpareTime
from teahouse_server.runtime.upkeep import Upkeep
from teahouse_server.runtime.workers import InLine, WorkerPool, Workers
from teahouse_server.settings.default_rooms import DEFAULT_ROOMS
from teahouse_server.settings.schema import ORDINARY, Mode, Retention, Settings
from teahouse_server.storage import journal, pruning, trusted_time
from teahouse_server.storage.engine.database_thread import SQLITE_WAIT_S, DatabaseThread
from teahouse_server.storage.engine.group_commit import LONG_OUTAGE_S, Executor, Store
from teahouse_server.storage.engine.location import is_shared, sqlite_path
from teahouse_server.storage.engine.sqlite_files import Files, files_of
from teahouse_server.study.requests import Studies
from teahouse_server.table.game_api import Rules
from teahouse_server.table.table import TableEnvironment
from teahouse_server.tournaments import requests as tournament_requests
from teahouse_server.tournaments.host import Host
from teahouse_server.validation import ReservedNames

GAMES: Mapping[str, Rules] = {rules.name: rules for rules in (doudizhu.RULES, bobing.RULES, classic.RULES)}


def build_server(reactor: Any, settings: Settings, engine: Engine, mode: Mode = ORDINARY) -> Server:
    """A whole server, on real threads and sockets."""
    in_thread = partial(threads.deferToThreadPool, reactor, reactor.getThreadPool())
    execute = DatabaseThread(reactor, 0 if is_shared(settings.database) else SQLITE_WAIT_S).run
    workers, reviewer = (
        WorkerPool(reactor, settings.limits.workers),
        WorkerPool(reactor, 1, "no game is reviewed"),
    )
    context = assemble(
        settings,
        engine,
        reactor,
        mode=mode,
        in_thread=in_thread,
        execute=execute,
        workers=workers,
        reviewer=reviewer,
    )
    context.node.subscribe(Event.HALTED, workers.close, reviewer.close)
    addresses = ClientAddresses(settings.trusted_proxies, settings.origins)
    factory = ServerFactory(context, reactor, addresses, Page() if settings.serve_page else None)
    upkeep = upkeep_of(context, settings.retention)
    if not is_shared(settings.database):
        path, backups = sqlite_path(settings.database).resolve(), settings.backups.in_mode(mode)
        daily_backups = daily.DailyBackups(context, path, backups, DatabaseThread(reactor, 0).run)
        upkeep.every(daily.CHECK_EVERY_S, "Backing up", daily_backups.check, at_start=True)
    return Server(reactor, settings, context, factory, upkeep)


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
    workers: Workers | None = None,
    reviewer: Workers | None = None,
) -> Context:
    """A server without its sockets. Time, chance, threads and files are handed in, so it can be simulated."""
    clustered, limits = is_shared(settings.database), settings.limits
    node, counters = Node(), Counters()
    calendar = Calendar(round(settings.utc_offset_hours * 3600))
    # In a cluster this node alone may be cut off from the database, and its players be awaited at another.
    give_up_after_s = LONG_OUTAGE_S if clustered else math.inf
    store = Store(engine, journal, clock, node, counters, execute, give_up_after_s, files or files_of(engine))
    spare_time = SpareTime(clock, counters, workers or InLine(), most_thinking=2 * limits.workers)
    services = Services(node, clock, epoch, store, counters, calendar, spare_time)
    presence = Presence(node, clock)
    rooms = Rooms(settings.rooms or DEFAULT_ROOMS, games)
    fair_play = settings.fair_play.in_mode(mode)
    gain_limit, escape_wait = (
        GainLimit(services, presence, fair_play.daily_gain),
        EscapeWait(services, fair_play),
    )
    publisher = Publisher(services) if clustered else None
    observers = [publisher or TableObserver(), Tallies(fair_play.pace_lead_seconds)]
    observers += [daily_figures.DayCounter(services), periods.PeriodTotals(calendar), escape_wait, gain_limit]
    new_seed = partial(random_bytes, SEED_BYTES)
    environment = TableEnvironment(new_seed, lambda: node.draining, gain_limit.stakes_known)
    tables = OpenTables(
        services, presence, rooms, environment, observers, lambda table_id: recovery.close_failed(table_id)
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
        listings = ClusterListings(services, presence, tables, replicas)
        node.subscribe(Event.LEASE_ENDED, tables.drop_all, gain_limit.forget_all, publisher.forget_all)
        node.subscribe(Event.LEASE_ENDED, presence.send_everyone_away)

    matchmaking = Matchmaking(store, presence, rooms, tables, deployment, limits, mode, random_bytes)
    seating = Seating(services, presence, tables, matchmaking, deployment, limits, mode, escape_wait.check)

    party = Party(services, deployment, PartyTables(presence, rooms, tables, matchmaking, seating))
    host = Host(services, presence, rooms, tables, seating, deployment, random_bytes)
    observers += [party, host]
    node.subscribe(Event.LEASE_ENDED, party.forget, host.forget)
    node.subscribe(Event.ADOPTED, host.resume)
    passwords = Passwords(in_thread, limits.password_queue)
    routes = {
        **api_routes.ROUTES,
        **record_requests.ROUTES,
        **account_routes.routes(passwords, ReservedNames(settings.accounts.reserved_names)),
        **moderation_routes.routes({"party": partial(organise, party), "delete_account": delete_player}),
        **party_requests.routes(party, PartyFollowers(services, presence, party)),
        **tournament_requests.routes(host),
        **Studies(
            games, spare_time, SpareTime(clock, counters, reviewer or InLine(), most_thinking=1)
        ).routes,
        **Relief(fair_play.relief_coins, rooms, calendar).routes,
    }
    return Context(
        **vars(services),
        presence=presence,
        rooms=rooms,
        tables=tables,
        seating=seating,
        deployment=deployment,
        listings=listings,
        rate_limits=RateLimits(limits, settings.rates, clock.seconds, lifted=mode.load_test or mode.local),
        queue=RequestQueue(settings.rates.requests_in_all, clock, node, store),
        routes=routes,
        limits=limits,
        access=settings.accounts.access,
        club=settings.club,
        mode=mode,
        random_bytes=random_bytes,
        may_see_party=door.admits,
    )


def upkeep_of(context: Context, retention: Retention) -> Upkeep:
    async def prune() -> None:
        now, today = context.epoch(), context.calendar.day(context.epoch())
        due: list[pruning.Prunable] = [
            ("old journals", pruning.old_journals, now - retention.journal_days * DAY_S),
            ("abandoned guests", expiry.abandoned_guests, now - retention.guest_days * DAY_S),
            ("closed reports", reports.prune_closed, now - retention.report_days * DAY_S),
            ("expired tokens", expiry.expired_tokens, now),
            ("expired login codes", expiry.expired_login_codes, now),
            ("past days' gains", gains.prune, today),
            ("past days' escapes", escapes.prune, today),
            ("old daily figures", daily_figures.prune, today),
            ("past weeks' and months' totals", periods.prune, today),
        ]
        await pruning.prune(context.store, context.clock, upkeep, now, due)

    upkeep = Upkeep(context.clock, context.counters)
    upkeep.every(SWEEP_EVERY_S, "Forgetting idle rate limits", context.rate_limits.sweep)
    upkeep.every(trusted_time.CHECK_EVERY_S, "Checking the clock", prune, at_start=True)
    upkeep.every(eraser.EVERY_S, "Erasing deleted accounts", eraser.Eraser(context).run)
    upkeep.every(resets.CHECK_EVERY_S, "Closing revoked logins", resets.RevokedLogins(context).close)
    return upkeep
