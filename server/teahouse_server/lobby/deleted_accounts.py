"""Taking a deleted account out of this server's memory."""

from teahouse_protocol import pb
from teahouse_server.lobby.close_reasons import with_reason
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.presence import Presence
from teahouse_server.storage.accounts import retired_name
from teahouse_server.table import inputs


def forget(account_id: int, presence: Presence, tables: OpenTables) -> None:
    """It may be done again. Tables that the player has left are the eraser's, which knows which they are."""
    if place := presence.seats.get(account_id):
        runner = tables.runners[place.table_id]
        # The name goes first, since losing the seat may end a game and store its result.
        tables.rename_everywhere(account_id, retired_name(account_id), among=[runner])
        runner.tell(inputs.PutOut(place.seat, unseat=True))
    presence.close(account_id, *with_reason(pb.CLOSE_CODE_DELETED))
