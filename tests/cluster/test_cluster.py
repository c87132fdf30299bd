"""Three real servers on one real PostgreSQL, joined in memory on one fake clock."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest
from msgspec.structs import replace
from sqlalchemy import event, text
from sqlalchemy.exc import DBAPIError, OperationalError
from twisted.internet.task import Clock

from teahouse_protocol import pb
from teahouse_server.storage import database, journal, postgresql
from teahouse_server.storage.nodes import bury_lapsed, claim_opening
from teahouse_server.storage.store import LONG_OUTAGE_S
from tests.world import ROLL, UNHURRIED, World, begun, deal, in_play, play_out, refused, step

A_BEAT = 0.3


class Node(World):
    def __init__(self, name, url, engine, clock):
        settings = replace(UNHURRIED, database=url, advertise=f"ws://{name}/ws")
        self.url = settings.advertise
        super().__init__(seed=name, settings=settings, engine=engine, clock=clock)
        self.frozen = False
        store = self.context.store
        schedule = store._schedule
        store._schedule = lambda: self.frozen or schedule()

    def freeze_past_its_lease(self):
        self.sql("UPDATE nodes SET steady_since = 0")
        self.frozen = True
        self.wait()
        self.sql("UPDATE nodes SET lease_ends = 0 WHERE url = :url", url=self.url)

    def thaw(self):
        self.frozen = False
        self.context.store._schedule()


@pytest.fixture
def nodes(shared_url):
    with ExitStack() as stack:
        clock = Clock()
        nodes = [
            Node(name, shared_url, stack.enter_context(database.for_server(shared_url)), clock)
            for name in "abc"
        ]
        yield nodes
        assert nodes[0].audit() == []
        assert [node.lobby.services.counters.faults for node in nodes] == [0, 0, 0]


def at(node, player):
    player.world = node
    return player.again()


def sent_to(client, **request):
    sent = client.post(**request)
    client.world.wait(0.05)
    error = client.replies[sent].error
    assert (error.code, client.close_code) == (pb.ERROR_CODE_REDIRECT, pb.CLOSE_CODE_REDIRECT)
    return error.url


def owner(nodes, table_id):
    (node,) = (node for node in nodes if table_id in node.lobby.floor.runners and not node.frozen)
    return node


def test_a_login_goes_to_the_node_that_has_the_seat(nodes):
    a, b, _ = nodes
    player = deal(a)[0]
    assert sent_to(b.connect(), login={"token": player.token}) == a.url
    a.wait(A_BEAT)
    assert player.session is not None


def test_an_account_has_one_connection_and_one_seat_across_nodes(nodes):
    a, b, _ = nodes
    old = a.guest()
    new = at(b, old)
    old.world = a
    with refused(pb.ERROR_CODE_NOT_LOGGED_IN):
        old.ask(sit={"room_id": "doudizhu-3", "alone": True})
    a.wait(A_BEAT)
    assert old.close_code == pb.CLOSE_CODE_REPLACED
    back = at(a, new)
    newest = at(b, back)
    b.wait(A_BEAT)
    assert (back.session, newest.session is None) == (None, False)
    assert b.sql("SELECT count(*) FROM presence") == [(1,)]


def test_players_who_wait_in_one_room_on_different_nodes_meet(nodes):
    players = [node.guest() for node in nodes]
    sent = [player.post(sit={"room_id": "doudizhu-3"}) for player in players]
    nodes[0].wait(0.1)
    (host,) = (node for node in nodes if node.lobby.floor.runners)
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
    c.wait(A_BEAT)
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
    c.wait(A_BEAT)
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
    c.wait(A_BEAT)
    with refused(pb.ERROR_CODE_PAUSED):
        second.move(ROLL)


def test_a_frozen_nodes_tables_are_adopted_and_once_thawed_it_commits_and_announces_nothing(nodes):
    a, b, _ = nodes
    players = in_play(a)
    table, move = players[0].table, players[0].answer(players[0].hint())
    a.freeze_past_its_lease()
    sent = players[0].post(make_move=move)
    assert b.connect().post(login={"token": players[0].token})
    a.wait(3 * A_BEAT)
    heir = owner(nodes, table.table_id)
    heard = [len(player.heard) for player in players]
    entries = a.sql("SELECT count(*) FROM journal")
    a.thaw()
    a.wait(3 * A_BEAT)
    assert (sent in players[0].replies, [len(player.heard) for player in players]) == (False, heard)
    assert (a.sql("SELECT count(*) FROM journal"), players[0].close_code) == (
        entries,
        pb.CLOSE_CODE_RESTARTING,
    )
    assert sent_to(a.connect(), login={"token": players[0].token}) == heir.url  # it has joined again
    resumed = [at(heir, player) for player in players]
    assert resumed[0].table.view == table.view
    resumed[0].ask(make_move=move)
    assert play_out(resumed).ending == pb.ENDING_PLAYED


def test_a_node_that_alone_is_cut_off_sends_its_players_away(nodes):
    a, b, _ = nodes
    players = in_play(a)
    table = players[0].table
    a.sql("UPDATE nodes SET steady_since = 0")
    a.broken = True
    a.wait(LONG_OUTAGE_S - 1)
    assert [player.close_code for player in players] == [None] * 3
    b.sql("UPDATE nodes SET lease_ends = 0 WHERE url = :url", url=a.url)
    a.wait(2)
    assert [player.close_code for player in players] == [pb.CLOSE_CODE_RESTARTING] * 3
    stray = a.connect()
    a.wait(LONG_OUTAGE_S)
    assert stray.close_code == pb.CLOSE_CODE_RESTARTING
    a.broken = False
    heir = owner(nodes, table.table_id)
    resumed = [at(heir, player) for player in players]
    assert resumed[0].table.view == table.view
    assert play_out(resumed).ending == pb.ENDING_PLAYED
    assert a.guest().welcome.HasField("account")  # it has joined again


def test_after_an_outage_no_node_is_buried_for_it(nodes):
    a = nodes[0]
    players = in_play(a)
    a.sql("UPDATE nodes SET steady_since = 0")
    for node in nodes:
        node.broken = True
    a.wait(10)
    nodes[1].broken = False
    nodes[1].sql("UPDATE nodes SET lease_ends = 0")
    a.wait(2)
    for node in nodes:
        node.broken = False
    a.wait(1)
    assert step(players).HasField("move_accepted")


@pytest.mark.parametrize("landed", [True, False])
def test_a_commit_whose_outcome_is_unknown_happens_exactly_once(nodes, landed):
    a = nodes[0]
    leaver, *others = in_play(a, "doudizhu-3-coins")
    newcomer = a.connect()

    @event.listens_for(a.engine, "commit", once=True)
    def lose_the_answer(connection):
        connection.connection.commit() if landed else connection.connection.rollback()
        raise OperationalError("COMMIT", None, OSError("the link broke"))

    a.context.store.next_commit = a.clock.seconds()
    sent = (
        leaver.post(leave={"accept": {"points": 2, "coins": 2}}),
        newcomer.post(login={"guest": {"name": "Ada"}}),
    )
    a.wait(0.1)
    assert a.context.store.failing and sent[0] not in leaver.replies
    a.wait(1)
    assert (leaver.account().coins, others[0].table.last_result.ending) == (998, pb.ENDING_ESCAPE)
    assert newcomer.replies[sent[1]].welcome.account.name == "Ada"
    assert a.sql("SELECT count(*) FROM results") == [(1,)]


def test_draining_a_node_hands_its_tables_over(nodes):
    a = nodes[0]
    players, admin = in_play(a), a.admin()
    admin.administer(draining=True)
    a.wait(4 * A_BEAT)
    heir = owner(nodes, players[0].table.table_id)
    assert (heir is a, players[0].close_code) == (False, pb.CLOSE_CODE_RESTARTING)
    assert sent_to(a.guest(), sit={"room_id": "bobing-1"}) != a.url
    assert play_out([at(heir, player) for player in players]).ending == pb.ENDING_PLAYED
    at(a, admin).administer(draining=False)
    a.guest().ask(sit={"room_id": "bobing-1"})


def test_a_node_frozen_amid_a_statement_for_many_rows_loses_its_locks(shared_url):
    class Freezing:
        pass

    class Dumper(psycopg.adapt.Dumper):
        def dump(self, _):
            time.sleep(1)
            return b"table_id"

    engine = postgresql.engine(f"{shared_url}?options=-c idle_in_transaction_session_timeout=300")
    rows = [{"name": "table_id"}] * 50 + [{"name": Freezing()}]
    with pytest.raises(DBAPIError) as fault, engine.begin() as connection:
        connection.connection.adapters.register_dumper(Freezing, Dumper)
        journal.new_table_id(connection)
        connection.execute(text("UPDATE counters SET value = value WHERE name = :name"), rows)
    assert fault.value.connection_invalidated
    engine.dispose()


def test_nodes_that_open_tables_and_claim_rooms_in_either_order_do_not_deadlock(nodes):
    a, b, _ = nodes

    def claim(connection, node, room_id):
        claim_opening(connection, node.lobby.floor.node_id, room_id, "public", False)

    def claim_then_open():
        with b.engine.begin() as connection:
            claim(connection, b, "doudizhu-4")
            journal.new_table_id(connection)

    with ThreadPoolExecutor() as threads:
        with a.engine.begin() as connection:
            journal.new_table_id(connection)
            other = threads.submit(claim_then_open)
            while not a.sql("SELECT 1 FROM pg_locks WHERE NOT granted"):
                time.sleep(0.01)
            claim(connection, a, "doudizhu-3")
        other.result()


def test_a_player_who_just_misses_a_table_is_still_met_from_other_nodes(nodes):
    a, b, _ = nodes
    a.seated("doudizhu-3", 2)
    a.context.usher._spare_ids.append(1000)  # as a redirected player leaves behind
    for player in (a.guest(), a.guest()):
        player.post(sit={"room_id": "doudizhu-3"})
    a.wait(A_BEAT)
    assert sent_to(b.guest(), sit={"room_id": "doudizhu-3"}) == a.url


def test_a_node_that_drained_with_no_heir_hands_over_once_there_is_one(nodes):
    a, b, c = nodes
    players = begun(a)
    for node in (c, b, a):
        node.admin().administer(draining=True)
    a.wait(4 * A_BEAT)
    assert players[0].session is not None
    b.admin().administer(draining=False)
    a.wait(4 * A_BEAT)
    assert sent_to(a.guest(), watch={"place": {"room_id": "bobing-1"}}) == b.url


def test_a_draining_node_adopts_tables_that_no_other_would(nodes):
    a, b, c = nodes
    players = in_play(a)
    for node in (c, b):
        node.admin().administer(draining=True)
    a.wait(4 * A_BEAT)
    a.freeze_past_its_lease()
    a.wait(3 * A_BEAT)
    heir = owner(nodes, players[0].table.table_id)
    assert play_out([at(heir, player) for player in players]).ending == pb.ENDING_PLAYED


def test_a_login_that_is_dropped_unanswered_leaves_the_older_connection_in_place(nodes):
    a, b, _ = nodes
    old, dropped = a.guest(), a.connect()
    dropped.post(login={"token": old.token})
    dropped.drop()
    a.wait(A_BEAT)
    old.ask(sit={"room_id": "bobing-1"})
    old.ask(leave={})
    at(b, old)
    a.wait(A_BEAT)
    assert old.close_code == pb.CLOSE_CODE_REPLACED


def test_switches_set_on_two_nodes_at_once_end_the_same_everywhere(nodes):
    a, b, _ = nodes
    first, second = a.admin(), b.admin()
    for admin, acts in ((first, ({"rewards": True}, {"paused": True})), (second, ({"paused": False},))):
        for act in acts:
            admin.post(administer={"key": str(list(act)), "place": {"room_id": "bobing-1"}, **act})
        a.wait(0.05)
    a.wait(2 * A_BEAT)
    assert [node.lobby.floor.switches["bobing-1"] for node in nodes] == [(True, False)] * 3
    assert a.sql("SELECT rewards, paused FROM switches") == [(True, False)]


def test_a_node_whose_database_has_gone_back_in_time_announces_nothing_unsaved(nodes):
    a = nodes[0]
    players = in_play(a)
    move = players[0].answer(players[0].hint())
    a.sql("UPDATE nodes SET commits = commits - 5 WHERE url = :url", url=a.url)
    sent = players[0].post(make_move=move)
    a.wait(3 * A_BEAT)
    assert (sent in players[0].replies, players[0].close_code) == (False, pb.CLOSE_CODE_RESTARTING)


def test_a_ban_and_a_grant_reach_seats_whose_node_has_died(nodes):
    a, b, _ = nodes
    (first, _, third), admin = begun(a), b.admin()
    a.frozen = True
    a.wait()
    admin.administer(grant_coins=5, player=first.welcome.account.name)
    admin.administer(ban_seconds=60, player=third.welcome.account.name)
    a.freeze_past_its_lease()
    a.wait(3 * A_BEAT)
    first = at(owner(nodes, first.table.table_id), first)
    assert (first.sees(first.seat).coins, first.sees(third.seat)) == (1005, None)


def test_a_grant_just_before_sitting_on_another_node_counts_once(nodes):
    a, b, _ = nodes
    player, admin = a.guest(), b.admin()
    admin.administer(grant_coins=5, player=player.welcome.account.name)
    player.ask(sit={"room_id": "doudizhu-3-coins"})
    a.wait(A_BEAT)
    assert player.sees(player.seat).coins == 1005


def test_a_node_that_stalled_within_its_transaction_buries_nobody(nodes):
    a = nodes[0]
    a.sql("UPDATE nodes SET steady_since = 0, lease_ends = 0")  # as its renewal, long ago now, left them
    with a.engine.begin() as connection:
        assert bury_lapsed(connection, a.lobby.floor.node_id) == []
