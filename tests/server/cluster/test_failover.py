"""Nodes that die, freeze or drain, and a database that fails them."""

import time

import psycopg
import pytest
from sqlalchemy import event, text
from sqlalchemy.exc import DBAPIError, OperationalError
from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_server.cluster.failover import remove_expired
from teahouse_server.storage import journal
from teahouse_server.storage.engine import postgresql
from teahouse_server.storage.engine.group_commit import LONG_OUTAGE_S
from tests.support.nodes import A_SYNC, at, owner, sent_to
from tests.support.world import begun, in_play, play_out, step


def test_a_frozen_nodes_tables_are_adopted_and_once_thawed_it_commits_and_announces_nothing(nodes):
    a, b, _ = nodes
    players = in_play(a)
    table, move = players[0].table, players[0].answer(players[0].hint())
    a.freeze_past_its_lease()
    sent = players[0].post(make_move=move)
    assert b.connect().post(login={"token": players[0].token})
    a.wait(3 * A_SYNC)
    successor = owner(nodes, table.table_id)
    heard = [len(player.heard) for player in players]
    entries = a.sql("SELECT count(*) FROM journal")
    a.thaw()
    a.wait(3 * A_SYNC)
    assert (sent in players[0].replies, [len(player.heard) for player in players]) == (False, heard)
    assert (a.sql("SELECT count(*) FROM journal"), players[0].close_code) == (
        entries,
        pb.CLOSE_CODE_RESTARTING,
    )
    assert sent_to(a.connect(), login={"token": players[0].token}) == successor.url  # it has joined again
    resumed = [at(successor, player) for player in players]
    assert resumed[0].table.view == table.view
    resumed[0].ask(make_move=move)
    assert play_out(resumed).ending == pb.ENDING_PLAYED


@pytest.mark.slow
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
    successor = owner(nodes, table.table_id)
    resumed = [at(successor, player) for player in players]
    assert resumed[0].table.view == table.view
    assert play_out(resumed).ending == pb.ENDING_PLAYED
    assert a.guest().welcome.HasField("account")  # it has joined again


def test_after_an_outage_no_node_is_removed_for_it(nodes):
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

    a.context.store._pace.next_commit = a.clock.seconds()
    sent = (
        leaver.post(leave={"accept": {"points": 2, "coins": 2}}),
        newcomer.post(login={"guest": {"name": "Ada"}}),
    )
    a.wait(0.1)
    assert a.context.node.storage_failing and sent[0] not in leaver.replies
    a.wait(1)
    assert (leaver.account().coins, others[0].table.last_result.ending) == (998, pb.ENDING_ESCAPE)
    assert newcomer.replies[sent[1]].welcome.account.name == "Ada"
    assert a.sql("SELECT count(*) FROM results") == [(1,)]


def test_draining_a_node_hands_its_tables_over(nodes):
    a = nodes[0]
    players, admin = in_play(a), a.admin()
    admin.administer(draining=True)
    a.wait(4 * A_SYNC)
    successor = owner(nodes, players[0].table.table_id)
    assert (successor is a, players[0].close_code) == (False, pb.CLOSE_CODE_RESTARTING)
    assert sent_to(a.guest(), sit={"room_id": "bobing-1"}) != a.url
    assert play_out([at(successor, player) for player in players]).ending == pb.ENDING_PLAYED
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


def test_a_node_that_drained_with_no_other_node_hands_over_once_there_is_one(nodes):
    a, b, c = nodes
    players = begun(a)
    for node in (c, b, a):
        node.admin().administer(draining=True)
    a.wait(4 * A_SYNC)
    assert players[0].session is not None
    b.admin().administer(draining=False)
    a.wait(4 * A_SYNC)
    assert sent_to(a.guest(), watch={"place": {"room_id": "bobing-1"}}) == b.url


