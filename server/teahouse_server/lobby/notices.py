"""Things that a server must act on in memory, whichever node of a cluster decided them.

A change to an account is applied as its transaction commits. Logins and claims to seats read the account
in the same queue of transactions, so each either reads the change or is there to be told of it.

The names of these classes and fields are a stored format: add to them, never rename.
"""

from contextlib import suppress

import msgspec

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.presence import REPLACED, Presence
from teahouse_server.table import inputs, journal


class _Notice(msgspec.Struct, tag=True):
    pass


class Switched(_Notice):
    room_ids: list[str]
    values: dict[str, bool]


class BeginEverywhere(_Notice):
    pass


class AtTable(_Notice):
    table_id: int
    entry: bytes
    """An input, encoded as in the journal."""


class Announced(_Notice):
    admin: str
    text: str


class Replaced(_Notice):
    account_id: int


class Kicked(_Notice):
    account_id: int


class Muted(_Notice):
    account_id: int
    until: int


class Banned(_Notice):
    account_id: int


class Granted(_Notice):
    account_id: int
    coins: int


class Renamed(_Notice):
    account_id: int
    name: str


Notice = (
    Switched | BeginEverywhere | AtTable | Announced | Replaced | Kicked | Muted | Banned | Granted | Renamed
)

encode = msgspec.json.encode
decode = msgspec.json.Decoder(Notice).decode


def apply(notice: Notice, presence: Presence, tables: OpenTables) -> None:
    match notice:
        case Switched(room_ids, values):
            tables.switch(room_ids, **values)
        case BeginEverywhere():
            tables.begin_everywhere()
        case AtTable(table_id, entry):
            with suppress(Refusal):  # the table has moved on since the admin was answered
                tables.at(pb.Place(table_id=table_id)).submit(journal.decode_entry(entry).input)
        case Announced(admin, text):
            presence.tell_everyone(pb.ServerMessage(announcement=pb.Announcement(admin=admin, text=text)))
        case Replaced(account_id):
            presence.close(account_id, *REPLACED)
        case Kicked(account_id):
            presence.close(account_id, pb.CLOSE_CODE_KICKED, "An admin has disconnected you.")
        case Muted(account_id, until):
            presence.mute(account_id, until)
        case Banned(account_id):
            if place := presence.seats.get(account_id):
                tables.runners[place.table_id].tell(inputs.PutOut(place.seat, unseat=True))
            presence.close(account_id, pb.CLOSE_CODE_BANNED, "An admin has banned this account.")
        case Granted(account_id, coins):
            tables.amend_seat(account_id, coins=coins)
        case Renamed(account_id, name):
            presence.rename(account_id, name)
            tables.amend_seat(account_id, name=name)
