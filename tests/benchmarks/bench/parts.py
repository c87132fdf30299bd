"""The measurements. Each function here starts its own server, and yields figures by name as it gets them."""

import math
from contextlib import closing
from dataclasses import asdict
from enum import StrEnum
from statistics import median
from time import perf_counter

from tests.benchmarks.bench import month, peak, stall
from tests.benchmarks.bench.players.driver import SEATS
from tests.benchmarks.bench.players.hogs import Hogs
from tests.benchmarks.bench.players.probes import RequestProbe, ping, read, write
from tests.benchmarks.bench.players.real_play import RealTable
from tests.benchmarks.bench.players.teahouse import Client, TeahouseTable, hand_in
from tests.benchmarks.bench.players.wire import Failure, Loop
from tests.benchmarks.bench.servers import TABLES, checkpoints, new_folder, note, running

SETTLE_S = 1
TLS_S = 3
IDLE_REQUESTS = 21
HOGS = 400
"""As many accounts as one address may open."""
OTHER_TABLES, OTHERS_RATE = 50, 200


class Part(StrEnum):
    STEADY = "steady"
    PEAK = "peak"
    REAL = "real"
    BOTS = "bots"
    TLS = "tls"
    STALL = "stall"
    RESTART = "restart"
    GROWTH = "growth"
    CROWD = "crowd"


def _seat(driver, kind, tables, options):
    """Returns the memory that the server had while idle."""
    idle_kib, began = driver.server.resident_kib(), perf_counter()
    driver.seat(kind, tables)
    note(f"  seated {tables} tables in {perf_counter() - began:.0f} s")
    driver.play(options.rate, SETTLE_S)
    return idle_kib


def _window(driver, folder, idle_kib, options, each_turn=None):
    note(f"  measuring process {driver.server.pid} for {options.seconds:g} s from now")
    before = checkpoints(folder)
    window = driver.play(options.rate, options.seconds, each_turn)
    return asdict(window) | {
        "tables": len(driver.tables),
        "checkpoints": (checkpoints(folder) - before) % 2**32,
        "kib": (driver.server.resident_kib() - idle_kib) / driver.loop.connections,
    }


def _peak(driver, last_time, options):
    """Starts from the last run's result, or else from the rate that would fill the busier core."""
    if not (guess := last_time and last_time["rate"]):
        sample = driver.play(options.rate, SETTLE_S)
        guess = options.rate / max(sample.server_share, sample.driver_share)
    return asdict(peak.search(driver, guess, options.seconds))


def steady_and_peak(server, options, last_run):
    with new_folder(options) as folder, running(server, folder, options) as driver:
        idle_kib = _seat(driver, TABLES[server], options.tables, options)
        if options.wants(Part.STEADY, server):
            yield "steady", _window(driver, folder, idle_kib, options)
        if options.wants(Part.PEAK, server):
            yield "peak", _peak(driver, last_run.get("peak", {}).get(server), options)


def real(server, options, last_run):
    with new_folder(options) as folder, running(server, folder, options, tls=True, limits=True) as driver:

        def catch_up():
            driver.loop.wait_until(
                lambda: all(each.caught_up for each in driver.tables), "chat and spectators"
            )

        idle_kib = _seat(driver, RealTable, options.tables, options)
        figures = _window(driver, folder, idle_kib, options)
        catch_up()
        yield "real", figures
        figures = _peak(driver, last_run.get("real peak", {}).get(server), options)
        catch_up()
        yield "real peak", figures


def beside_bots(server, options, _last_run):
    """The figures are of the ordinary tables' moves, but the server's load is the whole."""
    with new_folder(options) as folder, running(server, folder, options, limits=True) as driver:
        hogs = Hogs(driver.loop, HOGS)
        driver.seat(TeahouseTable, OTHER_TABLES)
        for each in hogs.all:
            each.get_ready()
        driver.play(OTHERS_RATE, 5 * SETTLE_S, hogs.retry)
        before = hogs.updates
        window = driver.play(OTHERS_RATE, options.seconds, hogs.retry)
        yield "bots", asdict(window) | {"hogs_rate": (hogs.updates - before) / options.seconds}


def _idle_reply_ms(loop, new_request):
    probe = RequestProbe(loop, new_request)

    def enough():
        if len(probe.waits_ms) < IDLE_REQUESTS:
            probe.poll()
        return not probe.waiting and len(probe.waits_ms) == IDLE_REQUESTS

    loop.wait_until(enough, "replies from an idle server")
    return median(probe.waits_ms)


def tls(server, options, _last_run):
    """The full rate on a fifth of the tables, which take less time to seat."""
    for scheme in ("ws", "wss"):
        with new_folder(options) as folder, running(server, folder, options, tls=scheme == "wss") as driver:
            idle = {
                "read_ms": _idle_reply_ms(driver.loop, read),
                "write_ms": _idle_reply_ms(driver.loop, write),
            }
            _seat(driver, TeahouseTable, math.ceil(options.tables / 5), options)
            window = driver.play(options.rate, min(TLS_S, options.seconds))
            yield scheme, asdict(window) | idle | {"tables": len(driver.tables)}


def stall_and_restart(server, options, _last_run):
    stalls = options.wants(Part.STALL, server)
    # The spare loop is made first, since select takes only a low descriptor.
    with new_folder(options) as folder, closing(Loop(0)) as spare:
        month.copy_into(folder, server, options)
        with running(
            server, folder, options, environment=stall.environment(folder) if stalls else {}
        ) as driver:
            _seat(driver, stall.PatientTable, options.tables, options)
            if stalls:
                yield "stall", asdict(stall.measure(driver, folder, options.rate))
            if options.wants(Part.RESTART, server):
                yield "restart", {"seconds": _restart_s(driver, spare), "entries": options.month}


def _restart_s(driver, loop):
    loop.port = driver.loop.port
    player = driver.tables[-1].seats[1]
    began = perf_counter()
    driver.server.kill()
    driver.server.start()
    resumed = Client(loop, player.token)
    loop.wait_until(lambda: resumed.welcomed, "a login")
    seconds = perf_counter() - began
    snapshot = resumed.snapshot
    if not (snapshot and snapshot.HasField("view") and hand_in(snapshot.view.doudizhu, 1) == player.hand):
        raise Failure("a resumed player did not get their hand back")
    return seconds


def growth(server, options, _last_run):
    for name, tables in (
        ("few tables", max(1, options.tables * 3 // 10)),
        ("many tables", options.tables * 3),
    ):
        with new_folder(options) as folder, running(server, folder, options) as driver:
            yield name, _window(driver, folder, _seat(driver, TeahouseTable, tables, options), options)


def crowd(server, options, _last_run):
    with new_folder(options) as folder, running(server, folder, options) as driver:
        idle_kib = _seat(driver, TeahouseTable, math.ceil(options.tables * 10 / SEATS), options)
        pinger = RequestProbe(driver.loop, ping)
        figures = _window(driver, folder, idle_kib, options, pinger.poll)
        driver.loop.wait_until(lambda: not pinger.waiting, "the answer to a ping")
        yield "crowd", figures | {"ping_ms": max(pinger.waits_ms)}


MEASUREMENTS = {
    (Part.STEADY, Part.PEAK): steady_and_peak,
    (Part.REAL,): real,
    (Part.BOTS,): beside_bots,
    (Part.TLS,): tls,
    (Part.STALL, Part.RESTART): stall_and_restart,
    (Part.GROWTH,): growth,
    (Part.CROWD,): crowd,
}
"""Parts that are listed together share a server, to save seating its tables twice."""
