import random
from collections import Counter
from itertools import combinations

import pytest

from teahouse_protocol.draw import Stream
from teahouse_server.tournaments.matchpoints import BOT
from teahouse_server.tournaments.pairing import seat_round

DRAW = Stream(b"seed", "test")


def rounds_of(entrants, seats, rounds, seed=1):
    chance, draw, order, earlier = (
        random.Random(seed),
        Stream(bytes([seed]), "t"),
        [*range(1, entrants + 1)],
        [],
    )
    for _ in range(rounds):
        earlier.append(seat_round(order, seats, earlier, draw))
        order.sort(key=lambda each: each + chance.gauss(0, entrants / 4))
    return earlier


def second_meetings(seatings):
    pairs = Counter(
        pair
        for seating in seatings
        for table in seating
        for pair in combinations(sorted(set(table) - {BOT}), 2)
    )
    return pairs.total() - len(pairs)


@pytest.mark.parametrize("seats", [3, 4])
@pytest.mark.parametrize("entrants", [2, 3, 4, 5, 7, 11, 23, 24, 238])
def test_everyone_has_one_seat_and_nobody_sits_with_bots_twice_before_all_have_once(entrants, seats):
    with_bots = Counter(dict.fromkeys(range(1, entrants + 1), 0))
    for seating in rounds_of(entrants, seats, 12):
        assert sorted(each for table in seating for each in table if each) == [*with_bots]
        assert [len(table) for table in seating] == [seats] * max(2, -(-entrants // seats))
        assert all(BOT not in table for table in seating[:-1] if entrants > seats)
        with_bots.update(each for table in seating if BOT in table for each in table if each)
        assert max(with_bots.values()) - min(with_bots.values()) <= 1


def test_neighbours_in_the_standings_sit_together():
    first = [[1, 4, 7], [2, 5, 8], [3, 6, 9]]
    assert [sorted(table) for table in seat_round(range(1, 10), 3, [first], DRAW)] == [
        [1, 2, 3],
        [4, 5, 6],
        [7, 8, 9],
    ]


@pytest.mark.parametrize(("entrants", "seats", "rounds"), [(9, 3, 2), (24, 3, 6), (23, 4, 4), (240, 3, 12)])
@pytest.mark.parametrize("seed", range(3))
def test_nobody_meets_again_where_that_is_possible(entrants, seats, rounds, seed):
    assert second_meetings(rounds_of(entrants, seats, rounds, seed)) == 0


def test_where_it_is_not_the_fewest_meet_again():
    assert second_meetings(rounds_of(6, 3, 2)) == 2


def test_the_first_tables_and_the_directions_are_drawn():
    firsts = [rounds_of(6, 3, 1, seed)[0] for seed in range(20)]
    assert {table.index(1) for seating in firsts for table in seating if 1 in table} == {0, 1, 2}
    assert len({frozenset(seating[0]) for seating in firsts}) > 5
