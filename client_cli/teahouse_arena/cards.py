"""Reading, writing, classifying and comparing cards, by the server's rules."""

from collections.abc import Iterable

from teahouse_arena.errors import ArenaError, IllegalMove
from teahouse_arena.games import card_notation_of
from teahouse_protocol.cards import RANKS, read_ranks, write_ranks


def read_cards(text: str) -> list[int]:
    """The ranks, sorted: 3 to 10, J 11, Q 12, K 13, A 14, 2 15, S 16 and X 17. Raises `Unreadable`."""
    return read_ranks(text)


def write_cards(ranks: Iterable[int]) -> str:
    """Sorted, as in `Turn.legal`."""
    ranks = list(ranks)
    for rank in ranks:
        if rank not in RANKS:
            raise ArenaError(f"{rank!r} is not a rank: ranks are {RANKS[0]} to {RANKS[-1]}")
    return write_ranks(sorted(ranks))


def classify(game: str, cards: str) -> str | None:
    """The kind of play that the cards make, such as "pair_run"; None if they make none."""
    notation, ranks = card_notation_of(game), tuple(read_ranks(cards))
    return notation.kind(ranks) if ranks else None


def beats(game: str, cards: str, other: str) -> bool:
    """Raises `IllegalMove` if either is no play."""
    for each in (cards, other):
        if classify(game, each) is None:
            raise IllegalMove(f"{each!r} is not a play in {game}")
    return card_notation_of(game).rules.judge(f"{cards} over {other}")[0] == "beats"
