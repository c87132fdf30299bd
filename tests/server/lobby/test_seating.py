import pytest

from teahouse_protocol import pb
from teahouse_server.settings.schema import Mode
from teahouse_server.table.room import Room, Stakes
from tests.support.world import World, deal, in_play, play_out, refused, step

OFFLINE, SHORT = pb.SeatVacated.REASON_OFFLINE, pb.SeatVacated.REASON_SHORT_OF_COINS


def assert_nothing_is_left(world):
    world.wait(1000)
    context = world.context
    assert (context.tables.runners, context.presence.seats, world.clock.getDelayedCalls()) == ({}, {}, [])
    assert world.sql("SELECT * FROM seats") == world.sql("SELECT * FROM tables WHERE closed_at IS NULL") == []


def test_players_who_arrive_together_fill_tables(world):
    players = [world.guest() for _ in range(400)]
    for player in players:
        player.post(sit=pb.Sit(room_id="doudizhu-3"))
    world.wait(0.1)
    assert (
        sorted(len(runner.table.state.seats) for runner in world.context.tables.runners.values())
        == [1] + [3] * 133
    )
    entry = players[0].ask(list_rooms=pb.ListRooms()).room_list.rooms[0]
    assert (entry.room.id, entry.tables, entry.players) == ("doudizhu-3", 134, 400)


def test_seating_refusals(world):
    players = world.seated("doudizhu-3-coins", 3)
    late = world.guest()
    for client, request, code in [
        (late, {"sit": pb.Sit(room_id="nowhere")}, pb.ERROR_CODE_NO_SUCH_ROOM),
        (late, {"sit": pb.Sit(table_id=999)}, pb.ERROR_CODE_NO_SUCH_TABLE),
        (late, {"sit": pb.Sit()}, pb.ERROR_CODE_INVALID_ARGUMENT),
        (late, {"sit": pb.Sit(table_id=players[0].table.table_id)}, pb.ERROR_CODE_TABLE_FULL),
        (late, {"ready": pb.Ready()}, pb.ERROR_CODE_NOT_SEATED),
        (players[0], {"sit": pb.Sit(room_id="doudizhu-4")}, pb.ERROR_CODE_ALREADY_SEATED),
        (players[0], {"add_bot": pb.AddBot()}, pb.ERROR_CODE_BOTS_NOT_ALLOWED),
        (players[0], {"remove_bot": pb.RemoveBot(seat=2)}, pb.ERROR_CODE_NO_SUCH_SEAT),
        (players[0], {"get_hints": pb.GetHints()}, pb.ERROR_CODE_NO_GAME),
    ]:
        with refused(code):
            client.ask(**request)
    assert len(world.sql("SELECT * FROM seats")) == 3


def test_the_database_allows_one_seat_whatever_the_lobby_believes(world):
    (player,) = world.seated("doudizhu-3", 1)
    other = world.guest()
    world.sql(
        "INSERT INTO seats (account_id, table_id) VALUES (:account, :table)",
        account=other.id,
        table=player.table.table_id,
    )
    with refused(pb.ERROR_CODE_ALREADY_SEATED):
        other.ask(sit=pb.Sit(room_id="doudizhu-4"))


def test_requests_sent_without_waiting_are_taken_in_order(world):
    client = world.connect()
    client.post(login=pb.Login(guest={}))
    client.post(sit=pb.Sit(room_id="doudizhu-3"))
    client.post(ready=pb.Ready())
    world.wait(0.1)
    assert client.sees(1).ready


def test_a_coin_room_wants_the_largest_possible_loss():
    world = World(
        Room("rich", "doudizhu", 3, stake=83, stakes=Stakes.COINS),
        Room("richer", "doudizhu", 3, stake=84, stakes=Stakes.COINS),
    )
    with refused(pb.ERROR_CODE_NOT_ENOUGH_COINS) as refusal:
        world.guest().ask(sit=pb.Sit(room_id="richer"))
    assert refusal.value.message == "This room needs 1008 coins, and you have 1000."
    players = deal(world, "rich")
    losers = {share.seat for share in play_out(players).shares if not share.won}
    with refused(pb.ERROR_CODE_NOT_ENOUGH_COINS):
        players[min(losers) - 1].ask(ready=pb.Ready())
    world.wait(30)
    winner = next(player for player in players if player.seat)
    assert {(each.seat, each.reason) for each in winner.events("vacated")} == {
        (seat, SHORT) for seat in losers
    }
    assert not winner.table.HasField("game")


