"""Running one of the terminal client's commands from the shell."""

import argparse

from teahouse_command.logging_in import identity_of, logged_in
from teahouse_terminal.commands.player import PlayerCommands
from teahouse_terminal.typed.parsing import Command
from teahouse_terminal.typed.player_argument import AmbiguousName, is_quoted
from teahouse_terminal.typed.vocabulary import COMMANDS
from teahouse_terminal.ui.screen import LineScreen


def typed_line(command: str, words: list[str]) -> str:
    """A first argument that holds a space was quoted to the shell, and so is one name."""
    first, *others = words or [""]
    takes = COMMANDS[command].takes
    whole = takes == "name, options" or (takes == "name, value" and others)
    if whole and len(first.split()) > 1 and not is_quoted(first):
        first = f'"{first}"'
    return " ".join([first, *others]).strip()


async def run_as_typed(commands: dict[str, Command], name: str, words: list[str]) -> None:
    try:
        await commands[name](typed_line(name, words))
    except AmbiguousName as ambiguous:
        raise ambiguous.for_shell() from None


async def run_as_player(args: argparse.Namespace, *words: str) -> None:
    """The one of `PlayerCommands` that the subcommand is named after."""
    server, identity = identity_of(args)
    async with logged_in(server, identity.player()) as client:
        commands = PlayerCommands(client, LineScreen(list, reads=False)).commands
        await run_as_typed(commands, args.command, list(words))
