"""Downloading an account's data, and deleting the account."""

import pytest
from msgspec.structs import replace
from sqlalchemy import select, update

from teahouse_client.fairness import verify
from teahouse_protocol import pb
from teahouse_server.accounts import download as account_data
from teahouse_server.accounts import erasure
from teahouse_server.accounts.redaction import Redaction
from teahouse_server.settings.schema import Rate
from teahouse_server.storage import accounts, database, journal
from teahouse_server.storage.schema import erasures
from tests.support.dump import erase, holds, places
from tests.support.postgresql import on_both_databases
from tests.support.released import SCHEMAS, write_released
from tests.support.world import UNHURRIED, World, play_out, refused, step

FIRST, SECOND, PASSWORD = "欧阳Zephyrine", "Quillon O'茶", "a long password"


def join(player, room="doudizhu-3", **sit):
    """Two new guests and the player, at one table."""
    player.ask(sit=sit or {"room_id": room, "alone": True})
    others = [player.world.guest(), player.world.guest()]
    place = {"code": player.table.code} if sit else {"table_id": player.table.table_id}
    for other in others:
        other.ask(sit=place)
    return [player, *others]


def ready(players):
    for player in players:
        player.ask(ready={})
    return players


def leave(*players):
    for player in players:
        player.ask(leave={})


def post(player, text, key="k"):
    player.ask(write_post={"key": key, "text": text})


def report(world, number, reporter, player, speaker):
    world.sql(
        "INSERT INTO reports (id, reporter_id, key, player_id, text, room_id, made_at, note)"
        " VALUES (:id, :reporter, :key, :player, :text, '', 1, 'secret')",
        id=number,
        key=str(number),
        reporter=reporter.id,
        player=player.id,
        text=f"{player.account().name} is rude",
    )
    world.sql(
        "INSERT INTO report_lines VALUES (:id, 1, :speaker, :text, 1)",
        id=number,
        speaker=speaker.id,
        text=f"I am {speaker.account().name}",
    )


def download(client, player=""):
    parts = [client.ask(get_account_data={"player": player}).account_data]
    while parts[-1].next:
        parts.append(client.ask(get_account_data={"player": player, "cursor": parts[-1].next}).account_data)
    return pb.AccountData.FromString(b"".join(part.SerializeToString() for part in parts)), parts


def long_life(world):
    """A player who has left their two names in every place, and those who play on where they sat."""
    admin, player = world.admin(), world.guest(FIRST)
    admin.administer(player=FIRST.lower(), grant_coins=5, reason=f"for {FIRST}")
    closed = ready(join(player))
    play_out(closed)
    leave(*closed)
    player.ask(sit={"room_id": "bobing-1"})
    player.ask(register={"name": SECOND, "password": PASSWORD})
    leave(player)
    staying = ready(join(player, open_private={"game": "doudizhu", "seats": 3}))
    play_out(staying)
    leave(player)
    staying[0] = world.guest()
    staying[0].ask(sit={"code": staying[1].table.code})
    step(ready(staying))
    post(player, f"I am {SECOND}")
    player.ask(create_login_code={})
    report(world, 1, admin, player, admin)
    report(world, 2, admin, staying[1], player)
    admin.administer(player=SECOND, mute_seconds=600, reason=f"{SECOND} shouts")
    return player, staying


@on_both_databases
def test_a_deleted_players_names_are_nowhere_and_the_rest_is_whole(world):
    player, staying = long_life(world)
    books = [world.sql(f"SELECT * FROM {table} ORDER BY 1, 2") for table in ("ledger", "participations")]
    assert places(world, FIRST) >= {"admin_acts", "former_names", "headers", "journal", "results"}
    assert places(world, SECOND) >= {"accounts", "headers", "posts", "reports", "report_lines"}

    assert player.ask(delete_account={"name": SECOND, "password": PASSWORD}).HasField("done")
    assert player.close_code == pb.CLOSE_CODE_DELETED
    erase(world)
    staying[1].ask(get_snapshot={})
    assert not holds(staying[1].table.SerializeToString(), SECOND)

    assert places(world, FIRST, SECOND, "argon2id") == set()
    for table in ("tokens", "login_codes", "tallies", "erasures", "sittings"):
        assert world.sql(f"SELECT * FROM {table} WHERE account_id = :id", id=player.id) == []
    assert books == [world.sql(f"SELECT * FROM {t} ORDER BY 1, 2") for t in ("ledger", "participations")]
    assert world.sql("SELECT id FROM reports ORDER BY id") == [(1,), (2,)]
    (entry,) = staying[1].ask(list_results={"player": staying[1].account().name}).result_list.entries
    assert entry.result.game.participants[0].name == f"#{player.id}"
    assert verify(entry.result).consistent
    with refused(pb.ERROR_CODE_BAD_TOKEN):
        player.again()
    with refused(pb.ERROR_CODE_BAD_CREDENTIALS):
        world.connect().log_in(password={"name": f"#{player.id}", "password": PASSWORD})


