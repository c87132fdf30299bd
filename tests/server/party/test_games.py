"""The party's games and its prize list."""

from collections import Counter

from teahouse_protocol import pb
from tests.support.evening import (
    FINAL,
    FINISHED,
    FIVE_FOURS,
    FOUR_FOURS,
    NOTHING,
    ONE_FOUR,
    ONE_SMALL_PRIZE,
    PLAYING,
    WAITING,
    Evening,
    own_view,
)
from tests.support.postgresql import on_both_databases
from tests.support.world import begun, refused


def prize_list(party):
    return [
        (
            each.name,
            each.rank,
            each.count,
            ["".join(map(str, roll.dice)) for roll in each.rolls],
            each.handed_out,
        )
        for each in party.winnings
    ]


def test_beginning_all_leaves_out_a_finished_table_until_its_game_is_struck(world):
    evening = Evening(world, tables=3, prizes=ONE_SMALL_PRIZE)
    evening.play(1, evening.table(1, "A", "B"), ONE_FOUR, FOUR_FOURS)
    evening.table(2, "C", "D")
    evening.act(begin=0)
    assert evening.statuses() == [FINISHED, PLAYING, WAITING]

    evening.act(strike={"game_id": evening.look().games[0].id, "struck": True})

    assert (evening.statuses()[0], prize_list(evening.look())) == (WAITING, [])
    evening.act(begin=0)
    assert evening.statuses() == [PLAYING, PLAYING, WAITING]


def test_beginning_everywhere_leaves_out_a_finished_table_of_an_ordinary_room_too(world):
    finished, admin = begun(world), world.admin()
    admin.administer("bobing-1", stop=True)
    waiting = world.seated("bobing-2", 2)
    admin.administer(begin=True)

    assert [players[0].table.HasField("game") for players in (finished, waiting)] == [False, True]


@on_both_databases
def test_the_prize_list_has_the_winning_dice_and_outlasts_a_crash(world):
    evening = Evening(world, prizes=ONE_SMALL_PRIZE)
    first, second = guests = evening.table(1, "A", "B")
    evening.play(1, guests, FOUR_FOURS, FIVE_FOURS, ONE_FOUR)
    game_id = evening.look().games[0].id
    evening.act(hand_out={"game_id": game_id, "account_id": second.id, "handed_out": True})
    evening.act(rename={"account_id": first.id, "name": "Ada"})
    world.restart()
    evening.organiser = evening.organiser.again()

    expected = [("Ada", 1, 1, [ONE_FOUR], False), ("B", 6, 1, [FIVE_FOURS], True)]
    assert prize_list(evening.look()) == expected
    assert prize_list(own_view(second.again())) == expected[1:]
    assert (evening.look().games[0].winner, evening.look().tables[0].leader) == ("B", "B")


def test_the_screen_shows_progress_the_leader_and_the_big_rolls(world):
    evening = Evening(world)
    evening.play(1, evening.table(1, "A", "B"), ONE_FOUR, FOUR_FOURS, NOTHING)

    party = world.connect().ask(get_party={"detail": pb.GetParty.DETAIL_SCREEN}).party

    table = party.tables[0]
    assert (table.rolls, table.stock.yixiu, table.leader, table.on_turn) == (3, 31, "B", "B")
    assert [(each.index, each.name) for each in table.big_rolls] == [(1, "B")]
    assert (list(party.guests), list(party.winnings)) == ([], [])


def test_pausing_and_skipping_reach_one_table_or_all(world):
    evening = Evening(world)
    one, two = evening.table(1, "A", "B"), evening.table(2, "C", "D")
    evening.act(begin=0)
    evening.act(pause=2)
    assert [guests[0].table.status.pause for guests in (one, two)] == [0, pb.PAUSE_ADMIN]
    assert [table.paused for table in evening.look().tables] == [False, True]
    evening.act(resume=0)
    evening.act(skip=0)
    assert [guests[0].table.view.bobing.history[0].skipped for guests in (one, two)] == [True, True]
    evening.act(stop=0)
    with refused(pb.ERROR_CODE_NO_GAME):
        evening.act(stop=0)


def test_finishing_for_us_plays_briskly_through_a_crash_with_nobody_there_and_conserves_prizes(world):
    quantities = {1: 40, 2: 0, 3: 3, 4: 5, 5: 1, 6: 2}
    evening = Evening(world, prizes=[{"rank": rank, "quantity": n} for rank, n in quantities.items()])
    guests = evening.table(1, "A", "B", "C")
    evening.act(begin=0)
    evening.act(finish=0)
    assert guests[0].table.status.auto_play
    world.wait(2)
    assert 6 <= len(guests[0].table.view.bobing.history) <= 9
    world.restart()
    world.wait(300)
    evening.organiser = evening.organiser.again()

    won = Counter()
    for winning in evening.look().winnings:
        won[winning.rank] += winning.count
    assert (evening.statuses()[0], won) == (FINISHED, Counter(quantities))


def test_only_a_party_room_is_played_for_everyone(world):
    begun(world)
    with refused(pb.ERROR_CODE_INVALID_ARGUMENT):
        world.admin().administer("bobing-1", auto_play=True)


def test_the_tables_champions_meet_at_the_final_for_one_prize(world):
    evening = Evening(world, prizes=ONE_SMALL_PRIZE)
    one, two = evening.table(1, "A", "B"), evening.table(2, "C", "D")
    evening.play(1, one, ONE_FOUR, FOUR_FOURS)
    with refused(pb.ERROR_CODE_TOO_FEW_PLAYERS):
        evening.act(seat_final=True)
    evening.play(2, two, FOUR_FOURS, ONE_FOUR)
    evening.act(seat_final=True)
    world.wait(0.2)

    evening.play(FINAL, [one[1], two[0]], ONE_FOUR, NOTHING, FOUR_FOURS, FIVE_FOURS)

    party = evening.look()
    assert prize_list(party)[4:] == [("C", pb.Party.RANK_FINAL, 1, [FIVE_FOURS], False)]
    assert (party.tables[-1].number, party.tables[-1].status) == (FINAL, FINISHED)


def test_starting_afresh_keeps_only_the_set_up(world):
    evening = Evening(world, prizes=ONE_SMALL_PRIZE)
    before, guests = evening.look(), evening.table(1, "A", "B")
    evening.play(1, guests, ONE_FOUR)
    with refused(pb.ERROR_CODE_GAME_IN_PROGRESS):
        evening.act(start_afresh=True)
    evening.act(stop=1)

    evening.act(start_afresh=True)

    assert (evening.look(), guests[0].seat) == (before, 0)
