"""The subcommands of `teahouse` that do one thing and exit."""

import sys
from datetime import datetime
from importlib.resources import files
from pathlib import Path

from teahouse_client import events
from teahouse_client.client import Client, connect
from teahouse_client.dial import Dial
from teahouse_client.errors import ClientError
from teahouse_client.i18n import AccountSay, Say, explain
from teahouse_client.terminal.command_words import command_word
from teahouse_client.terminal.commands.admin import admin_commands
from teahouse_client.terminal.commands.player import PlayerCommands
from teahouse_client.terminal.finished_games import finished_game
from teahouse_client.terminal.games.bobing_export import export
from teahouse_client.terminal.identity import Ask, Identity
from teahouse_client.terminal.parsing import Command, sendable
from teahouse_client.terminal.passwords import read_password
from teahouse_client.terminal.personal_data import delete_own_account
from teahouse_client.terminal.player_argument import AmbiguousName, is_quoted
from teahouse_client.terminal.profiles import SavedPlayer
from teahouse_client.terminal.recent_games import RecentGames
from teahouse_client.terminal.seating import list_rooms
from teahouse_client.terminal.text import listed
from teahouse_client.terminal.ui.event_log import describe_account, describe_result
from teahouse_client.terminal.ui.screen import MAX_LINE_CHARS, LineScreen, print_line
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal

_NAME_THEN_OPTIONS = ("ban", "mute", "erase", "data")
_NAME_THEN_VALUE = (
    "grant",
    "adjust",
    "reverse",
    "report",
    "move",
    "rename",
    "tick",
    "untick",
    "kout",
    "kkout",
)


class _LoginExpired(ClientError):
    """The server no longer takes the profile's token."""


async def register(server: Dial, identity: Identity, name: str, password: str, ask: Ask | None) -> None:
    async with await connect(server) as client:
        saved = identity.profile.load()
        await _log_in(client, identity, name, ask)
        known = saved is not None and saved.token == client.token
        # A new guest has just been named, perhaps otherwise than was first asked.
        account = await client.register(password, name if known else "")
        identity.remember(client)
        print_line(Say.REGISTERED(name=account.name))


async def log_in(server: Dial, identity: Identity, name: str, password: str) -> None:
    async with await connect(server) as client:
        client.listen(_print_retries)
        await client.log_in_with_password(name, password)
        identity.set_aside_other_player(client)
        identity.remember(client)
        print_line(describe_account(client.account))


async def change_password(server: Dial, player: SavedPlayer, old: str, new: str) -> None:
    async with await connect(server) as client:
        await _log_in_with_token(client, player)
        await client.change_password(old, new)
    print_line(Say.PASSWORD_CHANGED(name=player.name))


async def log_out(server: Dial, identity: Identity, *, everywhere: bool) -> None:
    if not (player := identity.player()).registered:
        raise ClientError(Say.GUEST_LOGOUT(name=player.name))
    async with await connect(server) as client:
        try:
            await _log_in_with_token(client, player)
            await client.log_out(everywhere=everywhere)
        except _LoginExpired:
            if everywhere:  # the other machines' tokens still stand
                raise
    identity.profile.forget()
    print_line((Say.LOGGED_OUT_EVERYWHERE if everywhere else Say.LOGGED_OUT)(name=player.name))


async def administer(server: Dial, identity: Identity, command: str, words: list[str]) -> None:
    """One of the terminal's admin commands, as whoever has logged in here."""
    if (player := identity.profile.load()) is None:
        raise ClientError(Say.ADMIN_NEEDS_LOGIN(profile=identity.profile.name))
    async with await connect(server) as client:
        screen = LineScreen(list, reads=False)
        commands = admin_commands(client, screen)
        if command not in commands:
            raise ClientError(
                Say.NO_SUCH_ADMIN_COMMAND(text=command[:40], commands=listed(map(command_word, commands)))
            )
        await _log_in_with_token(client, player)
        await _run(commands[command], typed_line(command, words))


async def act_as_player(server: Dial, identity: Identity, command: str, words: list[str]) -> None:
    """One of `PlayerCommands`."""
    player = identity.player()
    async with await connect(server) as client:
        await _log_in_with_token(client, player)
        commands = PlayerCommands(client, LineScreen(list, reads=False)).commands
        await _run(commands[command], typed_line(command, words))


