"""What to tell a player whose cards cannot be played. Ranks are sorted throughout."""

from collections import Counter
from collections.abc import Sequence

from teahouse_protocol import pb
from teahouse_protocol.cards import ACE, BIG_JOKER, SMALL_JOKER, THREE, TWO, write_ranks
from teahouse_protocol.plays.doudizhu import PAIR_RUNS, SMALLEST_BOMB, Kind, Play, copies
from teahouse_protocol.refusal import Refusal

_SHORTEST_STRAIGHT = 5
_NAMES = {
    Kind.SINGLE: "a single",
    Kind.PAIR: "a pair",
    Kind.TRIPLE: "a triple",
    Kind.TRIPLE_PAIR: "a triple with a pair",
    Kind.PAIR_RUN: "a pair run of {} cards",
    Kind.TRIPLE_RUN: "a triple run of {} cards",
    Kind.PLANE: "a plane of {} cards",
    Kind.BOMB: "a bomb of {} cards",
    Kind.JOKER_BOMB: "the joker bomb",
}


def one_deck_play(ranks: Sequence[int]) -> Refusal | None:
    """The refusal for cards that are a play only in the common one-deck game; otherwise None."""
    counts = Counter(ranks)
    if list(ranks) == [SMALL_JOKER, BIG_JOKER]:
        return _only_classic(
            pb.ERROR_CODE_NO_ROCKET,
            "This game has no two-joker rocket (王炸): the joker bomb takes all four, SSXX.",
        )
    if _is_straight(ranks):
        return _only_classic(
            pb.ERROR_CODE_NO_STRAIGHTS,
            "This game has no straights (顺子): runs are of pairs or triples, like 334455 or 333444.",
        )
    if SMALLEST_BOMB in counts.values() and (
        len(ranks) == 6 or (len(ranks) == 8 and all(count % 2 == 0 for count in counts.values()))
    ):
        return _only_classic(
            pb.ERROR_CODE_NO_FOUR_WITH_TWO,
            "This game has no four with two (四带二): four of a rank are a bomb, played alone.",
        )
    triples = [rank for rank, count in counts.items() if count == 3]
    if len(ranks) == 4 * len(triples) and _consecutive(triples):
        return _only_classic(
            pb.ERROR_CODE_NO_TRIPLE_WITH_SINGLE,
            "This game has no triple with a single card (三带一): each triple takes a pair, like 33344.",
        )
    return None


def _only_classic(code: pb.ErrorCode.ValueType, message: str) -> Refusal:
    return Refusal(code, f"{message} For such plays, choose the classic game (经典斗地主).")


def not_a_play(ranks: Sequence[int]) -> Refusal:
    return Refusal(
        pb.ERROR_CODE_NOT_A_PLAY, f"{write_ranks(ranks)} is not a play: {_why_not_a_play(Counter(ranks))}."
    )


def does_not_beat(play: Play, to_beat: Play) -> Refusal:
    mine, theirs = _name(play), _name(to_beat)
    if (play.kind, play.size) == (to_beat.kind, to_beat.size):
        if play.kind is Kind.JOKER_BOMB:
            return Refusal(pb.ERROR_CODE_TOO_LOW, "Nothing beats the joker bomb.")
        return Refusal(
            pb.ERROR_CODE_TOO_LOW,
            f"Too low: the play to beat is {theirs} ranked {write_ranks([to_beat.rank])}, "
            f"and {write_ranks([play.rank])} is no higher.",
        )
    if play.is_bomb:
        return Refusal(pb.ERROR_CODE_TOO_LOW, f"Too low: {mine} does not beat {theirs}.")
    return Refusal(pb.ERROR_CODE_WRONG_KIND, f"The play to beat is {theirs}, which {mine} cannot follow.")


def _name(play: Play) -> str:
    return _NAMES[play.kind].format(play.size)


def _consecutive(ranks: Sequence[int]) -> bool:
    return list(ranks) == list(range(ranks[0], ranks[0] + len(ranks)))


def _is_straight(ranks: Sequence[int]) -> bool:
    """Loosely, as players try them: 23456 and A2345 too."""
    low = {ACE: THREE - 2, TWO: THREE - 1}
    wrapped = sorted(low.get(rank, rank) for rank in ranks)
    return len(ranks) >= _SHORTEST_STRAIGHT and (_consecutive(ranks) or _consecutive(wrapped))


def _why_not_a_play(counts: Counter[int]) -> str:
    for rank, count in counts.items():
        if count > copies(rank):
            return f"two decks hold only {copies(rank)} of {write_ranks([rank])}"
    sizes = set(counts.values())
    if max(sizes) >= SMALLEST_BOMB:
        return "four or more of a rank are a bomb, which is played alone"
    if 1 in sizes:
        return "a single card is played alone"
    if sizes == {2}:
        return f"a pair run is {PAIR_RUNS.shortest} or more consecutive pairs, from 3 to A"
    if not _consecutive([rank for rank, count in counts.items() if count == 3]):
        return "triples played together must be consecutive, from 3 to 2"
    return "triples take one pair each, or none"
