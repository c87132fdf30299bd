import random
from collections import Counter
from itertools import product

import pytest

from teahouse_protocol import dice, pb
from teahouse_protocol.draw import Draw
from teahouse_server.games.bobing import RULES
from teahouse_server.games.bobing.game import BobingGame
from teahouse_server.games.bobing.rolls import FULL_SET, classify
from teahouse_server.table.game_api import Departure, Setup

ROLL = pb.GameMove(bobing={})
BLANK = "222333"
ALL_BUT_THE_TITLE = ["412233"] * 32 + ["442233"] * 16 + ["555512"] * 8 + ["444123"] * 4 + ["123456"] * 2


class Game(BobingGame):
    """Seat 1 starts, and the dice fall as told."""

    def __init__(self, players=2):
        self.next = None
        seats = range(1, players + 1)
        super().__init__(seats, (players, 1), lambda *_: dice.read_dice(self.next), RULES.options)

    def rolls(self, *rolls):
        for self.next in rolls:
            self.move(self.turn, ROLL)
        return self

    @property
    def turn(self):
        return self.question.seats[0]

    @property
    def seen(self):
        return self.view(0).bobing

    def cakes(self, seat):
        return {field.name: count for field, count in self.seen.players[seat - 1].cakes.ListFields()}


def test_all_46656_rolls():
    assert Counter(classify(roll).kind.name.lower() for roll in product(range(1, 7), repeat=6)) == {
        "golden_flower": 15,
        "six_red": 2,
        "six_black": 4,
        "five_fours": 30,
        "five_alike": 150,
        "four_fours": 360,
        "straight": 720,
        "three_fours": 2500,
        "four_alike_two_fours": 75,
        "four_alike_one_four": 600,
        "four_alike": 1200,
        "two_fours": 9300,
        "one_four": 17400,
        "nothing": 14300,
    }


@pytest.mark.parametrize(
    ("case", "verdict"),
    [
        ("141444", "golden_flower"),
        ("444444", "six_red"),
        ("111111", "six_red"),
        ("555555", "six_black"),
        ("444441", "five_fours"),
        ("222224", "five_alike"),
        ("444222", "three_fours"),
        ("222333", "nothing"),
        ("222244", "four_alike_two_fours"),
        ("555512", "four_alike"),
        ("641532", "straight"),
        ("111116 over 666663", "beats"),
        ("222226 over 555556", "does-not-beat"),
        ("444413 over 444422", "does-not-beat"),
        ("222221 over 444466", "beats"),
        ("444411 over 444446", "beats"),
        ("12345", "unreadable"),
        ("123457", "unreadable"),
        ("444411 over 444444", "beats"),
        ("111111 over 444446", "beats"),
        ("444441 over 555556", "beats"),
        ("444466 over 444123", "illegal"),
        ("222222 over 444412", "illegal"),
        ("４ ４ ４ ４，１，１", "golden_flower"),
        ("", "unreadable"),
        ("444411 over 444411 over 444411", "unreadable"),
    ],
)
def test_the_judge(case, verdict):
    assert RULES.judge(case)[0] == verdict


@pytest.mark.parametrize(("opening", "first"), [((1, 1), 5), ((2, 1), 2), ((2, 2), 7), ((6, 6), 2)])
def test_two_dice_count_round_the_joining_order_from_the_thrower(opening, first):
    assert BobingGame((7, 5, 2), opening, None, {}).question.seats == (first,)


def test_a_claim_can_drop():
    game = Game().rolls("444466", "444456")
    assert game.seen.leader == 1
    assert game.rolls("444412").seen.leader == 2
    assert game.rolls(BLANK, "444466").seen.leader == 1
    assert game.rolls(BLANK, "412233").seen.leader == 1


def test_of_equal_claims_the_earlier_leads():
    game = Game().rolls("222226", "555556")
    assert game.seen.leader == 1
    assert game.rolls("333336").seen.leader == 2


def test_five_alike_with_a_lone_four_takes_no_cake():
    assert Game().rolls("222224").cakes(1) == {}


def test_the_golden_flower_settles_the_title_and_takes_both_duitang():
    game = Game().rolls(BLANK, "123456", "444411")
    assert (game.cakes(1), game.cakes(2)) == ({"duitang": 2, "zhuangyuan": 1}, {})
    game.rolls("444411", "444412", "123456")
    assert (game.seen.leader, game.seen.settled, game.cakes(2)) == (1, True, {})
    assert game.seen.players[0].claim.kind == pb.Bobing.KIND_GOLDEN_FLOWER


def test_six_red_after_the_golden_flower_ends_the_game_and_earns_only_the_bonus():
    shares = Game().rolls("444411", "111111").outcome.shares
    assert [(share.won, share.reward) for share in shares.values()] == [(True, 64), (False, 100)]


