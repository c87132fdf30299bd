from tests.support.evening import FINAL, FOUR_FOURS, ONE_FOUR, ONE_SMALL_PRIZE, Evening


def test_the_organisers_acts_are_logged_in_words_with_the_guest_that_they_name(world):
    evening = Evening(world, prizes=ONE_SMALL_PRIZE)
    (ada, bo), others = evening.table(1, "Ada", "Bo"), evening.table(2, "Cy", "Di")
    evening.play(1, [ada, bo], ONE_FOUR, FOUR_FOURS)
    evening.play(2, others, ONE_FOUR, FOUR_FOURS)
    acts = [
        ({"strike": {"game_id": "1-1", "struck": True}}, "struck game 1-1 from the prize list", None),
        ({"strike": {"game_id": "1-1"}}, "put game 1-1 back on the prize list", None),
        (
            {"hand_out": {"game_id": "1-1", "account_id": bo.id, "handed_out": True}},
            "marked the prizes of Bo in game 1-1 (zhuangyuan) as handed out",
            bo.id,
        ),
        ({"rename": {"account_id": ada.id, "name": "Mei"}}, "renamed Ada to Mei", ada.id),
        ({"move": {"account_id": ada.id, "table": 2}}, "moved Mei to party table 2", ada.id),
        ({"remove": ada.id}, "removed Mei from the party", ada.id),
        ({"seat_final": True}, "seated 2 guests at the party's final", None),
        ({"begin": FINAL}, "began a game at the party's final", None),
        ({"pause": 1}, "paused play at party table 1", None),
        ({"resume": 0}, "resumed play at every party table", None),
        ({"skip": 0}, "skipped a turn at the party's final", None),
        ({"stop": 0}, "stopped the game at the party's final", None),
        ({"start_afresh": True}, "started the party afresh", None),
    ]
    for act, *_ in acts:
        evening.act(**act)
    assert world.logged_acts() == [
        ("set up the party with 2 tables", None),
        ("began a game at party table 1", None),
        ("began a game at party table 2", None),
        *(each[1:] for each in acts),
    ]
