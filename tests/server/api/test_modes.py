"""Test accounts, and the development server."""

import pytest

from teahouse_protocol import pb
from teahouse_protocol.cards import read_ranks
from teahouse_server.settings.schema import Mode
from tests.support.world import ROLL, World, doudizhu, on_turn, play, play_out, refused, step


def test_test_accounts_keep_to_themselves(world):
    (person,) = world.seated("doudizhu-3", 1)
    robots = [world.guest(test=True) for _ in range(3)]
    with refused(pb.ERROR_CODE_NO_SUCH_TABLE):
        robots[0].ask(sit=pb.Sit(table_id=person.table.table_id))
    for robot in robots:
        robot.ask(sit=pb.Sit(room_id="doudizhu-3"))
        robot.ask(ready=pb.Ready())
    play_out(robots)
    robots[0].ask(leave=pb.Leave())
    with refused(pb.ERROR_CODE_NO_SUCH_TABLE):
        world.guest().ask(sit=pb.Sit(table_id=robots[1].table.table_id))
    for by in ("points", "coins", "doudizhu.wins"):
        assert not person.ask(get_leaderboard={"by": by}).leaderboard.entries
    assert not person.ask(list_results={"game": "doudizhu"}).result_list.entries
    assert person.ask(list_rooms={}).room_list.rooms[0].players == 1


@pytest.mark.parametrize("load_test", [True, False])
def test_only_under_load_test_does_a_single_table_room_open_more(load_test):
    world = World(mode=Mode(load_test=load_test))
    world.seated("bobing-1", 1)
    outcomes = []
    for client in (world.guest(test=True), world.guest(test=True), world.guest()):
        sent = client.post(sit=pb.Sit(room_id="bobing-1", alone=True))
        world.wait(0.05)
        outcomes.append(client.replies[sent].HasField("done"))
    assert outcomes == [True, load_test, False]


def test_a_guest_login_sent_again_with_its_key_is_the_same_guest(world):
    first = world.guest("Ada", key="k" * 16)
    assert world.guest("Ada", key="k" * 16).id == first.id
    world.epoch += 601
    for key in ("k" * 16, "short"):
        with refused(pb.ERROR_CODE_INVALID_ARGUMENT):
            world.guest("Ada", key=key)


def test_an_ordinary_server_takes_no_script(world):
    (player,) = world.seated("bobing-1", 1)
    assert not player.heard[0].greeting.development
    with refused(pb.ERROR_CODE_NOT_DEVELOPMENT):
        player.ask(script={"bobing": {}})


@pytest.fixture
def dev():
    return World(mode=Mode(development=True))


def test_a_scripted_joker_bomb_survives_a_restart(dev):
    players = dev.seated("doudizhu-3", 3)
    assert players[0].heard[0].greeting.development
    hands = [{"seat": 2, "ranks": read_ranks("SSX")}, {"seat": 1, "ranks": read_ranks("22222222")}]
    players[0].ask(script={"doudizhu": {"hands": hands, "kitty": read_ranks("X"), "marked_seat": 2}})
    for player in players:
        player.ask(ready=pb.Ready())
    dev.restart()
    players = [player.again() for player in players]
    assert sorted(len(player.ranks) for player in players) == [33, 33, 34]
    assert players[0].ranks.count(15) == 8
    step(players), step(players)
    players[1].move(doudizhu(yield_role=False))
    players[1].move(play("SSXX"))
    assert play_out(players).game.scripted
    for player in players:
        player.ask(ready=pb.Ready())
    assert not players[0].table.game.scripted


def test_a_scripted_six_red(dev):
    players = dev.seated("bobing-1", 2)
    players[0].ask(
        script={"bobing": {"rolls": [{"dice": [4, 4, 4, 4, 1, 1]}, {"dice": [1] * 6}], "first_seat": 2}}
    )
    players[0].ask(begin=pb.Begin())
    for _ in range(2):
        on_turn(players).move(ROLL)
    first, second = players[0].table.last_result.view.bobing.players
    assert (first.six_red, second.cakes.zhuangyuan) == (True, 1)


@pytest.mark.parametrize(
    ("room", "script"),
    [
        ("bobing-1", {"doudizhu": {}}),
        ("bobing-1", {"bobing": {"rolls": [{"dice": [7] * 6}]}}),
        ("doudizhu-3", {"doudizhu": {"kitty": [17] * 3}}),
        ("doudizhu-3", {"doudizhu": {"kitty": [2]}}),
        ("doudizhu-3", {"doudizhu": {"hands": [{"seat": 4}]}}),
        ("doudizhu-4", {"doudizhu": {"hands": [{"seat": 1, "ranks": [3, 4, 5, 6] * 7}]}}),
    ],
)
def test_an_impossible_script_is_refused(dev, room, script):
    with refused(pb.ERROR_CODE_INVALID_ARGUMENT):
        dev.seated(room, 1)[0].ask(script=script)
