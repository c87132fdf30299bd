"""The commands that need no seat: rooms, results, the hall of fame and the message board."""

import re
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.state import share_of
from teahouse_client.terminal.display import column
from teahouse_client.terminal.games import DISPLAYS
from teahouse_client.terminal.narrator import describe_result
from teahouse_client.terminal.panel import describe_table
from teahouse_client.terminal.places import find_room, find_table, match_room
from teahouse_client.terminal.screen import Screen
from teahouse_client.terminal.seating import Plan, describe_room, usual_game
from teahouse_client.terminal.typed import Command, normalised
from teahouse_client.words import Say, harmless
from teahouse_protocol import pb

PAGE_ITEMS = 10

_Pages = Callable[[str], Awaitable[tuple[list[Text], str]]]
"""Gives the lines at a cursor, and the next cursor."""


class Reading:
    def __init__(self, client: Client, screen: Screen, plan: Plan) -> None:
        self._client = client
        self._screen = screen
        self._plan = plan
        self._next_page: Callable[[], Awaitable[None]] | None = None
        self.commands: dict[str, Command] = {
            "rooms": self._rooms,
            "joiner": self._joiner,
            "sign": self._sign,
            "results": self._results,
            "fame": self._fame,
            "board": lambda _: self._page([Text(Say.BOARD(), "bold")], self._posts),
            "more": self._more,
            "post": self._post,
        }

    async def _game(self) -> str:
        table = self._client.table
        return table.room.game if table else usual_game(await self._client.rooms(), self._plan)

    async def _rooms(self, _: str) -> None:
        rooms = [each for each in await self._client.rooms() if self._plan.game in (None, each.room.game)]
        self._screen.show_page([Text(describe_room(each)) for each in rooms])

    async def _joiner(self, room: str) -> None:
        self._screen.show_page(describe_table(await find_table(self._client, room)))

    async def _sign(self, word: str) -> None:
        entry = await find_room(self._client, word)
        room = entry.room
        lines = [describe_room(entry)]
        if display := DISPLAYS.get(room.game):
            lines.append(display.rules(room))
        if not room.starts_when_ready:
            lines.append(Say.SIGN_REWARDS() if entry.rewards else Say.SIGN_NO_REWARDS())
            lines.append(Say.SIGN_LATE_JOIN() if room.late_join else Say.SIGN_NO_LATE_JOIN())
        turn, grace = (f"{ms / 1000:g}" for ms in (room.durations.turn_ms, room.durations.grace_ms))
        lines.append((Say.SIGN_PARTY if room.party else Say.SIGN_ABSENCE)(turn=turn, grace=grace))
        self._screen.show_page([Text(line) for line in lines])

    async def _results(self, word: str) -> None:
        """Of the latest games, of one game by its id, of a room by its id, or else of a player."""
        client, plain = self._client, normalised(word)
        if re.fullmatch("[0-9]+-[0-9]+", plain):
            [entry] = (await client.results(game_id=plain)).entries
            self._screen.show_page(list(describe_result(entry.result, client.account.id)))
        elif not word:
            await self._list_games([], partial(client.results, game=await self._game()))
        elif (room := match_room(await client.rooms(), word)) and room.room.id == plain:
            await self._list_games([], partial(client.results, room_id=plain))
        else:
            profile = await client.profile("" if plain == "me" else word)
            ask = partial(client.results, player=profile.account.name)
            await self._list_games(_describe_profile(profile), ask, profile.account.id)

    async def _list_games(
        self, heading: list[Text], ask: Callable[..., Awaitable[pb.ResultList]], account_id: int = 0
    ) -> None:
        async def games(cursor: str) -> tuple[list[Text], str]:
            page = await ask(cursor=cursor, size=PAGE_ITEMS)
            return [_describe_game(entry, account_id) for entry in page.entries], page.next

        await self._page([*heading, Text(Say.RESULTS(), "bold")], games)

    async def _fame(self, word: str) -> None:
        game, word = await self._game(), normalised(word)
        by = word if word in ("points", "coins") else f"{game}.{word}" if word else DISPLAYS[game].fame

        async def places(cursor: str) -> tuple[list[Text], str]:
            page = await self._client.leaderboard(by, cursor=cursor, size=PAGE_ITEMS)
            return [
                Text.assemble(f"{each.place:3}  ", column(harmless(each.account.name), 40), f"{each.total:7}")
                for each in page.entries
            ], page.next

        await self._page([Text(Say.FAME(by=by.rpartition(".")[2]), "bold")], places)

    async def _posts(self, cursor: str) -> tuple[list[Text], str]:
        page = await self._client.board(cursor=cursor, size=PAGE_ITEMS)
        return [
            Text.assemble(
                (f"#{post.id} {_when(post.posted_at)} ", "dim"),
                (harmless(post.author), "cyan"),
                f": {harmless(post.text)}",
            )
            for post in page.posts
        ], page.next

    async def _post(self, text: str) -> None:
        if not text:
            raise ClientError(Say.USAGE_POST())
        self._screen.show(Say.POSTED(id=(await self._client.post(text)).id))

    async def _page(self, heading: list[Text], pages: _Pages, cursor: str = "") -> None:
        lines, following = await pages(cursor)
        self._next_page = partial(self._page, heading[-1:], pages, following) if following else None
        if following or not lines:
            lines.append(Text(Say.MORE() if following else Say.EMPTY_LIST(), "dim"))
        self._screen.show_page([*heading, *lines])

    async def _more(self, _: str) -> None:
        if self._next_page is None:
            raise ClientError(Say.NO_MORE())
        await self._next_page()


def _when(epoch_s: int) -> str:
    return f"{datetime.fromtimestamp(epoch_s):%Y-%m-%d %H:%M}"


def _describe_profile(profile: pb.Profile) -> list[Text]:
    account = profile.account
    heading = Say.PROFILE(name=account.name, title=account.title, points=account.points, coins=account.coins)
    lines = [Text(heading, "bold")]
    for game, display in DISPLAYS.items():
        tallies = {
            name.removeprefix(f"{game}."): total
            for name, total in profile.tallies.items()
            if name.startswith(f"{game}.")
        }
        if tallies:
            lines.append(Text(display.record(tallies)))
    return lines


def _describe_game(entry: pb.ResultList.Entry, account_id: int) -> Text:
    """What it brought this account, or without one, who won."""
    result = entry.result
    display = DISPLAYS.get(result.view.WhichOneof("game") or "")
    if result.ending == pb.ENDING_VOID:
        outcome = Say.IS_VOID()
    elif account_id and display and (share := share_of(result, account_id)):
        outcome = display.winnings(result, share.seat)
    else:
        seats = {share.seat for share in result.shares if share.won}
        winners = ", ".join(each.name for each in result.game.participants if each.seat in seats)
        outcome = Say.WON_BY(names=winners) if winners else Say.NO_WINNER()
    return Text(harmless(f"{result.game.id:7} {_when(entry.ended_at)}  {result.room_id:10} {outcome}"))
