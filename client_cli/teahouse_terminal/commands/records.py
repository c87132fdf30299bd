"""The commands that need no seat: rules, past results, profiles, leaderboards and the message board."""

import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Literal

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.snapshot import share_of
from teahouse_protocol import pb
from teahouse_protocol.tournament import ROOM_PREFIX
from teahouse_terminal.games import DISPLAYS, GAME_ALIASES, display_for, display_of, plays_for_rewards
from teahouse_terminal.i18n import AccountSay, Say, Sentence, sanitised
from teahouse_terminal.i18n.language import Language, current_language
from teahouse_terminal.i18n.study import StudySay
from teahouse_terminal.i18n.tournament import TournamentSay
from teahouse_terminal.options import PlayOptions
from teahouse_terminal.party.party_lookup import is_party_table
from teahouse_terminal.places.room_lookup import find_room, find_table, match_room, room_names
from teahouse_terminal.places.seating import describe_room, usual_game
from teahouse_terminal.text.columns import aligned, column, legible, listed
from teahouse_terminal.text.marks import name_of, player_name, quoted
from teahouse_terminal.typed.parsing import Command, normalised
from teahouse_terminal.typed.player_argument import unquoted
from teahouse_terminal.typed.times import describe_time
from teahouse_terminal.ui.event_log import describe_result
from teahouse_terminal.ui.pager import PAGE_ITEMS, Pager
from teahouse_terminal.ui.screen import Screen
from teahouse_terminal.ui.standings import percent
from teahouse_terminal.ui.table_panel import describe_running_score, describe_table

_TOTALS = {"points": Say.BY_POINTS, "coins": Say.BY_COINS, "tournaments": TournamentSay.BY_TOURNAMENTS}
_PERIODS: dict[str, Literal["week", "month"]] = {"week": "week", "month": "month"}
"""Each is a board of the points gained."""
_TALLIES = {"games": Say.BY_GAMES, "wins": Say.BY_WINS, "escapes": Say.BY_ESCAPES}
BOARDS: dict[str, Sentence] = {
    **_TOTALS,
    "week": TournamentSay.BY_WEEK,
    "month": TournamentSay.BY_MONTH,
    **_TALLIES,
    **{name: label for display in DISPLAYS.values() for name, label in display.leaderboards.items()},
}


class RecordCommands:
    def __init__(self, client: Client, screen: Screen, pager: Pager, options: PlayOptions) -> None:
        self._client = client
        self._screen = screen
        self._page = pager.show
        self._options = options
        self.commands: dict[str, Command] = {
            "joiner": self._joiner,
            "sign": self._sign,
            "rules": self._rules,
            "results": self._results,
            "games": self._games_of,
            "profile": self._profile,
            "score": self._running_score,
            "top": self._leaderboard,
            "fame": self._leaderboard,
            "board": lambda _: self._page([Text(Say.BOARD(), "bold")], self._posts),
            "more": pager.more,
            "post": self._post,
        }

    async def _game(self) -> str:
        table = self._client.table
        return table.room.game if table else usual_game(await self._client.rooms(), self._options)

    async def _rules(self, word: str) -> None:
        """Of a game by its name, or else of the one at hand."""
        game, table = normalised(word) or await self._game(), self._client.table
        game = GAME_ALIASES.get(game, game)
        if game not in DISPLAYS:
            raise ClientError(
                Say.WHICH_GAME(games=_choices({name: each.aliases[0] for name, each in DISPLAYS.items()}))
            )
        rooms = [*([table.room] if table else []), *(each.room for each in await self._client.rooms())]
        room = next((room for room in rooms if room.game == game), pb.Room(stake=1))
        self._screen.show_page([Text(DISPLAYS[game].rules(room))])

    async def _joiner(self, room: str) -> None:
        self._screen.show_page(describe_table(await find_table(self._client, room)))

    async def _sign(self, word: str) -> None:
        table = self._client.table
        unlisted = table and (table.code or is_party_table(table.room.id)) and not word
        entry = (
            pb.RoomList.Entry(room=table.room) if table and unlisted else await find_room(self._client, word)
        )
        room = entry.room
        lines = [describe_room(entry)]
        if display := DISPLAYS.get(room.game):
            lines.append(display.rules(room))
        if plays_for_rewards(room):
            lines.append(Say.SIGN_REWARDS() if entry.rewards else Say.SIGN_NO_REWARDS())
        if not room.starts_when_ready:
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
            await self._games_of("" if plain == "me" else word)

    async def _games_of(self, name: str) -> None:
        profile = await self._client.profile(unquoted(name))
        ask = partial(self._client.results, player=profile.account.name)
        await self._list_games(_describe_profile(profile), ask, profile.account.id)

    async def _profile(self, name: str) -> None:
        self._screen.show_page(_describe_profile(await self._client.profile(unquoted(name))))

    async def _running_score(self, _: str) -> None:
        table = self._client.table
        self._screen.show((table and describe_running_score(table.status)) or AccountSay.NO_RUNNING_SCORE())

    async def _list_games(
        self, heading: list[Text], ask: Callable[..., Awaitable[pb.ResultList]], account_id: int = 0
    ) -> None:
        names = await room_names(self._client)

        async def games(cursor: str) -> tuple[list[Text], str]:
            page = await ask(cursor=cursor, size=PAGE_ITEMS)
            return aligned([_describe_game(entry, account_id, names) for entry in page.entries]), page.next

        await self._page([*heading, Text(Say.RESULTS(), "bold")], games)

    async def _leaderboard(self, word: str) -> None:
        game, word = await self._game(), normalised(word)
        word = next((name for name, label in BOARDS.items() if label() == word), word)
        if word and word not in BOARDS:
            raise ClientError(
                Say.WHICH_BOARD(boards=_choices({name: label() for name, label in BOARDS.items()}))
            )
        keepers = [name for name, display in DISPLAYS.items() if word in display.leaderboards]
        if keepers and game not in keepers:
            game = keepers[0]
        by = (
            "points"
            if word in _PERIODS
            else word
            if word in _TOTALS
            else f"{game}.{word}"
            if word
            else display_for(game).default_leaderboard
        )

        async def places(cursor: str) -> tuple[list[Text], str]:
            page = await self._client.leaderboard(
                by, period=_PERIODS.get(word, ""), cursor=cursor, size=PAGE_ITEMS
            )
            return describe_places(page, self._client.account.id), page.next

        await self._page([Text(Say.FAME(by=BOARDS[word or by.rpartition(".")[2]]()), "bold")], places)

    async def _posts(self, cursor: str) -> tuple[list[Text], str]:
        page = await self._client.board(cursor=cursor, size=PAGE_ITEMS)
        return [_describe_post(post) for post in page.posts], page.next

    async def _post(self, text: str) -> None:
        if not text:
            raise ClientError(Say.USAGE_POST())
        self._screen.show(Say.POSTED(id=(await self._client.post(text)).id))


