"""Fetches a finished game from the server, saves it to a file, and reads it back."""

from pathlib import Path

from google.protobuf import text_format

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.i18n import Say
from teahouse_client.terminal.parsing import normalised
from teahouse_protocol import pb

MAX_SAVED_GAME_BYTES = 1 << 20


async def finished_game(client: Client, game_id: str) -> pb.GameResult:
    """Without an id, the last at the table in sight, or else the player's latest."""
    if game_id:
        page = await client.results(game_id=normalised(game_id))
    elif (table := client.table) and table.HasField("last_result"):
        return pb.GameResult.FromString(table.last_result.SerializeToString())
    else:
        page = await client.results(player=client.account.name, size=1)
    if not page.entries:
        raise ClientError(Say.NO_GAME_YET())
    return page.entries[0].result


def why_no_history(result: pb.GameResult) -> str:
    """For a result whose view no display can read: it is empty, or of a game that this client lacks."""
    return (Say.UNKNOWN_HISTORY if result.view.ByteSize() else Say.NO_HISTORY)(id=result.game.id)


def save_game(result: pb.GameResult, path: Path) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text_format.MessageToString(result, as_utf8=True, use_short_repeated_primitives=True))
    except FileExistsError:
        raise ClientError(Say.SAVED_GAME_EXISTS(path=path)) from None


def read_saved_game(path: Path) -> pb.GameResult:
    with path.open("rb") as file:
        data = file.read(MAX_SAVED_GAME_BYTES + 1)
    if len(data) > MAX_SAVED_GAME_BYTES:
        raise ClientError(Say.BAD_SAVED_GAME(path=path, cause=Say.SAVED_GAME_TOO_BIG()))
    try:
        result = text_format.Parse(data.decode("utf-8-sig"), pb.GameResult())
    except (text_format.ParseError, UnicodeError) as error:
        raise ClientError(Say.BAD_SAVED_GAME(path=path, cause=str(error)[:200])) from None
    if not result.game.id:
        raise ClientError(Say.BAD_SAVED_GAME(path=path, cause=Say.SAVED_GAME_INCOMPLETE()))
    return result
