"""Every admin command, for the client and for `teahouse admin`."""

from teahouse_client.client import Client
from teahouse_client.terminal.commands.guests import GuestCommands
from teahouse_client.terminal.commands.moderation import ModerationCommands
from teahouse_client.terminal.commands.party import PartyCommands
from teahouse_client.terminal.commands.party_setup import SetupCommands
from teahouse_client.terminal.commands.prizes import PrizeCommands
from teahouse_client.terminal.parsing import Command
from teahouse_client.terminal.ui.screen import Screen


def admin_commands(client: Client, screen: Screen) -> dict[str, Command]:
    kinds = (ModerationCommands, PartyCommands, SetupCommands, GuestCommands, PrizeCommands)
    return {name: command for kind in kinds for name, command in kind(client, screen).commands.items()}
