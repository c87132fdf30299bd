"""The counters as Prometheus metrics, on a port of their own."""

from collections.abc import Iterator, Mapping
from itertools import accumulate

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from twisted.web.resource import Resource
from twisted.web.server import Request, Site

from teahouse_protocol import pb
from teahouse_server.net.websocket import ServerFactory
from teahouse_server.runtime.counters import BOUNDS_S, Timings
from teahouse_server.runtime.health import Health


def metrics_site(factory: ServerFactory) -> Site:
    registry = CollectorRegistry()
    registry.register(_Teahouse(factory))
    ProcessCollector(registry=registry)
    root = Resource()
    root.putChild(b"metrics", _Page(registry))
    return Site(root, timeout=30)


class _Page(Resource):
    """Rendered on the reactor, since the figures are read from its state."""

    def __init__(self, registry: CollectorRegistry) -> None:
        super().__init__()
        self._registry = registry

    def render_GET(self, request: Request) -> bytes:
        request.setHeader(b"Content-Type", b"text/plain; version=0.0.4; charset=utf-8")
        return generate_latest(self._registry)


class _Teahouse(Collector):
    def __init__(self, factory: ServerFactory) -> None:
        self._factory = factory

    def collect(self) -> Iterator[Metric]:
        context = self._factory.context
        counters, node = context.counters, context.node
        for name, about, value in (
            ("connections", "Open sockets", self._factory.sockets),
            ("players_online", "Accounts logged in", len(context.presence.online)),
            ("players_seated", "Accounts with a seat", len(context.presence.seats)),
            ("tables", "Open tables", len(context.tables.runners)),
            ("games_in_progress", "Tables in a game", context.tables.games_in_progress),
            ("storage_failing", "1 while the database cannot be written", node.storage_failing),
            ("draining", "1 while no new games begin", node.draining),
        ):
            yield GaugeMetricFamily(f"teahouse_{name}", about, value)
        yield from _health(node.health)
        for name, about, value in (
            ("moves", "Moves made, by anyone", counters.moves),
            ("games", "Games ended", counters.games),
            ("escapes", "Escapes charged", counters.escapes),
            ("resumes", "Logins that took a seat over", counters.resumes),
            ("faults", "Exceptions in games, tables and requests", counters.faults),
        ):
            yield CounterMetricFamily(f"teahouse_{name}", about, value)
        yield _by_code("refusals", "Requests refused", counters.refusals, dict(pb.ErrorCode.items()))
        yield _by_code(
            "closes", "Connections that the server closed", counters.closes, dict(pb.CloseCode.items())
        )
        yield _histogram("move_latency", "From taking a move to announcing it", counters.move_latency)
        yield _histogram("commit", "Writing one batch to the database", counters.commit_time)
        yield _histogram("reactor_lag", "How late a timer fires", counters.reactor_lag)


def _health(health: Health) -> Iterator[Metric]:
    """A figure that does not apply is left out, so that no alert fires on its 0."""
    expiry = health.certificate_expires_at
    for name, about, value, applies in (
        (
            "last_backup_timestamp_seconds",
            "When the last good backup was made",
            health.backed_up_at,
            health.backs_up,
        ),
        ("certificate_expiry_timestamp_seconds", "When the first certificate expires", expiry, expiry),
        ("disk_free_bytes", "Room on the database's disk", health.disk_free_bytes, health.database_bytes),
        ("addresses_hidden", "1 once a proxy has hidden players' addresses", health.addresses_hidden, True),
    ):
        if applies:
            yield GaugeMetricFamily(f"teahouse_{name}", about, value)


def _by_code(name: str, about: str, counts: Mapping[int, int], codes: Mapping[str, int]) -> Metric:
    family = CounterMetricFamily(f"teahouse_{name}", about, labels=["code"])
    for label, code in codes.items():
        if code:  # all from 0, or Prometheus would miss each one's first increase
            family.add_metric([label.partition("_CODE_")[2]], counts.get(code, 0))
    return family


def _histogram(name: str, about: str, timings: Timings) -> Metric:
    buckets = list(zip([*map(str, BOUNDS_S), "+Inf"], accumulate(timings.counts), strict=True))
    return HistogramMetricFamily(f"teahouse_{name}_seconds", about, buckets, timings.total_s)
