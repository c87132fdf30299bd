"""Accounts that declare themselves bots, and a result's record of who made each move."""

from teahouse_protocol import pb
from tests.support.postgresql import on_both_databases
from tests.support.world import begun, in_play, on_turn, play_out, refused, step


def test_a_declared_bot_sits_only_where_bots_may(world):
    bot, admin = world.guest(bot=True), world.admin()
    admin.administer("bobing-2", rewards=True)
    admin.administer(party={"set_up": {"name": "中秋", "tables": [{"seats": 12}]}})
    for request in (
        {"sit": {"room_id": "doudizhu-3-coins"}},
        {"sit": {"room_id": "bobing-2"}},
        {"join_party": {}},
    ):
        with refused(pb.ERROR_CODE_BOTS_NOT_ALLOWED):
            bot.ask(**request)
    bot.ask(sit={"room_id": "bobing-1"})
    admin.administer("bobing-1", rewards=True)
    assert bot.seat == 0
    bot.ask(sit={"open_private": {"game": "doudizhu"}})


@on_both_databases
def test_a_declared_bot_is_shown_as_one_and_is_on_no_leaderboard(world):
    bot, person = world.guest("Robo", bot=True), world.guest()
    for player in (bot, person):
        player.ask(sit={"room_id": "bobing-1"})
    world.restart()
    bot, person = bot.again(), person.again()
    person.ask(begin={})
    result = play_out([bot, person])
    assert [seat.declared_bot for seat in person.table.seats] == [True, False]
    assert [each.declared_bot for each in result.game.participants] == [True, False]
    profile = person.ask(get_profile={"name": "Robo"}).profile
    assert (profile.account.bot, profile.tallies["bobing.games"]) == (True, 1)
    world.sql("UPDATE tallies SET total = 99 WHERE account_id = :id", id=bot.id)
    for by in ("points", "coins", "bobing.games"):
        board = person.ask(get_leaderboard={"by": by}).leaderboard
        assert [(entry.place, entry.account.id) for entry in (*board.entries, board.own)] == [
            (1, person.id)
        ] * 2
        assert not bot.ask(get_leaderboard={"by": by}).leaderboard.HasField("own")


def test_a_result_gives_each_bots_level(world):
    (person,) = world.seated("doudizhu-3", 1)
    for request in ({"add_bot": {"level": pb.BOT_LEVEL_EASY}}, {"add_bot": {}}, {"ready": {}}):
        person.ask(**request)
    person.escape()
    levels = [each.bot_level for each in person.table.last_result.game.participants]
    assert levels == [0, pb.BOT_LEVEL_EASY, pb.BOT_LEVEL_NORMAL]


def test_a_result_tells_the_moves_made_for_a_player_also_after_a_restart(world):
    players = in_play(world)
    first = len(players[0].table.view.doudizhu.history)
    step(players)
    world.wait(30.1)
    players[2].ask(set_trustee={"on": True})
    world.wait(1.1)
    players[2].ask(set_trustee={"on": False})
    world.restart()
    result = play_out([player.again() for player in players])
    history = result.view.doudizhu.history
    assert [(each.step, history[each.step].seat, each.cause) for each in result.movers.stand_ins] == [
        (first + 1, players[1].seat, pb.StandIn.CAUSE_TIMEOUT),
        (first + 2, players[2].seat, pb.StandIn.CAUSE_TRUSTEE),
    ]


def test_steps_count_every_deed_of_bo_bing(world):
    players = begun(world, seats=4)
    players.pop(0).ask(leave={})
    step(players)
    skipped = on_turn(players).seat
    world.admin().administer("bobing-1", skip={})
    result = play_out(players)
    assert [(each.step, each.cause) for each in result.movers.stand_ins] == [(2, pb.StandIn.CAUSE_ADMIN)]
    assert result.view.bobing.history[2].seat == skipped
