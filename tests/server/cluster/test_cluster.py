"""Three healthy nodes, acting as one server."""

import time
from concurrent.futures import ThreadPoolExecutor

from teahouse_protocol import pb
from teahouse_server.cluster.routing import claim_opening
from teahouse_server.storage import journal
from teahouse_server.table.state import Visibility
from tests.support.nodes import A_SYNC, at, sent_to
from tests.support.world import ROLL, begun, deal, leaver_with_a_reward_due, refused


def test_a_login_goes_to_the_node_that_has_the_seat(nodes):
    a, b, _ = nodes
    player = deal(a)[0]
    assert sent_to(b.connect(), login={"token": player.token}) == a.url
    a.wait(A_SYNC)
    assert player.session is not None


def test_an_account_has_one_connection_and_one_seat_across_nodes(nodes):
    a, b, _ = nodes
    old = a.guest()
    new = at(b, old)
    old.world = a
    with refused(pb.ERROR_CODE_NOT_LOGGED_IN):
        old.ask(sit={"room_id": "doudizhu-3", "alone": True})
    a.wait(A_SYNC)
    assert old.close_code == pb.CLOSE_CODE_REPLACED
    back = at(a, new)
    newest = at(b, back)
    b.wait(A_SYNC)
    assert (back.session, newest.session is None) == (None, False)
    assert b.sql("SELECT count(*) FROM presence") == [(1,)]


def test_players_who_wait_in_one_room_on_different_nodes_meet(nodes):
    players = [node.guest() for node in nodes]
    sent = [player.post(sit={"room_id": "doudizhu-3"}) for player in players]
    nodes[0].wait(0.1)
    (host,) = (node for node in nodes if node.context.tables.runners)
    for place, player in enumerate(players):
        if player.world is not host:
            assert player.replies[sent[place]].error.url == host.url
            players[place] = at(host, player)
            players[place].ask(sit={"room_id": "doudizhu-3"})
    assert sorted(player.seat for player in players) == [1, 2, 3]
    other = next(node for node in nodes if node is not host)
    other.guest().ask(sit={"room_id": "doudizhu-3"})  # that table is full, so any node may open the next


def test_named_rooms_codes_and_lists_are_cluster_wide(nodes):
    a, b, c = nodes
    rollers, dealt, host = begun(a), deal(b), b.guest()
    host.ask(sit={"open_private": {"game": "doudizhu"}})
    table_id = dealt[0].table.table_id
    assert sent_to(c.guest(), sit={"room_id": "bobing-1"}) == a.url
    assert sent_to(c.guest(), sit={"code": host.table.code.lower()}) == b.url
    assert sent_to(c.guest(), watch={"place": {"table_id": table_id}}) == b.url
    c.wait(A_SYNC)
    asker = c.admin()
    rooms = {
        entry.room.id: (entry.tables, entry.players, entry.games)
        for entry in asker.ask(list_rooms={}).room_list.rooms
    }
    assert (rooms["bobing-1"], rooms["doudizhu-3"], rooms["bobing-2"]) == ((1, 3, 1), (1, 3, 1), (0, 0, 0))
    assert [each.table_id for each in asker.ask(list_tables={"room_id": "doudizhu-3"}).table_list.tables] == [
        table_id
    ]
    seen = asker.ask(look={"place": {"table_id": table_id}}).table
    assert (seen.seq, [len(hand.cards) for hand in seen.view.doudizhu.hands]) == (
        dealt[0].table.seq,
        [0, 0, 0],
    )
    with refused(pb.ERROR_CODE_NO_SUCH_TABLE):
        asker.ask(look={"place": {"table_id": host.table.table_id}})
    assert [each.view for each in asker.ask(get_overview={"game": "bobing"}).overview.tables] == [
        rollers[0].table.view
    ]
    online = asker.ask(list_online={}).online
    assert (online.total, online.games, online.players[0].room_id) == (8, 2, "bobing-1")


def test_an_admin_acts_on_every_node(nodes):
    a, b, c = nodes
    (first, second, third), waiting, admin = begun(a), b.seated("bobing-2", 2), c.admin()
    admin.administer("bobing-1", skip={})
    with refused(pb.ERROR_CODE_NO_GAME):
        admin.administer("bobing-2", stop=True)
    admin.administer(rewards=True)
    admin.administer(begin=True)
    admin.administer(announce="hello")
    admin.administer(grant_coins=5, player=first.welcome.account.name)
    admin.administer(mute_seconds=60, player=second.welcome.account.name)
    admin.administer(ban_seconds=60, player=third.welcome.account.name)
    c.wait(A_SYNC)
    assert (second.deciding, third.close_code, first.sees(first.seat).coins) == (
        True,
        pb.CLOSE_CODE_BANNED,
        1005,
    )
    assert waiting[0].table.status.rewards and waiting[0].table.HasField("game")
    assert any(each.announcement.text == "hello" for each in waiting[0].heard)
    with refused(pb.ERROR_CODE_MUTED):
        second.ask(say={"text": "hi"})
    admin.administer(paused=True)
    c.wait(A_SYNC)
    with refused(pb.ERROR_CODE_PAUSED):
        second.move(ROLL)


