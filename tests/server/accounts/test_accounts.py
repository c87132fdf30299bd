import pytest
from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_protocol.repeats import RULES
from teahouse_server.accounts.passwords import Passwords
from teahouse_server.storage.accounts import TOKEN_LIFE_S, TOKENS_PER_ACCOUNT
from tests.support.world import deal, play_out, refused

SECRET = "correct horse"


def by_password(world, name, password=SECRET):
    client = world.connect()
    client.log_in(password=pb.Login.Password(name=name, password=password))
    return client


def test_a_new_guest_is_a_xiucai_with_a_thousand_coins(world):
    account = world.guest("阿茶").welcome.account
    assert account == pb.Account(id=1, name="阿茶", coins=1000, title="秀才")


def test_a_guest_registers_keeps_their_record_and_logs_in_from_elsewhere(world):
    players = deal(world)
    points = play_out(players).shares[0].points
    assert players[0].ask(register=pb.Register(name="Ada", password=SECRET)).account.registered
    with refused(pb.ERROR_CODE_ALREADY_REGISTERED):
        players[0].ask(register=pb.Register(password="another password"))
    with refused(pb.ERROR_CODE_BAD_CREDENTIALS):
        by_password(world, "Ada", "another password")
    elsewhere = by_password(world, "ＡＤＡ")
    assert (elsewhere.id, elsewhere.welcome.account.points, elsewhere.seat) == (players[0].id, points, 1)


def test_neither_passwords_nor_tokens_are_stored(world):
    client = world.guest("Ada")
    client.ask(register=pb.Register(password=SECRET))
    stored = repr(world.sql("SELECT * FROM accounts") + world.sql("SELECT * FROM tokens"))
    assert "$argon2id$" in stored
    assert SECRET not in stored
    assert client.token not in stored


@pytest.mark.parametrize("password", ["", "seven77", "x" * 129])
def test_a_password_has_a_stated_length(world, password):
    with refused(pb.ERROR_CODE_BAD_PASSWORD):
        world.guest().ask(register=pb.Register(password=password))


@pytest.mark.parametrize("twin", ["ada", "ADA", "Ａｄａ", " Ada "])
def test_names_are_unique_regardless_of_case_and_width(world, twin):
    world.guest("Ada")
    with refused(pb.ERROR_CODE_NAME_TAKEN):
        world.guest(twin)
    with refused(pb.ERROR_CODE_NAME_TAKEN):
        world.guest().ask(register=pb.Register(name=twin, password=SECRET))


@pytest.mark.parametrize(
    "name",
    [
        " ",
        "x" * 17,
        "a\x1b[2J",
        "a\nb",
        "\u3164",
        "=1+1",
        "-x",
        "Bot 2",
        "a\0",
    ],
)
def test_bad_names(world, name):
    with refused(pb.ERROR_CODE_BAD_NAME):
        world.guest(name)
    assert world.sql("SELECT * FROM accounts") == []


@pytest.mark.parametrize("name", ["郑成功", "O'Neil", "阿依古丽·买买提", "José", "अर्जुन", "a b"])
def test_good_names(world, name):
    assert world.guest(name).welcome.account.name == name


def test_a_token_lasts_from_its_last_use(world):
    client = world.guest()
    for _ in range(2):
        world.epoch += TOKEN_LIFE_S - 1
        client.again()
    world.epoch += TOKEN_LIFE_S
    with refused(pb.ERROR_CODE_BAD_TOKEN):
        client.again()


def test_logging_out_revokes_the_token(world):
    client = world.guest()
    client.ask(logout=pb.Logout())
    with refused(pb.ERROR_CODE_NOT_LOGGED_IN):
        client.account()
    with refused(pb.ERROR_CODE_BAD_TOKEN):
        client.again()


def test_an_account_keeps_only_its_latest_tokens(world):
    first = world.guest("Ada")
    first.ask(register=pb.Register(password=SECRET))
    for _ in range(TOKENS_PER_ACCOUNT):
        world.epoch += 1
        by_password(world, "Ada")
    assert len(world.sql("SELECT * FROM tokens")) == TOKENS_PER_ACCOUNT
    with refused(pb.ERROR_CODE_BAD_TOKEN):
        first.again()


def test_the_password_queue_is_bounded():
    never = Deferred()  # kept, or collecting the hashes that await it would free their places
    passwords = Passwords(lambda *_: never, queue_limit=2)
    outcomes = []
    for _ in range(3):
        Deferred.fromCoroutine(passwords.hash(SECRET)).addErrback(outcomes.append)
    assert [failure.value.code for failure in outcomes] == [pb.ERROR_CODE_BUSY]


def test_every_request_has_a_handler(world):
    requests = {field.name for field in pb.ClientMessage.DESCRIPTOR.oneofs_by_name["request"].fields}
    assert requests == set(world.context.routes)


@pytest.mark.parametrize(
    "kind",
    sorted(
        set(RULES)
        - {"ping", "login", "list_rooms", "get_party", "follow_party", "provoke"}
        - {"get_tournament", "follow_tournament", "get_tournament_deal"}
    ),
)
def test_requests_before_login_are_refused(world, kind):
    with refused(pb.ERROR_CODE_NOT_LOGGED_IN):
        world.connect().ask(**{kind: {}})


def test_a_connection_logs_in_once(world):
    with refused(pb.ERROR_CODE_ALREADY_LOGGED_IN):
        world.guest().log_in(guest={})
    with refused(pb.ERROR_CODE_INVALID_ARGUMENT):
        world.connect().log_in()


def test_changing_the_password_revokes_every_other_token(world):
    first = world.guest("Ada")
    first.ask(register=pb.Register(password=SECRET))
    second = by_password(world, "Ada")
    with refused(pb.ERROR_CODE_BAD_CREDENTIALS):
        second.ask(change_password={"old_password": "not the one", "new_password": "a new secret"})
    second.ask(change_password={"old_password": SECRET, "new_password": "a new secret"})
    with refused(pb.ERROR_CODE_BAD_TOKEN):
        first.again()
    with refused(pb.ERROR_CODE_BAD_CREDENTIALS):
        by_password(world, "Ada")
    assert second.again().id == by_password(world, "Ada", "a new secret").id


def test_logging_out_everywhere(world):
    first = world.guest("Ada")
    first.ask(register=pb.Register(password=SECRET))
    by_password(world, "Ada").ask(logout={"everywhere": True})
    assert world.sql("SELECT * FROM tokens") == []
