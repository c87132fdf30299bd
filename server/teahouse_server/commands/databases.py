"""The commands that back up, restore, copy and audit a database."""

import argparse
import os
import sys
import time
from pathlib import Path

from teahouse_server.app import GAMES
from teahouse_server.backups import folder, restore
from teahouse_server.commands.configuration import settings_of
from teahouse_server.storage import audit, backup, copying, database
from teahouse_server.storage.engine.errors import UnusableDatabase
from teahouse_server.storage.engine.location import existing_file, sqlite_path


def back_up(arguments: argparse.Namespace) -> None:
    settings = settings_of(arguments)
    path, given = existing_file(settings.database).resolve(), arguments.target
    target = Path(given) if given else folder.location(path, settings.backups)
    if not given or given.endswith(("/", os.sep)) or target.is_dir():
        target = folder.add(path, target, settings.backups.days, int(time.time()))
    else:
        backup.back_up(settings.database, target)
    print(f"Backed up to {target}.")


def restore_backup(arguments: argparse.Namespace) -> None:
    settings, source = settings_of(arguments), arguments.file
    path = sqlite_path(settings.database).resolve()
    if source.is_dir():
        if not (copies := folder.listed(path, source)):
            raise UnusableDatabase(f"{source} holds no backup of {path.name}; name the file itself")
        source = copies[max(copies)]
    later = [str(path)] * path.is_file() + restore.later_copies(settings.database, settings.backups)
    restored = restore.restore(
        settings.database, source, GAMES, int(time.time()), [] if arguments.exactly else later
    )
    print(f"Restored {source}.")
    if restored.kept:
        print(f"What it replaced is kept for {settings.backups.days} days, as {restored.kept}.")
    print("Its tables are closed, and any games at them void: their cards and dice may have been seen since.")
    _report_accounts(restored)


def after_restore(arguments: argparse.Namespace) -> None:
    settings = settings_of(arguments)
    later = [arguments.replaced] * bool(arguments.replaced) + restore.later_copies(
        settings.database, settings.backups
    )
    restored = restore.after_restore(
        settings.database, GAMES, int(time.time()), [] if arguments.exactly else later
    )
    print(
        f"Closed {restored.tables} tables and voided {restored.void_games} games. The server may be started."
    )
    _report_accounts(restored)


def _report_accounts(restored: restore.Restored) -> None:
    if restored.deleted_again:
        print(f"Accounts deleted since the backup, which stay deleted: {restored.deleted_again}.")
    for name in restored.unreadable:
        print(f"{name} cannot be read, so deletions and new passwords that only it knew of are undone.")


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
