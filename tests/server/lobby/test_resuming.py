"""Takeovers, repeated moves, and coming back after the server died."""

from copy import copy

import pytest
from msgspec.structs import replace

from teahouse_protocol import pb
from teahouse_server.app import GAMES
from teahouse_server.runtime.node import Phase
from teahouse_server.settings.default_rooms import DEFAULT_ROOMS
from teahouse_server.table import inputs, transitions
from tests.support.postgresql import on_both_databases
from tests.support.world import (
    PASS,
    Client,
    World,
    begun,
    deal,
    doudizhu,
    in_play,
    on_turn,
    play_out,
    refused,
    step,
)


def test_a_newer_login_takes_over_and_the_old_connections_late_close_changes_nothing(world):
    old, other, _ = in_play(world)
    silent = old.session
    seq = other.table.seq
    new = old.again()
    assert old.close_code == pb.CLOSE_CODE_REPLACED
    silent.receive(pb.ClientMessage(id=99, make_move=new.answer(new.hint())).SerializeToString())
    silent.closed()
    world.wait(15)
    assert (other.table.seq, other.sees(new.seat).online) == (seq, True)
    assert new.move(new.hint()).HasField("move_accepted")


def test_a_connection_that_closes_during_its_login_leaves_nothing(world):
    player, other, _ = in_play(world)
    player.drop()
    hasty = Client(world).connect()
    hasty.post(login=pb.Login(token=player.token))
    hasty.drop()
    assert player.id not in world.context.presence.online
    assert not other.sees(player.seat).online
    assert player.again().seat == player.seat


def test_nothing_that_others_can_see_takes_a_seat_over(world):
    victim, spy, _ = in_play(world)
    seat = spy.sees(victim.seat)
    assert victim.token.encode() not in b"".join(message.SerializeToString() for message in spy.heard)
    for guess in (seat.name, str(seat.account_id), spy.table.game.id, spy.table.status.seed_hash.hex(), ""):
        with refused(pb.ERROR_CODE_BAD_TOKEN):
            world.connect().log_in(token=guess)
        with refused(pb.ERROR_CODE_BAD_CREDENTIALS):
            world.connect().log_in(password=pb.Login.Password(name=seat.name, password=guess))
    with refused(pb.ERROR_CODE_NAME_TAKEN):
        world.guest(seat.name)
    with refused(pb.ERROR_CODE_NOT_YOUR_TURN):
        spy.move(victim.hint())
    assert victim.session is not None


def test_resuming_at_every_point_gives_the_view_of_a_client_that_never_left():
    steady, shaky = deal(World()), deal(World())
    while True:
        for place, player in enumerate(shaky):
            player.drop()
            shaky[place] = player.again()
        for stayed, resumed in zip(steady, shaky, strict=True):
            assert resumed.table.view == stayed.table.view
            assert resumed.table.seats == stayed.table.seats
            assert resumed.table.decision.seats == stayed.table.decision.seats
            assert resumed.table.last_result == stayed.table.last_result
        if not steady[0].table.HasField("game"):
            break
        step(steady)
        step(shaky)


@on_both_databases
@pytest.mark.parametrize("crash", [False, True])
def test_every_move_sent_again_has_one_effect_and_the_same_answer(world, crash):
    players = deal(world)
    while any(player.deciding for player in players):
        player = on_turn(players)
        move = player.answer(player.hint())
        first = player.ask(make_move=move).move_accepted
        before = player.timeless()
        if crash:
            world.restart()
        again = player.again()
        assert again.ask(make_move=move).move_accepted == first
        players = [again if each is player else each.again() if crash else each for each in players]
        assert (again.table.view, again.table.last_result) == (before.view, before.last_result)
        assert again.table.decision.id == before.decision.id
    assert not any(share.escaped for share in players[0].table.last_result.shares)
    assert not any(player.events("timed_out") for player in world.clients)
    for player in players:
        player.ask(leave=pb.Leave())
    assert again.ask(make_move=move).move_accepted == first  # with the game over and the table closed


