"""A game that starts on command and outlives its leavers, at the shared table."""

import pytest

from teahouse_client import verify
from teahouse_protocol import pb
from teahouse_server.settings.rooms import PARTY_POLICIES
from teahouse_server.table.room import Room
from tests.support.world import ROLL, World, begun, deal, on_turn, play_out, refused, step

PRICES = {"yixiu": 1, "erju": 2, "sijin": 4, "sanhong": 8, "duitang": 16, "zhuangyuan": 32}
ROOM = "bobing-1"


def hall(**settings):
    return World(Room(ROOM, "bobing", 4, single_table=True, **settings))


def standing(viewer, seat):
    return next(player for player in viewer.table.view.bobing.players if player.seat == seat)


def worth(player):
    return sum(price * getattr(player.cakes, cake) for cake, price in PRICES.items())


def roll_slowly(world, players, seconds):
    for _ in range(seconds):
        world.wait(1)
        if player := next((each for each in players if each.deciding), None):
            player.post(make_move=player.answer(ROLL))


def test_beginning(world):
    (first,) = world.seated(ROOM, 1)
    with refused(pb.ERROR_CODE_TOO_FEW_PLAYERS):
        first.ask(begin=pb.Begin())
    world.guest().ask(sit=pb.Sit(room_id=ROOM))
    world.wait(100)
    with refused(pb.ERROR_CODE_STALE_SEED):
        first.ask(begin=pb.Begin(seed_hash=b"old"))
    first.ask(begin=pb.Begin(seed_hash=first.table.status.seed_hash))
    with refused(pb.ERROR_CODE_GAME_IN_PROGRESS):
        world.guest().ask(sit=pb.Sit(room_id=ROOM))
    with refused(pb.ERROR_CODE_STARTS_WHEN_READY):
        world.seated("doudizhu-3", 1)[0].ask(begin=pb.Begin())


def test_a_room_has_one_table(world):
    world.seated(ROOM, 12)
    with refused(pb.ERROR_CODE_TABLE_FULL):
        world.guest().ask(sit=pb.Sit(room_id=ROOM))


def test_the_table_resets_and_keeps_the_joining_order(world):
    players = world.seated(ROOM, 3)
    players[0].ask(leave=pb.Leave())
    players[0].ask(sit=pb.Sit(room_id=ROOM))
    for _ in range(2):
        players[1].ask(begin=pb.Begin())
        assert [player.seat for player in players[1].table.view.bobing.players] == [2, 3, 1]
        result = play_out(players)
        assert (result.ending, result.rewarded) == (pb.ENDING_PLAYED, False)
    assert [player.account().coins for player in players] == [1000] * 3


def test_rewards_are_paid_through_the_ledger_and_touch_no_points(world):
    world.admin().administer(rewards=True)
    players = sorted(begun(world), key=lambda player: player.seat)
    result = play_out(players)
    earned = [worth(player) for player in result.view.bobing.players]
    assert sum(earned) == 192
    assert [(each.account().coins - 1000, each.account().points) for each in players] == [
        (n, 0) for n in earned
    ]


@pytest.mark.parametrize("switches", [(False, True), (True, False, True)])
def test_rewards_must_be_on_from_beginning_to_end(world, switches):
    admin = world.admin()
    admin.administer(ROOM, rewards=switches[0])
    players = begun(world)
    for on in switches[1:]:
        admin.administer(ROOM, rewards=on)
    assert not players[0].table.status.rewards
    assert not any(share.coins for share in play_out(players).shares)
    assert players[0].table.status.rewards


def test_bots_play_only_without_rewards(world):
    (player,) = world.seated(ROOM, 1)
    player.ask(add_bot=pb.AddBot(fast=True))
    player.ask(begin=pb.Begin())
    world.admin().administer(rewards=True)
    assert not play_out([player]).rewarded
    assert len(player.table.seats) == 1
    with refused(pb.ERROR_CODE_BOTS_NOT_ALLOWED):
        player.ask(add_bot=pb.AddBot())


