"""Fetches a finished game from the server, saves it to a file, and reads it back."""

import re
from pathlib import Path
from typing import Annotated, Any

import msgspec
from google.protobuf import json_format, text_format

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.receipts import Receipt
from teahouse_protocol import pb
from teahouse_terminal.i18n import Say
from teahouse_terminal.typed.parsing import normalised

MAX_SAVED_GAME_BYTES = 1 << 20

_Hex = Annotated[str, msgspec.Meta(pattern=r"^([0-9a-fA-F]{2})*\Z")]
_Seat = Annotated[int, msgspec.Meta(ge=0, le=255)]


class _BrowserReceipt(msgspec.Struct, rename="camel"):
    seed_hash: _Hex
    seat: _Seat
    entropy: _Hex
    drawer_before: _Seat


class _BrowserRecord(msgspec.Struct):
    """The file that the page offers."""

    result: dict[str, Any]
    receipt: _BrowserReceipt | None = None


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


def is_export(path: Path) -> bool:
    """Whether it begins as the arena's JSON Lines do. A pipe is not read, since that would empty it."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(re.match(rb'(?s)(\xef\xbb\xbf)?\s*\{.*?"format"\s*:', file.read(MAX_SAVED_GAME_BYTES)))


def read_saved_game(path: Path) -> tuple[pb.GameResult, list[Receipt] | None]:
    """With the receipts in a browser's record; a file of `save_game` has no place for any."""
    with path.open("rb") as file:
        data = file.read(MAX_SAVED_GAME_BYTES + 1)
    if len(data) > MAX_SAVED_GAME_BYTES:
        raise ClientError(Say.BAD_SAVED_GAME(path=path, cause=Say.SAVED_GAME_TOO_BIG()))
    try:
        text = data.decode("utf-8-sig")
        if text.lstrip().startswith(("{", "[")):
            result, receipts = _read_browser_record(text)
        else:
            result, receipts = text_format.Parse(text, pb.GameResult()), None
    except (
        text_format.ParseError,
        json_format.ParseError,
        msgspec.DecodeError,
        UnicodeError,
        RecursionError,
    ) as error:
        raise ClientError(Say.BAD_SAVED_GAME(path=path, cause=str(error)[:200])) from None
    if not result.game.id:
        raise ClientError(Say.BAD_SAVED_GAME(path=path, cause=Say.SAVED_GAME_INCOMPLETE()))
    return result, receipts


def _read_browser_record(text: str) -> tuple[pb.GameResult, list[Receipt]]:
    record = msgspec.json.decode(text, type=_BrowserRecord)
    result = json_format.ParseDict(record.result, pb.GameResult(), ignore_unknown_fields=True)
    if (seen := record.receipt) is None:
        return result, []
    receipt = Receipt(
        result.game.id,
        bytes.fromhex(seen.seed_hash),
        seen.seat,
        bytes.fromhex(seen.entropy),
        seen.drawer_before,
        after_viewless_game=not seen.drawer_before,
    )
    return result, [receipt]
