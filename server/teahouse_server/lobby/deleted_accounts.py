"""Taking a deleted account out of this server's memory."""

from teahouse_protocol import pb
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.presence import Presence
from teahouse_server.table import inputs


def forget(account_id: int, presence: Presence, tables: OpenTables) -> None:
    """It may be done again. The name goes first, since losing the seat may end a game and store its result."""
    tables.rename_everywhere(account_id, f"#{account_id}")
    if place := presence.seats.get(account_id):
        tables.runners[place.table_id].tell(inputs.PutOut(place.seat, unseat=True))
    presence.close(account_id, pb.CLOSE_CODE_DELETED, "This account has been deleted.")