def _choices(chinese_words: dict[str, str]) -> str:
    """The words to type, in the current language."""
    return (
        "、".join(chinese_words.values())
        if current_language() is Language.CHINESE
        else ", ".join(chinese_words)
    )


def _describe_post(post: pb.Board.Post) -> Text:
    line = Text.assemble(
        (f"#{post.id} {describe_time(post.posted_at)} ", "dim"),
        (player_name(post.author), "cyan"),
        f": {sanitised(post.text)}",
    )
    return quoted(line, admin=post.admin)


def describe_places(page: pb.Leaderboard, account_id: int) -> list[Text]:
    """With the player's own row under them, if it is further down."""
    lines = [_describe_place(each, account_id) for each in page.entries]
    if page.HasField("own") and all(each.account.id != account_id for each in page.entries):
        lines += [Text("...", "dim"), _describe_place(page.own, account_id)]
    return lines


def _describe_place(entry: pb.Leaderboard.Entry, account_id: int) -> Text:
    account, own = entry.account, entry.account.id == account_id
    name = name_of(account, admin=account.admin)
    return Text.assemble(
        f"{entry.place or '-':>3}  ",
        column(Say.YOU(name=name) if own else name, 34),
        f"{entry.total:7}  ",
        (legible(account.title), "dim"),
        style="cyan" if own else "",
    )


def _with_win_rate(totals: str, tallies: dict[str, int]) -> str:
    if not (games := tallies.get("games")):
        return totals
    first, *others = totals.split("\n")
    return "\n".join(
        [AccountSay.WIN_RATE(totals=first, percent=round(100 * tallies.get("wins", 0) / games)), *others]
    )


def _describe_profile(profile: pb.Profile) -> list[Text]:
    account = profile.account
    name = name_of(account, admin=account.admin)
    heading = Say.PROFILE(name=name, title=account.title, points=account.points, coins=account.coins)
    lines = []
    for game, display in DISPLAYS.items():
        tallies = {
            name.removeprefix(f"{game}."): total
            for name, total in profile.tallies.items()
            if name.startswith(f"{game}.")
        }
        if tallies:
            lines.append(Text(_with_win_rate(display.totals(tallies), tallies)))
    lines = lines or [Text(Say.NO_GAMES_PLAYED(), "dim")]
    if profile.puzzles_solved:
        lines.append(Text(StudySay.PUZZLES_SOLVED(count=profile.puzzles_solved)))
    if count := profile.tournaments_played:
        lines.append(Text(TournamentSay.PLAYED(count=count, percent=percent(profile.mean_percent))))
    if profile.next_title:
        title = legible(profile.next_title)
        sentence = AccountSay.NEXT_TITLE if title else AccountSay.NEXT_TITLE_UNNAMED
        lines.append(Text(sentence(title=title, points=profile.points_to_next_title)))
    return [Text(heading, "bold"), *lines]


def _describe_game(entry: pb.ResultList.Entry, account_id: int, names: dict[str, str]) -> list[str]:
    """What it brought this account, or without one, who won."""
    result = entry.result
    display = display_of(result.view)
    if result.ending == pb.ENDING_VOID:
        outcome = Say.IS_VOID()
    elif account_id and display and (share := share_of(result, account_id)):
        outcome = display.winnings(result, share.seat)
    else:
        seats = {share.seat for share in result.shares if share.won}
        winners = listed(name_of(each) for each in result.game.participants if each.seat in seats)
        outcome = Say.WON_BY(names=winners) if winners else Say.NO_WINNER()
    if result.for_nothing:
        outcome = f"{outcome} ({AccountSay.BRIEFLY_FOR_NOTHING()})"
    if entry.reversed:
        outcome = AccountSay.REVERSED(outcome=outcome)
    return [result.game.id, describe_time(entry.ended_at), _describe_room(result.room_id, names), outcome]


def _describe_room(room_id: str, names: dict[str, str]) -> str:
    if room_id.startswith(ROOM_PREFIX):
        return TournamentSay.ROOM()
    if room_id == "private" and current_language() is Language.CHINESE:
        return Say.PRIVATE_ROOM()
    return f"{names.get(room_id, '')} {'' if is_party_table(room_id) else room_id}".strip()
