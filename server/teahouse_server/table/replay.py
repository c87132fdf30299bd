"""Reading a table back from its journal."""

from collections.abc import Sequence

from teahouse_server.table import inputs, journal
from teahouse_server.table.table import Table
from teahouse_server.table.transitions import apply


class Unreplayable(Exception):
    """The table is left as far as it got, numbered past its journal, and is fit only to be closed."""


def replay(table: Table, entries: Sequence[tuple[int, bytes]]) -> None:
    """Apply the entries, each with its number, that follow the header which the table was made from."""
    state = table.state
    for seq, stored in entries:
        match = table.match
        try:
            if seq != state.seq + 1:
                raise ValueError("the entry before it is missing")
            entry = journal.decode_entry(stored)
            if apply(table, entry.input, entry.at).ends_game:
                table.match = match
                raise ValueError("it ends a game that had gone on")
            if isinstance(entry.input, inputs.Begin) and state.rules_version != table.rules.version:
                raise ValueError(f"its rules are version {state.rules_version}, not {table.rules.version}")
        except Exception as error:
            state.seq = entries[-1][0]
            raise Unreplayable(f"journal entry {seq}: {type(error).__name__}: {error}") from error
    state.rules_version = table.rules.version
