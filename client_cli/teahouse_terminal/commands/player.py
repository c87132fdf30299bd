"""A player's commands that also run by themselves: relief, reporting someone, and one's own data."""

import re

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_terminal.i18n import AccountSay
from teahouse_terminal.players.personal_data import save_account_data
from teahouse_terminal.typed.parsing import Command
from teahouse_terminal.typed.player_argument import COLONS, Reading, split_player, unquoted
from teahouse_terminal.ui.screen import Screen

_NAME_CHARS = 16


class PlayerCommands:
    def __init__(self, client: Client, screen: Screen) -> None:
        self._client = client
        self._screen = screen
        self.commands: dict[str, Command] = {
            "relief": self._claim_relief,
            "report": self._report,
            "download": self._download,
        }

    async def _claim_relief(self, _: str) -> None:
        self._screen.show(AccountSay.GOT_RELIEF(coins=(await self._client.claim_relief()).coins))

    async def _report(self, words: str) -> None:
        name, text = await split_player(self._client, "report", words, read_complaint)
        await self._client.report(name, text)
        self._screen.show(
            (AccountSay.REPORTED_WITH_CHAT if self._client.table else AccountSay.REPORTED)(name=name)
        )

    async def _download(self, file: str) -> None:
        self._screen.show(save_account_data(await self._client.account_data(), unquoted(file)))


def read_complaint(reading: Reading) -> str:
    """A colon that is near enough to end a name does end it."""
    colon = re.search(rf"[{COLONS}](?!\d\d\b)", f"{reading.name} {reading.rest}"[: _NAME_CHARS + 1])
    if not reading.rest or (colon and not reading.delimited):
        raise ClientError(AccountSay.USAGE_REPORT())
    return reading.rest
