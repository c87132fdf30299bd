"""Dials the servers for one player until one answers, and counts any limit that it meets."""

import asyncio
from itertools import count
from math import inf
from time import perf_counter

from teahouse_client.errors import Unreachable
from teahouse_client.net.addresses import Addresses
from teahouse_client.net.dial import OpenSocket
from teahouse_client.net.reconnect import Backoff
from teahouse_load import limits
from teahouse_load.figures.stats import ErrorKind, Timing
from teahouse_load.players.table_group import Run

BACKOFF = Backoff(first_s=0.1, longest_s=2, give_up_s=inf)


class Dialler(Addresses):
    def __init__(self, run: Run, first: int) -> None:
        super().__init__(run.plan.servers, run.tls, first)
        self.last_failure = "no answer yet"
        """Why the last try failed."""
        self._run = run
        self._ever_connected = False

    async def first_socket(self) -> OpenSocket:
        failures = count()
        while True:
            try:
                return await self.dial()
            except Unreachable:
                await asyncio.sleep(BACKOFF.delay_s(next(failures)))

    async def _dial_one(self, url: str, timeout_s: float) -> OpenSocket:
        began = perf_counter()
        try:
            socket = await super()._dial_one(url, timeout_s)
        except Unreachable as error:
            advice = limits.advice_on_dial(error)
            self.last_failure = advice or str(error)
            if advice and not (self._ever_connected and limits.may_be_an_outage(error)):
                self._run.stats.add_error(ErrorKind.LIMIT, advice)
            raise
        self._run.stats.timings[Timing.CONNECT].add_sample(perf_counter() - began)
        self._ever_connected = True
        self.last_failure = "its login was not answered"
        return socket
