"""The party's prize list: reading it, ticking it off, and striking games from it."""

from datetime import datetime
from functools import partial

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.organiser import Organiser
from teahouse_protocol import pb
from teahouse_terminal.commands.consent import with_consent
from teahouse_terminal.i18n import PartySay, Say
from teahouse_terminal.party.party_lookup import (
    describe_prize,
    describe_prizes,
    match_guest,
    match_table,
    read_rank,
    require_guest,
    split_guest,
    table_name,
)
from teahouse_terminal.party.winnings import grouped, own_winnings
from teahouse_terminal.text.columns import aligned, listed
from teahouse_terminal.text.marks import player_name
from teahouse_terminal.typed.parsing import Command, normalised
from teahouse_terminal.ui.screen import Screen

_BY_TABLE = ("tables", "按桌")


class PrizeCommands:
    def __init__(self, client: Client, screen: Screen) -> None:
        self._client = client
        self._organiser = client.admin.party
        self._screen = screen
        self.commands: dict[str, Command] = {
            "prizes": self._list,
            "tick": partial(self._tick, True),
            "untick": partial(self._tick, False),
            "strike": partial(self._strike, True),
            "unstrike": partial(self._strike, False),
        }

    async def _list(self, word: str) -> None:
        """A guest sees only their own."""
        if not word and not (await self._client.get_account()).admin:
            party = await self._client.party()
            self._screen.show_page(
                [Text(describe_prizes(party)), *own_winnings(party, self._client.account.id)]
            )
            return
        party = await self._client.party(pb.GetParty.DETAIL_PRIZE_LIST)
        winnings = sorted(party.winnings, key=lambda each: (each.name, -each.rank))
        table = None if match_guest(party, word) else match_table(party, word)
        if table or normalised(word) in _BY_TABLE:
            chosen = [each for each in winnings if table is None or each.table == table.number]
            chosen.sort(key=lambda each: (each.table, -each.rank))
            lines = grouped(
                party, chosen, lambda each: table_name(party, each.table), lambda each: player_name(each.name)
            )
        else:
            only = require_guest(party, word).account_id if word else None
            chosen = [each for each in winnings if only in (None, each.account_id)]
            lines = grouped(
                party, chosen, lambda each: player_name(each.name), lambda each: table_name(party, each.table)
            )
        self._screen.show_page(lines or [Text(Say.EMPTY_LIST())])

    async def _tick(self, on: bool, words: str) -> None:
        if not words:
            raise ClientError(PartySay.USAGE_TICK())
        party = await self._client.party(pb.GetParty.DETAIL_PRIZE_LIST)
        guest, rank = await split_guest(
            party,
            "tick" if on else "untick",
            words,
            lambda reading: read_rank(reading.rest) if reading.rest else pb.Party.RANK_UNSPECIFIED,
        )
        won = [
            each for each in party.winnings if each.account_id == guest.account_id and rank in (0, each.rank)
        ]
        if not won:
            raise ClientError(PartySay.NOTHING_TO_TICK(name=guest.name))
        for game_id in dict.fromkeys(each.game_id for each in won):
            await self._organiser.hand_out(
                pb.Party.Winning(game_id=game_id, account_id=guest.account_id, rank=rank), on
            )
        prizes = listed(describe_prize(party, each.rank, each.count) for each in won)
        self._screen.show((PartySay.DID_TICK if on else PartySay.DID_UNTICK)(name=guest.name, prizes=prizes))

    async def _strike(self, on: bool, word: str) -> None:
        """A game by its id, or a table's latest that is not yet as wanted. Without a word, lists them."""
        party = await self._client.party(pb.GetParty.DETAIL_ORGANISER)
        if not word:
            games = aligned([_game_row(party, game) for game in party.games])
            self._screen.show_page(
                [Text(PartySay.USAGE_STRIKE(), "bold"), *(games or [Text(Say.EMPTY_LIST())])]
            )
            return
        table = match_table(party, word)
        for game in reversed(party.games):
            if game.id == normalised(word) or (
                table and game.table == table.number and not game.lapsed and game.struck != on
            ):
                await with_consent(
                    self._organiser, self._screen, partial(Organiser.strike, game_id=game.id, struck=on)
                )
                done = PartySay.DID_STRIKE if on else PartySay.DID_UNSTRIKE
                self._screen.show(done(id=game.id, table=table_name(party, game.table)))
                return
        raise ClientError(PartySay.NO_SUCH_GAME(word=word[:40]))


def _game_row(party: pb.Party, game: pb.Party.Game) -> list[str]:
    winner = Say.WON_BY(names=player_name(game.winner)) if game.winner else Say.NO_WINNER()
    ended = f"{datetime.fromtimestamp(game.ended_at):%H:%M}"
    return [
        game.id,
        ended,
        table_name(party, game.table),
        winner,
        PartySay.IS_STRUCK() if game.struck else "",
    ]