def test_leaving_on_ones_turn_is_free_but_bars_other_rooms_until_a_rewarded_game_ends(world):
    world.admin().administer(rewards=True)
    leaver, *others = players = begun(world)
    for _ in range(15):
        step(players)
    earned = worth(standing(leaver, leaver.seat))
    assert leaver.ask(leave=pb.Leave()).HasField("done")
    world.restart()
    leaver, *others = (player.again() for player in players)
    with refused(pb.ERROR_CODE_OUT_OF_GAME):
        leaver.ask(sit=pb.Sit(room_id="bobing-2"))
    leaver.ask(sit=pb.Sit(room_id="doudizhu-3"))
    play_out(others)
    assert leaver.sees(1).coins == leaver.account().coins == 1000 + earned > 1000
    leaver.ask(leave=pb.Leave())
    leaver.ask(sit=pb.Sit(room_id="bobing-2"))


def test_quitting_out_of_turn_is_quoted_forfeits_the_rewards_and_the_game_goes_on(world):
    world.admin().administer(rewards=True)
    first, quitter, last = players = begun(world)
    for _ in range(15):
        step(players)
    seat, earned = quitter.seat, worth(standing(quitter, quitter.seat))
    assert quitter.escape() == pb.Quote(coins=earned)
    share = play_out([first, last]).shares[seat - 1]
    assert (share.escaped, share.coins, earned > 0) == (True, 0, True)
    assert quitter.ask(get_profile=pb.GetProfile()).profile.tallies["bobing.escapes"] == 1


def test_a_late_joiner_sits_last_and_a_leaver_cannot_return():
    world = hall(late_join=True)
    leaver, *others = begun(world)
    leaver.ask(leave=pb.Leave())
    with refused(pb.ERROR_CODE_OUT_OF_GAME):
        leaver.ask(sit=pb.Sit(room_id=ROOM))
    late = world.guest()
    late.ask(sit=pb.Sit(room_id=ROOM))
    assert (late.seat, late.table.view.bobing.players[-1].seat) == (4, 4)
    assert (late.table.view, late.table.game) == (others[0].table.view, others[0].table.game)
    assert len(play_out([*others, late]).shares) == 4
    world.admin().administer(rewards=True)
    late.ask(begin=pb.Begin())
    with refused(pb.ERROR_CODE_GAME_IN_PROGRESS):
        leaver.ask(sit=pb.Sit(room_id=ROOM))


def test_two_timeouts_skip_and_the_third_is_an_escape(world):
    idler, *others = begun(world)
    seat = idler.seat
    roll_slowly(world, others, 100)
    deeds = [deed.WhichOneof("what") for deed in others[0].table.view.bobing.history if deed.seat == seat]
    assert deeds == ["skipped", "skipped", "went_out"]
    assert (standing(others[0], seat).out, idler.seat) == (pb.Bobing.OUT_ESCAPED, 0)


@pytest.mark.parametrize(("restart", "out"), [(False, pb.Bobing.OUT_ESCAPED), (True, pb.Bobing.OUT_CUT_OFF)])
def test_an_offline_player_is_skipped_and_then_out(world, restart, out):
    gone, other = begun(world, seats=2)
    if restart:
        world.restart()
        other = other.again()
        world.wait(30)
    else:
        gone.drop()
    for _ in range(9):
        world.wait(19.9)
        other.move(ROLL)
    assert {
        deed.WhichOneof("what") for deed in other.table.view.bobing.history if deed.seat == gone.seat
    } == {"skipped"}
    world.wait(1)
    assert (standing(other, gone.seat).out, other.sees(gone.seat), other.events("timed_out")) == (
        out,
        None,
        [],
    )
    assert play_out([other]).shares[gone.seat - 1].escaped != restart


def test_a_game_that_everyone_deserts_ends_as_if_stopped(world):
    players = begun(world)
    for player in players:
        player.drop()
    world.wait(181)
    (result,) = players[0].again().welcome.missed
    assert (result.ending, any(share.escaped for share in result.shares)) == (pb.ENDING_STOPPED, False)


def test_between_games_an_offline_player_is_unseated_after_the_grace_period(world):
    gone, other = world.seated(ROOM, 2)
    gone.drop()
    world.wait(179)
    assert other.sees(1)
    world.wait(1)
    assert other.sees(1) is None


def test_the_trustee_rolls(world):
    first, second, _ = begun(world)
    first.ask(set_trustee=pb.SetTrustee(on=True))
    world.wait(1)
    assert second.table.view.bobing.history[0].HasField("rolled")


