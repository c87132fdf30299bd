import pytest
from msgspec.structs import replace

from teahouse_protocol import pb
from teahouse_server.moderation import act_log, roles
from teahouse_server.runtime.node import Phase
from teahouse_server.settings.default_rooms import DEFAULT_ROOMS
from tests.support.world import ROLL, begun, deal, in_play, play_out, refused

ROOM = "bobing-1"


@pytest.mark.parametrize(
    "act", [field.name for field in pb.Administer.DESCRIPTOR.oneofs_by_name["act"].fields]
)
def test_anyone_else_gets_a_permission_error(world, act):
    player = begun(world)[0]
    request = pb.Administer(key="k", place={"room_id": ROOM})
    if request.DESCRIPTOR.fields_by_name[act].message_type:
        getattr(request, act).SetInParent()
    else:
        setattr(request, act, type(getattr(request, act))(1))
    seq = player.table.seq
    with refused(pb.ERROR_CODE_NOT_ADMIN):
        player.ask(administer=request)
    assert (player.table.seq, world.sql("SELECT * FROM admin_acts")) == (seq, [])


def test_the_role_is_granted_and_revoked_while_its_holder_is_online_and_every_act_is_recorded(world):
    ada = world.guest("Ada")
    for granted in (True, False):
        with world.engine.begin() as connection:
            roles.set_role(connection, "ada", granted, 0)
        if granted:
            ada.administer(ROOM, rewards=True)
    for request in (
        {"administer": pb.Administer(key="k", paused=True)},
        {"get_overview": {"game": "bobing"}},
    ):
        with refused(pb.ERROR_CODE_NOT_ADMIN):
            ada.ask(**request)
    with world.engine.begin() as connection:
        assert [(each.admin, act_log.in_words(each.act)) for each in act_log.entries(connection)] == [
            (None, "grant admin: Ada"),
            ("Ada", "turned rewards on in bobing-1"),
            (None, "revoke admin: Ada"),
        ]


def test_a_skip_sent_twice_skips_once_even_across_a_restart(world):
    admin, (_, second, _) = world.admin(), begun(world)
    skip = pb.Administer(key="once", place={"room_id": ROOM}, skip={})
    admin.ask(administer=skip)
    world.restart()
    admin.again().ask(administer=skip)
    assert second.again().deciding


def test_putting_out_works_for_any_seat_and_then_takes_the_seat(world):
    admin, (first, second, third) = world.admin(), begun(world)
    admin.administer(ROOM, put_out=second.seat)
    first.move(ROLL)
    assert third.deciding
    assert second.table.view.bobing.players[second.seat - 1].out == pb.Bobing.OUT_KICKED
    admin.administer(ROOM, put_out=second.seat)
    assert second.events("vacated")[-1].reason == pb.SeatVacated.REASON_KICKED
    with refused(pb.ERROR_CODE_NO_SUCH_SEAT):
        admin.administer(ROOM, put_out=9)
    admin.administer(ROOM, stop=True)
    assert first.table.last_result.ending == pb.ENDING_STOPPED
    assert not any(share.escaped for share in first.table.last_result.shares)
    with refused(pb.ERROR_CODE_NO_GAME):
        admin.administer(ROOM, stop=True)
    assert len(world.sql("SELECT * FROM admin_acts")) == 3


def test_the_record_names_whom_an_act_befell(world):
    admin, (first, *_) = world.admin(), begun(world)
    admin.administer("bobing-1", put_out=first.seat)
    assert world.logged_acts() == [(f"put out {name(first)} at table 1 (bobing-1, game 1-1)", first.id)]


def test_a_pause_covers_every_room_new_tables_too_and_outlasts_a_restart(world):
    admin, rollers, dealt = world.admin(), begun(world), deal(world)
    admin.administer(paused=True)
    world.restart()
    world.wait(1000)
    players = [rollers[0].again(), dealt[0].again(), *world.seated("bobing-2", 2)]
    assert {player.table.status.pause for player in players} == {pb.PAUSE_ADMIN}
    with refused(pb.ERROR_CODE_PAUSED):
        players[2].ask(begin=pb.Begin())
    admin.again().administer(paused=False)
    assert [player.table.status.pause for player in players] == [pb.PAUSE_RECOVERY] * 2 + [0] * 2


def test_the_overview_shows_each_table_in_pages(world):
    admin = world.admin()
    tables = [begun(world, f"bobing-{number}")[0].table for number in (1, 2, 3)]
    deal(world)
    first = admin.ask(get_overview={"game": "bobing", "page": {"size": 2}}).overview
    second = admin.ask(get_overview={"game": "bobing", "page": {"cursor": first.next}}).overview
    assert [each.view for each in (*first.tables, *second.tables)] == [table.view for table in tables]
    assert second.next == ""


def test_who_is_online(world):
    admin, (player,) = world.admin(), world.seated(ROOM, 1)
    deal(world)
    online = admin.ask(list_online={"page": {"size": 2}}).online
    assert (online.total, online.games, online.players[1].room_id, online.next) == (5, 1, ROOM, "2")
    with refused(pb.ERROR_CODE_NOT_ADMIN):
        player.ask(list_online={})


