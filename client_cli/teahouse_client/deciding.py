"""Answering the table's decisions, in a single game or a tournament."""

import asyncio
from collections.abc import Awaitable, Callable

from teahouse_client.async_session import AsyncSession
from teahouse_client.errors import LOST_RACE, TEMPORARY
from teahouse_client.snapshot import own_decision
from teahouse_protocol.refusal import Refusal

RETRY_S = 0.5

Decide = Callable[[int], Awaitable[None]]
"""Answers the decision that has this id."""


async def attempt(session: AsyncSession, decide: Decide, decision_id: int) -> None:
    """If it is refused through nobody's mistake, the caller is to look at the table again."""
    try:
        await decide(decision_id)
    except Refusal as refusal:
        if refusal.code not in TEMPORARY | LOST_RACE:
            raise
        if (table := session.table) and own_decision(table) and table.decision.id == decision_id:
            await asyncio.sleep(RETRY_S)
