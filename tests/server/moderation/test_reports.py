import pytest
from msgspec.structs import replace

from teahouse_protocol import pb
from teahouse_server.lobby import notices, recent_chat
from teahouse_server.moderation import reports
from teahouse_server.settings.schema import Access, Accounts, Rate
from tests.support.postgresql import on_both_databases
from tests.support.world import EPOCH, UNHURRIED, World, refused


def table(world, room="bobing-1", names=("Ada", "Lin")):
    players = [world.guest(name) for name in names]
    for player in players:
        player.ask(sit={"room_id": room})
    return players


def report(client, key="k", player="Lin", text="rude"):
    return client.ask(report_player={"key": key, "player": player, "text": text})


def listed(world, **wish):
    return world.admin().ask(list_reports=wish).report_list


def chat(world):
    return [(line.name, line.text) for line in listed(world).reports[0].chat]


@on_both_databases
def test_a_report_is_made_once_carries_the_chat_and_is_closed_and_later_pruned(world):
    admin, (ada, lin), (mei,) = world.admin(), table(world), table(world, "bobing-2", ["Mei"])
    for speaker, text in ((ada, "hello"), (mei, "elsewhere"), (lin, "<b>笨蛋</b>")):
        speaker.ask(say={"text": text})
    admin.administer(mute_seconds=60, player="Ada")
    for _ in range(2):
        report(ada, player="LIN")
    lines = [{"name": "Ada", "text": "hello"}, {"name": "Lin", "text": "<b>笨蛋</b>"}]
    made = pb.PlayerReport(id=1, reporter="Ada", player="Lin", text="rude", made_at=EPOCH, room_id="bobing-1")
    made.MergeFrom(pb.PlayerReport(chat=[line | {"said_at": EPOCH} for line in lines]))
    assert (list(listed(world).reports), list(listed(world, closed=True).reports)) == ([made], [])
    admin.administer(close_report=1, reason="warned")
    made.MergeFrom(pb.PlayerReport(closed_at=EPOCH, closed_by=admin.welcome.account.name, note="warned"))
    assert (list(listed(world).reports), list(listed(world, closed=True).reports)) == ([], [made])
    assert world.logged_acts()[-1] == (
        "closed report 1 about Lin: warned",
        lin.id,
    )
    for number in (1, 2, 2**32 - 1):
        with refused(pb.ERROR_CODE_NOT_FOUND):
            admin.administer(close_report=number)
    report(mei)
    with world.engine.begin() as connection:
        assert [reports.prune_closed(connection, before) for before in (EPOCH, EPOCH + 1)] == [0, 1]
    assert world.sql("SELECT id FROM reports") == world.sql("SELECT report_id FROM report_lines") == [(2,)]


def test_the_chat_outlasts_the_table_and_the_connection_for_an_hour(world):
    ada, lin = table(world)
    lin.ask(say={"text": "fool"})
    for player in (ada, lin):
        player.ask(leave={})
    ada = ada.again()
    ada.ask(sit={"room_id": "bobing-2"})
    ada.ask(say={"text": "a new table"})
    report(ada)
    assert (chat(world), listed(world).reports[0].room_id) == ([("Lin", "fool")], "bobing-1")
    world.epoch += recent_chat.RECENT_S + 1
    report(ada, "later")
    assert (chat(world), listed(world).reports[0].room_id) == ([], "bobing-2")


def test_only_the_latest_lines_and_listeners_are_kept(world, monkeypatch):
    monkeypatch.setattr(recent_chat, "LINES", 2)
    monkeypatch.setattr(recent_chat, "LISTENERS", 2)
    ada, lin = table(world)
    for text in "abc":
        lin.ask(say={"text": text})
    report(ada)
    assert chat(world) == [("Lin", "b"), ("Lin", "c")]
    table(world, "bobing-2", ["Mei", "Bo"])[0].ask(say={"text": "hi"})
    report(ada, "again")
    assert chat(world) == []


@pytest.mark.parametrize("told", [True, False])
def test_a_deleted_accounts_lines_are_left_out(world, told):
    ada, lin, mei = table(world, names=("Ada", "Lin", "Mei"))
    for speaker in (lin, mei):
        speaker.ask(say={"text": "hi"})
    if told:
        mei.ask(leave={})
        notices.apply(notices.Deleted(mei.id), world.context.presence, world.context.tables)
    else:
        world.sql("UPDATE accounts SET standing = 'retired' WHERE id = :id", id=mei.id)
    report(ada)
    assert chat(world) == [("Lin", "hi")]


@pytest.mark.parametrize(
    ("wrong", "code"),
    [
        ({"player": "ada"}, pb.ERROR_CODE_INVALID_ARGUMENT),
        ({"player": "nobody"}, pb.ERROR_CODE_NOT_FOUND),
        ({"key": ""}, pb.ERROR_CODE_INVALID_ARGUMENT),
        ({"text": " "}, pb.ERROR_CODE_BAD_TEXT),
        ({"text": "a\nb"}, pb.ERROR_CODE_BAD_TEXT),
    ],
)
def test_a_bad_report_is_refused(world, wrong, code):
    with refused(code):
        report(table(world)[0], **wrong)


def test_the_rate_counts_new_reports_only():
    world = World(settings=replace(UNHURRIED, rates=replace(UNHURRIED.rates, reports=Rate(1, 3600))))
    ada, _ = table(world)
    for _ in range(2):
        report(ada)
    with refused(pb.ERROR_CODE_RATE_LIMITED):
        report(ada, "another")


def test_a_guest_cannot_report_on_a_registered_only_server():
    world = World(settings=replace(UNHURRIED, accounts=Accounts(Access.REGISTERED)))
    world.guest("Lin")
    with refused(pb.ERROR_CODE_REGISTRATION_NEEDED):
        report(world.guest())


def test_open_reports_are_limited_for_each_reporter_and_in_all_and_listed_in_pages(world, monkeypatch):
    monkeypatch.setattr(reports, "OPEN_PER_REPORTER", 2)
    monkeypatch.setattr(reports, "OPEN_IN_ALL", 3)
    monkeypatch.setattr(reports, "LARGEST_PAGE", 2)
    ada, _, mei = table(world, names=("Ada", "Lin", "Mei"))
    for reporter, keys in ((ada, "ab"), (mei, "a")):
        for key in keys:
            report(reporter, key)
        with refused(pb.ERROR_CODE_LIMIT_REACHED):
            report(reporter, "one more")
    world.admin().administer(close_report=2)
    report(ada, "one more")
    first = listed(world)
    second = listed(world, page={"cursor": first.next})
    assert ([[each.id for each in page.reports] for page in (first, second)], second.next) == (
        [[4, 3], [1]],
        "",
    )
