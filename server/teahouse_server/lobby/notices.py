"""Things that a server must act on in memory, whichever node of a cluster decided them.

A change to an account is applied as its transaction commits. Logins and claims to seats read the account
in the same queue of transactions, so each either reads the change or is there to be told of it.

The names of these classes and fields are a stored format: add to them, never rename.

A notice may arrive seconds late, so one that is meant for a game, a seat or a login says which.
"""

from contextlib import suppress

import msgspec

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.lobby import deleted_accounts
from teahouse_server.lobby.close_reasons import with_reason
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.presence import REPLACED, Presence
from teahouse_server.storage.accounts import Account
from teahouse_server.table import checks, inputs, journal
from teahouse_server.table.personal import Name, Remark
from teahouse_server.table.table import Table
from teahouse_server.table.titles import title


class _Notice(msgspec.Struct, tag=True):
    pass


class Switched(_Notice):
    room_ids: list[str]
    values: dict[str, bool]


class BeginEverywhere(_Notice):
    header_seqs: dict[int, int] = {}
    """The tables that were open, each with its last header. A game that ends writes a later one."""


class Target(msgspec.Struct):
    """What an admin's act at a table was meant for."""

    games_begun: int
    playing: bool
    account_id: int | None
    """Who had the seat that the act names, if it names one."""

    @classmethod
    def of(cls, cause: inputs.Input, table: Table) -> "Target":
        seat = table.state.seats.get(cause.seat) if isinstance(cause, inputs.Move | inputs.PutOut) else None
        return cls(table.state.games_begun, table.match is not None, seat.player.account_id if seat else None)


class AtTable(_Notice):
    table_id: int
    entry: bytes
    """An input, encoded as in the journal."""
    target: Target
    admin_id: int = 0
    key: str = ""
    """With `admin_id`, the act's row in the log. Schema 0002 logged an act as done before sending it."""


class Announced(_Notice):
    account_id: int
    name: Name
    text: str


class Replaced(_Notice):
    account_id: int


class SeatedElsewhere(_Notice):
    """An organiser has given the account a seat at another node, to which a new login leads."""

    account_id: int


class Awaited(_Notice):
    """For the account's seat: a tournament at another node has one ready for it."""

    account_id: int


class Kicked(_Notice):
    account_id: int
    login_number: int | None = None


class Muted(_Notice):
    account_id: int
    until: int
    seconds: int | None = None
    """The term that the player is told. With None they are told nothing."""
    reason: Remark = ""


class Banned(_Notice):
    account_id: int
    until: int
    seconds: int
    reason: Remark = ""


class Granted(_Notice):
    """For the account's seat: what to add to its balances."""

    account_id: int
    coins: int
    table_id: int | None = None
    """Where the account sat."""
    points: int = 0


class BalanceChanged(_Notice):
    """For the account's connection: how the account stands after an admin's change."""

    account_id: int
    points: int
    coins: int
    registered: bool
    admin: bool

    @classmethod
    def of(cls, account: Account) -> "BalanceChanged":
        return cls(
            account.id, account.points, account.coins, account.password_hash is not None, account.admin
        )


class Renamed(_Notice):
    account_id: int
    name: Name


class Deleted(_Notice):
    account_id: int


Notice = (
    Switched
    | BeginEverywhere
    | AtTable
    | Announced
    | Replaced
    | SeatedElsewhere
    | Awaited
    | Kicked
    | Muted
    | Banned
    | Granted
    | BalanceChanged
    | Renamed
    | Deleted
)

encode = msgspec.json.encode
decode = msgspec.json.Decoder(Notice).decode


def apply(notice: Notice, presence: Presence, tables: OpenTables) -> None:
    """Any but `AtTable`, which may be refused."""
    match notice:
        case Switched(room_ids, values):
            tables.switch(room_ids, **values)
        case BeginEverywhere(header_seqs):
            _begin_everywhere(header_seqs, tables)
        case Announced(_, admin, text):
            presence.tell_everyone(pb.ServerMessage(announcement=pb.Announcement(admin=admin, text=text)))
        case Replaced(account_id):
            presence.close(account_id, *REPLACED)
        case SeatedElsewhere(account_id):
            presence.close(account_id, pb.CLOSE_CODE_RELOAD, "You have been given a seat on another server.")
        case Awaited(account_id):
            tables.account_awaited(account_id)
        case Kicked(account_id):
            presence.close(account_id, *with_reason(pb.CLOSE_CODE_KICKED))
        case Muted():
            _mute(notice, presence)
        case Banned():
            _ban(notice, presence, tables)
        case Granted(account_id, coins, table_id, points):
            if (place := presence.seats.get(account_id)) and table_id in (None, place.table_id):
                tables.amend_seat(account_id, coins=coins, points=points)
        case BalanceChanged():
            _show_balance(notice, presence)
        case Renamed(account_id, name):
            presence.rename(account_id, name)
            tables.amend_seat(account_id, name=name)
            tables.account_changed(account_id)
        case Deleted(account_id):
            tables.account_changed(account_id)
            presence.recent_chat.forget(account_id)
            deleted_accounts.forget(account_id, presence, tables)


def _mute(notice: Muted, presence: Presence) -> None:
    presence.mute(notice.account_id, notice.until, notice.reason)
    if notice.seconds is not None:
        mute = pb.Restriction(seconds=notice.seconds, reason=notice.reason)
        presence.tell(notice.account_id, pb.ServerMessage(restricted=pb.Restricted(mute=mute)))
        presence.note_told(notice.account_id)


def _ban(notice: Banned, presence: Presence, tables: OpenTables) -> None:
    if place := presence.seats.get(notice.account_id):
        tables.runners[place.table_id].tell(inputs.PutOut(place.seat, unseat=True))
    tables.account_changed(notice.account_id)
    ban = pb.Restriction(seconds=notice.seconds, reason=notice.reason)
    presence.tell(notice.account_id, pb.ServerMessage(restricted=pb.Restricted(ban=ban)))
    presence.close(notice.account_id, *with_reason(pb.CLOSE_CODE_BANNED))


def _show_balance(notice: BalanceChanged, presence: Presence) -> None:
    if user := presence.online.get(notice.account_id):
        account = pb.Account(
            id=user.account_id,
            name=user.name,
            registered=notice.registered,
            points=notice.points,
            coins=notice.coins,
            title=title(notice.points),
            admin=notice.admin,
        )
        user.send(pb.ServerMessage(account=account).SerializeToString())
        presence.note_told(notice.account_id)


def _begin_everywhere(header_seqs: dict[int, int], tables: OpenTables) -> None:
    for runner in list(tables.runners.values()):
        table = runner.table
        meant = table.idle_from_seq <= header_seqs.get(runner.id, -1)
        if meant and not table.state.code and not table.environment.is_draining():
            with suppress(Refusal):
                runner.submit(inputs.Begin(on_command=True, by_admin=True, unless_played=True))


def act_at_table(notice: AtTable, tables: OpenTables) -> None:
    """Raises `Refusal`."""
    cause = journal.decode_entry(notice.entry).input
    runner = tables.at(pb.Place(table_id=notice.table_id))
    if notice.target != Target.of(cause, runner.table):
        raise because(pb.CAUSE_ACT_OVERTAKEN)
    if isinstance(cause, inputs.Begin):
        checks.not_draining(runner.table.environment.is_draining())
    runner.submit(cause)