def test_players_are_made_ready_after_thirty_seconds(world):
    players = world.seated("doudizhu-3", 3)
    world.wait(29.8)
    assert not any(seat.ready for seat in players[0].table.seats)
    world.wait(0.3)
    assert players[0].table.HasField("game")


def test_an_offline_player_is_never_dealt_in_and_is_unseated_at_no_cost(world):
    gone, *others = world.seated("doudizhu-3", 3)
    gone.ask(ready=pb.Ready())
    gone.drop()
    for player in others:
        player.ask(ready=pb.Ready())
    world.wait(30)
    assert others[0].events("vacated") == [pb.SeatVacated(seat=1, reason=OFFLINE)]
    assert others[0].events("game") == []
    back = gone.again()
    assert (back.table, back.welcome.account.points) == (None, 0)


def test_joining_and_dying_three_times_holds_one_seat_freed_on_time(world):
    (player,) = world.seated("doudizhu-3", 1)
    for _ in range(3):
        player.drop()
        world.wait(5)
        player = player.again()
        with refused(pb.ERROR_CODE_ALREADY_SEATED):
            player.ask(sit=pb.Sit(room_id="doudizhu-3"))
    player.drop()
    world.wait(29)
    assert len(world.sql("SELECT * FROM seats")) == 1
    world.wait(1)
    assert world.sql("SELECT * FROM seats") == []
    assert_nothing_is_left(world)


def test_a_connection_that_closes_while_sitting_down_leaves_nothing(world):
    player = world.guest()
    player.post(sit=pb.Sit(room_id="doudizhu-3"))
    player.drop()
    assert_nothing_is_left(world)


def test_a_claim_left_by_a_crash_is_freed(world):
    (first,) = world.seated("doudizhu-3", 1)
    second = world.guest()
    second.post(sit=pb.Sit(room_id="doudizhu-3"))
    world.commit_once()
    assert len(world.sql("SELECT * FROM seats")) == 2
    world.restart()
    second = second.again()
    second.ask(sit=pb.Sit(room_id="doudizhu-3"))
    assert second.table.table_id == first.table.table_id


@pytest.mark.parametrize("seat", [1, 2, 3])
@pytest.mark.parametrize("steps", [None, 0, 1, 2, 3, 4])
@pytest.mark.parametrize("how", ["quit", "drop"])
def test_each_seat_leaves_in_each_phase_and_nothing_is_left_behind(world, seat, steps, how):
    players = world.seated("doudizhu-3", 3) if steps is None else deal(world)
    for _ in range(steps or 0):
        step(players)
    leaver = players.pop(seat - 1)
    if how == "drop":
        leaver.drop()
    elif steps is None:
        leaver.ask(leave=pb.Leave())
    else:
        leaver.escape()
    world.wait(400)
    stayer = next(player for player in players if player.seat)
    assert stayer.sees(seat) is None
    assert not stayer.table.HasField("game")
    for player in players:
        if player.seat:
            player.ask(leave=pb.Leave())
    assert_nothing_is_left(world)


def test_bots_go_with_the_last_person(world):
    (player,) = world.seated("doudizhu-3", 1)
    player.ask(add_bot=pb.AddBot())
    player.ask(add_bot=pb.AddBot())
    with refused(pb.ERROR_CODE_TABLE_FULL):
        player.ask(add_bot=pb.AddBot())
    player.ask(remove_bot=pb.RemoveBot(seat=2))
    assert [seat.number for seat in player.table.seats] == [1, 3]
    player.ask(leave=pb.Leave())
    assert_nothing_is_left(world)


def test_a_free_seat_is_filled_after_an_escape(world):
    escaper, *others = in_play(world)
    escaper.escape()
    newcomer = world.guest()
    newcomer.ask(sit=pb.Sit(room_id="doudizhu-3"))
    for player in (*others, newcomer):
        player.ask(ready=pb.Ready())
    assert newcomer.table.game.id == f"{others[0].table.table_id}-2"


@pytest.mark.parametrize("local", [True, False])
def test_only_a_local_server_drops_the_turn_clock(local):
    world = World(mode=Mode(local=local))
    player = world.guest()
    player.ask(sit=pb.Sit(room_id="doudizhu-3", untimed=True))
    for _ in range(2):
        player.ask(add_bot=pb.AddBot())
    player.ask(ready=pb.Ready())
    assert player.table.decision.HasField("remaining_ms") != local
    world.wait(1000)
    assert player.table.HasField("game") == local