def test_nodes_that_open_tables_and_claim_rooms_in_either_order_do_not_deadlock(nodes):
    a, b, _ = nodes

    def claim(connection, node, room_id):
        claim_opening(connection, node.context.node.id, room_id, Visibility.PUBLIC, False)

    def claim_then_open():
        with b.engine.begin() as connection:
            claim(connection, b, "doudizhu-4")
            journal.new_table_id(connection)

    with ThreadPoolExecutor() as threads:
        with a.engine.begin() as connection:
            journal.new_table_id(connection)
            other = threads.submit(claim_then_open)
            deadline = time.monotonic() + 30
            while not a.sql("SELECT 1 FROM pg_locks WHERE NOT granted"):
                assert time.monotonic() < deadline, "the other node never waited for the lock"
                time.sleep(0.01)
            claim(connection, a, "doudizhu-3")
        other.result()


def test_a_player_who_just_misses_a_table_is_still_met_from_other_nodes(nodes):
    a, b, _ = nodes
    a.seated("doudizhu-3", 2)
    a.context.seating._matchmaking._spare_ids.append(1000)  # as a redirected player leaves behind
    for player in (a.guest(), a.guest()):
        player.post(sit={"room_id": "doudizhu-3"})
    a.wait(A_SYNC)
    assert sent_to(b.guest(), sit={"room_id": "doudizhu-3"}) == a.url


def test_a_login_that_is_dropped_unanswered_leaves_the_older_connection_in_place(nodes):
    a, b, _ = nodes
    old, dropped = a.guest(), a.connect()
    dropped.post(login={"token": old.token})
    dropped.drop()
    a.wait(A_SYNC)
    old.ask(sit={"room_id": "bobing-1"})
    old.ask(leave={})
    at(b, old)
    a.wait(A_SYNC)
    assert old.close_code == pb.CLOSE_CODE_REPLACED


def test_switches_set_on_two_nodes_at_once_end_the_same_everywhere(nodes):
    a, b, _ = nodes
    first, second = a.admin(), b.admin()
    for admin, acts in ((first, ({"rewards": True}, {"paused": True})), (second, ({"paused": False},))):
        for act in acts:
            admin.post(administer={"key": str(list(act)), "place": {"room_id": "bobing-1"}, **act})
        a.wait(0.05)
    a.wait(2 * A_SYNC)
    assert [node.context.rooms.switches("bobing-1") for node in nodes] == [(True, False)] * 3
    assert a.sql("SELECT rewards, paused FROM switches") == [(True, False)]


def test_a_grant_just_before_sitting_on_another_node_counts_once(nodes):
    a, b, _ = nodes
    player, admin = a.guest(), b.admin()
    admin.administer(grant_coins=5, player=player.welcome.account.name)
    player.ask(sit={"room_id": "doudizhu-3-coins"})
    a.wait(A_SYNC)
    assert player.sees(player.seat).coins == 1005


def test_a_reward_reaches_a_seat_since_taken_on_another_node(nodes):
    a, b, _ = nodes
    leaver, end_game = leaver_with_a_reward_due(a)
    leaver = at(b, leaver)
    leaver.ask(sit={"room_id": "doudizhu-3-coins"})
    end_game()
    a.wait(2 * A_SYNC)
    assert leaver.sees(leaver.seat).coins == leaver.account().coins > 1000


def test_a_rename_reaches_a_newer_login_on_another_node(nodes):
    a, b, _ = nodes
    old, new = a.guest(), b.connect()
    new.post(login={"token": old.token})
    new.post(sit={"room_id": "bobing-1"})
    a.frozen = True
    old.post(register={"name": "Ada", "password": "correct horse"})
    b.wait(A_SYNC)
    a.thaw()
    b.wait(2 * A_SYNC)
    new.ask(say={"text": "hello"})
    assert [message.chat.name for message in new.heard if message.HasField("chat")] == ["Ada"]
    assert new.sees(new.seat).name == "Ada"
