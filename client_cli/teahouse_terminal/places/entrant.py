"""Being an entrant of a tournament: entering it, and hearing how each deal compares."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy

from rich.text import Text

from teahouse_client import events
from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.tournaments import entrant_of
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.i18n import sanitised
from teahouse_terminal.i18n.tournament import TournamentSay
from teahouse_terminal.text.columns import aligned
from teahouse_terminal.typed.parsing import YES, Command, normalised
from teahouse_terminal.ui import standings
from teahouse_terminal.ui.screen import Screen

_ENTERED = pb.Tournament.STATUS_ENTERED


class Entrant:
    def __init__(self, client: Client, screen: Screen) -> None:
        self._client = client
        self._screen = screen
        self._told = pb.Tournament()
        self._tasks: set[asyncio.Task[None]] = set()
        self.commands: dict[str, Command] = {"tournament": self._tournament, "withdraw": self._withdraw}
        client.listen(self._on_event)

    async def _tournament(self, word: str) -> None:
        client = self._client
        if word:
            await self.enter(word)
        elif client.tournament:
            self._screen.show_page(standings.standings(client.tournament, client.account.id))
        elif listed := [each for each in await client.tournaments.listed() if not each.ended_at]:
            rows = [
                [each.code, each.setup.name, TournamentSay.ENTRANTS(count=each.entrants)] for each in listed
            ]
            self._screen.show_page([*aligned(rows), Text(TournamentSay.HOW_TO_ENTER())])
        else:
            self._screen.show(TournamentSay.NONE_LISTED())

    async def enter(self, link: str) -> None:
        """One that is over shows its standings instead."""
        client = self._client
        try:
            tournament = await client.tournaments.enter(link)
        except Refusal as refusal:
            if refusal.cause != pb.CAUSE_TOURNAMENT_OVER:
                raise
            await client.tournaments.follow(link)
            return
        setup, own = tournament.setup, entrant_of(tournament, client.account.id)
        self._screen.show(
            TournamentSay.ABOUT(name=sanitised(setup.name), rounds=setup.rounds, deals=setup.deals)
        )
        if own is None or own.status != _ENTERED:
            self._screen.show(Text(TournamentSay.ASKING(), "yellow"))
        elif not own.table:
            self._screen.show(
                (TournamentSay.ENTERED_LATE if tournament.progress.round else TournamentSay.ENTERED)()
            )
        elif not (client.table and client.table.room.tournament):
            self._screen.show(TournamentSay.SEAT_NEXT_DEAL())

    async def _withdraw(self, _: str) -> None:
        tournament = self._client.tournament
        if tournament is None or entrant_of(tournament, self._client.account.id) is None:
            raise ClientError(TournamentSay.NOT_IN_ONE())
        if normalised(await self._screen.read(TournamentSay.ASK_WITHDRAW()) or "") in YES:
            await self._client.tournaments.withdraw(tournament.code)

    def _on_event(self, event: events.Event) -> None:
        followed = self._client.tournament
        match event:
            case events.Synced(table) if table.room.tournament not in ("", followed and followed.code):
                task = asyncio.create_task(self._follow(table.room.tournament))
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)
            case events.TournamentChanged(tournament):
                before = self._told if self._told.code == tournament.code else pb.Tournament()
                for line in _news(before, tournament, self._client.account.id):
                    self._screen.show(line)
                self._told = deepcopy(tournament)
            case events.Answered(request, reply) if request.HasField("leave") and reply.HasField("done"):
                if followed and (own := entrant_of(followed, self._client.account.id)) and own.table:
                    self._screen.show(Text(TournamentSay.LEFT_SEAT(code=followed.code), "yellow"))

    async def _follow(self, code: str) -> None:
        with suppress(Refusal, ClientError):  # the next snapshot tries again
            await self._client.tournaments.follow(code)


def _news(before: pb.Tournament, now: pb.Tournament, account_id: int) -> Iterator[Text]:
    was, own = entrant_of(before, account_id), entrant_of(now, account_id)
    if now.last_deal.number != before.last_deal.number:
        yield from standings.comparison(now, account_id)
    if now.progress.phase == pb.Tournament.PHASE_FINISHED != before.progress.phase:
        yield from standings.standings(now, account_id, standings.LINES_SHOWN)
    elif own is None or own.status != _ENTERED:
        if was and was.status == _ENTERED:
            yield Text(TournamentSay.OUT(code=now.code), "yellow")
    elif own.table and now.progress.round != before.progress.round:
        where = {"table": own.table, "direction": own.direction}
        yield Text(TournamentSay.SEATED(round=now.progress.round, rounds=now.setup.rounds, **where), "bold")
    if now.progress.paused and not before.progress.paused:
        yield Text(TournamentSay.PAUSED(), "yellow")
