"""A database in which everything that a request can read is about ten times its usual size."""

import random
from copy import deepcopy

from teahouse_protocol import pb
from teahouse_server.storage import database, schema
from teahouse_server.table.room import Room
from tests.benchmarks import scale
from tests.support.club_night import ClubNight
from tests.support.world import World, begun, play_out, step

ACCOUNTS, OPEN_TABLES, BOBING_RESULTS, POSTS, SPARE_ROOMS = 100_000, 7500, 1000, 50_000, 200
PARTY_GUESTS, ENTRANTS, TOURNAMENT_CODE = 300, 230, "22222222"
PAST_TOURNAMENTS, PAST_ENTRANTS = 1000, 24
SETTINGS = f"""
[[rooms]]
id = "doudizhu-3"
game = "doudizhu"
[[rooms]]
id = "crowded"
game = "doudizhu"
[[rooms]]
id = "long-game"
game = "bobing"
single_table = true
[[rooms]]
id = "spare"
game = "bobing"
count = {SPARE_ROOMS}
"""
PAUSED_ROOMS = Room("crowded", "doudizhu", 3), Room("long-game", "bobing", 12, single_table=True)
"""Paused, so that their tables stay as they are with nobody connected."""


def build(path, admins):
    """The first accounts are admins, and log in with the token `token-ID`."""
    with database.for_server(str(path)) as engine:
        with engine.begin() as connection:
            scale.fill(connection, ACCOUNTS, random.Random(1))
            _add_past_tournaments(connection)
            posts = ((1 + each % 500, str(each), "茶" * 500, scale.NOW, False) for each in range(POSTS))
            scale.add_rows(connection, schema.posts, "account_id, key, text, posted_at, removed", posts)
        world = World(*PAUSED_ROOMS, engine=engine)
        world.sql("UPDATE accounts SET admin = true WHERE id <= :last", last=admins)
        world.sql("UPDATE counters SET value = 1000000 WHERE name = 'table_id'")  # past the results' ids
        _add_long_game(world)
        world.admin().administer("crowded", paused=True)
        _add_party(world)
        _add_tournament(world)
        _add_open_tables(world)
        world.crash()
        world.sql("UPDATE tournaments SET code = :code WHERE ended_at IS NULL", code=TOURNAMENT_CODE)


def _add_long_game(world):
    """Twelve players, with one whole game behind them and another nearly over."""
    players = begun(world, "long-game", 12)
    while len((result := play_out(players)).view.bobing.history) < 200:
        players[0].ask(begin=pb.Begin())
    result = deepcopy(result)
    result.game.participants[0].account_id = 77777  # whose games these are, below
    record = result.SerializeToString()
    with world.engine.begin() as connection:
        copies = (
            (f"0-{each}", "bobing", "long-game", scale.NOW, record, "public")
            for each in range(BOBING_RESULTS)
        )
        scale.add_rows(
            connection, schema.results, "game_id, game, room_id, ended_at, record, audience", copies
        )
    world.sql(
        "INSERT INTO participations (account_id, result_id, untold)"
        " SELECT 77777, id, false FROM results WHERE game_id LIKE '0-%'"
    )
    while len(players[0].table.view.bobing.history) < 150:  # a rare roll can end a game early
        step(players) if players[0].table.HasField("game") else players[0].ask(begin=pb.Begin())
    world.admin().administer("long-game", paused=True)


def _add_party(world):
    """Twenty tables of twenty. Three hundred guests have played, which leaves seats for a hundred more."""
    organiser = world.admin()
    organiser.administer(party={"set_up": {"name": "中秋", "tables": [{"seats": 20}] * 20}})
    for _ in range(PARTY_GUESTS):
        client = world.connect()
        client.post(login={"guest": {}})
        client.post(join_party={})
        world.wait(0.1)
    organiser.administer(party={"begin": 0})
    organiser.administer(party={"finish": 0})
    while len(organiser.ask(get_party={"detail": "DETAIL_SCREEN"}).party.games) < 20:
        world.wait(5)


def _add_tournament(world):
    """Nearly full, and paused after a round that the server played for everyone."""
    night = ClubNight(world, 0, rounds=12, deals=12)
    for number in range(ENTRANTS):
        night.enter(world.guest(f"Entrant {number}"))
    for each in night.entrants:
        each.hang_up()
    night.begin().until(lambda progress: progress.deal == 12)
    night.act(paused=True)
    world.wait(60)


def _add_past_tournaments(connection):
    """Only what their leaderboard reads, among accounts that no other request is about."""
    numbers, chance = range(1, PAST_TOURNAMENTS + 1), random.Random(1)
    columns = "id, code, organiser_id, key, name, setup, listed, for_tests, progress, ended_at"
    rows = (
        (each, str(each), ACCOUNTS, str(each), "茶", b"", False, False, b"", scale.NOW) for each in numbers
    )
    scale.add_rows(connection, schema.tournaments, columns, rows)
    placings = (
        (each, account_id, pb.Tournament.STATUS_ENTERED, place, PAST_ENTRANTS - place)
        for each in numbers
        for place, account_id in enumerate(chance.sample(range(20_000, 40_000), PAST_ENTRANTS), 1)
    )
    columns = "tournament_id, account_id, status, place, people_beaten"
    scale.add_rows(connection, schema.tournament_entrants, columns, placings)


def _add_open_tables(world):
    for _ in range(OPEN_TABLES // 250):
        for _ in range(250):
            client = world.connect()
            client.post(login={"guest": {}})
            client.post(sit={"room_id": "crowded", "alone": True})
        world.wait(0.1)
