"""The room or table that a typed word means."""

import re

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_protocol import pb
from teahouse_terminal.i18n import PartySay, Say
from teahouse_terminal.i18n.entry import EntrySay
from teahouse_terminal.party.party_lookup import find_party, match_table, table_name
from teahouse_terminal.text.columns import legible, listed
from teahouse_terminal.typed.parsing import normalised

_MOST_NAMED = 6
_CODE = re.compile("[2-9a-z]{6}")


def matching_rooms(rooms: list[pb.RoomList.Entry], word: str) -> list[pb.RoomList.Entry]:
    """By id, by name or a word of it, or, for a room of one table, by the number that ends its id."""
    plain = normalised(word)
    readings = (
        [each for each in rooms if each.room.id in (word, plain)],
        [each for each in rooms if normalised(each.room.name) == plain],
        [each for each in rooms if each.room.single_table and each.room.id.endswith(f"-{plain}")],
        [each for each in rooms if plain in normalised(each.room.name).split()],
    )
    return min(filter(None, readings), key=lambda fitting: len(fitting) > 1, default=[])


def match_room(rooms: list[pb.RoomList.Entry], word: str) -> pb.RoomList.Entry | None:
    fitting = matching_rooms(rooms, word)
    return fitting[0] if len(fitting) == 1 else None


def require_room(rooms: list[pb.RoomList.Entry], word: str, unknown: str) -> pb.RoomList.Entry:
    """`unknown` is the error for a word that fits no room at all."""
    match matching_rooms(rooms, word):
        case []:
            raise ClientError(unknown)
        case [entry]:
            return entry
        case several:
            names = [f"{legible(each.room.name)} ({each.room.id})" for each in several[:_MOST_NAMED]]
            more = ["..."] if len(several) > _MOST_NAMED else []
            raise ClientError(EntrySay.SEVERAL_ROOMS(word=word[:40], rooms=listed(names + more)))


async def names_a_table(client: Client, word: str | None) -> bool:
    """Whether `--room` names a table instead: by its number, as one of the party's, or by its code."""
    if not word:
        return False
    rooms = await client.rooms()
    if any(each.room.id == word for each in rooms):
        return False
    if table_number(word) or match_table(await find_party(client), word):
        return True
    return is_code(rooms, word)


def is_code(rooms: list[pb.RoomList.Entry], word: str) -> bool:
    """Whether a word is meant as a private table's code. Raises ClientError for one that is mistyped."""
    if matching_rooms(rooms, word):
        return False
    if _is_mistyped_code(word):
        raise ClientError(EntrySay.MISTYPED_CODE(word=word[:40]))
    return bool(_CODE.fullmatch(normalised(word)))


def _is_mistyped_code(word: str) -> bool:
    """It has a 0 or a 1, or a character too few or too many. A digit tells it from a misspelt word."""
    plain = normalised(word)
    return bool(re.fullmatch("(?=.*[0-9])[0-9a-z]{5,7}", plain)) and not _CODE.fullmatch(plain)


async def find_room(client: Client, word: str) -> pb.RoomList.Entry:
    """Without a word, the player's own."""
    if not word:
        word = own_table(client).room.id
    return require_room(await client.rooms(), word, Say.NO_SUCH_ROOM(word=word[:40]))


async def find_table(client: Client, word: str) -> pb.TableSnapshot:
    """A table of the party, a room's only table, table `#7`, or without a word the player's own."""
    if not word:
        return own_table(client)
    if number := table_number(word):
        return await client.look(number)
    if table_id := await party_table_id(client, word):
        return await client.look(table_id)
    return await client.look((await find_room(client, word)).room.id)


async def party_table_id(client: Client, word: str) -> int:
    """0 if the word names no table of the party."""
    party = await find_party(client)
    if party is None or (table := match_table(party, word)) is None:
        return 0
    if not table.table_id:
        raise ClientError(PartySay.NOBODY_THERE(table=table_name(party, table.number)))
    return table.table_id


async def room_names(client: Client) -> dict[str, str]:
    """By id, with the party's tables."""
    names = {each.room.id: legible(each.room.name) for each in await client.rooms()}
    if party := await find_party(client):
        names |= {each.room_id: table_name(party, each.number) for each in party.tables}
    return names


def table_number(word: str) -> int:
    """7 for `#7`, and 0 for any other kind of word."""
    number = re.fullmatch("#([0-9]{1,9})", normalised(word))
    return int(number[1]) if number else 0


def spoken_table_number(word: str) -> int:
    """7 for `7 号桌`, as the screen calls it. A party numbers its own tables, so ask the party first."""
    number = re.fullmatch("([0-9]{1,9}) ?[号號]桌", normalised(word))
    return int(number[1]) if number else 0


def own_table(client: Client) -> pb.TableSnapshot:
    if client.table is None:
        raise ClientError(Say.WHICH_ROOM())
    return client.table