def test_a_game_in_progress_recovers_from_its_rewritten_journal(world):
    player, staying = long_life(world)
    player.ask(delete_account={"name": SECOND, "password": PASSWORD})
    erase(world)
    before = staying[1].table.view
    world.restart()
    staying = [each.again() for each in staying]
    assert staying[1].table.view == before
    assert play_out(staying).ending == pb.ENDING_PLAYED
    assert places(world, FIRST, SECOND) == set()


def test_the_names_are_not_in_sqlites_files_either(tmp_path):
    with database.for_server(str(tmp_path / "tea.db")) as engine:
        world = World(engine=engine)
        player, _ = long_life(world)

        def files():
            return [each.name for each in tmp_path.iterdir() if holds(each.read_bytes(), FIRST, SECOND)]

        player.ask(delete_account={"name": SECOND, "password": PASSWORD})
        assert "tea.db-wal" in files()
        erase(world)
        assert files() == []
        world.context.store.close()


def test_small_steps_survive_being_killed_between_any_two(world, monkeypatch):
    for name in ("RESULTS", "TABLES", "ROWS"):
        monkeypatch.setattr(erasure, name, 1)
    monkeypatch.setattr(journal, "REWRITTEN_ENTRIES", 30)
    monkeypatch.setattr(journal, "REWRITTEN_HEADERS", 1)
    player, _ = long_life(world)
    with world.engine.begin() as connection:  # killed before any table has heard of it
        erasure.begin(connection, player.id)
    kills = 0
    while world.sql("SELECT * FROM erasures"):
        world.restart()
        erase(world, seconds=1.4)
        kills += 1
        assert kills < 20
    assert kills > 2
    assert places(world, FIRST, SECOND) == set()


@pytest.mark.parametrize("schema", SCHEMAS)
def test_a_player_of_a_released_database_is_erased(tmp_path, schema):
    write_released(path := tmp_path / "tea.db", schema)
    with database.for_server(str(path)) as engine:
        world = World(engine=engine, seed=2)
        admin = world.admin()
        seated = world.sql("SELECT name FROM accounts WHERE id IN (SELECT account_id FROM seats)")
        findable = [name for (name,) in seated if len(name.encode()) > 4]  # a shorter one turns up by chance
        assert findable
        for name in findable[:2]:
            assert "journal" in places(world, name)
            admin.administer(player=name, delete_account=True)
            erase(world)
            assert places(world, name) == set()
        assert (world.audit(), world.context.counters.faults) == ([], 0)
        world.context.store.close()


@pytest.mark.parametrize("name", ["true", "kick", "Lin", "1"])
def test_a_name_that_is_a_word_of_the_log_spares_acts_about_others(name):
    for act in ('player: "Lin 3D" kick: true', "rewards: true", "put_out: 1 # bobing-1, game 1-1, Lin 3D"):
        assert Redaction(7, [name]).act(act) == act


def test_a_game_that_ends_before_its_table_hears_of_the_deletion_is_erased_too(world):
    player, other, _ = join(world.guest(FIRST), "bobing-1")
    player.ask(begin={})
    leave(player)
    with world.engine.begin() as connection:
        erasure.begin(connection, player.id)
    world.admin().administer("bobing-1", stop=True)
    with world.engine.begin() as connection:  # as if a later result had been committed, and erased, first
        stored = connection.scalar(select(erasures.c.progress)).replace(
            b'"result_after":0', b'"result_after":9'
        )
        connection.execute(update(erasures).values(progress=stored))
    assert other.table.last_result.game.participants[0].name == FIRST
    erase(world)
    assert places(world, FIRST) == set()


def test_a_guest_of_the_party_gives_up_their_place_and_their_names(world):
    organiser, guest = world.admin(), world.guest(FIRST)
    organiser.administer(party={"set_up": {"name": "Moon", "tables": [{"seats": 4}]}})
    guest.ask(join_party={})
    for name in ("Interim Name", SECOND):
        organiser.administer(party={"rename": {"account_id": guest.id, "name": name}})
    organiser.administer(player=SECOND, delete_account=True)
    erase(world)
    party = organiser.ask(get_party={"detail": pb.GetParty.DETAIL_PRIZE_LIST}).party
    assert [(each.name, each.removed) for each in party.guests] == [(f"#{guest.id}", True)]
    assert places(world, FIRST, "Interim Name", SECOND) == set()


def test_closed_reports_are_pruned(world):
    one, other = world.guest(), world.guest()
    for number in (1, 2):
        report(world, number, one, other, other)
    world.sql("UPDATE reports SET closed_at = 1 WHERE id = 1")
    erase(world, seconds=1)
    assert world.sql("SELECT id FROM reports") == [(2,)]


