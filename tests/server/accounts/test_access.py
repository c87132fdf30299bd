"""Who may come in, under what name, and who is marked as an admin."""

import pytest
from msgspec.structs import replace

from teahouse_protocol import pb
from teahouse_server.settings.schema import Access, Accounts
from tests.support.postgresql import on_both_databases
from tests.support.world import UNHURRIED, refused

SECRET = "correct horse"
SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


def restart_with(world, **accounts):
    world.settings = replace(UNHURRIED, accounts=Accounts(**accounts))
    world.restart()


@pytest.mark.parametrize(
    "name", ["D’Arcy", "アン・リー", "买买提•艾力", "小明🇨🇳", "🇸🇬 Wei", f"Isla{SCOTLAND}"]
)
def test_names_and_chat_take_what_keyboards_give(world, name):
    player = world.guest(name)
    player.ask(sit={"room_id": "bobing-1"})
    player.ask(say={"text": f"{name} 👍🏽❤️"})
    (chat,) = (message.chat for message in player.heard if message.HasField("chat"))
    assert (chat.name, chat.text) == (name, f"{name} 👍🏽❤️")


@pytest.mark.parametrize(
    ("name", "twin"), [("D’Arcy", "d'arcy"), ("アン・リー", "ｱﾝ·ﾘｰ"), ("Li-Na", "Li–Na")]
)
def test_a_name_is_the_same_from_any_keyboard(world, name, twin):
    world.guest(name).ask(register={"password": SECRET})
    with refused(pb.ERROR_CODE_NAME_TAKEN):
        world.guest(twin)
    assert world.connect().log_in(password={"name": twin, "password": SECRET}).account.name == name


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("a\U0001f3f4\U000e0068\U000e0069\U000e007f", "a\U0001f3f4"),
        ("a\U000e0067", "a"),
        ("a\u202e🇨🇳", "a🇨🇳"),
    ],
)
def test_hidden_text_and_overrides_stay_out(world, typed, kept):
    assert world.guest().ask(write_post={"key": "k", "text": typed}).board.posts[0].text == kept
    assert world.guest(typed.replace("\U0001f3f4", "")).welcome.account.name == kept.rstrip("\U0001f3f4")


@pytest.mark.parametrize("name", ["Lin★", "[管理员]Lin", "【系统】", "Lin🛡", "#7", "Lin🇨", "’Lin"])
def test_no_name_has_a_mark(world, name):
    with refused(pb.ERROR_CODE_BAD_NAME):
        world.guest(name)


def test_only_a_real_admin_is_marked(world):
    admin, pretender = world.admin(), world.guest("管理员")
    for player in (admin, pretender):
        player.ask(write_post={"key": "k", "text": "hello"})
        player.ask(sit={"room_id": "bobing-1"})
        player.ask(say={"text": "hello"})
    assert [post.admin for post in admin.ask(read_board={}).board.posts] == [False, True]
    world.sql("UPDATE accounts SET admin = false")
    admin.ask(say={"text": "no longer"})
    assert [message.chat.admin for message in admin.heard if message.HasField("chat")] == [True, False, False]


def test_reserved_names(world):
    early, admin = world.guest("系统"), world.admin()
    restart_with(world, reserved_names=("Admin", "管理员", "系统"))
    for name in ("ADMIN", "ａｄｍｉｎ", "Ádmin_2", "管 理 员", "系统管理员01"):
        with refused(pb.ERROR_CODE_NAME_RESERVED):
            world.guest(name)
        with refused(pb.ERROR_CODE_NAME_RESERVED):
            world.guest().ask(register={"name": name, "password": SECRET})
    assert [world.guest(name).welcome.account.name for name in ("Badminton", "42")] == ["Badminton", "42"]
    for player, name in ((early, "系统"), (admin, "管理员")):
        assert player.again().ask(register={"name": name, "password": SECRET}).account.name == name


@pytest.mark.parametrize("test", [False, True])
def test_on_a_server_for_the_registered_a_guest_only_looks(world, test):
    restart_with(world, access=Access.REGISTERED)
    guest = world.guest(test=test)
    assert guest.heard[0].greeting.access == pb.ACCESS_REGISTERED
    host = world.guest(test=test)
    host.ask(register={"password": SECRET})
    host.ask(sit={"room_id": "bobing-1"})
    guest.ask(watch={"place": {"room_id": "bobing-1"}})
    requests = [
        {"say": {"text": "hello"}},
        {"write_post": {"key": "k", "text": "hello"}},
        {"sit": {"room_id": "doudizhu-3"}},
    ]
    for request in (*requests, {"join_party": {}}, {"sit": {"open_private": {"game": "bobing"}}}):
        with refused(pb.ERROR_CODE_REGISTRATION_NEEDED):
            guest.ask(**request)
    guest.ask(register={"password": SECRET})
    for request in requests:
        guest.ask(**request)
    guest.again().ask(say={"text": "back"})


@on_both_databases
def test_an_invitation_opens_so_many_accounts_for_so_long(world):
    admin, member = world.admin(), world.guest("Ada")
    restart_with(world, access=Access.INVITED)
    admin, member = admin.again(), member.again()
    assert member.heard[0].greeting.access == pb.ACCESS_INVITED
    with refused(pb.ERROR_CODE_NOT_ADMIN):
        member.ask(create_invitation={})
    code = admin.ask(create_invitation={"uses": 2}).invitation.code
    brief = admin.ask(create_invitation={"seconds": 60}).invitation.code
    with refused(pb.ERROR_CODE_NAME_TAKEN):
        world.guest("Ada", invitation=code)
    first, repeated = (world.guest("Bo", invitation=code, key="k" * 16) for _ in range(2))
    assert first.id == repeated.id
    world.guest("Cy", invitation=f" {code[:8].upper()} {code[8:]}\n")
    world.epoch += 60
    for guest in ({}, {"test": True}, {"invitation": "wrong"}, {"invitation": code}, {"invitation": brief}):
        with refused(pb.ERROR_CODE_INVITATION_NEEDED):
            world.guest(**guest)
    assert code not in repr(world.sql("SELECT * FROM invitations") + world.sql("SELECT * FROM admin_acts"))


def test_an_invitation_is_logged_like_any_act(world, caplog):
    admin = world.admin()
    with caplog.at_level("INFO"):
        admin.ask(create_invitation={"uses": 3})
    logged = [(each.admin, each.act) for each in caplog.records if each.message == "An admin acted"]
    assert logged == [(admin.account().name, "made an invitation for 3")]
    assert world.logged_acts() == [("made an invitation for 3", None)]


@pytest.mark.parametrize("asked", [{"uses": 1001}, {"seconds": 365 * 86_400 + 1}])
def test_an_invitation_has_limits(world, asked):
    with refused(pb.ERROR_CODE_OUT_OF_RANGE):
        world.admin().ask(create_invitation=asked)


def test_a_server_can_ask_for_both_an_invitation_and_a_password(world):
    code = world.admin().ask(create_invitation={}).invitation.code
    restart_with(world, access=Access.INVITED_AND_REGISTERED)
    with refused(pb.ERROR_CODE_INVITATION_NEEDED):
        world.guest()
    member = world.guest(invitation=code)
    assert member.heard[0].greeting.access == pb.ACCESS_INVITED_AND_REGISTERED
    with refused(pb.ERROR_CODE_REGISTRATION_NEEDED):
        member.ask(sit={"room_id": "classic"})
    member.ask(register={"password": SECRET})
    assert member.ask(sit={"room_id": "classic"}).HasField("done")
