"""What to tell a player whose move cannot be made. Only the move and what is on the table count."""

from collections import Counter
from collections.abc import Sequence

from teahouse_protocol import pb
from teahouse_protocol.cards import ACE, write_ranks
from teahouse_protocol.plays.classic import LARGEST_PLAY, ROCKET, SHAPES, Kind, Play, beats, classify, copies
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.games.classic.scoring import HIGHEST_BID

_NAMES = {
    Kind.SINGLE: "a single",
    Kind.PAIR: "a pair",
    Kind.TRIPLE: "a triple",
    Kind.TRIPLE_SINGLE: "a triple with a single",
    Kind.TRIPLE_PAIR: "a triple with a pair",
    Kind.STRAIGHT: "a straight of {} cards",
    Kind.PAIR_RUN: "a pair run of {} cards",
    Kind.TRIPLE_RUN: "a triple run of {} cards",
    Kind.PLANE_SINGLES: "a plane with singles of {} cards",
    Kind.PLANE_PAIRS: "a plane with pairs of {} cards",
    Kind.FOUR_SINGLES: "a four with two cards",
    Kind.FOUR_PAIRS: "a four with two pairs",
    Kind.BOMB: "a bomb",
    Kind.ROCKET: "the rocket",
}


def check_bid(amount: int, highest: int) -> None:
    if amount > HIGHEST_BID:
        raise because(pb.CAUSE_FIELD_OUT_OF_RANGE, field="bid", limit=HIGHEST_BID)
    if 0 < amount <= highest:
        raise Refusal(pb.ERROR_CODE_TOO_LOW, f"Too low: the bid stands at {highest}. Bid more, or pass.")


def play_of(ranks: Sequence[int]) -> Play:
    """The play that sorted ranks make, or a `Refusal`."""
    play = classify(ranks)
    if play is None:
        raise Refusal(
            pb.ERROR_CODE_NOT_A_PLAY, f"{write_ranks(ranks)} is not a play: {_why_not_a_play(ranks)}."
        )
    return play


def why_not_over(play: Play, to_beat: Play) -> Refusal | None:
    if beats(play, to_beat):
        return None
    if to_beat.kind is Kind.ROCKET:
        code = pb.ERROR_CODE_TOO_LOW if play.is_bomb else pb.ERROR_CODE_WRONG_KIND
        return Refusal(code, "Nothing beats the rocket.")
    mine, theirs = (_NAMES[each.kind].format(len(each.ranks)) for each in (play, to_beat))
    if mine != theirs:
        return Refusal(pb.ERROR_CODE_WRONG_KIND, f"The play to beat is {theirs}, which {mine} cannot follow.")
    return Refusal(
        pb.ERROR_CODE_TOO_LOW,
        f"Too low: the play to beat is {theirs} ranked {write_ranks([to_beat.rank])}, "
        f"and {write_ranks([play.rank])} is no higher.",
    )


def _why_not_a_play(ranks: Sequence[int]) -> str:
    counts = Counter(ranks)
    for rank, count in counts.items():
        if count > copies(rank):
            return f"the deck holds only {copies(rank)} of {write_ranks([rank])}"
    if len(ranks) > LARGEST_PLAY:
        return f"a play has at most {LARGEST_PLAY} cards"
    sizes = set(counts.values())
    if sizes == {1}:
        return f"a straight is {SHAPES[Kind.STRAIGHT].shortest} or more consecutive cards, from 3 to A"
    if sizes == {2}:
        return f"a pair run is {SHAPES[Kind.PAIR_RUN].shortest} or more consecutive pairs, from 3 to A"
    if sizes == {1, 2}:
        return "singles and pairs go together only as the wings of triples or of a four"
    if tuple(ranks[-2:]) == ROCKET.ranks:
        return "the two jokers are never wings together"
    if 4 in sizes:
        return "four of a rank take two cards or two different pairs, and are never part of a plane"
    triples = [rank for rank, count in counts.items() if count == 3]
    if len(triples) > 1 and (triples[-1] > ACE or triples[-1] - triples[0] >= len(triples)):
        return "triples played together must be consecutive, from 3 to A"
    return "triples take one card each, one pair each, or nothing"