def test_whoever_takes_the_freed_name_keeps_it(world):
    player, heir = world.guest(FIRST), world.guest()
    for each in (player, heir):
        each.ask(sit={"room_id": "bobing-1"})
    leave(player)
    player.ask(delete_account={"name": FIRST})
    heir.ask(register={"name": FIRST, "password": PASSWORD})
    erase(world)
    world.restart()
    assert heir.again().sees(2).name == FIRST


def test_an_admin_deletes_a_player_in_a_game_at_no_cost_to_anyone(world):
    admin, players = world.admin(), ready(join(world.guest(FIRST)))
    admin.administer(player=FIRST, delete_account=True)
    assert players[0].close_code == pb.CLOSE_CODE_DELETED
    assert players[1].sees(1) is None
    assert not any(share.escaped or share.points for share in players[1].table.last_result.shares)
    erase(world)
    assert places(world, FIRST) == set()
    assert world.sql("SELECT act FROM admin_acts WHERE act LIKE :id", id=f"%#{players[0].id}%")


def test_deleting_needs_the_name_the_password_and_no_seat():
    world = World(
        settings=replace(UNHURRIED, rates=replace(UNHURRIED.rates, wrong_passwords_per_name=Rate(1, 3600)))
    )
    player = world.guest(FIRST)
    player.ask(register={"password": PASSWORD})
    player.ask(sit={"room_id": "bobing-1"})
    for name, password, code in [
        (SECOND, PASSWORD, pb.ERROR_CODE_INVALID_ARGUMENT),
        (FIRST, PASSWORD, pb.ERROR_CODE_ALREADY_SEATED),
        (FIRST, "", pb.ERROR_CODE_BAD_CREDENTIALS),
        (FIRST, PASSWORD, pb.ERROR_CODE_RATE_LIMITED),
    ]:
        with refused(code):
            player.ask(delete_account={"name": name, "password": password})
    assert player.account().name == FIRST


def test_the_last_admin_stays(world):
    admin = world.admin()
    name = admin.account().name
    with refused(pb.ERROR_CODE_INVALID_ARGUMENT):
        admin.ask(delete_account={"name": name})
    other = world.admin()
    with refused(pb.ERROR_CODE_INVALID_ARGUMENT):
        admin.administer(player=name, delete_account=True)
    admin.ask(delete_account={"name": name})
    assert world.sql("SELECT id FROM accounts WHERE admin") == [(other.id,)]


@on_both_databases
def test_a_download_is_the_same_in_one_part_or_many(world, monkeypatch):
    player, staying = long_life(world)
    report(world, 3, player, staying[1], player)
    world.sql("UPDATE posts SET removed = true")
    data, parts = download(player)
    assert len(parts) == 1
    assert (data.details.account, data.details.mute.seconds) == (player.account(), 600)
    assert (data.former_names, download(staying[1])[0].former_names) == ([FIRST], [])
    assert data.tallies["doudizhu.games"] == 1
    assert data.ledger == player.ask(read_ledger={}).ledger.entries
    assert data.results == player.ask(list_results={"player": SECOND}).result_list.entries
    assert [each.text for each in data.posts] == [f"I am {SECOND}"]
    assert [(each.id, each.note, list(each.chat)) for each in data.reports] == [(3, "", [])]
    for limit in ("LEDGER_ENTRIES", "PART_BYTES"):
        monkeypatch.setattr(account_data, limit, 1)
        merged, parts = download(player)
        merged.ClearField("next")
        assert len(parts) >= len(data.ledger) > 1
        assert merged == data


@on_both_databases
def test_many_former_names_come_in_parts(world, monkeypatch):
    monkeypatch.setattr(account_data, "TEXTS", 2)
    player = world.guest("Ada")
    with world.engine.begin() as connection:
        for name in ("Cy", "Bo", "Cy", "Di", "小梅", "Eve"):
            accounts.rename(connection, player.id, name)
    _, parts = download(player)
    assert [part.former_names for part in parts] == [["Ada", "Bo"], ["Cy", "Di"], ["小梅"]]
    assert download(player)[0].details.account.name == "Eve"
    assert not player.ask(get_account_data={"cursor": f"names:{10**17}"}).account_data.former_names


def test_only_an_admin_downloads_anothers_data_and_it_is_logged(world):
    admin, player = world.admin(), world.guest(FIRST)
    for name in (admin.account().name, "nobody"):
        with refused(pb.ERROR_CODE_NOT_ADMIN):
            download(player, name)
    for cursor in ("results", "results:9"):
        admin.ask(get_account_data={"player": FIRST, "cursor": cursor})
    assert world.logged_acts() == [(f"downloaded the data of {FIRST}", player.id)]
    assert download(admin, FIRST) == download(player, FIRST)
    for cursor in ("x", "ledger:x", "names:x", ":1"):
        with refused(pb.ERROR_CODE_INVALID_ARGUMENT):
            player.ask(get_account_data={"cursor": cursor})