def test_six_red_takes_the_title_and_leaves_the_rest_unawarded():
    game = Game().rolls("444446", "412233", "442233", "444444")
    assert (game.cakes(1), game.cakes(2)) == ({"erju": 1}, {"yixiu": 1, "zhuangyuan": 1})
    assert (game.outcome.ending, game.outcome.shares[2].reward, game.seen.stock.yixiu) == (
        pb.ENDING_PLAYED,
        133,
        31,
    )


def test_a_game_whose_only_claim_is_the_golden_flower_ends_with_the_last_cake():
    game = Game().rolls("444411", *ALL_BUT_THE_TITLE[:-3])
    assert game.outcome is None
    assert game.rolls("444123").outcome.shares[1].won


def test_with_the_cakes_gone_and_no_claim_play_goes_on_until_the_first():
    game = Game().rolls(*ALL_BUT_THE_TITLE, BLANK)
    assert game.outcome is None
    assert game.rolls("444412").outcome.shares[2].won
    assert game.seen.stock == pb.Bobing.Cakes()


def test_a_kind_that_has_run_out_gives_nothing_but_the_other_cake_is_taken():
    game = Game().rolls(*["555512"] * 8, "222244", "333312")
    assert (game.cakes(1), game.cakes(2)) == ({"sijin": 4, "erju": 1}, {"sijin": 4})


def test_six_black_puts_the_roller_out_with_their_cakes_but_not_their_claim():
    game = Game(5).rolls(
        BLANK, "444412", "444466", BLANK, BLANK, BLANK, BLANK, "412233", *[BLANK] * 4, "222222"
    )
    assert (game.turn, game.playing, game.seen.leader, game.cakes(3)) == (4, (1, 2, 4, 5), 2, {"yixiu": 1})


@pytest.mark.parametrize(
    ("kicked", "order"), [(2, [3, 4, 5, 1, 3]), (3, [4, 5, 1, 2, 4]), (4, [3, 5, 1, 2, 3])]
)
def test_kicking_keeps_the_order(kicked, order):
    game = Game(5).rolls(BLANK, BLANK)
    game.remove(kicked, Departure.KICKED)
    assert [game.turn] + [game.rolls(BLANK).turn for _ in range(4)] == order


def test_a_settled_title_outlasts_its_holder_but_an_escaper_forfeits_the_reward():
    game = Game().rolls("444411")
    assert (game.escape_cost(1).reward, game.escape_cost(2)) == (64, None)
    game.remove(1, Departure.ESCAPED)
    assert game.rolls(BLANK, BLANK).turn == 2
    game.remove(2, Departure.LEFT)
    assert (game.outcome.shares[1].won, game.outcome.shares[1].reward) == (True, 0)


def test_stopping_crowns_the_leader():
    game = Game().rolls("412233", "444456")
    game.stop()
    assert (game.outcome.ending, game.cakes(1), game.cakes(2)) == (
        pb.ENDING_STOPPED,
        {"yixiu": 1},
        {"zhuangyuan": 1},
    )


def test_a_skip_reassigns_no_dice():
    def rolls_of_seat_two(skip_others):
        game = RULES.start(Setup((1, 2, 3), Draw(bytes(32), {})))
        for _ in range(15):
            (seat,) = game.question.seats
            game.skip(seat) if skip_others and seat != 2 else game.move(seat, ROLL)
        return [deed.rolled for deed in game.view(0).bobing.history if deed.seat == 2]

    assert rolls_of_seat_two(True) == rolls_of_seat_two(False)


@pytest.mark.parametrize("seed", range(30))
def test_the_63_cakes_are_conserved(seed):
    chance = random.Random(seed)
    game = Game(chance.randint(2, 12))
    while game.outcome is None:
        if chance.random() < 0.02:
            game.remove(chance.choice(game.playing), chance.choice(list(Departure)))
        else:
            game.rolls("".join(chance.choices("112344456", k=6)))
        for cake, count in FULL_SET.items():
            assert (
                getattr(game.seen.stock, cake) + sum(getattr(p.cakes, cake) for p in game.seen.players)
                == count
            )


def test_the_last_action_hands_the_title_to_whoever_leads():
    game = Game().rolls(BLANK, "444412", *ALL_BUT_THE_TITLE[:-1], BLANK)
    game.next = "123456"
    (action,) = game.move(game.turn, ROLL).actions
    assert [(player.seat, player.cakes.zhuangyuan) for player in action.bobing.players] == [(1, 0), (2, 1)]


def test_the_judge_says_why_text_is_no_roll():
    assert RULES.judge("12345") == ("unreadable", "A roll has 6 dice, not 5.")
    assert RULES.judge("123457") == ("unreadable", "'7' is no face of a die.")
