"""Finding and inspecting accounts, bans and mutes, and the words of the log."""

import logging

import pytest

from teahouse_protocol import pb
from teahouse_server.moderation import account_search
from tests.support.moderating import restrictions
from tests.support.postgresql import on_both_databases
from tests.support.world import EPOCH, begun, in_play, refused


def found(admin, **wish):
    return [each.account.name for each in admin.ask(find_accounts=wish).account_list.accounts]


@pytest.mark.parametrize("question", ["find_accounts", "inspect_account", "list_reports"])
def test_only_an_admin_may_ask(world, question):
    with refused(pb.ERROR_CODE_NOT_ADMIN):
        world.guest().ask(**{question: {}})


@on_both_databases
def test_a_search_takes_its_text_as_text_and_leaves_out_retired_accounts(world):
    admin = world.admin()
    for name in ("Lin", "Lin_3", "Lina3", "小林", "Linda"):
        world.guest(name)
    world.sql("UPDATE accounts SET standing = 'retired' WHERE name = 'Linda'")
    assert [found(admin, text=text) for text in ("ＬＩＮ", "n_3", "林", "%", "\\", "/")] == [
        ["Lina3", "Lin_3", "Lin"],
        ["Lin_3"],
        ["小林"],
        *[[]] * 3,
    ]
    assert len(found(admin)) == 5
    for text in ("\0", "a" * 65):
        with refused(pb.ERROR_CODE_BAD_TEXT):
            found(admin, text=text)
    with refused(pb.ERROR_CODE_INVALID_ARGUMENT):
        found(admin, filter=7)


@pytest.mark.parametrize("size", [1, 20])
def test_a_long_search_is_cut_into_pages_that_miss_nobody(world, monkeypatch, size):
    monkeypatch.setattr(account_search, "SEARCHED_PER_PAGE", 2)
    for name in ("Lin 1", "Lin 2", "Lin 3", "Ada", "Bo", "Lin 4"):
        world.guest(name)
    admin, pages, cursor = world.admin(), [], ""
    while cursor or not pages:
        page = admin.ask(
            find_accounts={"text": "lin ", "page": {"size": size, "cursor": cursor}}
        ).account_list
        pages.append("".join(each.account.name[-1] for each in page.accounts))
        cursor = page.next
    assert pages == (["4", "", "32", "1"] if size == 20 else ["4", "", "3", "2", "1"])


@on_both_databases
def test_bans_and_mutes_are_listed_while_they_last(world):
    admin = world.admin()
    for name in ("Ada", "Lin", "Mei"):
        world.guest(name)
    admin.administer(ban_seconds=60, player="Ada", reason="spam")
    admin.administer(mute_seconds=600, player="Lin")
    (banned,) = admin.ask(find_accounts={"filter": "FILTER_BANNED"}).account_list.accounts
    assert (banned.account.name, banned.ban) == ("Ada", pb.Restriction(seconds=60, reason="spam"))
    world.epoch += 60
    assert [found(admin, filter=each) for each in ("FILTER_BANNED", "FILTER_MUTED")] == [[], ["Lin"]]


@on_both_databases
def test_an_inspection_shows_who_feeds_an_account(world, monkeypatch):
    admin, (feeder, fed, other) = world.admin(), in_play(world, "doudizhu-3-coins")
    feeder.escape()
    won = fed.account().points
    fed.ask(leave={})
    fed.ask(sit={"room_id": "doudizhu-3", "alone": True})
    for _ in range(2):
        fed.ask(add_bot={})
    fed.ask(ready={})
    lost = fed.escape().points
    wish = {"player": fed.welcome.account.name}
    inspection = admin.ask(inspect_account=wish).inspection
    assert (inspection.details.account, inspection.games) == (fed.account(), 2)
    assert {e.name: (e.games, e.escapes, e.points, e.coins) for e in inspection.opponents} == {
        feeder.welcome.account.name: (1, 1, won, won),
        other.welcome.account.name: (1, 0, won, won),
        "": (1, 0, -lost, 0),
    }
    for limit in ("INSPECTED_GAMES", "INSPECTED_BYTES"):
        with monkeypatch.context() as patch:
            patch.setattr(account_search, limit, 1)
            assert [each.name for each in admin.ask(inspect_account=wish).inspection.opponents] == [""]


