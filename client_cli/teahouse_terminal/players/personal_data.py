"""Saving an account's data to a file, and deleting one's own account."""

import json
import os
from collections.abc import Awaitable, Callable
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_protocol import pb
from teahouse_terminal.i18n import AccountSay, Say
from teahouse_terminal.i18n.errors import explain_file_error
from teahouse_terminal.players.identity import Identity, Show
from teahouse_terminal.typed.parsing import normalised
from teahouse_terminal.ui.table_panel import room_name

Read = Callable[[], Awaitable[str | None]]


def save_account_data(data: pb.AccountData, file: str) -> str:
    """As protobuf's JSON, in a new file that only its owner can read. Returns what to tell the user."""
    account = data.details.account
    path = Path(file or f"teahouse-account-{account.id}.json")
    if file.startswith(("~/", "~\\")):
        path = path.expanduser()
    try:
        with open(path, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as out:
            json.dump(MessageToDict(data), out, ensure_ascii=False, indent=2)
    except FileExistsError:
        raise ClientError(Say.SAVED_GAME_EXISTS(path=path)) from None
    except (OSError, ValueError) as error:
        raise ClientError(Say.CANNOT_WRITE(path=path, cause=explain_file_error(error))) from None
    return AccountSay.DOWNLOADED(name=account.name, path=path)


async def delete_own_account(
    client: Client, identity: Identity, show: Show, read_name: Read, read_password: Read
) -> None:
    """Once the player has typed its name, and its password if it has one."""
    account = client.account
    if (table := client.table) and table.your_seat:
        raise ClientError(Say.LEAVE_FIRST(room=room_name(table.room)))
    show(AccountSay.DELETION_WARNING(name=account.name))
    if normalised(await read_name() or "") != normalised(account.name):
        raise ClientError(AccountSay.NOT_DELETED())
    password = await read_password() if account.registered else ""
    if account.registered and not password:
        raise ClientError(Say.NO_PASSWORD())
    await client.delete_account(account.name, password or "")
    identity.forget(account.id)
    show(AccountSay.DELETED(name=account.name))
