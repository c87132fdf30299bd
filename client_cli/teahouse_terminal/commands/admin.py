"""Every admin command, for the client and for `teahouse admin`."""

from teahouse_client.client import Client
from teahouse_terminal.commands.accounts import AccountCommands
from teahouse_terminal.commands.guests import GuestCommands
from teahouse_terminal.commands.ledger import LedgerCommand
from teahouse_terminal.commands.moderation import ModerationCommands
from teahouse_terminal.commands.party import PartyCommands
from teahouse_terminal.commands.party_setup import SetupCommands
from teahouse_terminal.commands.prizes import PrizeCommands
from teahouse_terminal.commands.reports import ReportCommands
from teahouse_terminal.commands.sanctions import SanctionCommands
from teahouse_terminal.typed.parsing import Command
from teahouse_terminal.ui.pager import Pager
from teahouse_terminal.ui.screen import Screen


def admin_commands(client: Client, screen: Screen, pager: Pager | None = None) -> dict[str, Command]:
    """Without a pager, lists are shown whole."""
    pager = pager or Pager(screen, whole=True)
    return {
        **ModerationCommands(client, screen).commands,
        **SanctionCommands(client, screen).commands,
        **AccountCommands(client, screen, pager).commands,
        **LedgerCommand(client, pager).commands,
        **ReportCommands(client, screen, pager).commands,
        **PartyCommands(client, screen).commands,
        **SetupCommands(client, screen).commands,
        **GuestCommands(client, screen).commands,
        **PrizeCommands(client, screen).commands,
    }