def test_a_banned_player_is_told_why_and_for_how_long_then_and_later(world):
    admin, player = world.admin(), in_play(world)[0]
    admin.administer(ban_seconds=600, player=player.welcome.account.name, reason="刷分")
    assert restrictions(player) == [pb.Restricted(ban={"seconds": 600, "reason": "刷分"})]
    world.epoch += 100
    with refused(pb.ERROR_CODE_BANNED) as refusal:
        player.again()
    assert (refusal.value.reason, refusal.value.wait_seconds) == ("刷分", 500)


def test_a_muted_player_is_told_why_and_when_it_is_lifted(world):
    admin, player = world.admin(), world.guest("Lin")
    with refused(pb.ERROR_CODE_BAD_TEXT):
        admin.administer(mute_seconds=600, player="Lin", reason="a\tb")
    admin.administer(mute_seconds=600, player="Lin", reason="spam")
    assert restrictions(player) == [pb.Restricted(mute={"seconds": 600, "reason": "spam"})]
    for _ in range(2):
        with refused(pb.ERROR_CODE_MUTED) as refusal:
            player.ask(write_post={"key": "k", "text": "hi"})
        assert (refusal.value.reason, refusal.value.wait_seconds) == ("spam", 600)
        player = player.again()
    admin.administer(mute_seconds=0, player="Lin")
    assert restrictions(player) == [pb.Restricted(mute={})]


def test_every_act_is_logged_in_words_with_the_account_that_they_name(world, caplog):
    caplog.set_level(logging.INFO, "teahouse_server")
    admin, lin, (first, *_) = world.admin(), world.guest("Lin"), begun(world)
    lin.ask(write_post={"key": "k", "text": "hi"})
    here, table = {"room": "bobing-1"}, "at table 1 (bobing-1, game 1-1)"
    about_lin = [
        ({"kick": True}, "kicked Lin"),
        ({"ban_seconds": 3 * 86_400, "reason": "spam"}, "banned Lin for 3 days: spam"),
        ({"ban_seconds": 2**32 - 1}, "banned Lin for good"),
        ({"ban_seconds": 0}, "lifted the ban on Lin"),
        ({"mute_seconds": 5400, "reason": "骂人 %s {0}"}, "muted Lin for 1 hour 30 minutes: 骂人 %s {0}"),
        ({"mute_seconds": 0}, "lifted the mute on Lin"),
        ({"grant_coins": 1}, "gave Lin 1 coin"),
        ({"adjust_points": -30}, "took 30 points from Lin"),
        (
            {"reverse_since": EPOCH},
            "reversed 0 games (+0 points, +0 coins) of Lin since 2027-01-15T08:00:00Z",
        ),
    ]
    acts = [
        *((act | {"player": "LIN"}, words, lin.id) for act, words in about_lin),
        (here | {"skip": {}}, f"skipped {first.welcome.account.name} {table}", first.id),
        (here | {"stop": True}, f"stopped the game {table}", None),
        (here | {"begin": True}, "began a game at table 1 (bobing-1)", None),
        (here | {"void_game": True}, "voided the game at table 1 (bobing-1, game 1-2)", None),
        ({"begin": True}, "began games everywhere", None),
        ({"rewards": False}, "turned rewards off everywhere", None),
        (here | {"paused": True}, "paused play in bobing-1", None),
        ({"paused": False}, "resumed play everywhere", None),
        ({"remove_post": 1, "player": "Lin"}, "removed post 1", None),
        ({"restore_post": 1}, "restored post 1", None),
        ({"announce": "十点维护"}, 'announced "十点维护"', None),
        ({"draining": True}, "began draining the server", None),
    ]
    for act, *_ in acts:
        admin.administer(**act)
    assert world.logged_acts() == [each[1:] for each in acts]
    assert [each.act for each in caplog.records if hasattr(each, "act")] == [each[1] for each in acts]
