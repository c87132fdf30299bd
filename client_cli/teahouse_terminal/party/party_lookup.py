"""The server's party, and the table, guest or rank that a typed word means."""

from collections.abc import Callable

from teahouse_client.client import Client
from teahouse_client.errors import TEMPORARY, ClientError
from teahouse_client.organiser import FINAL_TABLE
from teahouse_protocol import pb
from teahouse_protocol.party import ROOM_PREFIX
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.games.bobing_dice import CAKES
from teahouse_terminal.i18n import PartySay, Sentence, sanitised
from teahouse_terminal.text.columns import listed
from teahouse_terminal.typed.parsing import normalised
from teahouse_terminal.typed.player_argument import Reading, T, split_name, unquoted

_FINAL_WORDS = ("final", "王中王")
CAKE_OF = dict(zip(pb.Party.Rank.values()[1:], CAKES, strict=False))
"""The field of Bobing.Cakes for each rank but the final's."""
RANKS: dict[int, Sentence] = {
    **{rank: CAKES[cake] for rank, cake in CAKE_OF.items()},
    pb.Party.RANK_FINAL: PartySay.FINAL,
}


def is_party_table(room_id: str) -> bool:
    return room_id.startswith(ROOM_PREFIX)


async def find_party(
    client: Client, detail: pb.GetParty.Detail.ValueType = pb.GetParty.DETAIL_GUEST
) -> pb.Party | None:
    """None if the server has none, or keeps it from this player."""
    try:
        return await client.party(detail)
    except Refusal as refusal:
        if refusal.code in TEMPORARY:
            raise
        return None


def table_name(party: pb.Party, number: int) -> str:
    if number == FINAL_TABLE:
        return PartySay.FINAL()
    name = next((table.name for table in party.setup.tables if table.number == number), "")
    return sanitised(name) or PartySay.TABLE_NUMBER(number=number)


def match_table(party: pb.Party | None, word: str) -> pb.Party.Table | None:
    """By its name, or else by its number."""
    if party is None or not (word := normalised(word)):
        return None
    named = [each for each in party.tables if normalised(table_name(party, each.number)) == word]
    number = str(FINAL_TABLE) if word in _FINAL_WORDS else word
    numbered = [each for each in party.tables if number in (str(each.number), each.room_id)]
    return next(iter(named or numbered), None)


def require_table(party: pb.Party, word: str) -> pb.Party.Table:
    if table := match_table(party, word):
        return table
    names = listed(table_name(party, each.number) for each in party.tables)
    raise ClientError(PartySay.NO_SUCH_TABLE(word=word[:40], tables=names))


def match_guest(party: pb.Party, name: str) -> pb.Party.Guest | None:
    name = normalised(unquoted(name))
    return next((each for each in party.guests if normalised(each.name) == name), None)


def require_guest(party: pb.Party, name: str) -> pb.Party.Guest:
    if guest := match_guest(party, name):
        return guest
    raise ClientError(PartySay.NO_SUCH_GUEST(name=name[:40]))


async def split_guest(
    party: pb.Party, command: str, words: str, read: Callable[[Reading], T]
) -> tuple[pb.Party.Guest, T]:
    """The guest whom the words begin with, and what `read` makes of the rest."""

    async def exists(name: str) -> bool:
        return match_guest(party, name) is not None

    name, value = await split_name(command, words, read, exists, PartySay.NO_SUCH_GUEST)
    return require_guest(party, name), value


def read_rank(word: str) -> pb.Party.Rank.ValueType:
    word = normalised(word)
    for rank, cake in CAKE_OF.items():
        if word in (cake, CAKES[cake].value):
            return rank
    if word in _FINAL_WORDS:
        return pb.Party.RANK_FINAL
    raise ClientError(PartySay.NO_SUCH_RANK(word=word[:40], ranks=listed(each() for each in RANKS.values())))


def prize_name(party: pb.Party, rank: int) -> str:
    """Empty if it is called by its rank."""
    return sanitised(next((prize.name for prize in party.setup.prizes if prize.rank == rank), ""))


def describe_prize(party: pb.Party, rank: int, count: int) -> str:
    return " ".join(filter(None, (RANKS[rank](), prize_name(party, rank), f"x{count}")))


def describe_prizes(party: pb.Party) -> str:
    offered = [each for each in reversed(party.setup.prizes) if each.quantity and each.rank in RANKS]
    return PartySay.PRIZES(prizes=listed(describe_prize(party, each.rank, each.quantity) for each in offered))


def leads_at_a_party(table: pb.TableSnapshot | None) -> bool:
    """Leaving is free there, and would cost the claim to 状元."""
    if table is None or not (table.room.party and table.your_seat and table.HasField("game")):
        return False
    return table.view.bobing.leader == table.your_seat and not table.view.bobing.settled
