"""Who may see the party: its guests, admins, and connections that have given its door code."""

from hmac import compare_digest

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.party import bad_door_code
from teahouse_server.api.request import ConnectionState, Request
from teahouse_server.party import stored
from teahouse_server.party.setup import read_door_code
from teahouse_server.party.standing import Standing
from teahouse_server.storage import accounts


def knows_code(client: ConnectionState, setup: pb.Party.Setup) -> bool:
    return not setup.door_code or compare_digest(client.door_code.encode(), setup.door_code.encode())


def is_guest(client: ConnectionState, standing: Standing) -> bool:
    guest = standing.guests.get(client.user.account_id) if client.user else None
    return guest is not None and not guest.removed


def admits(connection: Connection, client: ConnectionState) -> bool:
    """From the database, so that any server of a cluster can tell."""
    party, user = stored.find(connection), client.user
    if party is None or knows_code(client, party.setup):
        return True
    return user is not None and (
        stored.is_guest(connection, user.account_id) or accounts.get(connection, user.account_id).admin
    )


async def check(request: Request, standing: Standing, door_code: str) -> None:
    """Guesses are limited, whether right or wrong."""
    context, client = request.context, request.client
    if is_guest(client, standing) or not standing.setup.door_code:
        return
    if door_code:
        context.rate_limits.take("wrong_codes_per_address", client.address)
        client.door_code = read_door_code(door_code)
        if knows_code(client, standing.setup):
            context.rate_limits.refund("wrong_codes_per_address", client.address)
            return
        client.door_code = ""
    if not (client.user and (await context.store.run(accounts.get, client.user.account_id)).admin):
        raise bad_door_code()
