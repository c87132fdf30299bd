"""A private table's running score and escape, and the names and marks that a table holds."""

from teahouse_protocol import pb
from teahouse_server.table import running_scores
from tests.support.fair_play import escape_from, get_ready
from tests.support.world import begun, on_turn, step


def company(world):
    players = [world.guest(name) for name in ("Ann", "Bo", "Cheng")]
    players[0].ask(sit=pb.Sit(open_private={"game": "doudizhu", "stake": 2}))
    for player in players[1:]:
        player.ask(sit=pb.Sit(code=players[0].table.code))
    get_ready(players)
    return players


def scores(player):
    return [(row.name, row.score, row.games) for row in player.table.status.running_scores]


def test_scores_add_up_keep_those_who_left_and_survive_a_restart(world):
    ann, bo, cheng = company(world)
    assert cheng.escape() == pb.Quote(score=4)
    share = ann.table.last_result.shares[2]
    assert (share.score, share.points) == (-4, 0)
    ann.ask(add_bot=pb.AddBot())
    get_ready([ann, bo])
    bo.escape()
    expected = [("Ann", 4, 2), ("Bot 3", 2, 1), ("Bo", -2, 2), ("Cheng", -4, 1)]
    assert scores(ann) == expected
    world.restart()
    assert scores(ann.again()) == expected


def test_a_public_table_keeps_no_running_score(world):
    players = [world.guest() for _ in range(3)]
    escape_from(players)
    assert not any(status.running_scores for status in players[0].events("status"))


def test_scores_follow_a_rename_whether_or_not_the_player_is_still_there(world):
    ann, bo, cheng = company(world)
    cheng.escape()
    bo.ask(register=pb.Register(name="Bao", password="long enough"))
    cheng.ask(register=pb.Register(name="Chen", password="long enough"))
    assert scores(ann) == [("Ann", 2, 1), ("Bao", 2, 1), ("Chen", -4, 1)]


def test_a_score_lower_than_the_cost_is_quoted_again_but_none_at_all_is_accepted(world):
    *_, cheng = company(world)
    assert cheng.ask(leave=pb.Leave(accept=pb.Quote(score=3))).quote == pb.Quote(score=4)
    assert cheng.ask(leave=pb.Leave(accept=pb.Quote())).HasField("done")


def test_the_list_is_bounded_and_drops_the_longest_gone():
    kept = ()
    for account_id in range(2, 60):
        players = [{"seat": 1, "account_id": account_id, "name": "passing"}]
        players += [{"seat": 2, "account_id": 1, "name": "host"}] * (account_id == 2)
        shares = [{"seat": 1}, {"seat": 2}]
        result = pb.GameResult(ending=pb.ENDING_PLAYED, game={"participants": players}, shares=shares)
        kept = running_scores.after(kept, result, {1: "host"})
    assert [row.account_id for row in kept] == [1, *range(61 - running_scores.MOST_KEPT, 60)]


def test_renaming_everywhere_reaches_an_idle_table_that_the_player_has_left(world):
    ann, _, cheng = company(world)
    cheng.escape()
    world.context.tables.rename_everywhere(cheng.id, "#3")
    world.wait()
    assert b"Cheng" not in world.sql("SELECT state FROM headers ORDER BY seq")[-1][0]
    world.restart()
    table = ann.again().table
    assert b"Cheng" not in table.SerializeToString()
    assert table.last_result.game.participants[2].name == table.status.running_scores[2].name == "#3"


def test_renaming_everywhere_reaches_a_game_in_progress(world):
    players = begun(world)
    step(players)
    leaver = next(each for each in players if each is not on_turn(players))
    leaver.escape()
    world.context.tables.rename_everywhere(leaver.id, "#9")
    world.wait()
    world.restart()
    names = {each.account_id: each.name for each in players[1].again().table.game.participants}
    assert names[leaver.id] == "#9"


def test_a_seat_shows_an_admin_and_follows_adjusted_points(world):
    admin, player = world.admin(), world.guest()
    for each in (admin, player):
        each.ask(sit=pb.Sit(room_id="doudizhu-3"))
    world.context.tables.amend_seat(player.id, points=-7)
    world.wait()
    world.restart()
    assert [(seat.admin, seat.points) for seat in player.again().table.seats] == [(True, 0), (False, -7)]