def test_a_move_for_an_earlier_turn_is_stale_though_its_cards_are_legal(world):
    landlord, *farmers = in_play(world)
    late = landlord.answer(landlord.ask(get_hints=pb.GetHints()).hints.moves[-1])
    landlord.move(landlord.hint())
    for farmer in farmers:
        farmer.move(PASS)
    assert late.move in landlord.ask(get_hints=pb.GetHints()).hints.moves
    with refused(pb.ERROR_CODE_STALE_DECISION):
        landlord.ask(make_move=late)
    for field, value in (("table_id", 2**32 - 1), ("decision_id", 2**32 - 1)):
        move = landlord.answer(late.move)
        setattr(move, field, value)
        with refused(pb.ERROR_CODE_STALE_DECISION):
            landlord.ask(make_move=move)


def test_a_second_and_different_answer_to_an_open_decision_is_refused(world):
    player = on_turn(deal(world))
    player.move(doudizhu(grab=False))
    with refused(pb.ERROR_CODE_STALE_DECISION):
        player.move(doudizhu(grab=True))


def test_a_move_that_a_crash_caught_unsaved_was_never_announced_and_can_be_made_again(world):
    players = in_play(world)
    move, before = players[0].answer(players[0].hint()), players[1].table.view
    players[0].post(make_move=move)
    world.restart()
    landlord, follower, _ = (player.again() for player in players)
    assert follower.table.view == players[1].table.view == before
    landlord.ask(make_move=move)
    assert follower.deciding


class Variant:
    """Dou Dizhu with some of its parts replaced."""

    def __init__(self, **parts):
        self.__dict__.update(parts)

    def __getattr__(self, name):
        return getattr(GAMES["doudizhu"], name)


def broken(*_):
    raise ZeroDivisionError


def against_bots(world):
    (player,) = world.seated("doudizhu-3", 1)
    for _ in range(2):
        player.ask(add_bot=pb.AddBot(fast=True))
    player.ask(ready=pb.Ready())
    return player


def test_bots_moves_are_replayed_not_recomputed(world):
    player = against_bots(world)
    for _ in range(5):
        step([player])
    world.games = {"doudizhu": Variant(bot_move=broken)}
    world.restart()
    assert player.again().table.view == player.table.view


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE journal SET entry = x'00' WHERE seq = 9",
        "DELETE FROM journal WHERE seq = 9",
        "UPDATE journal SET entry = (SELECT entry FROM journal WHERE seq = 8) WHERE seq = 9",
        None,
    ],
)
def test_a_game_that_cannot_be_replayed_is_void(world, damage, caplog):
    players = in_play(world)
    if damage:
        world.sql(damage)
    else:
        world.games = {"doudizhu": Variant(version=GAMES["doudizhu"].version + 1)}
    world.restart()
    assert "any game at it void" in caplog.text
    players = [player.again() for player in players]
    for player in players:
        assert [result.ending for result in player.welcome.missed] == [pb.ENDING_VOID]
        player.ask(sit=pb.Sit(room_id="doudizhu-3"))
    assert world.sql("SELECT count(*) FROM transfers WHERE key LIKE 'game:%'") == [(0,)]


def test_a_table_with_an_unreadable_header_frees_its_seats():
    world = World()
    players = in_play(world)
    world.sql("UPDATE headers SET state = x'7b'")
    world.restart()
    players[0].again().ask(sit=pb.Sit(room_id="doudizhu-3"))
    assert world.context.counters.faults == 1


def test_a_game_outlives_a_change_to_its_room_and_then_its_table_closes(world):
    players = in_play(world)
    world.settings = replace(world.settings, rooms=(replace(DEFAULT_ROOMS[0], stake=5),))
    world.restart()
    players = [player.again() for player in players]
    assert max(abs(share.points) for share in play_out(players).shares) == 2
    assert {each.reason for each in players[0].events("vacated")} == {pb.SeatVacated.REASON_TABLE_CLOSED}


