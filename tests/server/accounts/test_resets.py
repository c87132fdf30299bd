"""A forgotten or stolen password is mended by an admin's link."""

import pytest

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.accounts import resets
from teahouse_server.app import upkeep_of
from teahouse_server.settings.schema import Retention
from tests.support.postgresql import on_both_databases
from tests.support.world import in_play, keep_playing, refused

OLD, NEW = "the old password", "the new password"


def registered(world):
    upkeep_of(world.context, Retention()).start()
    ada = world.guest("Ada")
    ada.ask(register={"password": OLD})
    return ada


def by_password(world, password):
    return world.connect().log_in(password={"name": "Ada", "password": password})


def by_code(world, code, new_password=NEW, key=""):
    return world.connect().log_in(code={"code": code, "new_password": new_password, "key": key})


def because(cause):
    return pytest.raises(Refusal, check=lambda refusal: refusal.to_error().cause == cause)


@on_both_databases
def test_the_thief_is_cut_off_and_the_link_sets_a_password_once(world):
    thief, admin, bystander = registered(world), world.admin(), world.guest()
    code = admin.ask(reset_password={"player": "ada"}).login_code.code
    world.wait(2 * resets.CHECK_EVERY_S)
    assert [each.close_code for each in (thief, admin, bystander)] == [
        pb.CLOSE_CODE_LOGIN_REVOKED,
        None,
        None,
    ]
    with refused(pb.ERROR_CODE_BAD_TOKEN):
        thief.again()
    with refused(pb.ERROR_CODE_BAD_CREDENTIALS):
        by_password(world, OLD)
    with because(pb.CAUSE_CODE_NEEDS_A_PASSWORD):
        by_code(world, code, "")
    with refused(pb.ERROR_CODE_BAD_PASSWORD):
        by_code(world, code, "short")
    assert [by_code(world, code, key="k" * 16).account.id for _ in range(2)] == [
        thief.id
    ] * 2  # a lost Welcome
    with refused(pb.ERROR_CODE_BAD_LOGIN_CODE):
        by_code(world, code, "another password")
    assert by_password(world, NEW).account.id == thief.id
    assert world.logged_acts() == [("reset password: Ada", thief.id)]


def test_a_second_link_replaces_the_first_and_lasts_a_day(world):
    guest, admin = world.guest("Ada"), world.admin()
    first, second = (admin.ask(reset_password={"player": "Ada"}).login_code for _ in range(2))
    with refused(pb.ERROR_CODE_BAD_LOGIN_CODE):
        by_code(world, first.code)
    world.epoch += second.seconds
    with refused(pb.ERROR_CODE_BAD_LOGIN_CODE):
        by_code(world, second.code)
    world.epoch -= 1
    account = by_code(world, second.code).account
    assert (second.seconds, account.id, account.registered) == (86_400, guest.id, True)


def test_nobody_else_gets_a_new_password_without_the_old(world):
    ada, admin = registered(world), world.admin()
    with refused(pb.ERROR_CODE_NOT_ADMIN):
        ada.ask(reset_password={"player": "Ada"})
    with because(pb.CAUSE_CODE_SETS_NO_PASSWORD):
        by_code(world, ada.ask(create_login_code={}).login_code.code)
    with because(pb.CAUSE_RESETTING_AN_ADMIN):
        admin.ask(reset_password={"player": world.admin().welcome.account.name})
    assert by_password(world, OLD).account.id == ada.id
    admin.administer(delete_account=True, player="Ada")
    with because(pb.CAUSE_ACCOUNT_DELETED):
        admin.ask(reset_password={"player": f"#{ada.id}"})


def test_the_game_that_the_thief_was_in_is_no_escape(world):
    upkeep_of(world.context, Retention()).start()
    *others, thief = in_play(world)
    world.admin().ask(reset_password={"player": thief.welcome.account.name})
    keep_playing(world, others, 240)
    assert (thief.close_code, world.context.counters.escapes) == (pb.CLOSE_CODE_LOGIN_REVOKED, 0)