async def delete_account(server: Dial, identity: Identity) -> None:
    """From a pipe, it reads the name and then the password."""

    async def read_name() -> str:
        question = AccountSay.ASK_NAME_TO_DELETE() if sys.stdin.isatty() else ""
        print(question, end="", flush=True)
        return sendable(sys.stdin.readline(MAX_LINE_CHARS))

    async def read_own_password() -> str:
        return read_password(new=False)

    player = identity.player()
    async with await connect(server) as client:
        await _log_in_with_token(client, player)
        await delete_own_account(client, identity, print_line, read_name, read_own_password)


def typed_line(command: str, words: list[str]) -> str:
    """A first argument that holds a space was quoted to the shell, and so is one name."""
    first, *others = words or [""]
    whole = command in _NAME_THEN_OPTIONS or (command in _NAME_THEN_VALUE and others)
    if whole and len(first.split()) > 1 and not is_quoted(first):
        first = f'"{first}"'
    return " ".join([first, *others]).strip()


async def _run(command: Command, line: str) -> None:
    try:
        await command(line)
    except AmbiguousName as ambiguous:
        raise ambiguous.for_shell() from None


async def show_rooms(server: Dial) -> None:
    async with await connect(server) as client:
        for line in list_rooms(await client.rooms()):
            print_line(line)


async def export_cakes(
    server: Dial, identity: Identity, path: Path, since: datetime | None, *, force: bool, rooms: bool
) -> None:
    async with await connect(server) as client:
        await _log_in(client, identity)
        print_line(await export(client, path, since, force=force, rooms=rooms))


async def fetch_game(server: Dial, identity: Identity, game_id: str) -> tuple[pb.GameResult, int]:
    """With the id of the account that asked."""
    if not game_id and identity.profile.load() is None:
        raise ClientError(Say.NO_GAME_YET())
    async with await connect(server) as client:
        await _log_in(client, identity)
        return await finished_game(client, game_id), client.account.id


async def fetch_game_of(
    server: Dial, visitor: Identity, name: str, game_id: str, recent: RecentGames
) -> tuple[pb.GameResult, int]:
    """As `fetch_game`, for a player who must not be logged in. Only `recent` has games at private tables."""
    if kept := recent.find(game_id):
        return kept
    async with await connect(server) as client:
        await _log_in(client, visitor)
        account_id = (await client.profile(name)).account.id
        if game_id:
            return await finished_game(client, game_id), account_id
        public = (await client.results(player=name, size=1)).entries
    if kept := recent.newest_after(public[0].ended_at if public else 0):
        return kept
    if not public:
        raise ClientError(Say.NO_GAME_YET())
    return public[0].result, account_id


def copy_protos(folder: Path, *, force: bool) -> None:
    package = files("teahouse_protocol")
    target, kit = folder / "teahouse_protocol" / "v1", folder / "teahouse_protocol" / "conformance"
    protos = [each for each in (package / "v1").iterdir() if each.name.endswith(".proto")]
    copies = {target / source.name: source.read_bytes() for source in protos}
    copies |= {kit / source.name: source.read_bytes() for source in (package / "conformance").iterdir()}
    for path, content in copies.items():
        if not force and path.exists() and path.read_bytes() != content:
            raise ClientError(Say.PROTO_DIFFERS(path=path))
    for path, content in copies.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    print_line(Say.PROTOS_COPIED(count=len(protos), path=target))
    print_line(Say.KIT_COPIED(path=kit))


async def _log_in(client: Client, identity: Identity, name: str = "", ask: Ask | None = None) -> None:
    client.listen(_print_retries)
    _print_missed(await identity.log_in(client, name, ask))


async def _log_in_with_token(client: Client, player: SavedPlayer) -> None:
    """Unlike `_log_in`, it never opens an account."""
    client.listen(_print_retries)
    try:
        _print_missed(await client.log_in_with_token(player.token))
    except Refusal as refusal:
        if refusal.code != pb.ERROR_CODE_BAD_TOKEN:
            raise
        raise _LoginExpired(Say.LOG_IN_AGAIN(name=player.name)) from None


def _print_retries(event: events.Event) -> None:
    if isinstance(event, events.LoginRefused) and event.temporary:
        print(Say.TRYING_AGAIN(cause=explain(event.refusal)), file=sys.stderr)


def _print_missed(welcome: pb.Welcome) -> None:
    """The next request counts as having seen them."""
    if welcome.escaped_from:
        print_line(Say.ESCAPED_FROM(id=welcome.escaped_from))
    for result in welcome.missed:
        print_line(Say.WHILE_AWAY())
        for line in describe_result(result, welcome.account.id):
            print_line(line)
