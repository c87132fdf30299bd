"""One-time login codes, and the figures that refusals carry."""

import pytest

from teahouse_client.net.trace import trace_line
from teahouse_protocol import pb
from teahouse_server.accounts import expiry, login_codes, resets
from teahouse_server.settings.schema import Limits, Rate, Rates, Settings
from teahouse_server.storage import accounts
from tests.support.real.wire import Wire, add_factory, request
from tests.support.world import World, deal, refused

KEY = "k" * 16
BAD = pb.ERROR_CODE_BAD_LOGIN_CODE


def code_of(client):
    return client.ask(create_login_code={}).login_code.code


def use(world, code, key="", address=""):
    client = world.connect(address)
    client.log_in(code={"code": code, "key": key})
    return client


def test_a_code_moves_an_account_and_its_seat_once(world):
    old = deal(world)[0]
    code = code_of(old)
    assert code not in repr(world.sql("SELECT * FROM login_codes"))
    new = use(world, code)
    assert (new.id, new.seat, old.close_code) == (old.id, 1, pb.CLOSE_CODE_REPLACED)
    assert new.token != old.token
    assert new.again().id == old.id
    for key in ("", KEY):
        with refused(BAD):
            use(world, code, key)


def test_only_the_same_key_works_again_and_only_for_ten_minutes(world):
    code = code_of(world.guest())
    use(world, code, KEY)
    for key in ("", "x" * 16):
        with refused(BAD):
            use(world, code, key)
    with refused(pb.ERROR_CODE_INVALID_ARGUMENT):
        use(world, code, "short")
    world.epoch += 599
    assert use(world, code, KEY).id == 1
    world.epoch += 1
    with refused(BAD):
        use(world, code, KEY)


@pytest.mark.parametrize("ending", [{"create_login_code": {}}, {"logout": {"everywhere": True}}])
def test_a_code_is_replaced_or_revoked(world, ending):
    client = world.guest()
    code = code_of(client)
    client.ask(**ending)
    with refused(BAD):
        use(world, code)


def test_a_connection_that_outlives_a_password_reset_gets_no_code(world):
    client = world.guest()
    with world.engine.begin() as connection:
        resets.reset(connection, accounts.get(connection, client.id), "a hash", None, world.epoch)
    with refused(pb.ERROR_CODE_BAD_TOKEN):
        code_of(client)


def test_a_code_with_its_own_lifetime_outlasts_a_refusal_and_is_pruned(world):
    account_id = world.guest().id
    with world.engine.begin() as connection:
        login_codes.issue(connection, account_id, "long", world.epoch, life_s=86_400)
    world.sql("UPDATE accounts SET banned_until = :until", until=world.epoch + 7200)
    with refused(pb.ERROR_CODE_BANNED) as banned:
        use(world, "long")
    assert banned.value.wait_seconds == 7200
    world.epoch += 7200
    assert use(world, "long").id == account_id
    with world.engine.begin() as connection:
        assert [expiry.expired_login_codes(connection, world.epoch + s) for s in (0, 86_400)] == [0, 1]


def test_only_wrong_codes_count_against_an_address():
    world = World(settings=Settings(rates=Rates(wrong_codes_per_address=Rate(2, 600))))
    for _ in range(3):
        use(world, code_of(world.guest()), address="a")
    for guess in "12":
        with refused(BAD):
            use(world, guess, address="a")
    with refused(pb.ERROR_CODE_RATE_LIMITED) as limited:
        use(world, "3", address="a")
    assert limited.value.wait_seconds == 300


def test_on_a_full_server_a_code_opens_a_seat_or_waits_for_room():
    world = World(settings=Settings(limits=Limits(connections=2)))
    factory, seated, idle = add_factory(world), deal(world)[0], world.guest()
    codes = [{"code": code_of(each), "key": KEY} for each in (seated, idle)]
    seated.drop()
    idle.drop()
    Wire(factory).logged_in()
    surplus = Wire(factory)
    surplus.feed(request(login={"code": codes[1]}))
    world.wait()
    assert surplus.close_code() == pb.CLOSE_CODE_SERVER_FULL
    assert Wire(factory).ask(login={"code": codes[0]}).snapshot.your_seat == 1
    assert use(world, **codes[1]).id == idle.id


def test_a_trace_hides_login_codes():
    asked = pb.ClientMessage(login={"code": {"code": "secret"}}).SerializeToString()
    given = pb.ServerMessage(reply={"login_code": {"code": "secret"}}).SerializeToString()
    assert "secret" not in trace_line(asked, sent=True) + trace_line(given, sent=False)


@pytest.mark.parametrize(
    ("asked", "error"),
    [
        ({"register": {"name": "x" * 17}}, {"code": "ERROR_CODE_BAD_NAME", "limit": 16}),
        ({"register": {"name": "a<b"}}, {"code": "ERROR_CODE_BAD_NAME", "character": "<"}),
        ({"register": {"password": "x" * 129}}, {"code": "ERROR_CODE_BAD_PASSWORD", "limit": 128}),
        ({"register": {"password": "x"}}, {"code": "ERROR_CODE_BAD_PASSWORD"}),
        ({"say": {"text": "x" * 201}}, {"code": "ERROR_CODE_BAD_TEXT", "limit": 200}),
        ({"say": {"text": "a\tb"}}, {"code": "ERROR_CODE_BAD_TEXT", "character": "\t"}),
        ({"begin": {}}, {"code": "ERROR_CODE_TOO_FEW_PLAYERS", "needed": 2}),
    ],
)
def test_a_refusal_carries_its_figures(world, asked, error):
    (client,), expected = world.seated("bobing-1", 1), pb.Error(**error)
    with refused(expected.code) as raised:
        client.ask(**asked)
    expected.message = raised.value.message
    assert raised.value.to_error() == expected
