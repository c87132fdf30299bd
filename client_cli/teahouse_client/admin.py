"""What an admin (巫师) may do."""

from teahouse_client.account_data import fetch_account_data
from teahouse_client.async_session import AsyncSession
from teahouse_client.organiser import Organiser
from teahouse_client.queries import new_key, place_of
from teahouse_protocol import pb

_FOR_GOOD_S = 2**32 - 1


class Admin:
    """`client.admin`. Each act happens once, however often the connection breaks meanwhile.

    `where` is a table's number, or the id of a room that has only one. Anyone without the role gets
    a `Refusal` with ERROR_CODE_NOT_ADMIN.
    """

    def __init__(self, session: AsyncSession) -> None:
        self._session = session
        self.party = Organiser(self._act)

    async def set_rewards(self, on: bool, room_id: str | None = None) -> None:
        """start and stop: in one room, or in all."""
        await self._act(pb.Administer(rewards=on), room_id)

    async def set_paused(self, on: bool, room_id: str | None = None) -> None:
        """In one room, or in all."""
        await self._act(pb.Administer(paused=on), room_id)

    async def begin(self, where: str | int | None = None) -> None:
        """startbp: at one table, or at every one that has enough players and has yet to play."""
        await self._act(pb.Administer(begin=True), where)

    async def skip(self, where: str | int, decision_id: int = 0) -> None:
        """nextbp. Name the decision that you saw, and a player who has just moved costs the next no turn."""
        await self._act(pb.Administer(skip=pb.Administer.Skip(decision_id=decision_id)), where)

    async def put_out(self, where: str | int, seat: int) -> None:
        """kout. A seat that is in no game is given up instead."""
        await self._act(pb.Administer(put_out=seat), where)

    async def stop(self, where: str | int) -> None:
        """stopbp: ends the game now."""
        await self._act(pb.Administer(stop=True), where)

    async def auto_play(self, where: str | int, on: bool = True) -> None:
        """finish: in a party room, has the server roll for everyone until the game ends."""
        await self._act(pb.Administer(auto_play=on), where)

    async def login_code(self, account_id: int) -> pb.LoginCode:
        """A secret that logs a guest of the party in once. It replaces any earlier one."""
        asked = pb.CreateLoginCode(account_id=account_id)
        return (await self._session.request(pb.ClientMessage(create_login_code=asked))).login_code

    async def reset_password(self, name: str) -> pb.LoginCode:
        """Voids the player's password and logins. The code lets them set a new one, once."""
        asked = pb.ResetPassword(player=name)
        return (await self._session.request(pb.ClientMessage(reset_password=asked))).login_code

    async def health(self) -> pb.Health:
        """Of the server that this client is connected to."""
        return (await self._session.request(pb.ClientMessage(get_health=pb.GetHealth()))).health

    async def remove_post(self, post_id: int) -> None:
        await self._act(pb.Administer(remove_post=post_id))

    async def restore_post(self, post_id: int) -> None:
        await self._act(pb.Administer(restore_post=post_id))

    async def void(self, where: str | int) -> None:
        """Ends a game, however stuck, with nothing won or lost."""
        await self._act(pb.Administer(void_game=True), where)

    async def kick(self, name: str) -> None:
        """Closes the player's connection. They keep their seat."""
        await self._act(pb.Administer(player=name, kick=True))

    async def mute(self, name: str, seconds: int | None = None, *, reason: str = "") -> None:
        """Stops the player's chat and posts for this long, or for good."""
        await self._act(pb.Administer(player=name, mute_seconds=_duration_s(seconds), reason=reason))

    async def unmute(self, name: str) -> None:
        await self.mute(name, 0)

    async def ban(self, name: str, seconds: int | None = None, *, reason: str = "") -> None:
        """Bars the account for this long, or for good, and takes its seat at no cost."""
        await self._act(pb.Administer(player=name, ban_seconds=_duration_s(seconds), reason=reason))

    async def unban(self, name: str) -> None:
        await self.ban(name, 0)

    async def grant(self, name: str, coins: int, *, reason: str = "") -> None:
        """Gives coins from the system account, or with a negative number takes them back."""
        await self._act(pb.Administer(player=name, grant_coins=coins, reason=reason))

    async def adjust_points(self, name: str, points: int, *, reason: str = "") -> None:
        """Gives points from the system account, or with a negative number takes them."""
        await self._act(pb.Administer(player=name, adjust_points=points, reason=reason))

    async def reverse(self, name: str, since: float, *, reason: str = "") -> pb.Reversal:
        """Undoes, for all who were in them, the player's games that ended at or after a Unix time."""
        total = pb.Reversal(more=True)
        while total.more:
            act = pb.Administer(key=new_key(), player=name, reverse_since=int(since), reason=reason)
            part = (await self._session.request(pb.ClientMessage(administer=act))).reversal
            total.games += part.games
            total.points += part.points
            total.coins += part.coins
            total.more = part.more
        return total

    async def delete_account(self, name: str) -> None:
        """For good."""
        await self._act(pb.Administer(player=name, delete_account=True))

    async def account_data(self, name: str) -> pb.AccountData:
        """All that the server keeps about the player."""
        return await fetch_account_data(self._session, name)

    async def find_accounts(
        self,
        text: str = "",
        *,
        only: pb.FindAccounts.Filter.ValueType = pb.FindAccounts.FILTER_UNSPECIFIED,
        cursor: str = "",
        size: int = 0,
    ) -> pb.AccountList:
        """Those whose names hold the text, newest first. A page may be empty and still have a `next`."""
        asked = pb.FindAccounts(text=text, filter=only, page=self._session.page(cursor, size))
        return (await self._session.request(pb.ClientMessage(find_accounts=asked))).account_list

    async def inspect(self, name: str) -> pb.Inspection:
        """An account, and its usual opponents."""
        asked = pb.InspectAccount(player=name)
        return (await self._session.request(pb.ClientMessage(inspect_account=asked))).inspection

    async def reports(self, closed: bool = False, *, cursor: str = "", size: int = 0) -> pb.ReportList:
        """Players' reports of one another, newest first."""
        asked = pb.ListReports(closed=closed, page=self._session.page(cursor, size))
        return (await self._session.request(pb.ClientMessage(list_reports=asked))).report_list

    async def close_report(self, report_id: int, note: str = "") -> None:
        await self._act(pb.Administer(close_report=report_id, reason=note))

    async def daily_figures(self, *, cursor: str = "", size: int = 0) -> pb.DailyFigures:
        """From today backwards."""
        asked = pb.GetDailyFigures(page=self._session.page(cursor, size))
        return (await self._session.request(pb.ClientMessage(get_daily_figures=asked))).daily_figures

    async def invite(self, uses: int = 0, seconds: int = 0) -> pb.Invitation:
        """A code that opens new accounts: by default one, within a week."""
        asked = pb.CreateInvitation(uses=uses, seconds=seconds)
        return (await self._session.request(pb.ClientMessage(create_invitation=asked))).invitation

    async def announce(self, text: str) -> None:
        await self._act(pb.Administer(announce=text))

    async def set_draining(self, on: bool) -> None:
        """While it is on, nobody is seated and no game begins."""
        await self._act(pb.Administer(draining=on))

    async def who(self) -> pb.Online:
        """Everyone who is online, in one list, and the number of games in progress."""
        players: list[pb.Online.Player] = []
        cursor = ""
        while True:
            asked = pb.ListOnline(page=self._session.page(cursor))
            page = (await self._session.request(pb.ClientMessage(list_online=asked))).online
            players += page.players
            if not (cursor := page.next):
                return pb.Online(players=players, total=page.total, games=page.games)

    async def overview(self, game: str) -> list[pb.TableSnapshot]:
        """Every open table of a game, oldest first."""
        tables: list[pb.TableSnapshot] = []
        cursor = ""
        while True:
            asked = pb.GetOverview(game=game, page=self._session.page(cursor))
            page = (await self._session.request(pb.ClientMessage(get_overview=asked))).overview
            tables += page.tables
            if not (cursor := page.next):
                return tables

    async def _act(self, act: pb.Administer, where: str | int | None = None) -> None:
        act.key = new_key()
        if where is not None:
            act.place.CopyFrom(place_of(where))
        await self._session.request(pb.ClientMessage(administer=act))


def _duration_s(seconds: int | None) -> int:
    return _FOR_GOOD_S if seconds is None else min(seconds, _FOR_GOOD_S)
