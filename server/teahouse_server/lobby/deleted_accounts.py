"""Taking a deleted account out of this server's memory."""

from teahouse_protocol import pb
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.presence import Presence


def forget(account_id: int, presence: Presence, tables: OpenTables) -> None:
    presence.close(account_id, pb.CLOSE_CODE_DELETED, "This account has been deleted.")
