"""The organiser's acts, as the log of admins' acts stores and words them. Their names are a stored format."""

from teahouse_protocol.party import FINAL
from teahouse_server.moderation.acts import Act, TableAct, Who, Words, count, pausing

_RANKS = {
    1: Words("yixiu", "一秀"),
    2: Words("erju", "二举"),
    3: Words("sijin", "四进"),
    4: Words("sanhong", "三红"),
    5: Words("duitang", "对堂"),
    6: Words("zhuangyuan", "状元"),
    7: Words("final", "王中王"),
}
"""By `Party.Rank`."""


def _tables(numbers: list[int]) -> Words:
    """An empty list stands for all."""
    if not numbers:
        return Words("every party table", "活动的每一桌")
    if numbers == [FINAL]:
        return Words("the party's final", "活动的王中王桌")
    english = ", ".join("final" if number == FINAL else str(number) for number in numbers)
    chinese = "、".join("王中王桌" if number == FINAL else f"第 {number} 桌" for number in numbers)
    return Words(f"party table{'s' * (len(numbers) > 1)} {english}", f"活动的{chinese}")


class PartySetUp(Act, frozen=True):
    tables: int

    def words(self) -> Words:
        return Words(f"set up the party with {count(self.tables, 'table')}", f"设置活动，共 {self.tables} 桌")


class PartyAfresh(Act, frozen=True):
    def words(self) -> Words:
        return Words("started the party afresh", "重新开始活动")


class AtPartyTables(Act, frozen=True):
    kind: TableAct
    numbers: list[int]

    def words(self) -> Words:
        what, where = self.kind.words(), _tables(self.numbers)
        return Words(f"{what.en} at {where.en}", f"在{where.zh}{what.zh}")


class PartyPaused(Act, frozen=True):
    on: bool
    numbers: list[int]

    def words(self) -> Words:
        what, where = pausing(self.on), _tables(self.numbers)
        return Words(f"{what.en} at {where.en}", f"在{where.zh}{what.zh}")


class GuestMoved(Act, frozen=True):
    player: Who
    table: int

    def words(self) -> Words:
        where = _tables([self.table])
        return Words(f"moved {self.player} to {where.en}", f"把 {self.player} 换到{where.zh}")


class GuestRenamed(Act, frozen=True):
    player: Who
    to: Who

    def words(self) -> Words:
        return Words(f"renamed {self.player} to {self.to}", f"把 {self.player} 改名为 {self.to}")


class GuestRemoved(Act, frozen=True):
    player: Who

    def words(self) -> Words:
        return Words(f"removed {self.player} from the party", f"把 {self.player} 移出活动")


class FinalSeated(Act, frozen=True):
    guests: int

    def words(self) -> Words:
        return Words(
            f"seated {self.guests} guests at the party's final", f"请 {self.guests} 位状元入座王中王桌"
        )


class GameStruck(Act, frozen=True):
    game_id: str
    struck: bool

    def words(self) -> Words:
        if self.struck:
            return Words(f"struck game {self.game_id} from the prize list", f"划掉对局 {self.game_id}")
        return Words(f"put game {self.game_id} back on the prize list", f"取消划掉对局 {self.game_id}")


class HandedOut(Act, frozen=True):
    player: Who
    game_id: str
    ranks: list[int]
    handed_out: bool

    def words(self) -> Words:
        english, chinese = zip(*(_RANKS[rank] for rank in self.ranks), strict=True)
        negation, state = ("", "已领") if self.handed_out else ("not ", "未领")
        return Words(
            f"marked the prizes of {self.player} in game {self.game_id} ({', '.join(english)})"
            f" as {negation}handed out",
            f"把 {self.player} 在对局 {self.game_id} 的奖品（{'、'.join(chinese)}）标为{state}",
        )
