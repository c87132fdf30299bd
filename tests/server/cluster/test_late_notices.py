"""A notice that arrives late touches only the game, seat or login that it was meant for."""

import pytest

from teahouse_protocol import pb
from teahouse_server.table import inputs
from tests.support.nodes import at, delayed
from tests.support.world import begun


def stop(player, how=inputs.Stop):
    player.world.context.tables.runners[player.table.table_id].submit(how())
    player.world.wait()


@pytest.mark.parametrize("act", [{"void_game": True}, {"stop": True}, {"put_out": 2}], ids=str)
def test_an_act_on_one_game_spares_the_next(nodes, act, caplog):
    a, b, _ = nodes
    player, admin = begun(a)[0], b.admin()
    with delayed(a):
        admin.administer("bobing-1", **act)
        stop(player)
        player.ask(begin={})
        seq = player.table.seq
    assert (player.table.game.id, player.table.seq) == ("1-2", seq)
    assert "An admin's act came too late, and was dropped" in caplog.messages
    with delayed(a):
        admin.administer("bobing-1", **act)
    assert player.table.seq == seq + 1


def test_putting_out_spares_the_next_player_in_the_seat(nodes):
    a, b, _ = nodes
    (first, second), newcomer, admin = a.seated("bobing-1", 2), a.guest(), b.admin()
    with delayed(a):
        admin.administer("bobing-1", put_out=2)
        second.ask(leave={})
        newcomer.ask(sit={"room_id": "bobing-1"})
    assert first.sees(2).account_id == newcomer.id


@pytest.mark.parametrize("room", ["bobing-1", None])
def test_begin_starts_no_second_game_and_none_on_a_draining_node(nodes, room):
    a, b, _ = nodes
    player, admin = a.seated("bobing-1", 2)[0], b.admin()
    with delayed(a):
        admin.administer(room, begin=True)
        player.ask(begin={})
        stop(player, inputs.Void)  # "begin everywhere" leaves out a table whose last game counts
    assert not player.table.HasField("game")
    with delayed(a):
        admin.administer(room, begin=True)
    assert player.table.game.id == "1-2"
    stop(player, inputs.Void)
    for node in nodes:
        node.sql("UPDATE nodes SET draining = true")
    with delayed(a):
        admin.administer(room, begin=True)
        a.context.node.set_draining(True)
    assert not player.table.HasField("game")


def test_begin_everywhere_spares_a_table_that_was_playing_or_not_yet_open(nodes):
    a, b, _ = nodes
    playing, admin = begun(a)[0], b.admin()
    with delayed(a):
        admin.administer(begin=True)
        stop(playing, inputs.Void)
        later = a.seated("bobing-2", 2)[0]
    assert [each.table.HasField("game") for each in (playing, later)] == [False, False]


def test_a_kick_spares_a_later_login(nodes):
    a, b, c = nodes
    player, admin = a.guest("Ada"), b.admin()
    for node in (a, c):
        with delayed(a):
            admin.administer(kick=True, player="Ada")
            player = at(node, player)
        assert player.close_code is None
    with delayed(a):
        admin.administer(kick=True, player="Ada")
    assert player.close_code == pb.CLOSE_CODE_KICKED


def test_a_ban_that_was_lifted_puts_nobody_out(nodes):
    a, b, _ = nodes
    player, admin = begun(a)[0], b.admin()
    with delayed(a):
        for seconds in (60, 0):
            admin.administer(ban_seconds=seconds, player=player.welcome.account.name)
    assert (player.close_code, player.deciding) == (None, True)


def test_a_mute_that_was_lifted_on_the_players_own_node_stays_lifted(nodes):
    a, b, _ = nodes
    player, far, near = begun(a)[0], b.admin(), a.admin()
    with delayed(a):
        far.administer(mute_seconds=60, player=player.welcome.account.name)
        near.administer(mute_seconds=0, player=player.welcome.account.name)
    assert player.ask(say={"text": "hello"}).HasField("done")


def test_a_grant_is_not_added_again_at_the_next_table(nodes):
    a, b, _ = nodes
    player, admin = a.seated("bobing-1", 2)[0], b.admin()
    with delayed(a):
        admin.administer(grant_coins=5, player=player.welcome.account.name)
        player.ask(leave={})
        player.ask(sit={"room_id": "doudizhu-3-coins"})
    assert player.sees(player.seat).coins == 1005
