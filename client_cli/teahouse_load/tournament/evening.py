"""Creates a tournament, plays it through with a client for each entrant, and fills in the report."""

import asyncio
from collections import defaultdict
from contextlib import AsyncExitStack, suppress
from functools import partial
from random import Random
from time import perf_counter, process_time
from typing import NoReturn

from teahouse_client import events
from teahouse_client.client import Client, connect
from teahouse_client.errors import ClientError
from teahouse_client.fairness import verify
from teahouse_client.games import game_named
from teahouse_client.net.addresses import Addresses, trust
from teahouse_client.queries import new_key
from teahouse_client.snapshot import share_of
from teahouse_client.strategy import Strategy, ask, describe_error
from teahouse_load import limits
from teahouse_load.figures.stalls import PING_EVERY_S, SHORTEST_STALL_S
from teahouse_load.figures.stats import ErrorKind
from teahouse_load.plan import CannotRun
from teahouse_load.players.checks import PlayerChecks, Position, check_result
from teahouse_load.reports.report import Report
from teahouse_load.reports.verdict import StageResult
from teahouse_load.tournament import audit
from teahouse_load.tournament.stopwatch import Stopwatch
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal

CONNECTING_AT_ONCE = 20
TICK_S = 0.02
SILENCE_S = 90
"""With no message for so long, the server has stalled. A restarted one waits 30 s for its players."""


