"""The examples of docs/rules/tournament.md, and the standings that follow from deals."""

import pytest

from teahouse_protocol import pb
from teahouse_server.tournaments.matchpoints import BOT, SeatResult, TableResult, marks, top
from teahouse_server.tournaments.standings import Scoreboard


def deal_of(*scores, **moves):
    """One direction. Table N has account N; None is a table where the deal is void."""
    return [
        TableResult(
            [SeatResult(table, score or 0, *moves.get(f"t{table}", (9, 0)))], "" if score is None else "1-1"
        )
        for table, score in enumerate(scores, 1)
    ]


def points(deal):
    return [mark.matchpoints for mark in marks(deal)]


@pytest.mark.parametrize(
    ("scores", "matchpoints", "percents"),
    [
        ((6, 6, -3, 12), [3, 3, 0, 6], [50, 50, 0, 100]),
        ((-2, -1, -4), [2, 4, 0], [50, 100, 0]),
        ((0, 0), [1, 1], [50, 50]),
    ],
)
def test_the_examples(scores, matchpoints, percents):
    assert points(deal_of(*scores)) == matchpoints
    lines = Scoreboard(1, [deal_of(*scores)]).standings(dict.fromkeys(range(1, len(scores) + 1), True))
    assert [line.percent for line in sorted(lines)] == percents


def test_a_deal_that_six_of_seven_tables_played():
    earned = points(deal_of(1, 2, 3, 4, 5, 6, None))
    assert (round(earned[2], 4), earned[6], top(7)) == (4.8333, 6, 12)
    assert sum(earned) == pytest.approx(7 * 6)


def test_one_table_left_or_none_is_half_the_top_for_all():
    assert points(deal_of(5, None, None)) == points(deal_of(None, None, None)) == [2, 2, 2]


def test_a_fourth_move_by_the_server_caps_a_result_and_raises_none():
    deal = deal_of(9, 8, 1, 5, 6, 7, t1=(5, 3), t2=(5, 4), t3=(5, 4))
    assert points(deal)[:3] == [10, 4, 0]
    assert [mark.adjustment for mark in marks(deal)][:2] == [0, pb.Tournament.ADJUSTMENT_STOOD_IN]


def test_a_round_with_no_move_of_ones_own_is_forty_percent_once_it_is_over():
    away = deal_of(1, 5, t1=(0, 9))
    assert Scoreboard(2, [away]).standings({1: True})[0].percent == 0
    assert Scoreboard(2, [away, away]).standings({1: True})[0].percent == 40
    assert Scoreboard(2, [away, deal_of(1, 5)]).standings({1: True})[0].percent == 0


def test_the_order_is_by_share_and_then_score_and_those_who_are_out_come_last():
    board = Scoreboard(2, [deal_of(9, 2, 1, 1, 50), deal_of(2, 3, 1, 1, 50)])
    lines = board.standings({1: True, 2: True, 3: True, 4: True, 5: False, 6: True, 7: False})
    assert [(line.account_id, line.place) for line in lines] == [
        *[(1, 1), (2, 2), (6, 3), (3, 4), (4, 4)],
        *[(5, 6), (7, 0)],
    ]
    assert lines[2].percent == 40  # entered late


def test_bots_count_in_the_comparison_and_have_no_place():
    deal = [*deal_of(3), TableResult([SeatResult(BOT, 6, 9)], "2-1")]
    assert Scoreboard(1, [deal]).standings({1: True}) == [(1, 1, 0, 0, 3)]