def name(client):
    return client.welcome.account.name


def test_a_kicked_player_keeps_their_seat_and_may_return(world):
    admin, player = world.admin(), in_play(world)[0]
    admin.administer(kick=True, player=name(player))
    assert player.close_code == pb.CLOSE_CODE_KICKED
    for who in (name(player), "nobody"):
        with refused(pb.ERROR_CODE_NOT_FOUND):
            admin.administer(kick=True, player=who)
    assert player.again().seat == player.seat


@pytest.mark.parametrize("lifted", [True, False])
def test_a_mute_lasts_until_it_is_lifted_or_runs_out(world, lifted):
    admin, (player,) = world.admin(), world.seated(ROOM, 1)
    admin.administer(mute_seconds=600, player=name(player))
    for request in ({"say": {"text": "hi"}}, {"write_post": {"key": "k", "text": "hi"}}):
        with refused(pb.ERROR_CODE_MUTED):
            player.ask(**request)
        player = player.again()
    if lifted:
        admin.administer(mute_seconds=0, player=name(player))
    else:
        world.epoch += 600
    player.ask(say={"text": "hi"})


def test_a_ban_takes_the_connection_and_the_seat_at_no_cost_until_it_is_lifted(world):
    admin, (player, other, _) = world.admin(), in_play(world)
    seat = player.seat
    admin.administer(ban_seconds=2**32 - 1, player=name(player))
    assert (player.close_code, other.sees(seat), other.table.last_result.ending) == (
        pb.CLOSE_CODE_BANNED,
        None,
        pb.ENDING_VOID,
    )
    with refused(pb.ERROR_CODE_BANNED):
        player.again()
    with refused(pb.ERROR_CODE_INVALID_ARGUMENT):
        admin.administer(ban_seconds=1, player=name(admin))
    admin.administer(ban_seconds=0, player=name(player))
    assert player.again().welcome.account.points == 0


def test_a_grant_happens_once_and_can_be_taken_back(world):
    admin, (player,) = world.admin(), world.seated("doudizhu-3-coins", 1)
    for _ in range(2):
        admin.ask(administer={"key": "gift", "player": name(player), "grant_coins": 500})
    assert player.sees(1).coins == player.account().coins == 1500
    with refused(pb.ERROR_CODE_ALREADY_SEATED):
        admin.administer(grant_coins=-500, player=name(player))
    player.ask(leave={})
    with refused(pb.ERROR_CODE_NOT_ENOUGH_COINS):
        admin.administer(grant_coins=-1501, player=name(player))
    admin.administer(grant_coins=-500, player=name(player))
    entries = player.ask(read_ledger={}).ledger.entries
    assert [(entry.reason, entry.coins) for entry in entries[:2]] == [
        (pb.Ledger.REASON_GRANT, n) for n in (-500, 500)
    ]


def test_announcing_voiding_and_restoring_a_post(world):
    admin, player = world.admin(), begun(world)[0]
    admin.administer(announce="十点维护")
    assert player.heard[-1].announcement == pb.Announcement(admin=name(admin), text="十点维护")
    admin.administer(ROOM, void_game=True)
    assert player.table.last_result.ending == pb.ENDING_VOID
    posted = player.ask(write_post={"key": "k", "text": "hi"}).board
    admin.administer(remove_post=1)
    admin.administer(restore_post=1)
    assert player.ask(read_board={}).board == posted


def test_a_drain_lets_games_finish_and_players_resume_but_begins_none(world):
    admin, players, rollers = world.admin(), in_play(world), world.seated(ROOM, 2)
    admin.administer(draining=True)
    assert players[1].heard[-1].server_status.draining
    players[0] = players[0].again()
    assert players[0].heard[0].greeting.status.draining
    for client, request in ((admin, {"sit": {"room_id": "doudizhu-3"}}), (rollers[0], {"begin": {}})):
        with refused(pb.ERROR_CODE_DRAINING):
            client.ask(**request)
    play_out(players)
    world.wait(100)
    assert admin.ask(list_online={}).online.games == 0
    admin.administer(draining=False)
    assert players[0].table.HasField("game")


def test_resuming_everything_reaches_a_game_whose_room_is_gone(world):
    admin, players = world.admin(), deal(world)
    admin.administer(paused=True)
    world.settings = replace(world.settings, rooms=DEFAULT_ROOMS[1:])
    world.restart()
    players = [player.again() for player in players]
    admin.again().administer(paused=False)
    assert players[0].table.status.pause == pb.PAUSE_UNSPECIFIED


def test_an_act_that_a_shutdown_overtakes_is_not_half_done(world):
    admin = world.admin()
    sent = admin.post(administer={"key": "k", "paused": True})
    world.context.node.enter(Phase.STOPPING)
    world.wait()
    assert (sent in admin.replies, world.sql("SELECT * FROM admin_acts")) == (False, [])
