"""The commands that back up, restore, copy and audit a database."""

import argparse
import sys
import time

from teahouse_server.app import GAMES
from teahouse_server.commands.configuration import settings_of
from teahouse_server.storage import audit, backup, copying, database, restore


def back_up(arguments: argparse.Namespace) -> None:
    backup.back_up(settings_of(arguments).database, arguments.file)
    print(f"Backed up to {arguments.file}.")


def restore_backup(arguments: argparse.Namespace) -> None:
    kept = restore.restore(settings_of(arguments).database, arguments.file, GAMES, int(time.time()))
    print(f"Restored {arguments.file}." + (f" What it replaced is kept as {kept}." if kept else ""))
    print("Its tables are closed, and any games at them void: their cards and dice may have been seen since.")


def after_restore(arguments: argparse.Namespace) -> None:
    closed = restore.after_restore(settings_of(arguments).database, GAMES, int(time.time()))
    print(f"Closed {closed.tables} tables and voided {closed.void_games} games. The server may be started.")


def copy_database(arguments: argparse.Namespace) -> None:
    copied = copying.copy_to_postgresql(settings_of(arguments).database, arguments.target)
    print(f"Copied {sum(copied.values())} rows: {copied['accounts']} accounts, {copied['results']} results.")


def check_books(arguments: argparse.Namespace) -> None:
    with database.for_command(settings_of(arguments).database) as connection:
        found = 0
        for discrepancy in audit.discrepancies(connection):
            print(discrepancy, file=sys.stderr)
            found += 1
        checked = ", ".join(f"{count} {name}" for name, count in audit.row_counts(connection).items())
    if found:
        sys.exit(f"Audit failed: {found} disagreements among {checked}.")
    print(f"Audit passed: {checked}.")
