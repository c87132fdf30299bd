"""What admins have done, as the log stores it, and each act's words.

The names of these classes and fields are a stored format: add to them, never rename. A feature may define
acts of its own. An act names one account at most, in a field called `player`, where its deletion finds it.
"""

import time
from enum import StrEnum
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

import msgspec
from msgspec import Struct

from teahouse_server.runtime.days import DAY_S
from teahouse_server.table.personal import Name, Remark

FOR_GOOD_S = 50 * 365 * DAY_S
_UNITS = (("day", "天", DAY_S), ("hour", "小时", 3600), ("minute", "分钟", 60), ("second", "秒", 1))


class Words(NamedTuple):
    en: str
    zh: str


class Who(Struct, frozen=True):
    account_id: int
    name: Name
    """As it was at the time."""

    def __str__(self) -> str:
        return self.name


class Act(Struct, tag=True, frozen=True):
    def words(self) -> Words:
        raise NotImplementedError


def decode(stored: bytes | str) -> Act:
    return _decoder().decode(stored)


@cache
def _decoder() -> msgspec.json.Decoder[Act]:
    return msgspec.json.Decoder(reduce(or_, Act.__subclasses__()))


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _term(seconds: int) -> Words:
    if seconds >= FOR_GOOD_S:
        return Words("good", "永久")
    parts = []
    for unit, chinese, length in _UNITS:
        number, seconds = divmod(seconds, length)
        if number:
            parts.append((count(number, unit), f"{number} {chinese}"))
    return Words(*map(" ".join, zip(*parts, strict=True)))


# Accounts


class OnAccount(Act, frozen=True):
    class Kind(StrEnum):
        KICKED = "kicked"
        MADE_ADMIN = "made_admin"
        UNMADE_ADMIN = "unmade_admin"
        PASSWORD_RESET = "password_reset"
        LOGIN_LINK = "login_link"
        DOWNLOADED = "downloaded"
        DELETED = "deleted"

    kind: Kind
    player: Who

    def words(self) -> Words:
        kind, player = self.Kind, self.player
        return {
            kind.KICKED: Words(f"kicked {player}", f"将 {player} 踢下线"),
            kind.MADE_ADMIN: Words(f"grant admin: {player}", f"任命 {player} 为管理员"),
            kind.UNMADE_ADMIN: Words(f"revoke admin: {player}", f"取消 {player} 的管理员身份"),
            kind.PASSWORD_RESET: Words(f"reset password: {player}", f"重置 {player} 的密码"),
            kind.LOGIN_LINK: Words(f"login link for: {player}", f"为 {player} 生成登录链接"),
            kind.DOWNLOADED: Words(f"downloaded the data of {player}", f"下载 {player} 的数据"),
            kind.DELETED: Words(f"deleted the account {player}", f"删除账号 {player}"),
        }[self.kind]


class Restricted(Act, frozen=True):
    player: Who
    ban: bool
    """Or else a mute."""
    seconds: int
    """0 lifts it."""

    def words(self) -> Words:
        noun, verb, chinese = ("ban", "banned", "封禁") if self.ban else ("mute", "muted", "禁言")
        if not self.seconds:
            return Words(f"lifted the {noun} on {self.player}", f"解除 {self.player} 的{chinese}")
        term = _term(self.seconds)
        return Words(f"{verb} {self.player} for {term.en}", f"{chinese} {self.player}（{term.zh}）")


class Corrected(Act, frozen=True):
    player: Who
    coins: bool
    """Or else points."""
    amount: int

    def words(self) -> Words:
        noun, chinese = ("coin", "金币") if self.coins else ("point", "积分")
        size, player = abs(self.amount), self.player
        if self.amount > 0:
            return Words(f"gave {player} {count(size, noun)}", f"发给 {player} {size} {chinese}")
        return Words(f"took {count(size, noun)} from {player}", f"扣除 {player} {size} {chinese}")


class Reversed(Act, frozen=True):
    player: Who
    since: int
    games: int
    points: int
    coins: int
    more: bool
    unrecovered_coins: int

    def words(self) -> Words:
        when, lost = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(self.since)), self.unrecovered_coins
        figures = f"{self.points:+} points, {self.coins:+} coins{', more left' * self.more}"
        return Words(
            f"reversed {count(self.games, 'game')} ({figures}) of {self.player} since {when}"
            + (f", with {count(lost, 'coin')} not recovered" if lost else ""),
            f"撤销 {self.player} 自 {when} 起的 {self.games} 局（积分 {self.points:+}，金币 {self.coins:+}"
            f"{'，还有剩余' * self.more}）" + (f"，{lost} 金币未能收回" if lost else ""),
        )


