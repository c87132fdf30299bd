"""Being a guest of the party: joining it, being moved, and hearing what you have won."""

import asyncio
from contextlib import suppress

from rich.text import Text

from teahouse_client import events
from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.organiser import FINAL_TABLE
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.i18n import PartySay, explain
from teahouse_terminal.options import PlayOptions
from teahouse_terminal.party.party_lookup import (
    CAKE_OF,
    describe_prize,
    describe_prizes,
    find_party,
    is_party_table,
    prize_name,
    require_table,
    table_name,
)
from teahouse_terminal.party.winnings import own_winnings
from teahouse_terminal.ui.screen import Screen
from teahouse_terminal.ui.table_panel import room_name


async def goes_to_party(client: Client, options: PlayOptions) -> bool:
    """Whoever asks for Bo Bing with people, and names no room, means the party if there is one."""
    if options.table or options.door_code:
        return True
    if options.game != "bobing" or options.room is not None or options.bots:
        return False
    return await find_party(client, pb.GetParty.DETAIL_UNSPECIFIED) is not None


class PartyGuest:
    def __init__(self, client: Client, screen: Screen, options: PlayOptions) -> None:
        self._client = client
        self._screen = screen
        self._door_code = options.door_code
        self._wish = options.table  # only once, or it would undo the organiser's moves
        self._party = pb.Party()
        self._table_id = 0
        self._settled = False  # so a snapshot of another table is the organiser's doing
        self._tasks: set[asyncio.Task[None]] = set()
        client.listen(self._on_event)

    async def join(self, word: str = "") -> bool:
        """At the table that the word names, or the emptiest. False if the organiser must admit you first."""
        word, self._wish = word or self._wish, ""
        party = await self._pass_door()
        self._settled = False
        try:
            table = await self._client.join_party(
                self._door_code, require_table(party, word).number if word else 0
            )
        finally:
            self._settled = True
        if party.over:
            self._screen.show(Text(PartySay.OVER(), "yellow"))
        if table is None:
            party = await self._client.party()
            self._screen.show(
                Text(PartySay.AWAIT_ADMISSION(table=table_name(party, party.guests[0].table)), "yellow")
            )
        return table is not None

    async def _pass_door(self) -> pb.Party:
        while True:
            try:
                return await self._client.party(door_code=self._door_code)
            except Refusal as refusal:
                if refusal.code != pb.ERROR_CODE_BAD_DOOR_CODE:
                    raise
                if self._door_code:
                    self._screen.show(Text(explain(refusal), "red"))
            self._door_code = (await self._screen.read(PartySay.ASK_DOOR_CODE()) or "").strip()
            if not self._door_code:
                raise ClientError(PartySay.NEEDS_DOOR_CODE())

    def _on_event(self, event: events.Event) -> None:
        match event:
            case events.Synced(table) if table.your_seat and is_party_table(table.room.id):
                if table.table_id != self._table_id and self._settled:
                    self._screen.show(
                        Text(PartySay.SEATED_BY_ORGANISER(table=room_name(table.room)), "yellow")
                    )
                self._table_id, self._settled = table.table_id, True
                self._refresh_soon(winnings=False)
            case events.Unseated():
                self._table_id = 0
            case events.GameEnded(result) if is_party_table(result.room_id):
                self._refresh_soon(winnings=True)
            case events.Updated(table, update) if table.your_seat and is_party_table(table.room.id):
                for each in update.events:
                    if each.action.bobing.deed.seat == table.your_seat:
                        self._tell_gain(each.action.bobing.deed.won)

    def _tell_gain(self, won: pb.Bobing.Cakes) -> None:
        """The log has named the ranks already, so only prizes with names of their own are told."""
        if any(guest.table == FINAL_TABLE for guest in self._party.guests):
            return
        for rank, cake in CAKE_OF.items():
            if (count := getattr(won, cake)) and prize_name(self._party, rank):
                self._screen.show(
                    Text(PartySay.YOU_WIN(prize=describe_prize(self._party, rank, count)), "green")
                )

    def _refresh_soon(self, *, winnings: bool) -> None:
        task = asyncio.create_task(self._refresh(winnings))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _refresh(self, winnings: bool) -> None:
        with suppress(Refusal, ClientError, BrokenPipeError):  # `prizes` asks again, and says what is wrong
            party = await self._client.party()
            before, self._party = self._party, party
            if party.setup.prizes != before.setup.prizes:
                self._screen.show(describe_prizes(party))
            for line in own_winnings(party, self._client.account.id) if winnings else ():
                self._screen.show(line)
