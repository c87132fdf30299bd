"""All stored text is either marked for erasure or listed here as holding no name. A new field must be one."""

import typing

from msgspec import Struct
from msgspec.structs import fields
from sqlalchemy import LargeBinary, String

import teahouse_server.app  # noqa: F401 (features define acts of their own)
from teahouse_server.lobby.notices import Notice
from teahouse_server.moderation.acts import Act
from teahouse_server.storage.schema import metadata
from teahouse_server.table.journal import Entry, TableState
from teahouse_server.table.personal import Name, Remark, StoredResult

MARKS = (Name, Remark, StoredResult)
NO_NAME_IN_FIELDS = """
Announced.text AtTable.entry AtTable.game_id AtTable.key AtTable.room_id Begin.seed_hash GameStruck.game_id
HandedOut.game_id Ready.entropy Ready.seed_hash Room.clocks Room.game Room.id Room.name Room.options
Script.script Seat.entropy Seat.unconfirmed_game Switched.room_id Switched.room_ids Switched.values
Disconnect.seen_game TableState.code TableState.script TableState.seed Deal.next_seed Deal.table_digests
Policies.event_code
"""
ERASED_COLUMNS = """
accounts.name accounts.name_key accounts.password_hash accounts.ban_reason accounts.mute_reason
former_names.name erasures.progress tables.listing headers.state journal.entry recent_entries.entry
results.record transfers.note reports.text reports.note report_lines.text posts.text admin_acts.act
admin_acts.reason notices.body accounts.untold_reason tournaments.name
"""
NO_NAME_IN_COLUMNS = """
accounts.escaped_from accounts.standing accounts.guest_key_digest tokens.digest login_codes.digest
login_codes.key_digest invitations.digest counters.name nodes.url nodes.room_settings tables.room_id
tables.game tables.audience tables.code bonds.game switches.room_id transfers.key ledger.currency
results.game_id results.game results.room_id results.audience tallies.name daily_gains.source daily_keys.key
reports.key reports.room_id posts.key admin_acts.key admin_acts.reply party.setup party_struck_games.game_id
party_handouts.game_id openings.room_id openings.audience admin_acts.relay solved_puzzles.puzzle_id
period_totals.currency
tournaments.code tournaments.key tournaments.setup tournaments.progress tournaments.seed
tournament_deals.tables
"""


def leaves(kind):
    return [each for part in typing.get_args(kind) for each in leaves(part)] or [kind]


def stored_fields(*kinds):
    structs, seen = [each for kind in kinds for each in leaves(kind)], set()
    while structs:
        struct = structs.pop()
        if isinstance(struct, type) and issubclass(struct, Struct) and struct not in seen:
            seen.add(struct)
            for field in fields(struct):
                structs += leaves(field.type)
                yield struct, field


def test_every_stored_field_of_text_is_accounted_for():
    unmarked = {
        f"{struct.__name__}.{field.name}"
        for struct, field in stored_fields(Entry, TableState, Notice, *Act.__subclasses__())
        if field.type not in MARKS and {str, bytes, typing.Any} & set(leaves(field.type))
    }
    assert unmarked == set(NO_NAME_IN_FIELDS.split()), " ".join(sorted(unmarked))


def test_a_marked_field_says_whose_it_is():
    for struct, field in stored_fields(Entry, TableState, Notice, *Act.__subclasses__()):
        assert field.type not in (Name, Remark) or "account_id" in struct.__struct_fields__, struct


def test_a_journal_calls_every_name_name_since_that_is_what_erasure_looks_for():
    assert {field.name for _, field in stored_fields(Entry) if field.type is Name} == {"name"}


def test_every_column_of_text_is_accounted_for():
    columns = (each for table in metadata.tables.values() for each in table.c)
    holding_text = {str(each) for each in columns if isinstance(each.type, String | LargeBinary)}
    assert holding_text == {*ERASED_COLUMNS.split(), *NO_NAME_IN_COLUMNS.split()}
