"""Joining the party, and what the organiser can do for a guest."""

from teahouse_protocol import pb
from tests.support.evening import Evening, own_view
from tests.support.postgresql import on_both_databases
from tests.support.world import refused


def places(evening):
    return {guest.name: (guest.table, guest.seated) for guest in evening.look().guests if not guest.removed}


@on_both_databases
def test_forty_who_arrive_together_are_spread_evenly(world):
    evening = Evening(world, tables=4)
    guests = [world.guest() for _ in range(40)]
    for guest in guests:
        guest.post(join_party={})
    world.wait(0.2)

    assert [table.guests for table in evening.look().tables] == [10] * 4
    assert {len(guest.table.seats) for guest in guests} == {10}


def test_a_tables_own_code_leads_there_until_it_is_full(world):
    evening = Evening(world, seats=2)
    evening.table(2, "A", "B")
    with refused(pb.ERROR_CODE_TABLE_FULL):
        evening.guest("C", table=2)
    evening.guest("D"), evening.guest("E")
    with refused(pb.ERROR_CODE_PARTY_FULL):
        evening.guest("F")

    assert places(evening) == {"A": (2, True), "B": (2, True), "D": (1, True), "E": (1, True)}
    assert not evening.look().open


def test_a_guest_may_change_tables_only_until_theirs_has_begun(world):
    evening = Evening(world)
    guest, *_ = evening.table(1, "A", "B", "C")
    guest.ask(join_party={})
    guest.ask(join_party={"table": 2})
    assert (places(evening)["A"], guest.table.room.id) == ((2, True), "party--2")
    guest.ask(join_party={"table": 1})
    evening.act(begin=1)
    evening.act(stop=1)

    guest.ask(leave={})
    guest.ask(join_party={"table": 2})

    assert places(evening)["A"] == (1, True)


def test_a_guest_who_locks_their_phone_for_hours_keeps_their_seat(world):
    evening = Evening(world)
    guest = evening.guest()
    guest.drop()
    world.wait(5 * 3600)
    assert guest.again().seat == 1


def test_a_latecomer_goes_to_a_waiting_table_or_else_waits_to_be_admitted(world):
    evening = Evening(world)
    evening.table(1, "A", "B")
    evening.table(2, "C", "D", "E")
    evening.act(begin=1)
    evening.guest("F")
    evening.act(begin=0)
    late = evening.guest("G")
    assert (places(evening)["F"], places(evening)["G"], late.table) == ((2, True), (1, False), None)

    evening.act(move={"account_id": late.id, "table": 1})

    assert late.table.view.bobing.players[-1].seat == late.seat == 3


def test_the_organiser_moves_a_guest_who_is_offline(world):
    evening = Evening(world)
    guest, other = evening.guest("A", table=1), evening.guest("B", table=2)
    guest.drop()
    evening.act(move={"account_id": guest.id, "table": 2})

    assert (other.sees(2).name, other.sees(2).online) == ("A", False)
    assert guest.again().table.table_id == other.table.table_id


def test_a_move_that_cannot_be_made_leaves_the_guest_where_they_were(world):
    evening = Evening(world, seats=3)
    mover, *_ = evening.table(1, "A", "B", "C")
    evening.act(begin=1)
    evening.act(move={"account_id": mover.id, "table": 2})
    evening.guest("D", table=1)
    with refused(pb.ERROR_CODE_TABLE_FULL):
        evening.act(move={"account_id": mover.id, "table": 1})
    with refused(pb.ERROR_CODE_NO_SUCH_TABLE):
        evening.act(move={"account_id": mover.id, "table": 7})

    assert places(evening)["A"] == (2, True)


def test_renaming_reaches_the_table_and_a_taken_name_is_refused(world):
    evening = Evening(world)
    guest, other = evening.table(1, "asdf", "张伟")
    with refused(pb.ERROR_CODE_NAME_TAKEN):
        evening.act(rename={"account_id": guest.id, "name": "张伟"})
    evening.act(rename={"account_id": guest.id, "name": "李娜"})

    assert other.sees(1).name == own_view(guest).guests[0].name == "李娜"


def test_a_removed_guest_stays_out_until_the_organiser_puts_them_back(world):
    evening = Evening(world)
    guest, _ = evening.table(1, "A", "B")
    evening.act(remove=guest.id)
    assert (guest.seat, own_view(guest).guests[0].removed, evening.look().tables[0].guests) == (0, True, 1)
    with refused(pb.ERROR_CODE_REMOVED_FROM_PARTY):
        guest.ask(join_party={})

    evening.act(move={"account_id": guest.id, "table": 2})

    assert places(evening)["A"] == (2, True)


def test_a_guest_whose_battery_died_gets_their_seat_on_another_phone(world):
    evening = Evening(world)
    guest, registered = evening.table(1, "A", "B")
    guest.drop()
    code = evening.organiser.ask(create_login_code={"account_id": guest.id}).login_code.code
    borrowed = world.connect()

    assert (borrowed.log_in(code={"code": code}).account.name, borrowed.seat) == ("A", 1)
    registered.ask(register={"password": "correct horse"})
    for asker, account_id, code in (
        (registered, guest.id, pb.ERROR_CODE_NOT_ADMIN),
        (evening.organiser, world.guest().id, pb.ERROR_CODE_NOT_FOUND),
        (evening.organiser, registered.id, pb.ERROR_CODE_ALREADY_REGISTERED),
    ):
        with refused(code):
            asker.ask(create_login_code={"account_id": account_id})


def test_a_guest_whose_table_was_taken_away_as_they_joined_gets_another(world):
    evening = Evening(world)
    guest = evening.guest("A")
    guest.ask(leave={})
    world.sql("UPDATE party_guests SET table_number = 9")

    guest.ask(join_party={})

    assert places(evening) == {"A": (1, True)}
