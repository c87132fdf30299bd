"""An admin's view of accounts: finding and inspecting them, their data, and inviting new ones."""

import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.net.addresses import page_of
from teahouse_protocol import pb
from teahouse_terminal.commands.sanctions import only_name
from teahouse_terminal.i18n import AdminSay, Sentence, sanitised
from teahouse_terminal.i18n.durations import describe_duration, describe_term, with_reason
from teahouse_terminal.players.personal_data import save_account_data
from teahouse_terminal.text.columns import in_columns
from teahouse_terminal.text.marks import name_of, player_name
from teahouse_terminal.typed.parsing import Command, normalised
from teahouse_terminal.typed.player_argument import Reading, split_player, unquoted
from teahouse_terminal.typed.times import describe_time, is_length, read_length_s
from teahouse_terminal.ui.pager import PAGE_ITEMS, Pager
from teahouse_terminal.ui.screen import Screen

_MOST_USES = 1000
_LONGEST_INVITATION_S = 365 * 86_400


class AccountCommands:
    def __init__(self, client: Client, screen: Screen, pager: Pager) -> None:
        self._client = client
        self._admin = client.admin
        self._screen = screen
        self._pager = pager
        self.commands: dict[str, Command] = {
            "accounts": partial(self._list, AdminSay.ACCOUNTS, pb.FindAccounts.FILTER_UNSPECIFIED),
            "bans": partial(self._list, AdminSay.BANS, pb.FindAccounts.FILTER_BANNED),
            "mutes": partial(self._list, AdminSay.MUTES, pb.FindAccounts.FILTER_MUTED),
            "inspect": self._inspect,
            "data": self._download,
            "invite": self._invite,
            "reset": self._reset_password,
        }

    async def _list(self, heading: Sentence, only: pb.FindAccounts.Filter.ValueType, text: str) -> None:
        async def accounts(cursor: str) -> tuple[list[Text], str]:
            found: list[pb.AccountDetails] = []
            while True:  # a long search comes in pages that may be empty
                size = PAGE_ITEMS - len(found)
                page = await self._admin.find_accounts(unquoted(text), only=only, cursor=cursor, size=size)
                found += page.accounts
                if not (cursor := page.next) or len(found) >= PAGE_ITEMS:
                    return list_accounts(found), cursor

        await self._pager.show([Text(heading(), "bold")], accounts)

    async def _inspect(self, words: str) -> None:
        found = await self._admin.inspect(only_name(words, "inspect"))
        lines = [Text(AdminSay.ACCOUNT(**_facts(found.details))), *_restrictions(found.details)]
        lines.append(Text(AdminSay.OPPONENTS(name=found.details.account.name, games=found.games), "bold"))
        rows = [
            [
                player_name(each.name) or AdminSay.BOTS(),
                *(str(each.games), str(each.escapes), f"{each.points:+}", f"{each.coins:+}"),
            ]
            for each in found.opponents
        ]
        self._screen.show_page([*lines, *(in_columns(AdminSay.OPPONENT_COLUMNS(), rows) if rows else [])])

    async def _download(self, words: str) -> None:
        name, file = await split_player(self._client, "data", words, _read_file_name)
        self._screen.show(save_account_data(await self._admin.account_data(name), file))

    async def _invite(self, words: str) -> None:
        uses = seconds = 0
        for word in normalised(words).split():
            if is_length(word) and not seconds:
                seconds = read_length_s(word)
            elif re.fullmatch("[1-9][0-9]{0,3}", word) and not uses:
                uses = int(word)
            else:
                raise ClientError(AdminSay.USAGE_INVITE())
        if uses > _MOST_USES or seconds > _LONGEST_INVITATION_S:
            raise ClientError(AdminSay.USAGE_INVITE())
        made = await self._admin.invite(uses, seconds)
        self._screen.show(
            AdminSay.INVITATION(code=made.code, uses=made.uses, time=describe_duration(made.seconds))
        )
        self._show_link("invite", made.code)

    async def _reset_password(self, words: str) -> None:
        made = await self._admin.reset_password(name := only_name(words, "reset"))
        self._screen.show(AdminSay.DID_RESET(name=name, time=describe_duration(made.seconds)))
        self._show_link("login", made.code, "password")

    def _show_link(self, *route: str) -> None:
        page = next(iter(self._client.greeting.page_urls), page_of(self._client.url))
        self._screen.show(f"{sanitised(page)}#/" + "/".join(quote(part, safe="") for part in route))


def _read_file_name(reading: Reading) -> str:
    file = unquoted(reading.rest)
    if not reading.name or (file and not file.lower().endswith(".json")):
        raise ClientError(AdminSay.USAGE_DATA())
    return file


def list_accounts(accounts: list[pb.AccountDetails]) -> list[Text]:
    if not accounts:
        return []
    heading, *rows = in_columns(
        AdminSay.ACCOUNT_COLUMNS(), [list(_facts(each).values()) for each in accounts]
    )
    return [
        heading,
        *(line for row, each in zip(rows, accounts, strict=True) for line in (row, *_restrictions(each))),
    ]


def _facts(details: pb.AccountDetails) -> dict[str, str]:
    account = details.account
    kind = AdminSay.TEST if details.test else AdminSay.REGISTERED if account.registered else AdminSay.GUEST
    return {
        "name": name_of(account, admin=account.admin),
        "kind": kind(),
        "created": describe_time(details.created_at),
        "points": str(account.points),
        "coins": str(account.coins),
    }


def _restrictions(details: pb.AccountDetails) -> Iterator[Text]:
    for sentence, restriction in ((AdminSay.IS_BANNED, details.ban), (AdminSay.IS_MUTED, details.mute)):
        if restriction.seconds:
            said = with_reason(sentence(term=describe_term(restriction.seconds)), restriction.reason)
            yield Text(f"  {said}", "red")
