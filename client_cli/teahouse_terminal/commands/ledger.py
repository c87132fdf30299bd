"""The `ledger` command: one's own points and coins, or for an admin anyone's."""

from rich.text import Text

from teahouse_client.client import Client
from teahouse_protocol import pb
from teahouse_terminal.i18n import AccountSay, Say, Sentence
from teahouse_terminal.text.columns import column
from teahouse_terminal.typed.parsing import Command
from teahouse_terminal.typed.player_argument import unquoted
from teahouse_terminal.typed.times import describe_time
from teahouse_terminal.ui.pager import PAGE_ITEMS, Pager

_REASONS: dict[int, Sentence] = {
    pb.Ledger.REASON_OPENING: Say.LEDGER_OPENING,
    pb.Ledger.REASON_GAME: Say.LEDGER_GAME,
    pb.Ledger.REASON_GRANT: Say.LEDGER_GRANT,
    pb.Ledger.REASON_RELIEF: AccountSay.LEDGER_RELIEF,
    pb.Ledger.REASON_ADJUSTMENT: AccountSay.LEDGER_ADJUSTMENT,
    pb.Ledger.REASON_REVERSAL: AccountSay.LEDGER_REVERSAL,
}


class LedgerCommand:
    def __init__(self, client: Client, pager: Pager) -> None:
        self._client = client
        self._pager = pager
        self.commands: dict[str, Command] = {"ledger": self._show}

    async def _show(self, words: str) -> None:
        name = unquoted(words)

        async def movements(cursor: str) -> tuple[list[Text], str]:
            page = await self._client.ledger(player=name, cursor=cursor, size=PAGE_ITEMS)
            return [_describe_movement(entry) for entry in page.entries], page.next

        await self._pager.show(
            [Text(AccountSay.LEDGER_OF(name=name) if name else Say.LEDGER(), "bold")], movements
        )


def _describe_movement(entry: pb.Ledger.Entry) -> Text:
    amount = (
        Say.LEDGER_POINTS(amount=f"{entry.points:+6}")
        if entry.HasField("points")
        else Say.COINS_WON(coins=f"{entry.coins:+6}")
    )
    reason = _REASONS[entry.reason](id=entry.game_id) if entry.reason in _REASONS else ""
    if entry.note:
        reason = AccountSay.LEDGER_NOTE(reason=reason, note=entry.note)
    return Text.assemble((f"{describe_time(entry.made_at)} ", "dim"), column(amount, 18), reason)
