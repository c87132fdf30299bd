"""Duplicate tournaments (复式赛): creating and directing one, entering it, and playing it through."""

import unicodedata
from collections.abc import Callable
from typing import Any

from teahouse_client.async_session import AsyncSession
from teahouse_client.deciding import Decide, attempt
from teahouse_client.errors import ClientError
from teahouse_client.queries import UNLESS_RATE_LIMITED, new_key
from teahouse_client.snapshot import own_decision
from teahouse_client.strategy import Strategy
from teahouse_protocol import pb

EVERY_TABLE = 0

_STILL_HOPING = (pb.Tournament.STATUS_ENTERED, pb.Tournament.STATUS_ASKING)


def code_in(link: str) -> str:
    """A tournament's code, from its link or from the code itself. Messengers add queries to links."""
    route = unicodedata.normalize("NFKC", link).strip().rpartition("#")[2].partition("?")[0]
    return route.rstrip("/").rpartition("/")[2].upper()


def entrant_of(tournament: pb.Tournament, account_id: int) -> pb.Tournament.Entrant | None:
    return next((each for each in tournament.entrants if each.account_id == account_id), None)


def _is_over(tournament: pb.Tournament) -> bool:
    return tournament.progress.phase == pb.Tournament.PHASE_FINISHED


class Tournaments:
    """`client.tournaments`. Each `code` may also be the tournament's link."""

    def __init__(self, session: AsyncSession, decider: Callable[[Strategy], Decide]) -> None:
        self._session = session
        self._decider = decider
        self._playing = ""

    async def create(self, name: str, game: str, **settings: Any) -> pb.Tournament:
        """You are its organiser. `settings` are other fields of `pb.Tournament.Setup`, as `rounds`."""
        asked = pb.CreateTournament(
            key=new_key(), setup=pb.Tournament.Setup(name=name, game=game, **settings)
        )
        reply = await self._session.request(
            pb.ClientMessage(create_tournament=asked), retry=UNLESS_RATE_LIMITED
        )
        return reply.tournament

    async def get(self, code: str) -> pb.Tournament:
        return (await self._ask("get_tournament", code)).tournament

    async def follow(self, code: str) -> pb.Tournament:
        """Keeps `client.tournament` current, with a `TournamentChanged` for each change. "" stops that."""
        self._check_free_for(code)
        return (await self._ask("follow_tournament", code)).tournament

    def _is_free_for(self, code: str) -> bool:
        """A connection follows one tournament, and `play` needs its own to be that one."""
        return self._playing in ("", code_in(code))

    def _check_free_for(self, code: str) -> None:
        if not self._is_free_for(code):
            raise ClientError(f"this client is playing tournament {self._playing}, and can follow no other")

    async def deals(self, code: str) -> list[pb.Tournament.Deal]:
        """Every result of every deal that has ended."""
        last = (await self.get(code)).last_deal.number
        return [await self.deal(code, number) for number in range(1, last + 1)]

    async def deal(self, code: str, number: int) -> pb.Tournament.Deal:
        return (await self._ask("get_tournament_deal", code, deal=number)).tournament_deal

    async def listed(self) -> list[pb.TournamentList.Entry]:
        """Those in the lobby, and your own."""
        reply = await self._session.request(pb.ClientMessage(list_tournaments=pb.ListTournaments()))
        return list(reply.tournament_list.entries)

    # An entrant

    async def enter(self, code: str) -> pb.Tournament:
        """And follows it. The server seats you each round; if you left your table, this takes you back."""
        await self._ask("enter_tournament", code)
        return await (self.follow if self._is_free_for(code) else self.get)(code)

    async def withdraw(self, code: str) -> None:
        await self._ask("withdraw_from_tournament", code)

    async def play(self, code: str, strategy: Strategy) -> pb.Tournament:
        """Enters, and plays every deal. Returns the standings once they are final, or you are out."""
        return await self.play_through(code, self._decider(strategy))

    async def play_through(self, code: str, decide: Decide) -> pb.Tournament:
        """As `play`, for a player that makes its own requests."""
        self._check_free_for(code)
        self._playing = code_in(code)
        try:
            return await self._play(code, decide)
        finally:
            self._playing = ""

    async def _play(self, code: str, decide: Decide) -> pb.Tournament:
        session = self._session
        if not _is_over(await self.follow(code)):
            await self.enter(code)

        def decision() -> pb.Decision | None:
            return own_decision(session.table) if session.online and session.table else None

        while True:
            await session.until(lambda: decision() or self._is_done())
            if self._is_done() or (due := decision()) is None:
                return session.tournament or await self.get(code)
            await attempt(session, decide, due.id)

    def _is_done(self) -> bool:
        tournament = self._session.tournament
        if tournament is None or _is_over(tournament):
            return True
        own = entrant_of(tournament, self._session.account.id)
        return own is None or own.status not in _STILL_HOPING

    # The organiser

    async def begin(self, code: str) -> None:
        await self._ask("direct_tournament", code, begin=True)

    async def set_paused(self, code: str, on: bool) -> None:
        """A deal that is being played goes on; the next waits."""
        await self._ask("direct_tournament", code, paused=on)

    async def admit(self, code: str, account_id: int) -> None:
        await self._ask("direct_tournament", code, admit=account_id)

    async def remove(self, code: str, account_id: int) -> None:
        await self._ask("direct_tournament", code, remove=account_id)

    async def void(self, code: str, deal: int, table: int = EVERY_TABLE, *, undo: bool = False) -> None:
        await self._ask("direct_tournament", code, void={"deal": deal, "table": table, "undo": undo})

    async def end(self, code: str) -> None:
        await self._ask("direct_tournament", code, end=True)

    async def _ask(self, kind: str, code: str, **fields: Any) -> pb.Reply:
        request: dict[str, Any] = {kind: {"code": code_in(code), **fields}}
        return await self._session.request(pb.ClientMessage(**request))
