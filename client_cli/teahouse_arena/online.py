"""A player at a server's table. Where it fails, the server's trustee moves, and the record says so."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from teahouse_arena.errors import PlayerEnded, PlayerFailed
from teahouse_arena.outside import OutsidePlayer
from teahouse_arena.turn import Player, Turn
from teahouse_client.client import Client
from teahouse_client.errors import Interrupted
from teahouse_client.snapshot import own_decision, seat_at
from teahouse_client.thinking import Thinker
from teahouse_protocol import pb

CLOCK_MARGIN_S = 1


class OnlinePlayer:
    def __init__(self, client: Client, player: Player, warn: Callable[[str], None]) -> None:
        self.failures = 0
        """Decisions that were left to the trustee."""
        self.ended = False
        """The player will answer no more."""
        self._client = client
        self._player = player
        self._timeout_s = player.timeout_s if isinstance(player, OutsidePlayer) else 0
        self._thinker = Thinker()
        self._warn = warn
        self._reported: set[type[PlayerFailed]] = set()

    async def play_game(self, begin_with: int) -> pb.GameResult:
        """Where a player has to begin the game, it does so once `begin_with` are seated."""
        return await self._client.play_through(self.decide, begin_with)

    async def decide(self, decision_id: int) -> None:
        assert self._client.table is not None
        turn = Turn.at(self._client.table)
        if not self.ended:
            try:
                answer = await self._ask(turn)
            except PlayerFailed as failure:
                self._report(failure)
            else:
                if self._is_open(decision_id):
                    await self._client.move(turn.notation.read(answer), decision_id)
                return
        self.failures += 1
        if self._is_open(decision_id):
            with suppress(Interrupted):  # the decision is then taken up afresh
                await self._leave_to_trustee(decision_id)

    async def _ask(self, turn: Turn) -> str:
        """In a thread, so that the connection is served meanwhile."""
        if isinstance(self._player, OutsidePlayer):
            self._player.timeout_s = self._timeout_s
            if turn.table.decision.HasField("remaining_ms"):
                left_s = turn.table.decision.remaining_ms / 1000
                self._player.timeout_s = min(self._timeout_s, max(left_s - CLOCK_MARGIN_S, left_s / 2))
        return await asyncio.wrap_future(self._thinker.submit(self._player, turn))

    async def _leave_to_trustee(self, decision_id: int) -> None:
        if not self._is_under_trustee():
            await self._client.set_trustee(True)
        await self._client.until(lambda: not self._is_open(decision_id))
        if not self.ended and self._is_under_trustee():
            await self._client.set_trustee(False)

    def _is_open(self, decision_id: int) -> bool:
        decision = self._client.table and own_decision(self._client.table)
        return bool(decision and decision.id == decision_id)

    def _is_under_trustee(self) -> bool:
        seat = (table := self._client.table) and seat_at(table, table.your_seat)
        return bool(seat and seat.trustee)

    def _report(self, failure: PlayerFailed) -> None:
        self.ended = isinstance(failure, PlayerEnded)
        if type(failure) not in self._reported:
            self._reported.add(type(failure))
            sequel = "finishes this game" if self.ended else "moves for it whenever that happens"
            self._warn(f"{failure}. The trustee {sequel}.")
