"""The vectors come from a separate implementation of the construction, in Perl with Digest::SHA."""

from collections import Counter
from itertools import permutations

import pytest

from teahouse_protocol.deal import deal, random_first_drawer
from teahouse_protocol.draw import Draw, Stream, seed_hash

SEED = bytes(range(32))
DRAW = Draw(SEED, {3: b"\xff\x00", 2: b"", 1: b"abc"})
HANDS = {
    3: [
        "0c0d0e101112171818191e21242426282a2c2e303234343839393b3c3e3e3f3f44",
        "0e1112131415151a1b1c1c1d1d21222727292b2c2d2d2e2f3236363a3b3c3d4044",
        "0c0f0f101314161617191a1b1e20202223252628292b2f30313133353537373a3d40",
    ],
    4: [
        "0c0f151a1a1b1e2224252a2b2e2f30313134363637393b3c3d",
        "101213141618181b242627292d2d2e2f3537383a3b3d3e3f44",
        "0d0e0e0f111115161717191e2026272c303334393a3f404044",
        "0c10121314191c1c1d1d20212122232828292b2c3232353c3e",
    ],
}


def test_the_commitment_and_the_key():
    assert seed_hash(SEED).hex() == "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"
    assert DRAW.key.hex() == "ed572571378ec190357a39f38ab2b54fbf91d8ceb3026329394fa58e1f28b801"
    assert Draw(SEED, {}).key.hex() == "113d5596d1da5b4e4204859ab763721a5e31ba0eb3437e8691d53fbe90a6564e"


def test_a_stream_runs_on_into_its_second_block():
    stream = DRAW.stream("test")
    words = [stream.below(2**32) for _ in range(10)]
    assert words[:3] == [946078233, 2569444382, 1116310726]
    assert words[7:] == [3464201753, 2504015344, 4133689185]


def test_words_that_would_bias_a_number_are_passed_over():
    stream = DRAW.stream("test")
    assert [stream.below(2**31 + 1) for _ in range(4)] == [946078233, 1116310726, 1350078575, 105969473]


@pytest.mark.parametrize(("words", "order"), [((2**32 - 1, 0, 1), "cba"), ((2**32 - 2, 2**32 - 1, 0), "abc")])
def test_a_shuffle_passes_over_only_the_words_that_would_bias_it(monkeypatch, words, order):
    monkeypatch.setattr(Stream, "_blocks", staticmethod(lambda key, prefix: [words]))
    assert DRAW.stream("test").shuffled("abc") == list(order)


@pytest.mark.parametrize(("seats", "marked_seat"), [(3, 2), (4, 1)])
def test_a_known_deal(seats, marked_seat):
    cards = deal(DRAW, seats, random_first_drawer(DRAW, seats))
    assert (cards.first_drawer, cards.marked_card, cards.marked_seat) == (3, 61, marked_seat)
    assert cards.kitty == (13, 31, 31, 35, 37, 42, 51, 56)
    assert [bytes(hand).hex() for hand in cards.hands.values()] == HANDS[seats]


def test_the_first_drawer_must_have_a_seat():
    with pytest.raises(ValueError, match="a seat from 1 to 3, not 4"):
        deal(DRAW, 3, 4)


def chi_square(counts, weights):
    assert counts.keys() == weights.keys()
    scale = counts.total() / sum(weights.values())
    return sum((counts[key] - weight * scale) ** 2 / (weight * scale) for key, weight in weights.items())


def test_every_order_is_as_likely():
    stream = DRAW.stream("test")
    counts = Counter(tuple(stream.shuffled("abcd")) for _ in range(12_000))
    assert chi_square(counts, dict.fromkeys(permutations("abcd"), 1)) < 49.7  # p = 0.001


def test_no_seat_is_favoured():
    drawers, marked, jokers = Counter(), Counter(), Counter()
    for seed in range(1500):
        draw = Draw(seed.to_bytes(32, "big"), {})
        cards = deal(draw, 3, 1)
        assert cards.marked_card in cards.hands[cards.marked_seat]
        drawers[random_first_drawer(draw, 3)] += 1
        marked[cards.marked_seat] += 1
        jokers.update(
            {place: pile.count(68) for place, pile in {**cards.hands, "kitty": cards.kitty}.items()}
        )
    assert chi_square(drawers, {1: 1, 2: 1, 3: 1}) < 13.8  # p = 0.001, as below
    assert chi_square(marked, {1: 34, 2: 33, 3: 33}) < 13.8
    assert chi_square(jokers, {1: 34, 2: 33, 3: 33, "kitty": 8}) < 16.3