@pytest.mark.parametrize(
    "part", [{"start": broken}, {"bot_move": broken}, {"bot_move": lambda *_: PASS}, {"hints": broken}]
)
def test_an_exception_in_a_game_voids_that_game_and_blames_nobody(part, caplog):
    world = World(games={"doudizhu": Variant(**part)})
    player = against_bots(world)
    if "hints" in part:
        with refused(pb.ERROR_CODE_INTERNAL):
            player.hint()
    elif player.deciding:  # the bots answer after them
        step([player])
        world.wait(1.1)
    assert player.table.last_result.ending == pb.ENDING_VOID
    faults = 2 if part == {"bot_move": broken} else 1  # the easy bot is tried too
    assert (player.seat, player.account().points, world.context.counters.faults) == (1, 0, faults)
    assert "its game is void" in caplog.text
    world.restart()
    assert player.again().table.last_result == player.table.last_result


def test_records_that_the_database_rejects_cost_one_table_not_the_server():
    world = World()
    doomed, fine = in_play(world), in_play(world)
    table = doomed[0].table
    moves = [player.answer(player.hint()) for player in (doomed[0], fine[0])]
    world.sql(
        "CREATE TRIGGER poison BEFORE INSERT ON recent_entries"
        f" WHEN new.table_id = {table.table_id} AND new.account_id BEGIN SELECT RAISE(ABORT, 'no'); END"
    )
    sent = [player.post(make_move=move) for player, move in zip((doomed[0], fine[0]), moves, strict=True)]
    world.wait(0.1)
    assert sent[0] not in doomed[0].replies
    assert fine[0].replies[sent[1]].HasField("move_accepted")
    for player in doomed:
        assert player.close_code == pb.CLOSE_CODE_RELOAD
        assert [result.ending for result in player.again().welcome.missed] == [pb.ENDING_VOID]
    assert (world.audit(), world.context.counters.faults) == ([], 1)


def test_voiding_a_half_replayed_table_leaves_its_former_players_new_seats_alone(world):
    leaver = begun(world)[0]
    leaver.ask(leave={})
    leaver.ask(sit={"room_id": "doudizhu-3-coins"})
    newer = copy(GAMES["bobing"])
    newer.version += 1
    world.games = {**GAMES, "bobing": newer}
    world.restart()
    assert leaver.again().table.room.id == "doudizhu-3-coins"
    assert world.sql("SELECT account_id FROM seats") == [(leaver.id,)]


def test_a_request_sent_along_with_the_login_does_not_show_that_the_welcome_arrived(world):
    players = in_play(world)
    for player in players:
        player.drop()
    world.wait(181)
    hasty = world.connect()
    hasty.post(login={"token": players[0].token})
    hasty.ask(get_account={})
    assert len(players[0].again().welcome.missed) == 1


def test_a_table_that_fails_as_its_player_logs_in_sends_them_to_reconnect(monkeypatch):
    world = World()
    (player,) = world.seated("bobing-1", 1)
    player.drop()
    with monkeypatch.context() as patch:
        patch.setitem(transitions._TRANSITIONS, inputs.Connect, broken)
        returning = world.connect()
        returning.post(login={"token": player.token})
        world.wait()
    assert returning.close_code == pb.CLOSE_CODE_RELOAD
    assert player.again().table is None


def test_a_login_that_completes_as_the_server_stops_is_not_told_that_its_table_failed(world):
    (player,) = world.seated("bobing-1", 1)
    player.drop()
    returning = world.connect()
    returning.post(login={"token": player.token})
    world.context.node.enter(Phase.STOPPING)
    world.wait()
    assert (returning.close_code, returning.seat) == (None, 1)
