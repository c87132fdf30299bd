"""Setting the party up, one setting at a time, and starting it afresh."""

import re
from collections.abc import Callable

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_protocol import pb
from teahouse_protocol.party import MOST_TABLES, USUAL_SEATS, new_door_code
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.i18n import PartySay
from teahouse_terminal.party.party_lookup import describe_prizes, read_rank, require_table, table_name
from teahouse_terminal.text.columns import listed
from teahouse_terminal.typed.parsing import Command, normalised
from teahouse_terminal.ui.screen import Screen

_NONE = ("off", "无")


class SetupCommands:
    def __init__(self, client: Client, screen: Screen) -> None:
        self._client = client
        self._screen = screen
        self.commands: dict[str, Command] = {"setup": self._set_up, "afresh": self._start_afresh}

    async def _set_up(self, words: str) -> None:
        setting, value = _first_word(words)
        change = SETTINGS.get(normalised(setting))
        if words and not (change and value):
            raise ClientError(PartySay.USAGE_SETUP())
        try:
            party = await self._client.party(pb.GetParty.DETAIL_ORGANISER)
        except Refusal as refusal:
            if refusal.code != pb.ERROR_CODE_NO_PARTY:
                raise
            if change is not _set_name:
                raise ClientError(PartySay.NAME_IT_FIRST()) from None
            party = pb.Party(setup=pb.Party.Setup(door_code=new_door_code()))
            party.setup.tables.add(seats=USUAL_SEATS)
        if change:
            change(party, value)
            await self._client.admin.party.set_up(party.setup)
            party = await self._client.party()
        self._screen.show_page(_describe(party))

    async def _start_afresh(self, word: str) -> None:
        if normalised(word) not in ("yes", "确定"):
            raise ClientError(PartySay.USAGE_AFRESH())
        await self._client.admin.party.start_afresh()
        self._screen.show(PartySay.DID_AFRESH())


def _describe(party: pb.Party) -> list[Text]:
    setup = party.setup
    tables = (
        PartySay.SETUP_TABLE(number=each.number, name=table_name(party, each.number), seats=each.seats)
        for each in setup.tables
    )
    lines = [
        PartySay.SETUP_NAME(name=setup.name),
        PartySay.SETUP_TABLES(tables=listed(tables)),
        describe_prizes(party),
        PartySay.SETUP_DOOR(code=setup.door_code or PartySay.NOT_SET()),
        PartySay.SETUP_ADDRESS(url=setup.page_url or PartySay.NOT_SET()),
    ]
    return [Text(line) for line in lines]


def _first_word(words: str) -> tuple[str, str]:
    first, rest, *_ = *words.split(maxsplit=1), "", ""
    return first, rest


def _number(word: str) -> int | None:
    return int(normalised(word)) if re.fullmatch("[0-9]{1,9}", normalised(word)) else None


def _set_name(party: pb.Party, name: str) -> None:
    party.setup.name = name


def _set_tables(party: pb.Party, words: str) -> None:
    """A count, or every table's name. A name that stays keeps its table; the others' tables are renamed."""
    old = list(pb.Party.Setup(tables=party.setup.tables).tables)
    seats = old[-1].seats
    if (count := _number(words)) is not None:
        count = min(count, MOST_TABLES + 1)  # the server states the limit
        tables = old[:count] + [pb.Party.Setup.Table(seats=seats)] * (count - len(old))
    else:
        names = [
            each.strip() for each in re.split("[,，、]" if re.search("[,，、]", words) else r"\s", words)
        ]
        wanted, tables = set(map(normalised, filter(None, names))), []
        kept = {normalised(each.name): each for each in old if normalised(each.name) in wanted}
        spare = (each for each in old if normalised(each.name) not in wanted)
        for name in filter(None, names):
            table = kept.pop(normalised(name), None) or next(spare, pb.Party.Setup.Table(seats=seats))
            table.name = name
            tables.append(table)
    del party.setup.tables[:]
    party.setup.tables.extend(tables)


def _name_table(party: pb.Party, words: str) -> None:
    which, name = _first_word(words)
    if not name:
        raise ClientError(PartySay.USAGE_SETUP())
    _table_of(party, which).name = "" if normalised(name) in _NONE else name


def _set_seats(party: pb.Party, words: str) -> None:
    count, which = _first_word(words)
    if (seats := _number(count)) is None:
        raise ClientError(PartySay.USAGE_SETUP())
    for table in [_table_of(party, which)] if which else party.setup.tables:
        table.seats = seats


def _table_of(party: pb.Party, word: str) -> pb.Party.Setup.Table:
    """Never the final, which is not set up."""
    tables = {each.number: each for each in party.setup.tables}
    remaining = pb.Party(setup=party.setup, tables=[each for each in party.tables if each.number in tables])
    return tables[require_table(remaining, word).number]


def _set_prize(party: pb.Party, words: str) -> None:
    """A rank, and then a name, a quantity or both."""
    word, *rest = words.split()
    rank = read_rank(word)
    if not rest:
        raise ClientError(PartySay.USAGE_SETUP())
    prize = next(each for each in party.setup.prizes if each.rank == rank)
    if (quantity := _number(rest[-1])) is not None:
        prize.quantity = quantity
        rest.pop()
    if name := " ".join(rest):
        prize.name = "" if normalised(name) in _NONE else name


def _set_door_code(party: pb.Party, code: str) -> None:
    party.setup.door_code = "" if normalised(code) in _NONE else code


def _set_address(party: pb.Party, url: str) -> None:
    party.setup.page_url = "" if normalised(url) in _NONE else url


SETTINGS: dict[str, Callable[[pb.Party, str], None]] = {
    **dict.fromkeys(("name", "名称"), _set_name),
    **dict.fromkeys(("tables", "桌子"), _set_tables),
    **dict.fromkeys(("table", "桌名"), _name_table),
    **dict.fromkeys(("seats", "座位"), _set_seats),
    **dict.fromkeys(("prize", "奖品"), _set_prize),
    **dict.fromkeys(("door", "口令"), _set_door_code),
    **dict.fromkeys(("address", "地址"), _set_address),
}
