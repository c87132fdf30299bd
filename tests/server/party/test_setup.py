"""Setting the party up, and who may see it."""

import pytest

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from tests.support.evening import Evening, own_view
from tests.support.real.wire import Wire, add_factory
from tests.support.world import refused

SCREEN = pb.GetParty.DETAIL_SCREEN


def test_a_server_has_no_party_until_an_admin_sets_one_up(world):
    guest = world.guest()
    for request in ({"get_party": {}}, {"join_party": {}}):
        with refused(pb.ERROR_CODE_NO_PARTY):
            guest.ask(**request)
    with refused(pb.ERROR_CODE_NOT_ADMIN):
        guest.administer(party={"set_up": {"name": "Mine", "tables": [{"seats": 2}]}})

    setup = Evening(world, prizes=[{"rank": 6, "name": " 平板电脑 ", "quantity": 1}]).look().setup

    assert [table.number for table in setup.tables] == [1, 2]
    assert [prize.quantity for prize in setup.prizes] == [32, 16, 8, 4, 2, 1, 1]
    assert setup.prizes[5].name == "平板电脑"


@pytest.mark.parametrize(
    ("change", "code", "field"),
    [
        ({"name": " "}, pb.ERROR_CODE_BAD_TEXT, "name"),
        ({"name": "a\x1b[2J"}, pb.ERROR_CODE_BAD_TEXT, "name"),
        ({"tables": []}, pb.ERROR_CODE_OUT_OF_RANGE, "tables"),
        ({"tables": [{"seats": 2}] * 21}, pb.ERROR_CODE_OUT_OF_RANGE, "tables"),
        ({"tables": [{"seats": 20}, {"seats": 21}]}, pb.ERROR_CODE_OUT_OF_RANGE, "tables.2.seats"),
        ({"tables": [{"seats": 2, "name": "长" * 13}]}, pb.ERROR_CODE_BAD_TEXT, "tables.1.name"),
        (
            {"tables": [{"seats": 2, "name": name} for name in ("HR", "ｈｒ")]},
            pb.ERROR_CODE_NAME_TAKEN,
            "tables.2.name",
        ),
        ({"tables": [{"seats": 2, "number": 9}]}, pb.ERROR_CODE_INVALID_ARGUMENT, "tables.1.number"),
        ({"prizes": [{"rank": 5, "quantity": 21}]}, pb.ERROR_CODE_OUT_OF_RANGE, "prizes.5.quantity"),
        ({"prizes": [{"rank": 5}, {"rank": 5}]}, pb.ERROR_CODE_INVALID_ARGUMENT, "prizes"),
        ({"door_code": "a/b"}, pb.ERROR_CODE_INVALID_ARGUMENT, "door_code"),
        ({"page_url": "javascript:alert(1)"}, pb.ERROR_CODE_INVALID_ARGUMENT, "page_url"),
    ],
)
def test_a_bad_value_is_named_and_changes_nothing(world, change, code, field):
    evening = Evening(world)
    before = evening.look()
    wish = {"key": "k", "party": {"set_up": {"name": "New", "tables": [{"seats": 2}]} | change}}
    sent = evening.organiser.post(administer=wish)
    world.wait(0.1)

    error = evening.organiser.replies[sent].error
    assert (error.code, error.field, evening.look()) == (code, field, before)


def test_a_table_cannot_shrink_below_its_guests_or_go_while_it_has_any(world):
    evening = Evening(world)
    evening.table(2, "A", "B", "C")
    for edit in (lambda setup: setup.tables.pop(), lambda setup: setattr(setup.tables[1], "seats", 2)):
        with pytest.raises(Refusal, match="Table 2 has 3 guests"):
            evening.change(edit)

    evening.change(lambda setup: (setup.tables.pop(0), setup.tables.add(seats=4)))

    assert [table.number for table in evening.look().tables] == [2, 3]


def test_changes_reach_seated_guests_at_once_and_a_game_in_progress_keeps_its_prizes(world):
    evening = Evening(world)
    guest, _ = evening.table(1, "A", "B")
    evening.change(lambda setup: setattr(setup.tables[0], "name", "研发部"))
    assert (guest.table.room.name, guest.seat) == ("研发部", 1)

    evening.act(begin=1)
    evening.change(lambda setup: setattr(setup.prizes[0], "quantity", 5))
    world.restart()
    guest, evening.organiser = guest.again(), evening.organiser.again()
    assert guest.table.view.bobing.stock.yixiu == 32
    evening.act(stop=1)
    evening.act(begin=1)
    assert guest.table.view.bobing.stock.yixiu == 5


def test_the_door_code_keeps_strangers_from_joining_and_from_looking(world):
    evening = Evening(world, door_code="moon8")
    stranger, screen = world.guest(), world.connect()
    told = screen.ask(get_party={}).party
    assert told == pb.Party(setup={"name": "中秋"}, needs_door_code=True)
    for client, request in (
        (stranger, {"join_party": {}}),
        (stranger, {"join_party": {"door_code": "sun"}}),
        (screen, {"get_party": {"detail": SCREEN}}),
    ):
        with refused(pb.ERROR_CODE_BAD_DOOR_CODE):
            client.ask(**request)

    guest = evening.guest(door_code=" ＭＯＯＮ８ ")

    assert own_view(guest).guests[0].seated
    assert len(screen.ask(get_party={"detail": SCREEN, "door_code": "moon8"}).party.tables) == 2
    with refused(pb.ERROR_CODE_NO_SUCH_TABLE):
        stranger.ask(sit={"table_id": guest.table.table_id})
    with refused(pb.ERROR_CODE_NOT_ADMIN):
        guest.ask(get_party={"detail": pb.GetParty.DETAIL_ORGANISER})


def test_a_big_screen_is_not_closed_for_lack_of_a_login(world):
    Evening(world)
    factory = add_factory(world)
    screen, idler = Wire(factory), Wire(factory)
    for _ in range(8):
        screen.ask(get_party={"detail": SCREEN})
        idler.put(10)
        world.wait(10)

    assert (screen.close_code(), idler.close_code()) == (None, pb.CLOSE_CODE_LOGIN_TIMEOUT)
