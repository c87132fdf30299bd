"""A notice that arrives late touches only the game, seat or login that it was meant for."""

import pytest

from teahouse_protocol import pb
from teahouse_server.moderation import act_log, relayed
from teahouse_server.table import inputs
from tests.support.nodes import at, delayed
from tests.support.world import begun


def stop(player, how=inputs.Stop):
    player.world.context.tables.runners[player.table.table_id].submit(how())
    player.world.wait()


def sent(admin, key="k", room="bobing-1", **act):
    """Gives a function for its reply, which is None until there is one."""
    request_id = admin.post(administer=pb.Administer(key=key, place=room and {"room_id": room}, **act))
    admin.world.wait(0.2)
    return lambda: admin.replies.get(request_id)


def logged(node):
    with node.engine.begin() as connection:
        return [each.act.kind for each in act_log.entries(connection)]


@pytest.mark.parametrize("act", [{"void_game": True}, {"stop": True}, {"put_out": 2}], ids=str)
def test_an_act_on_one_game_spares_the_next_and_is_refused_and_not_logged(nodes, act):
    a, b, _ = nodes
    player, admin = begun(a)[0], b.admin()
    with delayed(a):
        reply = sent(admin, **act)
        stop(player)
        player.ask(begin={})
        seq = player.table.seq
        assert (reply(), logged(b)) == (None, [])
    assert (player.table.game.id, player.table.seq) == ("1-2", seq)
    assert (reply().error.cause, logged(b)) == (pb.CAUSE_ACT_OVERTAKEN, [])
    with delayed(a):
        reply = sent(admin, **act)
    assert (player.table.seq, reply().HasField("done"), len(logged(b))) == (seq + 1, True, 1)


def test_an_act_that_is_not_taken_in_time_is_refused_and_never_happens(nodes):
    a, b, _ = nodes
    player, admin = begun(a)[0], b.admin()
    with delayed(a):
        reply = sent(admin, void_game=True)
        a.wait(relayed.TAKEN_WITHIN_S + 1)
    assert (reply().error.cause, logged(b), player.table.game.id) == (pb.CAUSE_ACT_NOT_TAKEN, [], "1-1")


def test_an_act_that_is_sent_again_while_on_its_way_happens_once(nodes):
    a, b, c = nodes
    player, admin = begun(a)[0], b.admin()
    seq = player.table.seq
    with delayed(a):
        sent(admin, skip={})
        reply = sent(at(c, admin), skip={})
        assert reply() is None
    assert (reply().HasField("done"), logged(b), player.table.seq) == (True, ["skip"], seq + 1)


def test_putting_out_spares_the_next_player_in_the_seat(nodes):
    a, b, _ = nodes
    (first, second), newcomer, admin = a.seated("bobing-1", 2), a.guest(), b.admin()
    with delayed(a):
        sent(admin, put_out=2)
        second.ask(leave={})
        newcomer.ask(sit={"room_id": "bobing-1"})
    assert first.sees(2).account_id == newcomer.id


@pytest.mark.parametrize("room", ["bobing-1", None])
def test_begin_starts_no_second_game_and_none_on_a_draining_node(nodes, room):
    a, b, _ = nodes
    player, admin = a.seated("bobing-1", 2)[0], b.admin()
    with delayed(a):
        sent(admin, "1", room, begin=True)
        player.ask(begin={})
        stop(player, inputs.Void)  # "begin everywhere" leaves out a table whose last game counts
    assert not player.table.HasField("game")
    with delayed(a):
        sent(admin, "2", room, begin=True)
    assert player.table.game.id == "1-2"
    stop(player, inputs.Void)
    for node in nodes:
        node.sql("UPDATE nodes SET draining = true")
    with delayed(a):
        sent(admin, "3", room, begin=True)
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
