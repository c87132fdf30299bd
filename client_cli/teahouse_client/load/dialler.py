"""One player's way to the servers: it keeps dialling, and tries the next address when one fails."""

import asyncio
from itertools import count
from math import inf

from teahouse_client.dialling import Line, dial
from teahouse_client.errors import Unreachable
from teahouse_client.link import Backoff
from teahouse_client.load import limits
from teahouse_client.load.crew import Run
from teahouse_client.load.tally import Fault

BACKOFF = Backoff(first_s=0.1, longest_s=2, give_up_s=inf)


class Dialler:
    def __init__(self, run: Run, first: int) -> None:
        self.trouble = "no answer yet"
        """Why the last try failed."""
        self._run = run
        self._choice = first
        self._ever_connected = False

    async def first_line(self) -> Line:
        failures = count()
        while True:
            try:
                return await self.dial()
            except Unreachable:
                await asyncio.sleep(BACKOFF.delay_s(next(failures)))

    async def dial(self) -> Line:
        servers = self._run.plan.servers
        try:
            line = await dial(servers[self._choice % len(servers)])
        except Unreachable as error:
            self._choice += 1
            advice = limits.advice_on_dial(error)
            self.trouble = advice or str(error)
            if advice and not (self._ever_connected and limits.may_be_an_outage(error)):
                self._run.tally.fault(Fault.LIMIT, advice)
            raise
        self._ever_connected = True
        self.trouble = "its login was not answered"
        return line
