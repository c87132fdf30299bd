"""The commands about admins, passwords and invitations."""

import argparse
import secrets
import time

from teahouse_server.accounts import invitations, passwords, resets
from teahouse_server.commands.configuration import settings_of
from teahouse_server.moderation import act_log, roles
from teahouse_server.runtime.days import DAY_S
from teahouse_server.storage import accounts, database


def reset_password(arguments: argparse.Namespace) -> None:
    password = secrets.token_hex(8)
    password_hash = passwords.digest(password)
    with database.for_command(settings_of(arguments).database, write=True) as connection:
        account = accounts.named(connection, arguments.name)
        resets.reset(connection, account, password_hash, None, int(time.time()))
    print(f"{account.name} is logged out everywhere. Their password is now:\n{password}")


def set_role(arguments: argparse.Namespace) -> None:
    granted = arguments.act == "grant"
    with database.for_command(settings_of(arguments).database, write=True) as connection:
        name = roles.set_role(connection, arguments.name, granted, int(time.time()))
    print(f"{name} is {'now' if granted else 'no longer'} an admin.")


def list_admins(arguments: argparse.Namespace) -> None:
    with database.for_command(settings_of(arguments).database) as connection:
        for name in roles.names(connection):
            print(name)


def show_acts(arguments: argparse.Namespace) -> None:
    with database.for_command(settings_of(arguments).database) as connection:
        command_line = "（命令行）" if arguments.lang == "zh" else "(command line)"
        for done_at, name, act, reason in act_log.entries(connection):
            when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(done_at))
            print(when, name or command_line, act_log.in_words(act, reason, arguments.lang), sep="\t")


def invite(arguments: argparse.Namespace) -> None:
    invitation = invitations.draw_up(arguments.uses, arguments.days * DAY_S, secrets.token_bytes)
    with database.for_command(settings_of(arguments).database, write=True) as connection:
        if arguments.withdraw_all:
            invitations.withdraw_all(connection, int(time.time()))
            outcome = "Every invitation is withdrawn."
        else:
            invitations.issue(connection, invitation, None, int(time.time()))
            outcome = f"Give this code, or the page's address with #/invite/CODE added:\n{invitation.code}"
    print(outcome)
