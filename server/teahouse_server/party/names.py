"""Guests' names: those that the organiser gave, and those left over from a rehearsal."""

from sqlalchemy import Connection, select, true

from teahouse_protocol import pb
from teahouse_protocol.party import ROOM_PREFIX
from teahouse_protocol.refusal import because
from teahouse_server.api.request import Context
from teahouse_server.lobby import notices
from teahouse_server.storage import accounts as account_store
from teahouse_server.storage.accounts import Standing
from teahouse_server.storage.schema import (
    accounts,
    participations,
    party_former_guests,
    party_guests,
    results,
    seats,
)
from teahouse_server.validation import MAX_LENGTH, name_key

_ONLY_REHEARSED = (
    select(accounts.c.id, accounts.c.name)
    .select_from(accounts.join(party_former_guests))
    .where(
        accounts.c.password_hash.is_(None),
        accounts.c.standing == Standing.PLAYER,
        ~accounts.c.admin,
        ~select(party_guests).where(party_guests.c.account_id == accounts.c.id).exists(),
        ~select(seats).where(seats.c.account_id == accounts.c.id).exists(),
        ~select(results.c.id)
        .select_from(results.join(participations))
        .where(participations.c.account_id == accounts.c.id, ~results.c.room_id.startswith(ROOM_PREFIX))
        .exists(),
    )
)


def check_may_rename(connection: Connection, account_id: int, name: str) -> None:
    given = select(accounts.c.name).join(party_guests).where(party_guests.c.renamed == true())
    present = connection.scalar(given.where(accounts.c.id == account_id))
    if present is not None and name not in ("", present):
        raise because(pb.CAUSE_NAME_SET_BY_ORGANISER, present)


async def free(context: Context, name: str) -> None:
    """If the name's holder came only to a rehearsal, they keep their account, under the name and a number."""
    holder = _ONLY_REHEARSED.where(accounts.c.name_key == name_key(name))

    def rename(connection: Connection) -> notices.Renamed | None:
        if (found := connection.execute(holder).first()) is None:
            return None
        suffix = f"-{found.id}"
        renamed = notices.Renamed(found.id, found.name[: MAX_LENGTH - len(suffix)] + suffix)
        account_store.rename(connection, found.id, renamed.name)
        context.deployment.broadcast(connection, renamed)
        return renamed

    if await context.store.read(lambda connection: connection.scalar(holder)) and (
        renamed := await context.store.run(rename)
    ):
        notices.apply(renamed, context.presence, context.tables)
