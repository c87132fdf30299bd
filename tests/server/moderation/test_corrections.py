"""Adjustments and reversals, and what the audit makes of them."""

import pytest

from teahouse_protocol import pb
from teahouse_server.moderation import reversals
from teahouse_server.storage import ledger
from tests.support.moderating import COIN_ROOM, balances, escape_from, name, reverse, told
from tests.support.postgresql import on_both_databases
from tests.support.world import EPOCH, World, begun, leaver_with_a_reward_due, play_out, refused


def escape_again(loser, *winners):
    players = [loser, *winners]
    loser.ask(sit={"room_id": COIN_ROOM, "alone": True})
    for winner in winners:
        winner.ask(sit={"table_id": loser.table.table_id})
    for player in players:
        player.ask(ready={})
    loser.escape()
    for winner in winners:
        winner.ask(leave={})


def test_an_adjustment_happens_once_and_reaches_the_seat_the_player_and_their_ledger(world):
    admin, (player,) = world.admin(), world.seated(COIN_ROOM, 1)
    for _ in range(2):
        admin.ask(administer={"key": "k", "player": name(player), "adjust_points": -40, "reason": "fed"})
    assert told(player) == [player.account()]
    admin.administer(grant_coins=5, player=name(player), reason="补偿")
    assert told(player)[1:] == [player.account()]
    assert [(player.sees(1).points, player.sees(1).coins)] == balances(player) == [(-40, 1005)]
    assert [(e.reason, e.points, e.coins, e.note) for e in player.ask(read_ledger={}).ledger.entries[:2]] == [
        (pb.Ledger.REASON_GRANT, 0, 5, "补偿"),
        (pb.Ledger.REASON_ADJUSTMENT, -40, 0, "fed"),
    ]
    world.restart()
    assert player.again().sees(1).points == -40


@pytest.mark.parametrize(
    "act",
    [
        {"adjust_points": 0},
        {"adjust_points": -1_000_001},
        {"reverse_since": EPOCH + 1},
        {"reverse_since": 2**64 - 1},
    ],
    ids=str,
)
def test_a_figure_out_of_range_is_refused(world, act):
    admin = world.admin()
    with refused(pb.ERROR_CODE_INVALID_ARGUMENT):
        admin.administer(player=name(admin), **act)


@on_both_databases
def test_a_reversal_puts_everyone_back_once_and_a_repeat_gets_the_same_answer(world):
    admin, (loser, winner, other) = world.admin(), escape_from(world)
    won = winner.account().points
    assert won > 0
    act = {"key": "k", "player": name(winner), "reverse_since": 0, "reason": "fed"}
    for _ in range(2):
        assert admin.ask(administer=act).reversal == pb.Reversal(games=1, points=-won, coins=-won)
    assert admin.administer(reverse_since=0, player=name(other)).HasField("reversal")
    assert reverse(admin, loser) == pb.Reversal()
    assert balances(loser, winner, other) == [(0, 1000)] * 3
    assert told(loser) == [loser.account()]
    entry = loser.ask(read_ledger={}).ledger.entries[0]
    assert (entry.reason, entry.game_id, entry.note) == (pb.Ledger.REASON_REVERSAL, "1-1", "fed")
    assert world.sql("SELECT * FROM tallies") == world.sql("SELECT id FROM accounts WHERE played") == []


@on_both_databases
def test_a_repeats_answer_does_not_depend_on_the_logs_words(world):
    admin, (_, winner, _) = world.admin(), escape_from(world)
    won = winner.account().points
    acts = [
        {"key": "all", "player": name(winner), "reverse_since": 0},
        {"key": "none", "player": name(winner), "reverse_since": 0},
        {"key": "grant", "player": name(winner), "grant_coins": 1},
    ]
    for _ in range(2):
        undone, nothing, granted = (admin.ask(administer=act) for act in acts)
        assert undone.reversal == pb.Reversal(games=1, points=-won, coins=-won)
        assert (nothing.WhichOneof("result"), nothing.reversal) == ("reversal", pb.Reversal())
        assert granted.WhichOneof("result") == "done"
        world.sql(
            "UPDATE admin_acts SET act = replace(act, :games, :more)", games='"games":', more='"games":9'
        )
    assert balances(winner) == [(0, 1001)]


def test_a_reversal_leaves_earlier_games_and_goes_on_where_it_stopped(world, monkeypatch):
    monkeypatch.setattr(reversals, "GAMES_PER_ACT", 2)
    admin, players = world.admin(), escape_from(world)
    before = balances(*players), world.sql("SELECT * FROM tallies")
    world.epoch += 1
    for _ in range(3):
        escape_again(*players)
        world.epoch += 3600  # past the wait that escapes bring
    act = {"key": "k", "player": name(players[1]), "reverse_since": EPOCH + 1}
    answers = [admin.ask(administer=act | {"key": key}).reversal for key in "aab"]
    assert [(each.games, each.more) for each in answers] == [(2, True), (2, True), (1, False)]
    assert (balances(*players), world.sql("SELECT * FROM tallies")) == before


