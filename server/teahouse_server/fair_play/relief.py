"""The relief (救济金): a few coins, once a day, for a player who can afford no coin room."""

from functools import cached_property

from sqlalchemy import Connection, select

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.account_messages import account_message
from teahouse_server.api.rate_limits import USUAL
from teahouse_server.api.request import Request, Route
from teahouse_server.api.routes import ROUTES
from teahouse_server.api.tables import sit
from teahouse_server.lobby.rooms import Rooms
from teahouse_server.runtime.days import Calendar
from teahouse_server.storage import accounts, ledger, seats
from teahouse_server.storage.accounts import Account, Standing
from teahouse_server.storage.schema import transfers
from teahouse_server.table.table import coins_needed


class Relief:
    def __init__(self, coins: int, rooms: Rooms, calendar: Calendar) -> None:
        """`coins` is 0 where the server gives none."""
        self._coins = coins
        self._rooms = rooms
        self._calendar = calendar

    @cached_property
    def _short_of(self) -> int:
        """The cheapest coin room's minimum; 0 if there is no coin room."""
        rooms = self._rooms
        minimums = (coins_needed(room, rooms.games[room.game]) for room in rooms.by_id.values())
        return min(filter(None, minimums), default=0)

    @property
    def routes(self) -> dict[str, Route]:
        return {
            "claim_relief": Route(self._claim, 2 * USUAL),
            "sit": ROUTES["sit"]._replace(handler=self._sit),
        }

    async def _claim(self, request: Request, _: pb.ClaimRelief) -> None:
        account = await request.context.store.run(self._pay, request.user.account_id, request.context.epoch())
        request.answer(pb.Reply(account=account_message(account)))

    async def _sit(self, request: Request, body: pb.Sit) -> None:
        """A player who is too short of coins to sit is told what they may claim."""
        try:
            await sit(request, body)
        except Refusal as refusal:
            if refusal.code == pb.ERROR_CODE_NOT_ENOUGH_COINS:
                store, now = request.context.store, request.context.epoch()
                if not await store.run(self._is_refused, request.user.account_id, now):
                    refusal.relief = self._coins
                    refusal.message += f" You can claim today's relief (救济金) of {self._coins} coins."
            raise

    def _is_refused(self, connection: Connection, account_id: int, now: int) -> bool:
        return self._objection(connection, account_id, now) is not None

    def _pay(self, connection: Connection, account_id: int, now: int) -> Account:
        accounts.lock(connection, account_id)
        if objection := self._objection(connection, account_id, now):
            raise objection
        if seats.is_seated(connection, account_id):
            raise seats.already_seated()
        change = ledger.Change(account_id, d_coins=self._coins)
        ledger.transfer(connection, self._key(account_id, now), [change], now)
        return accounts.get(connection, account_id)

    def _objection(self, connection: Connection, account_id: int, now: int) -> Refusal | None:
        account = accounts.get(connection, account_id)
        if not (self._coins and self._short_of and account.standing == Standing.PLAYER):
            return Refusal(pb.ERROR_CODE_NO_RELIEF, "No relief is given here.")
        if connection.scalar(select(transfers.c.id).where(transfers.c.key == self._key(account_id, now))):
            wait_s = self._calendar.start(self._calendar.day(now) + 1) - now
            return Refusal(pb.ERROR_CODE_RELIEF_CLAIMED, "You have had today's relief.", wait_seconds=wait_s)
        if account.coins >= self._short_of:
            message = f"Relief is for a player with fewer than {self._short_of} coins."
            return Refusal(pb.ERROR_CODE_NO_RELIEF, message, needed=self._short_of)
        return None

    def _key(self, account_id: int, now: int) -> str:
        return f"relief:{account_id}:{self._calendar.day(now)}"
