"""Takeover and recovery, through real sockets and a real killed process."""

import socket

import pytest
from websockets.exceptions import ConnectionClosed

from teahouse_protocol import pb
from tests.support.real.processes import Server, wait_for
from tests.support.real.raw import dealt, on_turn


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as server:
        yield server
        assert server.audit().returncode == 0
        assert "Traceback" not in server.log.read_text()


def close_code(player):
    with pytest.raises(ConnectionClosed) as closed:
        player.until(lambda _: False)
    return closed.value.rcvd.code


@pytest.mark.slow
def test_a_takeover_succeeds_at_once_and_nobody_sees_the_player_go_offline(server):
    old, watcher, _ = dealt(server)
    seq = watcher.table.seq
    second = old.again()
    assert close_code(old) == pb.CLOSE_CODE_REPLACED
    with second.socket.protocol_mutex:  # frozen: it reads nothing and answers no close frame
        third = second.again()
        second.socket.socket.shutdown(socket.SHUT_RDWR)
    assert third.table.view == old.table.view
    third.ask(get_account={})
    watcher.ask(get_snapshot={})
    assert watcher.table.seq == seq
    assert all(seat.online for seat in watcher.table.seats)


def test_acknowledged_moves_survive_kill_9_and_are_answered_alike_when_sent_again(server):
    players = dealt(server, "doudizhu-3-coins")
    moves = 0
    while mover := on_turn(players):
        move = mover.next_move()
        answer = mover.ask(make_move=move).move_accepted
        moves += 1
        # A start takes a second, so only the first, the last and some between; in memory, every one.
        if moves <= 4 or moves % 25 == 0 or not mover.table.HasField("game"):
            server.kill()
            server.start()
            players = [player.again() for player in players]
            again = players[mover.table.your_seat - 1]
            assert again.ask(make_move=move).move_accepted == answer
            assert (again.table.view, again.table.last_result) == (mover.table.view, mover.table.last_result)
    result = players[0].table.last_result
    assert (result.ending, len(result.view.doudizhu.history)) == (pb.ENDING_PLAYED, moves)
    assert [player.welcome.account.coins - 1000 for player in players] == [
        each.coins for each in result.shares
    ]


@pytest.mark.slow
def test_sigterm_stops_cleanly_and_the_game_resumes(server):
    players = dealt(server)
    assert server.stop() == 0
    assert not server.database.with_suffix(".db-wal").exists()  # the one file holds everything
    assert [close_code(player) for player in players] == [pb.CLOSE_CODE_RESTARTING] * 3
    server.start()
    back = players[0].again()
    assert (back.table.view, back.table.status.pause) == (players[0].table.view, pb.PAUSE_RECOVERY)


@pytest.mark.slow
def test_a_locked_database_holds_play_until_it_is_free(server):
    mover = on_turn(dealt(server))
    move = mover.next_move()
    with server.locked_out():
        sent = mover.post(make_move=move)
        assert mover.read() == pb.ServerMessage(server_status={"storage_failing": True})
        wait_for(lambda: "database is locked" in server.log.read_text())
    assert mover.read() == pb.ServerMessage(server_status={})
    reply = mover.read().reply
    assert (reply.id, reply.WhichOneof("result")) == (sent, "move_accepted")