@on_both_databases
def test_the_loser_gets_everything_back_though_a_winner_has_spent_it(world):
    admin, (loser, winner, other) = world.admin(), escape_from(world)
    for _ in range(2):
        escape_again(loser, winner, other)
    won = winner.account().points
    admin.administer(grant_coins=1 - winner.account().coins, player=name(winner))
    assert reverse(admin, winner) == pb.Reversal(games=3, points=-won, coins=-1)
    assert balances(loser, winner, other) == [(0, 1000), (0, 0), (0, 1000)]
    words, _ = world.logged_acts()[-1]
    assert words.endswith(f", with {won - 1} coins not recovered")


def test_coins_are_never_taken_from_a_seat(world):
    admin, (loser, winner, other) = world.admin(), escape_from(world, stay=True)
    won = other.account().points
    loser.ask(sit={"room_id": COIN_ROOM})
    with refused(pb.ERROR_CODE_ALREADY_SEATED):
        reverse(admin, winner)
    admin.administer(ban_seconds=60, player=name(winner))
    assert reverse(admin, winner).coins == -won
    seats = [(seat.points, seat.coins) for seat in (each.sees(each.seat) for each in (loser, other))]
    assert seats == balances(loser, other) == [(0, 1000), (0, 1000 + won)]


def test_a_game_that_moved_nothing_leaves_the_tallies_once_and_a_void_one_is_not_counted(world):
    admin, (player, _) = world.admin(), world.seated("bobing-1", 2)
    for ending in ("stop", "stop", "void_game"):
        world.epoch += 1
        player.ask(begin={})
        admin.administer("bobing-1", **{ending: True})
    assert [reverse(admin, player, EPOCH + 2).games for _ in range(2)] == [1, 0]
    assert player.ask(get_profile={}).profile.tallies == {"bobing.games": 1}


def test_a_game_for_nothing_is_not_taken_from_tallies_that_never_had_it(world):
    admin, players = world.admin(), escape_from(world)
    before = world.sql("SELECT * FROM tallies")
    result = pb.GameResult.FromString(world.sql("SELECT record FROM results")[0][0])
    result.game.id, result.for_nothing = "1-2", True
    for share in result.shares:
        share.points = share.coins = 0
    world.sql(
        "INSERT INTO results VALUES (2, '1-2', 'doudizhu', :room, :now, :record, 'public')",
        room=COIN_ROOM,
        now=EPOCH + 1,
        record=result.SerializeToString(),
    )
    world.sql("INSERT INTO participations SELECT account_id, 2, false, true FROM participations")
    world.epoch += 1
    assert reverse(admin, players[0], EPOCH + 1) == pb.Reversal()
    assert world.sql("SELECT * FROM tallies") == before


def test_bo_bing_rewards_are_taken_back(world):
    leaver, end = leaver_with_a_reward_due(world)
    end()
    world.wait()
    won = leaver.account().coins - 1000
    assert won > 0
    assert reverse(world.admin(), leaver) == pb.Reversal(games=1, coins=-won)


def test_cakes_leave_the_tallies_with_their_game(world):
    admin, players = world.admin(), begun(world)
    play_out(players)
    before = world.sql("SELECT * FROM tallies")
    world.epoch += 1
    players[0].ask(begin={})
    assert any(share.won for share in play_out(players).shares)
    reverse(admin, players[0], EPOCH + 1)
    assert world.sql("SELECT * FROM tallies") == before


def books_after(world, key, *changes):
    with world.engine.begin() as connection:
        ledger.transfer(connection, key, [ledger.Change(*change) for change in changes], EPOCH)
    return world.audit()


@pytest.mark.parametrize(
    ("key", "changes", "finding"),
    [
        ("relief:1:20833", [(1, 0, 100)], None),
        ("relief:2:20833", [(1, 0, 100)], "it must pay the account that it names"),
        ("relief:1:20833", [(1, 0, -100)], "it must pay the account that it names"),
        (
            "relief:1:20833",
            [(1, 100, 0)],
            "it must move only coins, between one account and the system account",
        ),
        (
            "adjustment:1:k",
            [(1, 5, 5)],
            "it must move only points, between one account and the system account",
        ),
        (
            "grant:1:k",
            [(1, 0, 5), (2, 0, -5)],
            "it must move only coins, between one account and the system account",
        ),
        ("reversal:9-9", [(1, 5, 0)], "there is no such result"),
        ("gift:1", [(1, 5, 0)], "there is no such kind of transfer"),
    ],
)
def test_the_audit_knows_what_each_kind_of_transfer_may_move(key, changes, finding):
    world = World()
    world.guest(), world.guest()
    assert books_after(world, key, *changes)[:1] == ([f"transfer {key}: {finding}"] if finding else [])


@pytest.mark.parametrize(
    ("who", "points", "coins"),
    [(0, 1, 0), (0, 0, -1), (0, 0, 1), (1, 1, 0), (1, 0, -1), (1, 0, 100), (3, 0, 1)],
)
def test_the_audit_finds_a_reversal_that_is_not_the_opposite_of_its_game(who, points, coins):
    world = World()
    players = [*escape_from(world), world.guest()]
    changes = [
        [each.id, -held, 1000 - purse]
        for each, (held, purse) in zip(players, balances(*players), strict=True)
    ]
    currency, due = ("points", changes[who][1]) if points else ("coins", changes[who][2])
    changes[who][1] += points
    changes[who][2] += coins
    assert books_after(world, "reversal:1-1", *changes) == [
        f"transfer reversal:1-1: account {players[who].id} gets {due + points + coins} {currency}, not {due}"
    ]
