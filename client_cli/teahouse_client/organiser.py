"""What the organiser of the party may do."""

from collections.abc import Awaitable, Callable
from typing import Any

from teahouse_protocol import pb
from teahouse_protocol.party import FINAL

FINAL_TABLE = FINAL
EVERY_TABLE = 0


class Organiser:
    """`client.admin.party`. Tables go by their numbers in the set-up, and guests by their accounts."""

    def __init__(self, administer: Callable[[pb.Administer], Awaitable[None]], careful: bool = False) -> None:
        self._administer = administer
        self._careful = careful

    @property
    def carefully(self) -> "Organiser":
        """The same calls, refused with ERROR_CODE_COSTS_A_PRIZE if they would cost someone a prize."""
        return Organiser(self._administer, careful=True)

    async def set_up(self, setup: pb.Party.Setup) -> None:
        """Makes the party, or changes it. A `Refusal` names the value in its `field`."""
        await self._act(set_up=setup)

    async def begin(self, table: int = EVERY_TABLE) -> None:
        """Without a table, at every one that is waiting, but never the final."""
        await self._act(begin=table)

    async def set_paused(self, on: bool, table: int = EVERY_TABLE) -> None:
        await (self._act(pause=table) if on else self._act(resume=table))

    async def skip(self, table: int = EVERY_TABLE) -> None:
        await self._act(skip=table)

    async def stop(self, table: int = EVERY_TABLE) -> None:
        await self._act(stop=table)

    async def auto_play(self, table: int = EVERY_TABLE, on: bool = True) -> None:
        """Has the server roll for everyone until the game ends."""
        await (self._act(finish=table) if on else self._act(cancel_finish=table))

    async def move(self, account_id: int, table: int) -> None:
        """At the guest's own table, this admits a latecomer."""
        await self._act(move=pb.PartyAct.Move(account_id=account_id, table=table))

    async def rename(self, account_id: int, name: str) -> None:
        await self._act(rename=pb.PartyAct.Rename(account_id=account_id, name=name))

    async def remove(self, account_id: int) -> None:
        await self._act(remove=account_id)

    async def strike(self, game_id: str, struck: bool = True) -> None:
        await self._act(strike=pb.PartyAct.Strike(game_id=game_id, struck=struck))

    async def hand_out(self, winning: pb.Party.Winning, handed_out: bool = True) -> None:
        """Ticks it off. Without a rank, it stands for all that the guest won in that game."""
        await self._act(
            hand_out=pb.PartyAct.HandOut(
                game_id=winning.game_id,
                account_id=winning.account_id,
                rank=winning.rank,
                handed_out=handed_out,
            )
        )

    async def seat_final(self) -> None:
        """Moves every table's 状元 to `FINAL_TABLE`, for `begin`."""
        await self._act(seat_final=True)

    async def start_afresh(self) -> None:
        """Forgets the guests, games and prize list, and keeps the set-up."""
        await self._act(start_afresh=True)

    async def _act(self, **act: Any) -> None:
        await self._administer(pb.Administer(party=pb.PartyAct(careful=self._careful, **act)))
