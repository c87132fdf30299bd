"""The `export` command: who won which Bo Bing cakes, as a CSV file for Excel."""

import csv
import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, time, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.i18n import Say, Sentence, sanitised
from teahouse_client.terminal.games.bobing_dice import CAKES, counts
from teahouse_protocol import pb

_GAME = "bobing"
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_LETTERED_VALUE = re.compile(
    rf"(true|false)\s*$|({_MONTHS})[a-z]*\W*\d|[〇一二三四五六七八九十]+[年月时]|[上下]午\s*\d", re.IGNORECASE
)
# Where Excel splits lines at semicolons, one inside a name begins a cell.
_INNER_FORMULA = re.compile(r'(?<=;)(?=[\s"]*[-=+@－＝＋＠])')


class _Person(NamedTuple):
    name: str
    account_id: int


def as_text(name: str) -> str:
    """With an apostrophe before it, if a spreadsheet could take it for a formula, number or date."""
    name = _INNER_FORMULA.sub("'", sanitised(name))
    narrow = unicodedata.normalize("NFKC", name)
    return name if narrow[:1].isalpha() and not _LETTERED_VALUE.match(narrow) else f"'{name}"


def read_since(text: str, now: datetime) -> datetime:
    """`18:00` (the last time that it was), `3h`, `90m`, `today`, or an ISO date and time."""
    text = unicodedata.normalize("NFKC", text).strip()
    try:
        if text.lower() == "today":
            return datetime.combine(now, time())
        if ago := re.fullmatch(r"(\d{1,5}) ?([hm])", text):
            return now - timedelta(minutes=int(ago[1]) * (60 if ago[2] == "h" else 1))
        if clock := re.fullmatch(r"(\d\d?):(\d\d)", text):
            moment = datetime.combine(now, time(int(clock[1]), int(clock[2])))
            return moment if moment <= now else moment - timedelta(days=1)
        return datetime.fromtimestamp(datetime.fromisoformat(text).timestamp())
    except (ValueError, OverflowError, OSError):
        raise ClientError(Say.BAD_SINCE(text=text[:40])) from None


def prize_list(results: Sequence[pb.GameResult], rooms: Mapping[str, str]) -> bytes:
    """The file, for results that come newest first. `rooms` holds the names by id, in their order."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\r\n").writerows(_rows(results, rooms))
    return text.getvalue().encode("utf-8-sig")


def _rows(results: Sequence[pb.GameResult], rooms: Mapping[str, str]) -> Iterator[list[str | int]]:
    won: defaultdict[str, defaultdict[_Person, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    totals: defaultdict[_Person, Counter[str]] = defaultdict(Counter)
    left: defaultdict[str, Counter[str]] = defaultdict(Counter)
    people: dict[int | str, _Person] = {}  # under their latest names
    for result in results:
        left[result.room_id].update(counts(result.view.bobing.stock), games=1)
        players = {player.seat: player for player in result.view.bobing.players}
        coins = {share.seat: share.coins for share in result.shares}
        for each in result.game.participants:
            name = each.name if each.account_id else Say.BOT(name=each.name)
            person = people.setdefault(each.account_id or name, _Person(name, each.account_id))
            player = players[each.seat]
            for tally in (won[result.room_id][person], totals[person]):
                tally.update(counts(player.cakes), games=1, six_red=player.six_red, coins=coins[each.seat])

    def row(section: Sentence, room_id: str, name: str, tally: Counter[str]) -> list[str | int]:
        labels = [as_text(each) if each else "" for each in (room_id, rooms.get(room_id, room_id), name)]
        cakes = [tally[cake] for cake in CAKES]
        return [section(), *labels, tally["games"], *cakes, sum(cakes), tally["six_red"], tally["coins"]]

    yield [*Say.EXPORT_COLUMNS(cakes=",".join(name.value for name in CAKES.values())).split(",")]
    played = [room_id for room_id in dict.fromkeys([*rooms, *left]) if room_id in left]
    for room_id in played:
        for person in sorted(won[room_id]):
            yield row(Say.EXPORT_WON, room_id, person.name, won[room_id][person])
    for person in sorted(totals):
        yield row(Say.EXPORT_TOTAL, "", person.name, totals[person])
    for room_id in played:
        yield row(Say.EXPORT_LEFT, room_id, "", left[room_id])


async def export(client: Client, path: Path, since: datetime | None, *, force: bool) -> str:
    """Writes the file and says what it holds."""
    entries = [entry async for entry in client.results_since(_GAME, since.timestamp() if since else 0)]
    entries = [entry for entry in entries if entry.result.ending != pb.ENDING_VOID]
    if not entries:
        raise ClientError(Say.NOTHING_SINCE(since=f"{since:%Y-%m-%d %H:%M}") if since else Say.NOTHING_YET())
    rooms = [entry for entry in await client.rooms() if entry.room.game == _GAME]
    names = {entry.room.id: entry.room.name for entry in rooms}
    _write(path, prize_list([entry.result for entry in entries], names), force)
    first = f"{datetime.fromtimestamp(entries[-1].ended_at):%Y-%m-%d %H:%M}"
    report = Say.EXPORTED(path=path.absolute(), games=len(entries), first=first)
    if unfinished := sum(entry.games for entry in rooms):
        return f"{report}\n{Say.NOT_EXPORTED(games=unfinished)}"
    return report


def _write(path: Path, content: bytes, force: bool) -> None:
    try:
        if force:  # the old file stays whole until the new one is
            with TemporaryDirectory(dir=path.parent) as folder:
                draft = Path(folder, "export")
                draft.write_bytes(content)
                draft.replace(path)
        else:
            with path.open("xb") as file:
                file.write(content)
    except FileExistsError:
        raise ClientError(Say.FILE_EXISTS(path=path)) from None
    except (OSError, ValueError) as error:
        raise ClientError(Say.CANNOT_WRITE(path=path, cause=getattr(error, "strerror", error))) from None
