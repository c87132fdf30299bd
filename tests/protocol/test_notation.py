from collections import Counter

import pytest

from teahouse_protocol.cards import DECK, Unreadable, rank_of, read_ranks, suit_of, write_ranks


def test_the_deck_holds_every_card_twice():
    assert list(DECK) == sorted(DECK)
    assert set(Counter(DECK).values()) == {2}
    assert {(rank_of(card), suit_of(card)) for card in DECK} == {
        *((rank, suit) for rank in range(3, 16) for suit in range(4)),
        (16, 0),
        (17, 0),
    }


def test_the_letters_are_the_ranks_in_order():
    assert read_ranks("3456789TJQKA2SX") == list(range(3, 18))
    assert write_ranks(range(3, 18)) == "3456789TJQKA2SX"


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("x2a3", "3A2X"),
        ("10 0 t 100", "TTTTT"),
        ("１０，ｊ＋Ｑ\u3000３、4\t", "34TJQ"),
        ("大王 小王", "SX"),
        ("SSS", "SSS"),
        (" ,+", ""),
    ],
)
def test_reading(text, meaning):
    assert write_ranks(read_ranks(text)) == meaning


@pytest.mark.parametrize(
    ("text", "culprit"),
    [("1", "1"), ("33z", "z"), ("王", "王"), ("小", "小"), ("ß", "ß"), ("²", "²"), ("3\x1b[2J", "\x1b")],
)
def test_unreadable_text_is_named_harmlessly(text, culprit):
    with pytest.raises(Unreadable) as caught:
        read_ranks(text)
    assert caught.value.text == culprit
    assert str(caught.value).startswith(f"{culprit!r} is not a card")
