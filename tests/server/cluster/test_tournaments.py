"""One node runs a whole tournament, and another takes it over whole."""

import pytest

from teahouse_protocol import pb
from tests.support.club_night import FINISHED, PLAYING, ClubNight
from tests.support.nodes import A_SYNC, at, owner, sent_to
from tests.support.world import play_out, refused


def test_other_nodes_show_it_and_send_its_entrants_on(nodes):
    a, b, _ = nodes
    night = ClubNight(a).begin()
    assert b.connect().ask(get_tournament={"code": night.code}).tournament.entrants == night.look().entrants
    assert sent_to(b.guest(), enter_tournament={"code": night.code}) == a.url
    assert sent_to(b.connect(), follow_tournament={"code": night.code}) == a.url
    a.wait(2 * A_SYNC)
    admin, place = b.admin(), {"table_id": night.entrants[0].table.table_id}
    for request in ({"look": {"place": place}}, {"watch": {"place": place}}):
        with refused(pb.ERROR_CODE_NO_SUCH_TABLE):
            admin.ask(**request)
    assert not admin.ask(get_overview={"game": "classic"}).overview.tables


@pytest.mark.parametrize("moment", ["waiting", "one table has finished", "between deals", "drained"])
def test_it_goes_on_at_one_other_node(nodes, moment):
    a = nodes[0]
    night = ClubNight(a, deals=1, break_seconds=1)
    if moment != "waiting":
        night.begin().play(night.at_table(1))
    if moment == "between deals":
        night.play(night.entrants)
    if moment == "drained":
        a.admin().administer(draining=True)
    else:
        a.freeze_past_its_lease()
    a.wait(5 * A_SYNC)

    [(url,)] = a.sql("SELECT url FROM tournaments JOIN nodes ON nodes.id = node_id")
    [night.world] = [node for node in nodes[1:] if node.url == url]
    night.come_back()
    night.act(begin=True)
    night.until(lambda progress: progress.phase == PLAYING)
    assert {owner(nodes, each.table.table_id) for each in night.entrants} == {night.world}
    final = night.play_out()
    assert not any(each.adjustment for number in (1, 2) for each in night.deal(number).results)
    [third] = set(nodes[1:]) - {night.world}
    assert third.connect().ask(follow_tournament={"code": night.code}).tournament == final
    assert final.progress.phase == FINISHED
    assert len(third.guest().ask(get_leaderboard={"by": "tournaments"}).leaderboard.entries) == 6
    assert night.entrants[0].ask(get_profile={}).profile.tournaments_played == 1
    assert not night.entrants[0].ask(get_leaderboard={"by": "points", "period": 1}).leaderboard.entries


def test_an_entrant_who_has_wandered_to_another_node_is_called_back(nodes):
    a, b, _ = nodes
    night = ClubNight(a)
    wanderer = at(b, night.entrants[0])
    night.act(begin=True)
    a.wait(2 * A_SYNC)
    assert wanderer.close_code == pb.CLOSE_CODE_RELOAD
    assert sent_to(b.connect(), login={"token": wanderer.token}) == a.url


@pytest.mark.parametrize("playing", [False, True])
def test_an_entrant_at_a_table_of_another_node_is_fetched_between_its_games(nodes, playing):
    a, b, _ = nodes
    night = ClubNight(a, deals=3)
    busy = [at(b, night.entrants.pop()) for _ in range(3)]
    for each in busy:
        each.ask(sit={"room_id": "doudizhu-3"})
        if playing:
            each.ask(ready={})
    night.begin()
    assert [bool(each.seat) for each in busy] == [playing] * 3
    if playing:
        play_out(busy)
        a.wait(A_SYNC)
        assert not any(each.seat for each in busy)
        night.until(lambda progress: progress.deal == 2, night.entrants)
    a.wait(2 * A_SYNC)
    assert [each.close_code for each in busy] == [pb.CLOSE_CODE_RELOAD] * 3
    assert [at(a, each).table.room.tournament for each in busy] == [night.code] * 3
