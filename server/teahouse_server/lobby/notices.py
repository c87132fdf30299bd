"""Things that a server must act on in memory, whichever node of a cluster decided them."""

from contextlib import suppress

import msgspec

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.lobby import Lobby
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


Notice = Switched | BeginEverywhere | AtTable | Announced | Replaced | Kicked | Muted | Banned | Granted

encode = msgspec.json.encode
decode = msgspec.json.Decoder(Notice).decode


def act_on(lobby: Lobby, notice: Notice) -> None:
    floor = lobby.floor
    match notice:
        case Switched(room_ids, values):
            floor.switch(room_ids, **values)
        case BeginEverywhere():
            floor.begin_everywhere()
        case AtTable(table_id, entry):
            with suppress(Refusal):  # the table has moved on since the admin was answered
                floor.at(pb.Place(table_id=table_id)).submit(journal.decode_entry(entry).input)
        case Announced(admin, text):
            lobby.tell_everyone(pb.ServerMessage(announcement=pb.Announcement(admin=admin, text=text)))
        case Replaced(account_id):
            lobby.dismiss(account_id, pb.CLOSE_CODE_REPLACED, "A newer login has taken this account over.")
        case Kicked(account_id):
            lobby.dismiss(account_id, pb.CLOSE_CODE_KICKED, "An admin has disconnected you.")
        case Muted(account_id, until):
            if visitor := lobby.online.get(account_id):
                visitor.muted_until = until
        case Banned(account_id):
            if runner := floor.seated.get(account_id):
                runner.tell(inputs.PutOut(runner.table.seat_of(account_id), unseat=True))
            lobby.dismiss(account_id, pb.CLOSE_CODE_BANNED, "An admin has banned this account.")
        case Granted(account_id, coins):
            floor.amend(account_id, coins=coins)
