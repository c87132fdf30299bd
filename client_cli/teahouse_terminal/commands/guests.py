"""The organiser's commands on the party's guests."""

from functools import partial
from urllib.parse import quote

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.net.addresses import page_of
from teahouse_client.organiser import FINAL_TABLE
from teahouse_protocol import pb
from teahouse_terminal.commands.consent import with_consent
from teahouse_terminal.i18n import PartySay, Say, sanitised
from teahouse_terminal.party.party_lookup import require_guest, require_table, split_guest, table_name
from teahouse_terminal.text.columns import listed
from teahouse_terminal.typed.parsing import Command
from teahouse_terminal.typed.player_argument import COLONS, Reading, unquoted
from teahouse_terminal.typed.vocabulary import command_word
from teahouse_terminal.ui.screen import Screen


class GuestCommands:
    def __init__(self, client: Client, screen: Screen) -> None:
        self._client = client
        self._organiser = client.admin.party
        self._screen = screen
        self.commands: dict[str, Command] = {
            "guests": self._list,
            "move": self._move,
            "admit": self._admit,
            "rename": self._rename,
            "remove": self._remove,
            "link": self._link,
            "final": self._seat_final,
        }

    async def _party(self) -> pb.Party:
        return await self._client.party(pb.GetParty.DETAIL_ORGANISER)

    async def _named(self, name: str, command: str) -> tuple[pb.Party, pb.Party.Guest]:
        if not name:
            raise ClientError(Say.USAGE_NAME(command=command_word(command)))
        party = await self._party()
        return party, require_guest(party, name)

    async def _list(self, word: str) -> None:
        party, lines = await self._party(), []
        for table in [require_table(party, word)] if word else party.tables:
            lines.append(Text(f"{table_name(party, table.number)}  {table.guests}/{table.seats}", "bold"))
            if names := [_describe(each) for each in party.guests if each.table == table.number]:
                lines.append(Text(f"  {', '.join(names)}"))
        self._screen.show_page(lines)

    async def _move(self, words: str) -> None:
        party = await self._party()
        guest, table = await split_guest(party, "move", words, partial(_read_table, party))
        await self._seat(party, guest, table)

    async def _admit(self, name: str) -> None:
        party, guest = await self._named(name, "admit")
        await self._seat(party, guest, guest.table)

    async def _seat(self, party: pb.Party, guest: pb.Party.Guest, table: int) -> None:
        await with_consent(self._organiser, self._screen, lambda each: each.move(guest.account_id, table))
        self._screen.show(PartySay.DID_MOVE(name=guest.name, table=table_name(party, table)))

    async def _rename(self, words: str) -> None:
        guest, name = await split_guest(await self._party(), "rename", words, _read_new_name)
        await self._organiser.rename(guest.account_id, name)
        self._screen.show(PartySay.DID_RENAME(name=guest.name, new=name))

    async def _remove(self, name: str) -> None:
        _, guest = await self._named(name, "remove")
        await with_consent(self._organiser, self._screen, lambda each: each.remove(guest.account_id))
        self._screen.show(PartySay.DID_REMOVE(name=guest.name))

    async def _link(self, name: str) -> None:
        party, guest = await self._named(name, "link")
        code = await self._client.admin.login_code(guest.account_id)
        page = sanitised(party.setup.page_url) or page_of(self._client.url)
        caption = PartySay.LINK(name=guest.name, minutes=code.seconds // 60)
        self._screen.show_page([Text(caption), Text(f"{page}#/login/{quote(code.code, safe='')}")])

    async def _seat_final(self, words: str) -> None:
        if words:
            raise ClientError(PartySay.USAGE_FINAL())
        await self._organiser.seat_final()
        guests = (await self._party()).guests
        names = listed(each.name for each in guests if each.table == FINAL_TABLE and not each.removed)
        self._screen.show(PartySay.DID_SEAT_FINAL(names=names))


def _read_table(party: pb.Party, reading: Reading) -> int:
    if not reading.rest:
        raise ClientError(PartySay.USAGE_MOVE())
    return require_table(party, unquoted(reading.rest)).number


def _read_new_name(reading: Reading) -> str:
    if not reading.rest or any(colon in reading.rest for colon in COLONS):
        raise ClientError(PartySay.USAGE_RENAME())
    return unquoted(reading.rest)


def _describe(guest: pb.Party.Guest) -> str:
    if guest.removed:
        return PartySay.GUEST_REMOVED(name=guest.name)
    if guest.left_out and guest.seated:
        return PartySay.GUEST_LEFT_OUT(name=guest.name)
    if not guest.seated:
        return PartySay.GUEST_UNSEATED(name=guest.name)
    return sanitised(guest.name) if guest.online else PartySay.GUEST_OFFLINE(name=guest.name)
