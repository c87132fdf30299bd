"""The relief (救济金): a few coins, once a day, for a player who can afford no coin room."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.days import Calendar
from teahouse_server.storage import accounts, ledger, seats
from teahouse_server.storage.accounts import Account, Standing
from teahouse_server.storage.schema import transfers


@dataclass(frozen=True, slots=True)
class Relief:
    coins: int
    """0 where the server gives none."""
    short_of: int
    """The cheapest coin room's minimum; 0 if there is no coin room."""
    calendar: Calendar

    def on_offer(self, connection: Connection, account_id: int, now: int) -> int:
        return 0 if self._objection(connection, account_id, now) else self.coins

    def claim(self, connection: Connection, account_id: int, now: int) -> Account:
        accounts.lock(connection, account_id)
        if objection := self._objection(connection, account_id, now):
            raise objection
        if seats.is_seated(connection, account_id):
            raise seats.already_seated()
        change = ledger.Change(account_id, d_coins=self.coins)
        ledger.transfer(connection, self._key(account_id, now), [change], now)
        return accounts.get(connection, account_id)

    def _objection(self, connection: Connection, account_id: int, now: int) -> Refusal | None:
        account = accounts.get(connection, account_id)
        if not (self.coins and self.short_of and account.standing == Standing.PLAYER):
            return Refusal(pb.ERROR_CODE_NO_RELIEF, "No relief is given here.")
        if connection.scalar(select(transfers.c.id).where(transfers.c.key == self._key(account_id, now))):
            wait_s = self.calendar.start(self.calendar.day(now) + 1) - now
            return Refusal(pb.ERROR_CODE_RELIEF_CLAIMED, "You have had today's relief.", wait_seconds=wait_s)
        if account.coins >= self.short_of:
            message = f"Relief is for a player with fewer than {self.short_of} coins."
            return Refusal(pb.ERROR_CODE_NO_RELIEF, message, needed=self.short_of)
        return None

    def _key(self, account_id: int, now: int) -> str:
        return f"relief:{account_id}:{self.calendar.day(now)}"