class ClosedReport(Act, frozen=True):
    player: Who
    report_id: int

    def words(self) -> Words:
        number, player = self.report_id, self.player
        return Words(f"closed report {number} about {player}", f"将对 {player} 的 {number} 号举报结案")


class Invited(Act, frozen=True):
    uses: int
    """0 withdraws every invitation."""

    def words(self) -> Words:
        if not self.uses:
            return Words("withdrew every invitation", "收回所有邀请码")
        return Words(f"made an invitation for {self.uses}", f"生成可供 {self.uses} 人使用的邀请码")


# Rooms and tables


class TableAct(StrEnum):
    BEGIN = "begin"
    SKIP = "skip"
    PUT_OUT = "put_out"
    STOP = "stop"
    VOID = "void"
    AUTO_PLAY_ON = "auto_play_on"
    AUTO_PLAY_OFF = "auto_play_off"

    def words(self, player: Who | None = None) -> Words:
        return {
            TableAct.BEGIN: Words("began a game", "开局"),
            TableAct.SKIP: Words(f"skipped {player or 'a turn'}", f"跳过 {player}" if player else "跳过一轮"),
            TableAct.PUT_OUT: Words(f"put out {player}", f"请 {player} 出局"),
            TableAct.STOP: Words("stopped the game", "结束对局"),
            TableAct.VOID: Words("voided the game", "作废对局"),
            TableAct.AUTO_PLAY_ON: Words("turned auto-play on", "开始代博"),
            TableAct.AUTO_PLAY_OFF: Words("turned auto-play off", "取消代博"),
        }[self]


class AtTable(Act, frozen=True):
    """With the room, game and player, since the numbers of a table and a seat will soon mean nothing."""

    kind: TableAct
    table_id: int
    """0 if it is not known."""
    room_id: str
    game_id: str
    player: Who | None

    def words(self) -> Words:
        what, room, game = self.kind.words(self.player), self.room_id, self.game_id
        if not self.table_id:
            return Words(f"{what.en} in {room}", f"在 {room} {what.zh}")
        return Words(
            f"{what.en} at table {self.table_id} ({room}{game and f', game {game}'})",
            f"在 {self.table_id} 号桌（{room}{game and f'，对局 {game}'}）{what.zh}",
        )


class BeganEverywhere(Act, frozen=True):
    def words(self) -> Words:
        return Words("began games everywhere", "在所有桌子开局")


class Switched(Act, frozen=True):
    rewards: bool
    """Or else the pause."""
    on: bool
    room_id: str
    """Empty for every room."""

    def words(self) -> Words:
        if self.rewards:
            what = (
                Words("turned rewards on", "开启奖励") if self.on else Words("turned rewards off", "关闭奖励")
            )
        else:
            what = pausing(self.on)
        if self.room_id:
            return Words(f"{what.en} in {self.room_id}", f"在 {self.room_id} {what.zh}")
        return Words(f"{what.en} everywhere", f"在所有房间{what.zh}")


def pausing(on: bool) -> Words:
    return Words("paused play", "暂停游戏") if on else Words("resumed play", "继续游戏")


# The whole server


class PostRemoved(Act, frozen=True):
    post_id: int
    removed: bool

    def words(self) -> Words:
        verb, chinese = ("removed", "删除") if self.removed else ("restored", "恢复")
        return Words(f"{verb} post {self.post_id}", f"{chinese} {self.post_id} 号留言")


class Announced(Act, frozen=True):
    text: str

    def words(self) -> Words:
        return Words(f'announced "{self.text}"', f"发布公告「{self.text}」")


class Drained(Act, frozen=True):
    on: bool

    def words(self) -> Words:
        verb, chinese = ("began", "准备停机") if self.on else ("stopped", "取消停机")
        return Words(f"{verb} draining the server", chinese)


class Verbatim(Act, frozen=True):
    """A row that was stored as a sentence which fits no other act."""

    account_id: int | None
    text: Remark

    def words(self) -> Words:
        return Words(self.text, self.text)