def test_at_a_party_only_an_admin_begins_and_nobody_escapes_or_misses_a_roll():
    world = hall(policies=PARTY_POLICIES)
    idler, gone, quitter = world.seated(ROOM, 3)
    with refused(pb.ERROR_CODE_NOT_ADMIN):
        idler.ask(begin=pb.Begin())
    world.admin().administer(begin=True)
    gone.drop()
    if quitter.deciding:
        quitter.move(ROLL)
    assert quitter.ask(leave=pb.Leave()).HasField("done")
    world.wait(20_000)
    result = idler.table.last_result
    assert (result.ending, any(share.escaped for share in result.shares)) == (pb.ENDING_PLAYED, False)
    assert not any(deed.skipped for deed in result.view.bobing.history)
    assert result.view.bobing.players[1].out == pb.Bobing.OUT_UNSPECIFIED


def test_every_roll_survives_a_crash_and_has_one_effect(world):
    players = begun(world)
    for _ in range(12):
        roller = on_turn(players)
        move = roller.answer(ROLL)
        answer = roller.ask(make_move=move).move_accepted
        world.restart()
        players = [player.again() for player in players]
        again = next(player for player in players if player.seat == roller.seat)
        assert (again.ask(make_move=move).move_accepted, again.table.view) == (answer, roller.table.view)


def test_anyone_can_look_and_sees_no_cards(world):
    players, onlooker = deal(world), world.guest()
    table = onlooker.ask(look=pb.Look(place={"table_id": players[0].table.table_id})).table
    assert (table.your_seat, [len(hand.cards) for hand in table.view.doudizhu.hands]) == (0, [0, 0, 0])
    with refused(pb.ERROR_CODE_NO_SUCH_TABLE):
        onlooker.ask(look=pb.Look(place={"room_id": ROOM}))
    rollers = begun(world)
    assert onlooker.ask(look=pb.Look(place={"room_id": ROOM})).table.view == rollers[0].table.view


def test_a_bot_gives_its_seat_up_to_a_person():
    world = hall(bots=True)
    (idler,) = world.seated(ROOM, 1)
    for _ in range(3):
        idler.ask(add_bot={})
    world.guest().ask(sit={"room_id": ROOM})
    assert [bool(seat.bot) for seat in idler.table.seats] == [False, True, True, False]


def test_looking_in_for_an_instant_cannot_hold_a_room_for_ever(world):
    player, other = begun(world, seats=2)
    other.escape()
    for _ in range(4):
        player.drop()
        world.wait(179)
        player = player.again()
    assert not player.table.HasField("game")


def test_an_escape_from_a_game_that_goes_on_is_told_at_the_next_login(world):
    gone, other = begun(world, seats=2)
    gone.drop()
    for _ in range(10):
        world.wait(19)
        other.move(ROLL)
    back = gone.again()
    assert (back.welcome.escaped_from, back.welcome.missed) == (other.table.game.id, [])
    back.account()
    assert gone.again().welcome.escaped_from == ""


def test_twenty_play_a_final_that_survives_a_crash():
    options = {"final": 1, "count_zhuangyuan": 3}
    world = World(Room(ROOM, "bobing", 20, single_table=True, options=options))
    players = begun(world, seats=20)
    step(players)
    world.restart()
    players = [player.again() for player in players]
    result = play_out(players)
    view = result.view.bobing
    assert (result.ending, len(view.history) % 20) == (pb.ENDING_PLAYED, 0)
    assert {player.seat: worth(player) for player in view.players if worth(player)} == {view.leader: 3 * 32}
    winner = next(player for player in players if player.table.your_seat == view.leader)
    assert winner.ask(get_profile={}).profile.tallies["bobing.zhuangyuan"] == 1
    assert verify(result).consistent


def test_a_skip_can_end_a_final():
    world = hall(options={"final": 1})
    players, admin = begun(world), world.admin()
    while not players[0].table.view.bobing.leader:
        if players[0].deciding:
            players[0].move(ROLL)
        else:
            admin.administer(ROOM, skip={})
    for _ in players[1:]:
        admin.administer(ROOM, skip={})
    result = players[0].table.last_result
    assert (result.ending, result.view.bobing.leader) == (pb.ENDING_PLAYED, players[0].table.your_seat)
