"""Working through the deleted accounts whose names are still stored, a step to a commit."""

import logging
from contextlib import suppress

from twisted.internet.task import deferLater

from teahouse_protocol.refusal import Refusal
from teahouse_server.accounts import erasure
from teahouse_server.api.request import Context
from teahouse_server.lobby import deleted_accounts
from teahouse_server.lobby.runner import Runner
from teahouse_server.storage.accounts import retired_name

log = logging.getLogger(__name__)

EVERY_S = 1
REST_S = 0.05
"""Between steps, so that play does not notice."""
TABLES_AT_ONCE = 50
STEPS_PER_TURN = 40
"""After so many, the next account has its turn."""


class Eraser:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._log_may_hold_names = True
        """Also at the start, in case the server was killed just as it finished an account."""

    async def run(self) -> None:
        """Until nothing is left that this node can do."""
        with suppress(Refusal):  # an outage, which the store has logged
            await self._work_through()

    async def _work_through(self) -> None:
        busy = True
        while busy:
            busy, after = False, 0
            while not self._context.node.halted:
                account_ids = await self._context.store.run(erasure.pending, after)
                if self._log_may_hold_names:
                    self._log_may_hold_names = not await self._context.store.empty_log()
                if not account_ids:
                    break
                for after in account_ids:
                    busy |= await self._take_turn(after)

    async def _take_turn(self, account_id: int) -> bool:
        """Returns whether there is more to do at once."""
        context, tables = self._context, self._context.tables
        renamed: list[Runner] = []
        for _ in range(STEPS_PER_TURN):
            if context.node.halted:
                return False
            # The step is queued behind all that these tables wrote while they had the name.
            renamed_at = {runner.id for runner in renamed if runner.running}
            step = await context.store.run(erasure.step, account_id, renamed_at)
            if step.finished:
                log.info("Erased a deleted account's names", extra={"account": account_id})
                self._log_may_hold_names = True
            if here := [tables.runners[each] for each in step.open_tables if each in tables.runners]:
                deleted_accounts.forget(account_id, context.presence, tables)
                renamed = here[:TABLES_AT_ONCE]
                tables.rename_everywhere(account_id, retired_name(account_id), among=renamed)
            elif not step.busy:
                return False
            await deferLater(context.clock, REST_S)
        return True