def test_a_draining_node_adopts_tables_that_no_other_would(nodes):
    a, b, c = nodes
    players = in_play(a)
    for node in (c, b):
        node.admin().administer(draining=True)
    a.wait(4 * A_SYNC)
    a.freeze_past_its_lease()
    a.wait(3 * A_SYNC)
    successor = owner(nodes, players[0].table.table_id)
    assert play_out([at(successor, player) for player in players]).ending == pb.ENDING_PLAYED


def test_a_node_whose_database_has_gone_back_in_time_announces_nothing_unsaved(nodes):
    a = nodes[0]
    players = in_play(a)
    move = players[0].answer(players[0].hint())
    a.sql("UPDATE nodes SET commits = commits - 5 WHERE url = :url", url=a.url)
    sent = players[0].post(make_move=move)
    a.wait(3 * A_SYNC)
    assert (sent in players[0].replies, players[0].close_code) == (False, pb.CLOSE_CODE_RESTARTING)


def test_a_ban_and_a_grant_reach_seats_whose_node_has_died(nodes):
    a, b, _ = nodes
    (first, _, third), admin = begun(a), b.admin()
    a.frozen = True
    a.wait()
    admin.administer(grant_coins=5, player=first.welcome.account.name)
    admin.administer(ban_seconds=60, player=third.welcome.account.name)
    a.freeze_past_its_lease()
    a.wait(3 * A_SYNC)
    first = at(owner(nodes, first.table.table_id), first)
    assert (first.sees(first.seat).coins, first.sees(third.seat)) == (1005, None)


def test_a_node_that_stalled_within_its_transaction_removes_nobody(nodes):
    a = nodes[0]
    a.sql("UPDATE nodes SET steady_since = 0, lease_ends = 0")  # as its renewal, long ago now, left them
    with a.engine.begin() as connection:
        assert remove_expired(connection, a.context.node.id) == []


@pytest.mark.slow
@pytest.mark.parametrize("late_answer", ["stored", "failed"])
def test_a_commit_that_is_never_answered_is_abandoned_and_a_late_answer_announces_nothing(nodes, late_answer):
    a = nodes[0]
    players, store = in_play(a), a.context.store
    move, first_id = players[0].answer(players[0].hint()), a.context.node.id
    execute, stuck, writes = store._execute, Deferred(), []
    store._execute = lambda write: writes.append(write()) or stuck
    sent = players[0].post(make_move=move)
    a.wait(LONG_OUTAGE_S - 0.5)
    assert [player.close_code for player in players] == [None] * 3
    a.wait(1)
    assert [player.close_code for player in players] == [pb.CLOSE_CODE_RESTARTING] * 3
    stray = a.connect()
    a.wait(LONG_OUTAGE_S)
    assert (stray.close_code, writes) == (pb.CLOSE_CODE_RESTARTING, [[]])
    store._execute, announced = execute, sum(a.context.counters.move_latency.counts)
    stuck.callback([]) if late_answer == "stored" else stuck.errback(OperationalError("", None, OSError()))
    assert a.context.node.storage_failing
    a.sql("DELETE FROM nodes WHERE id = :id", id=first_id)
    a.wait(2)
    assert (sent in players[0].replies, sum(a.context.counters.move_latency.counts)) == (False, announced)
    assert a.context.node.id > first_id
    resumed = [at(owner(nodes, move.table_id), player) for player in players]
    assert resumed[0].ask(make_move=move).HasField("move_accepted")


def test_a_node_that_reconnects_while_the_database_is_read_only_recovers(nodes, shared_url):
    a = nodes[0]
    players, name = in_play(a), shared_url.rpartition("/")[2]
    with psycopg.connect(shared_url, autocommit=True) as operator:
        operator.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        operator.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid != pg_backend_pid()"
        )
        a.wait(3)
        assert a.context.node.storage_failing
        operator.execute(f"ALTER DATABASE {name} RESET default_transaction_read_only")
    a.wait(1)
    assert [node.context.node.storage_failing for node in nodes] == [False] * 3
    assert step(players).HasField("move_accepted")
