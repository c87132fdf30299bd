"""The rules against a second, slow statement of them that shares no code with the first."""

import random
from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement, product

import pytest

from teahouse_server.games.doudizhu import RULES
from tests.support.positions import declined, hinted, hints, in_play, run

ORDER = "3456789TJQKA2SX"


def tidy(cards):
    return "".join(sorted(cards, key=ORDER.index))


def stretches(ranks, shortest):
    return [ranks[low:end] for low in range(len(ranks)) for end in range(low + shortest, len(ranks) + 1)]


@cache
def all_plays():
    """Every play there is, built up instead of recognised: its cards to (kind, size, rank)."""
    plays = {}

    def add(kind, cards, top):
        assert tidy(cards) not in plays
        plays[tidy(cards)] = (kind, len(cards), ORDER.index(top))

    add("joker_bomb", "SSXX", "X")
    for rank in ORDER:
        for size, kind in enumerate(
            ["single", "pair", "triple", *["bomb"] * 5][: 2 if rank in "SX" else 8], 1
        ):
            add(kind, rank * size, rank)
    for stretch in stretches(ORDER[:12], 3):
        add("pair_run", stretch * 2, stretch[-1])
    for stretch in stretches(ORDER[:13], 1):
        if len(stretch) > 1:
            add("triple_run", stretch * 3, stretch[-1])
        for pairs in combinations([rank for rank in ORDER if rank not in stretch], len(stretch)):
            add("plane" if len(stretch) > 1 else "triple_pair", stretch * 3 + "".join(pairs) * 2, stretch[-1])
    return plays


def beats(mine, theirs):
    def tier(play):
        return {"joker_bomb": 9, "bomb": play[1]}.get(play[0], 0)

    if tier(mine) != tier(theirs):
        return tier(mine) > tier(theirs)
    return mine[:2] == theirs[:2] and mine[2] > theirs[2]


def parts(hand):
    counts = Counter(tidy(hand))
    for taken in product(*(range(count + 1) for count in counts.values())):
        yield "".join(rank * count for rank, count in zip(counts, taken, strict=True))


def small_hand(chance):
    """Of neighbouring ranks, so that runs are common. No rank has more than five cards."""
    low = chance.randrange(len(ORDER) - 4)
    sizes = {
        rank: (1, 2, 2) if rank in "SX" else (0, 1, 2, 2, 3, 3, 3, 4, 5) for rank in ORDER[low : low + 6]
    }
    return "".join(rank * chance.choice(choices) for rank, choices in sizes.items())


def test_every_play_is_recognised():
    assert {cards: RULES.judge(cards)[0] for cards in all_plays()} == {
        cards: kind for cards, (kind, _, _) in all_plays().items()
    }


def test_nothing_else_is_a_play():
    short = ("".join(cards) for size in range(1, 5) for cards in combinations_with_replacement(ORDER, size))
    for cards in [*short, *parts("3333444455556667"), *parts("33KKKAAA222SSSXX")]:
        if cards and cards not in all_plays():
            assert RULES.judge(cards)[0] == "illegal", cards


def test_which_play_beats_which():
    one_of_each = {play: cards for cards, play in all_plays().items() if play[1] <= 6 or play[0] == "bomb"}
    for (mine, cards), (theirs, other) in product(one_of_each.items(), repeat=2):
        assert (RULES.judge(f"{cards} over {other}")[0] == "beats") == beats(mine, theirs), (cards, other)


@pytest.mark.parametrize("void_bombs", [False, True])
def test_hints_are_one_of_each_legal_kind_length_and_rank(void_bombs):
    chance, plays, kinds_followed = random.Random(1), all_plays(), set()
    for _ in range(120):
        hand = small_hand(chance)
        legal = {plays[cards] for cards in parts(hand) if cards in plays}
        legal = {play for play in legal if not (void_bombs and "bomb" in play[0])}
        spare = {rank: (2 if rank in "SX" else 6) - hand.count(rank) for rank in ORDER}
        low = chance.randrange(len(ORDER) - 4)
        theirs = "".join(rank * min(spare[rank], 4) for rank in ORDER[low : low + 4])
        leads = {plays[cards][0]: cards for cards in sorted(parts(theirs)) if cards in plays}
        for lead in ["", *leads.values()]:
            game = facing(hand, lead, void_bombs)
            offered = hinted(game)
            expected = {play for play in legal if not lead or beats(play, plays[lead])}
            if lead:
                assert offered.pop() == "pass"
                assert hints(game).nothing_beats == (not expected)
                kinds_followed.update(plays[lead][0] for _ in expected)
            assert sorted(plays[cards] for cards in offered) == sorted(expected), (hand, lead)
            assert all(not Counter(cards) - Counter(hand) for cards in offered)
    assert len(kinds_followed) >= 7


def facing(hand, lead, void_bombs):
    """The hand is on turn: to lead, or to follow `lead`."""
    if not void_bombs:
        return run(in_play(lead + "3", hand, "4"), lead) if lead else in_play(hand, "3", "4")
    if lead:
        return run(declined(hand, lead + "3", "4"), f"yield {lead} pass")
    return run(declined(hand + "4", "33", "4"), "yield 3 pass 4 pass pass")