class Evening:
    def __init__(self, report: Report, strategy: Strategy) -> None:
        self._report = report
        self._plan, self._stats = report.plan, report.stats
        self._strategy = strategy
        self._rng = Random(report.plan.seed)
        self._game = game_named(report.plan.kinds[0].game)
        self._results: dict[str, pb.GameResult] = {}
        self._dealt_at: defaultdict[int, dict[Client, float]] = defaultdict(dict)
        self._checks: dict[Client, PlayerChecks] = {}
        self._heard_at = perf_counter()

    async def run(self, rounds: int | None, deals: int | None) -> None:
        kind = self._plan.kinds[0]
        async with AsyncExitStack() as stack:
            try:
                organiser = await self._guest(stack, 0)
                settings = {"seats": kind.seats, "rounds": rounds, "deals": deals, "break_seconds": 1}
                code = (await organiser.tournaments.create("Load test", kind.game, **settings)).code
                stack.push_async_callback(self._end, organiser, code)
                room = asyncio.Semaphore(CONNECTING_AT_ONCE)
                count = self._plan.tables * kind.seats
                entrants = await asyncio.gather(*(self._enter(stack, room, code, n) for n in range(count)))
            except Refusal as refusal:
                raise CannotRun(
                    limits.advice_on_refusal(refusal.code, refusal.message) or str(refusal)
                ) from None
            try:
                await self._play(organiser, code, entrants)
            except* _Stopped:
                pass
            else:
                tournament, played = (
                    await organiser.tournaments.get(code),
                    await organiser.tournaments.deals(code),
                )
                for problem in audit.problems(tournament, played, self._results):
                    self._stats.add_error(ErrorKind.TOURNAMENT, problem)
                spreads = {n: max(at.values()) - min(at.values()) for n, at in self._dealt_at.items()}
                self._report.tournament = audit.figures(tournament, played, spreads)

    async def _guest(self, stack: AsyncExitStack, number: int) -> Client:
        servers = Addresses(self._plan.servers, trust(self._plan.ca), number)
        client = await stack.enter_async_context(await connect(servers.dial))
        await client.log_in(pb.Login(guest=pb.Login.Guest(key=new_key(), test=True)))
        return client

    async def _enter(self, stack: AsyncExitStack, room: asyncio.Semaphore, code: str, number: int) -> Client:
        async with room:
            client = await self._guest(stack, number)
            await client.tournaments.enter(code)
        self._checks[client] = PlayerChecks(self._game, self._stats)
        client.listen(partial(self._on_event, client))
        return client

    async def _end(self, organiser: Client, code: str) -> None:
        """Or a run that is cut short would leave the server's bots playing on."""
        with suppress(TimeoutError, Refusal, ClientError):
            async with asyncio.timeout(5):
                await organiser.tournaments.end(code)

    async def _play(self, organiser: Client, code: str, entrants: list[Client]) -> None:
        stats, began, cpu_s = self._stats, perf_counter(), process_time()
        stopwatch, cut_short = Stopwatch(stats, self._plan.tables), True
        try:
            async with asyncio.TaskGroup() as group:
                watch = group.create_task(self._watch())
                ping = group.create_task(self._ping(organiser, stopwatch))
                playing = [group.create_task(self._take_part(each, code, stopwatch)) for each in entrants]
                await organiser.tournaments.begin(code)
                await asyncio.wait(playing)
                watch.cancel()
                ping.cancel()
            cut_short = False
        finally:
            self._report.stalls = stopwatch.stop()
            stats.measured_s, stats.cpu_s = perf_counter() - began, process_time() - cpu_s
            stats.cpu_share = stats.cpu_s / stats.measured_s
            stats.tables = max(map(len, self._dealt_at.values()), default=0) // self._plan.kinds[0].seats
            self._report.stages.append(StageResult(self._plan, self._plan.tables, stats, cut_short))

    async def _watch(self) -> None:
        self._heard_at = perf_counter()
        while (before := perf_counter()) < self._heard_at + SILENCE_S + self._plan.think_s:
            await asyncio.sleep(TICK_S)
            self._stats.lag.add_sample(max(0, perf_counter() - before - TICK_S))
        self._stop(ErrorKind.STALLED, f"the tournament has stood still for {SILENCE_S} s")

    async def _ping(self, organiser: Client, stopwatch: Stopwatch) -> None:
        """Between deals no entrant asks for anything, so a stall there would go unseen."""
        with suppress(Refusal, ClientError):  # the entrants report a server that turns them away
            while True:
                with stopwatch.waiting(SHORTEST_STALL_S):
                    await organiser.request(pb.ClientMessage(ping=pb.Ping()))
                await asyncio.sleep(PING_EVERY_S)

    def _stop(self, kind: ErrorKind, cause: str) -> NoReturn:
        self._stats.add_error(kind, cause)
        raise _Stopped

    async def _take_part(self, client: Client, code: str, stopwatch: Stopwatch) -> None:
        try:
            await client.tournaments.play_through(code, partial(self._decide, client, stopwatch))
        except (Refusal, ClientError) as error:
            self._stop(ErrorKind.REFUSED, str(error))

    async def _decide(self, client: Client, stopwatch: Stopwatch, decision_id: int) -> None:
        plan, stats = self._plan, self._stats
        if plan.think_s:
            await asyncio.sleep(plan.think_s + self._rng.uniform(-1, 1) * plan.think_spread_s)
        table = client.table
        if table is None or table.decision.id != decision_id:
            return
        if (move := await self._choose(client, stopwatch)) is None:
            return
        dropped = self._rng.random() < plan.drop_rate
        if dropped:
            stats.drops += 1
            client.drop_link()
        asked = Position.of(self._game, table)
        with stopwatch.moving(dropped=dropped):
            accepted = await client.move(move, decision_id)
        self._checks[client].accepted(asked, move, accepted.seq, client.table)
        stats.moves += 1
        stats.all_moves += 1

    async def _choose(self, client: Client, stopwatch: Stopwatch) -> pb.GameMove | None:
        table = client.table
        assert table is not None
        if not self._plan.hints:
            return self._game.simple_move(table, self._rng)
        with stopwatch.waiting():
            hints = await client.hints()
        try:
            return await ask(self._strategy, client, table, hints)
        except Exception as error:
            self._stop(ErrorKind.SCRIPT, describe_error(error, self._plan.strategy_file))

    def _on_event(self, client: Client, event: events.Event) -> None:
        self._check(client, event)
        match event:
            case events.Updated(table) | events.Synced(table):
                self._heard_at = perf_counter()
                if table.HasField("game"):
                    self._dealt_at[table.game.duplicate.deal].setdefault(client, self._heard_at)
            case events.LoggedIn(resumed=True):
                self._stats.resumes += 1
            case events.GameEnded(result) if result.game.id not in self._results:
                self._results[result.game.id] = result
                self._stats.games += result.ending == pb.ENDING_PLAYED
                check_result(result, self._stats)
                if not all(verify(result, client.receipt(result.game.id)).checks.values()):
                    self._stats.add_error(ErrorKind.TOURNAMENT, f"game {result.game.id} fails `verify`")

    def _check(self, client: Client, event: events.Event) -> None:
        checks = self._checks[client]
        match event:
            case events.Synced(table):
                checks.synced(table)
            case events.UpdateMissed(update):
                checks.gap(update)
            case events.Disconnected() | events.Redirected():
                checks.connection_lost(client.table)
            case events.GameEnded(result) if own := share_of(result, client.account.id):
                checks.game_ended(result, own)


class _Stopped(Exception):
    """The cause has been counted as an error."""
