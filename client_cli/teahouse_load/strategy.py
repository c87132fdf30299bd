"""How players choose among the hints: the first, or by the strategy in the file that `--script` names."""

import asyncio
from collections.abc import Awaitable

from teahouse_client.strategy import as_move
from teahouse_protocol import pb


def first_hint(table: pb.TableSnapshot, hints: pb.Hints) -> pb.GameMove:
    return hints.moves[0]


async def awaited_move(answer: Awaitable[object], limit_s: float) -> pb.GameMove:
    try:
        async with asyncio.timeout(limit_s) as limit:
            return as_move(await answer)
    except TimeoutError:
        if limit.expired():
            raise TimeoutError(f"choose did not return within the turn's {limit_s:g} s") from None
        raise
