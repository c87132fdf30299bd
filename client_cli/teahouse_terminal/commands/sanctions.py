"""An admin's acts on one player: bans and mutes, points and coins, undoing games, and deletion."""

import re
from datetime import datetime
from functools import partial

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_terminal.i18n import AdminSay, Say
from teahouse_terminal.i18n.durations import with_reason
from teahouse_terminal.typed.parsing import Command, normalised
from teahouse_terminal.typed.player_argument import COLONS, Reading, split_player, unquoted
from teahouse_terminal.typed.times import describe_time, is_length, read_length_s, read_since
from teahouse_terminal.typed.vocabulary import command_word
from teahouse_terminal.ui.screen import Screen

MOST_AMOUNT = 1_000_000
_FOR_GOOD = ("forever", "永久")
_AMOUNT = re.compile("[-+]?[0-9]+")
_YES = ("yes", "确定")
_TIME_WORDS = 3  # as in "3 h ago"


class SanctionCommands:
    def __init__(self, client: Client, screen: Screen) -> None:
        self._client = client
        self._admin = client.admin
        self._screen = screen
        self.commands: dict[str, Command] = {
            "kick": self._kick,
            "mute": partial(self._restrict, "mute"),
            "unmute": self._unmute,
            "ban": partial(self._restrict, "ban"),
            "unban": self._unban,
            "grant": self._grant,
            "adjust": self._adjust,
            "reverse": self._reverse,
            "erase": self._erase,
        }

    async def _kick(self, words: str) -> None:
        await self._admin.kick(name := only_name(words, "kick"))
        self._screen.show(Say.DID_KICK(name=name))

    async def _restrict(self, command: str, words: str) -> None:
        only_name(words, command)
        name, (term, reason) = await split_player(self._client, command, words, partial(read_term, command))
        act, done = (self._admin.ban, Say.DID_BAN) if command == "ban" else (self._admin.mute, Say.DID_MUTE)
        await act(name, read_length_s(term) if term else None, reason=reason)
        said = done(name=name, term=Say.FOR_A_TIME(time=term) if term else Say.FOR_GOOD())
        self._screen.show(with_reason(said, reason))

    async def _unmute(self, words: str) -> None:
        await self._admin.unmute(name := only_name(words, "unmute"))
        self._screen.show(Say.DID_UNMUTE(name=name))

    async def _unban(self, words: str) -> None:
        await self._admin.unban(name := only_name(words, "unban"))
        self._screen.show(Say.DID_UNBAN(name=name))

    async def _grant(self, words: str) -> None:
        read = partial(read_amount, Say.USAGE_GRANT(most=MOST_AMOUNT))
        name, (coins, reason) = await split_player(self._client, "grant", words, read)
        await self._admin.grant(name, coins, reason=reason)
        self._screen.show((Say.DID_GRANT if coins > 0 else Say.DID_TAKE_BACK)(name=name, coins=abs(coins)))

    async def _adjust(self, words: str) -> None:
        read = partial(read_amount, AdminSay.USAGE_ADJUST(most=MOST_AMOUNT))
        name, (points, reason) = await split_player(self._client, "adjust", words, read)
        await self._admin.adjust_points(name, points, reason=reason)
        self._screen.show(AdminSay.DID_ADJUST(name=name, points=f"{points:+}"))

    async def _reverse(self, words: str) -> None:
        now = datetime.now()
        name, (moment, reason) = await split_player(self._client, "reverse", words, partial(read_start, now))
        since_s = moment.timestamp() if moment.year > 1970 else 0
        since = describe_time(since_s)
        if moment > now:
            raise ClientError(AdminSay.IN_THE_FUTURE(since=since))
        undone = await self._admin.reverse(name, since_s, reason=reason)
        done = AdminSay.DID_REVERSE if undone.games else AdminSay.NOTHING_TO_REVERSE
        points, coins = f"{undone.points:+}", f"{undone.coins:+}"
        self._screen.show(done(name=name, since=since, games=undone.games, points=points, coins=coins))

    async def _erase(self, words: str) -> None:
        name, confirmed = await split_player(self._client, "erase", words, _read_confirmation)
        if not confirmed:
            raise ClientError(AdminSay.CONFIRM_ERASE(name=name))
        await self._admin.delete_account(name)
        self._screen.show(AdminSay.DID_ERASE(name=name))


def only_name(words: str, command: str) -> str:
    if not words:
        raise ClientError(Say.USAGE_NAME(command=command_word(command)))
    return unquoted(words)


def read_term(command: str, reading: Reading) -> tuple[str, str]:
    """The length as it was typed, or nothing for good; and the reason."""
    usage = AdminSay.USAGE_RESTRICT(command=command_word(command))
    word, after = _first_word(reading.rest)
    if word in _FOR_GOOD:
        return "", _reason(after, usage)
    if is_length(word):
        read_length_s(word)
        return word, _reason(after, usage)
    if reading.rest and not reading.delimited:  # more likely the end of a mistyped name than a reason
        raise ClientError(usage)
    if re.match("[-+.]?[0-9]", word):  # `3 days` must not become the reason for a ban without end
        raise ClientError(Say.BAD_TERM(text=reading.rest[:40]))
    return "", reading.rest


def read_amount(usage: str, reading: Reading) -> tuple[int, str]:
    word, after = _first_word(reading.rest)
    if not (_AMOUNT.fullmatch(word) and len(word) < 10 and 0 < abs(int(word)) <= MOST_AMOUNT):
        raise ClientError(usage)
    return int(word), _reason(after, usage)


def read_start(now: datetime, reading: Reading) -> tuple[datetime, str]:
    """The longest time that the rest begins with, and the reason after it."""
    words = re.sub(r"(?i)^since\s+", "", reading.rest)
    ends = [word.end() for word in re.finditer(rf"(?:[^\s{COLONS}]|(?<=\d)[{COLONS}](?=\d\d))+", words)]
    for end in reversed(ends[:_TIME_WORDS]):
        try:
            moment = read_since(words[:end], now)
        except ClientError:
            continue
        return moment, _reason(words[end:].strip(), AdminSay.USAGE_REVERSE())
    raise ClientError(AdminSay.USAGE_REVERSE())


def _read_confirmation(reading: Reading) -> bool:
    if not reading.name or normalised(reading.rest) not in ("", *_YES):
        raise ClientError(AdminSay.USAGE_ERASE())
    return bool(reading.rest)


def _first_word(rest: str) -> tuple[str, str]:
    word = re.split(rf"[\s{COLONS}]", rest, maxsplit=1)[0]
    return normalised(word), rest[len(word) :].strip()


def _reason(after: str, usage: str) -> str:
    """If it begins like a figure, then that is the figure, and the word before it belongs to the name."""
    word = normalised(after).partition(" ")[0]
    if word in _FOR_GOOD or is_length(word) or re.fullmatch("[-+]?[0-9][-:0-9]*", word):
        raise ClientError(usage)
    return after.lstrip(COLONS).strip()
