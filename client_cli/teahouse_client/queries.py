"""What any player may read of a server, seated or not, the message board, and reports."""

import secrets
from collections.abc import AsyncIterator
from typing import Any, Literal

from teahouse_client.account_data import fetch_account_data
from teahouse_client.async_session import AsyncSession
from teahouse_client.errors import TEMPORARY
from teahouse_protocol import pb

UNLESS_RATE_LIMITED = TEMPORARY - {
    pb.ERROR_CODE_RATE_LIMITED
}  # that wait is long, and the writer should know


def new_key() -> str:
    """Lets the server tell a request that is sent again from a new one."""
    return secrets.token_urlsafe(16)


def place_of(where: str | int) -> pb.Place:
    """A room by its id, or a table by its number."""
    return pb.Place(room_id=where) if isinstance(where, str) else pb.Place(table_id=where)


class Queries(AsyncSession):
    """Long lists come in pages: pass a page's `next` as `cursor` for the one after it."""

    async def rooms(self) -> list[pb.RoomList.Entry]:
        return list((await self.request(pb.ClientMessage(list_rooms=pb.ListRooms()))).room_list.rooms)

    async def party(
        self, detail: pb.GetParty.Detail.ValueType = pb.GetParty.DETAIL_GUEST, *, door_code: str = ""
    ) -> pb.Party:
        """How the party stands. Guests and admins need no door code."""
        asked = pb.GetParty(detail=detail, door_code=door_code)
        return (await self.request(pb.ClientMessage(get_party=asked))).party

    async def follow_party(
        self, detail: pb.GetParty.Detail.ValueType = pb.GetParty.DETAIL_GUEST, *, door_code: str = ""
    ) -> pb.Party:
        """As `party`, and then each change is a `PartyChanged`, until you ask for DETAIL_UNSPECIFIED."""
        asked = pb.FollowParty(detail=detail, door_code=door_code)
        return (await self.request(pb.ClientMessage(follow_party=asked))).party

    async def look(self, where: str | int) -> pb.TableSnapshot:
        """How a table stands (joiner), by its number or by the id of a room that has only one."""
        return (await self.request(pb.ClientMessage(look=pb.Look(place=place_of(where))))).table

    async def tables(self, room_id: str, *, cursor: str = "", size: int = 0) -> pb.TableList:
        """A room's open tables, oldest first."""
        asked = pb.ListTables(room_id=room_id, page=self.page(cursor, size))
        return (await self.request(pb.ClientMessage(list_tables=asked))).table_list

    async def ledger(self, *, cursor: str = "", size: int = 0, player: str = "") -> pb.Ledger:
        """The movements of your points and coins, newest first. An admin may name another `player`."""
        asked = pb.ReadLedger(page=self.page(cursor, size), player=player)
        return (await self.request(pb.ClientMessage(read_ledger=asked))).ledger

    async def results(
        self,
        *,
        game: str | None = None,
        room_id: str | None = None,
        player: str | None = None,
        game_id: str | None = None,
        cursor: str = "",
        size: int = 0,
    ) -> pb.ResultList:
        """Finished games, newest first. Give one of the four filters."""
        filters: dict[str, Any] = {"game": game, "room_id": room_id, "player": player, "game_id": game_id}
        if sum(each is not None for each in filters.values()) != 1:
            raise TypeError("results() takes one of game, room_id, player and game_id")
        asked = pb.ListResults(page=self.page(cursor, size), **filters)
        return (await self.request(pb.ClientMessage(list_results=asked))).result_list

    async def results_since(self, game: str, since: float = 0) -> AsyncIterator[pb.ResultList.Entry]:
        """Every game of this kind that ended at or after a Unix time, newest first."""
        cursor = ""
        while True:
            page = await self.results(game=game, cursor=cursor)
            for entry in page.entries:
                if entry.ended_at < since:
                    return
                yield entry
            if not (cursor := page.next):
                return

    async def profile(self, name: str = "") -> pb.Profile:
        """A player's totals; without a name, your own."""
        return (await self.request(pb.ClientMessage(get_profile=pb.GetProfile(name=name)))).profile

    async def leaderboard(
        self, by: str, *, period: Literal["", "week", "month"] = "", cursor: str = "", size: int = 0
    ) -> pb.Leaderboard:
        """By "points", "coins", "tournaments" or a tally. "bobing.zhuangyuan" is Bo Bing's hall of fame."""
        since = pb.GetLeaderboard.Period.Value(f"PERIOD_{period.upper() or 'UNSPECIFIED'}")
        asked = pb.GetLeaderboard(by=by, page=self.page(cursor, size), period=since)
        return (await self.request(pb.ClientMessage(get_leaderboard=asked))).leaderboard

    async def review(self, game_id: str, *, seat: int = 0) -> pb.Review:
        """A review (复盘) of a finished deal, for your own seat or the one given."""
        asked = pb.ReviewGame(game_id=game_id, seat=seat)
        return (await self.request(pb.ClientMessage(review_game=asked), retry=UNLESS_RATE_LIMITED)).review

    async def practise(self, asked: pb.Practise) -> pb.Practice:
        """One round of a puzzle (残局), or of playing on from a finished deal."""
        return (await self.request(pb.ClientMessage(practise=asked))).practice

    async def board(self, *, cursor: str = "", size: int = 0) -> pb.Board:
        """The message board (留言版), newest first."""
        asked = pb.ReadBoard(page=self.page(cursor, size))
        return (await self.request(pb.ClientMessage(read_board=asked))).board

    async def post(self, text: str) -> pb.Board.Post:
        """Writes on the board: once, however often the connection breaks meanwhile."""
        asked = pb.WritePost(key=new_key(), text=text)
        return (
            await self.request(pb.ClientMessage(write_post=asked), retry=UNLESS_RATE_LIMITED)
        ).board.posts[0]

    async def report(self, name: str, text: str) -> None:
        """Reports a player to the admins, once, with your table's recent chat."""
        asked = pb.ReportPlayer(key=new_key(), player=name, text=text)
        await self.request(pb.ClientMessage(report_player=asked), retry=UNLESS_RATE_LIMITED)

    async def account_data(self) -> pb.AccountData:
        """All that the server keeps about your account."""
        return await fetch_account_data(self, "")
