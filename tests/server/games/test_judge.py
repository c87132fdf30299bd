from pathlib import Path

import pytest

from teahouse_server.games.doudizhu import RULES

LINES = Path(__file__).with_name("doudizhu.tsv").read_text(encoding="utf-8").splitlines()
CASES = [line.split("\t") for line in LINES if not line.startswith("#")]

VERDICTS = {
    "single": "3, 2, S, X",
    "pair": "33, 22, XX",
    "triple": "333, 222",
    "triple_pair": "33344, 33444, 222XX",
    "pair_run": "334455, 33445566778899TTJJQQKKAA",
    "triple_run": "333444, KKKAAA222",
    "plane": "3334447799, 33444555XX, AAA22233SS",
    "bomb": "5555, 777777, 22222222",
    "joker_bomb": "SSXX",
    "illegal": "SSS, XXXX, SSS33, 222SSS, 333333333, 334466, AA2233, 22SSXX, 333555, 33344455, 3334455, "
    "3333344455, 3335557799, 333SSXX, 34 over 3, 3 over 34",
    "beats": "2 over A, X over S, XX over SS, 44433 over 333AA, 445566 over 334455, AAA222 over KKKAAA, "
    "4445553366 over 333444KKAA, 4444 over 3333, 3333 over X, 3333 over 666777SSXX, 4 OVER 3",
    "does-not-beat": "44 over 3, 444 over 33344, 444555 over 334455, 556677 over 333444, 2222 over 33333, "
    "3333 over 3333, 22222222 over SSXX, SSXX over SSXX, 666777SSXX over 3333, 444555666 over 333444",
    "unreadable": ", over, 3 over, over 3, 5 over 4 over 3, 34 over z",
}


@pytest.mark.parametrize(("case", "verdict"), CASES)
def test_known_pitfalls(case, verdict):
    assert RULES.judge(case)[0] == verdict


@pytest.mark.parametrize("verdict", VERDICTS)
def test_verdicts(verdict):
    cases = VERDICTS[verdict].split(", ")
    assert {case: RULES.judge(case)[0] for case in cases} == dict.fromkeys(cases, verdict)


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        ("34567", "no straights"),
        ("A2345", "no straights"),
        ("3335", "no triple with a single card"),
        ("33344456", "no triple with a single card"),
        ("333356", "no four with two"),
        ("33335566", "no four with two"),
        ("SX over 3", "no two-joker rocket"),
        ("SSS", "two decks hold only 2 of S"),
        ("33334", "a bomb, which is played alone"),
        ("34", "a single card is played alone"),
        ("KKAA22", "3 or more consecutive pairs, from 3 to A"),
        ("222333", "must be consecutive"),
        ("3334455", "one pair each"),
        ("33355 over 33344", "ranked 3, and 3 is no higher"),
        ("2222 over 33333", "a bomb of 4 cards does not beat a bomb of 5 cards"),
        ("44 over 3", "a single, which a pair cannot follow"),
        ("3z", "'z' is not a card"),
    ],
)
def test_reasons(case, reason):
    assert reason in RULES.judge(case)[1]
