"""The `export` command: who won which Bo Bing cakes, as a CSV file for Excel."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_protocol import pb
from teahouse_terminal.games.bobing_dice import CAKES, counts
from teahouse_terminal.i18n import PartySay, Say, Sentence
from teahouse_terminal.i18n.errors import explain_file_error
from teahouse_terminal.party.party_export import party_rows
from teahouse_terminal.party.party_lookup import find_party, is_party_table
from teahouse_terminal.text.marks import name_of
from teahouse_terminal.text.spreadsheet import as_csv, as_text

_GAME = "bobing"


class _Person(NamedTuple):
    name: str
    account_id: int


def prize_list(results: Sequence[pb.GameResult], rooms: Mapping[str, str]) -> bytes:
    """The file, for results that come newest first. `rooms` holds the names by id, in their order."""
    return as_csv(_rows(results, rooms))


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
            name = name_of(each) if each.account_id else Say.BOT(name=name_of(each))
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


async def export(client: Client, path: Path, since: datetime | None, *, force: bool, rooms: bool) -> str:
    """Writes the file and says what it holds: the party's prizes if it has any, or else the rooms' cakes."""
    if not rooms and await find_party(client, pb.GetParty.DETAIL_UNSPECIFIED):
        if not (await client.get_account()).admin:
            raise ClientError(PartySay.EXPORT_NEEDS_ADMIN(name=client.account.name))
        party = await client.party(pb.GetParty.DETAIL_PRIZE_LIST)
        start = since.timestamp() if since else 0
        if games := [game for game in party.games if not game.struck and game.ended_at >= start]:
            _write(path, as_csv(party_rows(party, games)), force)
            playing = sum(table.status == pb.Party.STATUS_PLAYING for table in party.tables)
            return _report(path, len(games), games[0].ended_at, playing)
    return await _export_rooms(client, path, since, force)


async def _export_rooms(client: Client, path: Path, since: datetime | None, force: bool) -> str:
    entries = [entry async for entry in client.results_since(_GAME, since.timestamp() if since else 0)]
    entries = [
        entry
        for entry in entries
        if entry.result.ending != pb.ENDING_VOID and not is_party_table(entry.result.room_id)
    ]
    if not entries:
        raise ClientError(Say.NOTHING_SINCE(since=f"{since:%Y-%m-%d %H:%M}") if since else Say.NOTHING_YET())
    rooms = [entry for entry in await client.rooms() if entry.room.game == _GAME]
    names = {entry.room.id: entry.room.name for entry in rooms}
    _write(path, prize_list([entry.result for entry in entries], names), force)
    return _report(path, len(entries), entries[-1].ended_at, sum(entry.games for entry in rooms))


def _report(path: Path, games: int, first_ended_at: int, unfinished: int) -> str:
    first = f"{datetime.fromtimestamp(first_ended_at):%Y-%m-%d %H:%M}"
    report = Say.EXPORTED(path=path.absolute(), games=games, first=first)
    if unfinished:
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
        raise ClientError(Say.CANNOT_WRITE(path=path, cause=explain_file_error(error))) from None
