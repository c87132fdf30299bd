"""A name for a guest who gives none. The server's own choice is in English."""

import secrets

from teahouse_client.client import Client
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.i18n import Say
from teahouse_terminal.i18n.language import Language, current_language

_TRIES = 3


async def log_in_as_guest(client: Client, name: str, *, invitation: str) -> pb.Welcome:
    """The server chooses after all if it refuses the names that are drawn here."""
    for _ in range(_TRIES if not name and current_language() is Language.CHINESE else 0):
        drawn = Say.GUEST_NAME(number=10_000 + secrets.randbelow(90_000))
        try:
            return await client.log_in_as_guest(drawn, invitation=invitation)
        except Refusal as refusal:
            if refusal.code not in (pb.ERROR_CODE_NAME_TAKEN, pb.ERROR_CODE_NAME_RESERVED):
                raise
    return await client.log_in_as_guest(name, invitation=invitation)
