import pytest

from teahouse_protocol import pb
from teahouse_server.storage import admins
from tests.world import ROLL, begun, deal, refused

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
            admins.set_role(connection, "ada", granted, 0)
        if granted:
            ada.administer(ROOM, rewards=True)
    for request in (
        {"administer": pb.Administer(key="k", paused=True)},
        {"get_overview": {"game": "bobing"}},
    ):
        with refused(pb.ERROR_CODE_NOT_ADMIN):
            ada.ask(**request)
    with world.engine.begin() as connection:
        assert [act[1:] for act in admins.acts(connection)] == [
            (None, "grant admin: Ada"),
            ("Ada", 'place { room_id: "bobing-1" } rewards: true'),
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
