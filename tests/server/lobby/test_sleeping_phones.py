"""Nobody loses a seat, a table or points for doing what people do with phones."""

import pytest

from teahouse_protocol import pb
from teahouse_server.app import GAMES
from teahouse_server.settings.schema import Limits, Settings
from tests.support.world import UNHURRIED, World, begun, in_play, on_turn, play_out, refused, step

MINUTE = 60
PRIVATE_GAMES = ["doudizhu", "classic", "bobing"]


def host_of(world, game="doudizhu"):
    host = world.guest()
    host.ask(sit={"open_private": {"game": game}})
    return host, host.table.code


def with_bots(world, room="doudizhu-3"):
    [player] = world.seated(room, 1)
    for _ in range(2):
        player.ask(add_bot={"fast": True})
    return player


def countdown(client):
    latest = next(
        each for each in reversed(client.heard) if each.WhichOneof("event") in ("snapshot", "update")
    )
    return {seat: round(ms / 1000) for seat, ms in latest.ready_in_ms.items()}


@pytest.mark.parametrize("game", PRIVATE_GAMES)
@pytest.mark.parametrize("restart_after", [None, MINUTE, 10 * MINUTE])
def test_a_private_table_and_its_code_last_half_an_hour_with_nobody_connected(world, game, restart_after):
    host, code = host_of(world, game)
    host.drop()
    if restart_after:
        world.wait(restart_after)
        world.restart()
    world.wait(30 * MINUTE - (restart_after or 0))
    world.guest().ask(sit={"code": code})
    assert host.again().ask(sit={"code": code}).HasField("done")


def test_a_friend_who_looks_in_and_leaves_does_not_close_it_and_in_the_end_it_closes(world):
    host, code = host_of(world)
    host.drop()
    world.wait(5 * MINUTE)
    for friend in (world.guest(), world.guest()):
        friend.ask(sit={"code": code})
        friend.ask(leave={})
    world.wait(29 * MINUTE)
    with refused(pb.ERROR_CODE_NO_SUCH_TABLE):
        friend.ask(sit={"code": code})
    assert world.context.tables.runners == {}


def test_at_the_limit_an_empty_private_table_makes_way():
    world = World(settings=Settings(limits=Limits(private_tables=1), rates=UNHURRIED.rates))
    host, _ = host_of(world)
    host.drop()
    with refused(pb.ERROR_CODE_LIMIT_REACHED):
        host_of(world)
    world.wait(4 * MINUTE)
    _, code = host_of(world)
    assert list(world.context.tables.private) == [code]


@pytest.mark.parametrize(("private", "kept_s"), [(True, 180), (False, 30)])
def test_between_deals_a_seat_is_kept_for_its_whole_time_offline(world, private, kept_s):
    stayer, friend = world.guest(), world.guest()
    stayer.ask(sit={"open_private": {"game": "doudizhu"}} if private else {"room_id": "doudizhu-3"})
    friend.ask(sit={"code": stayer.table.code} if private else {"room_id": "doudizhu-3"})
    world.wait(24)
    friend.drop()
    world.wait(kept_s - 1)
    assert stayer.sees(2)
    world.wait(2)
    assert not stayer.sees(2)


@pytest.mark.parametrize("room", ["doudizhu-3", "classic"])
def test_the_only_person_is_never_dealt_in_unasked_and_the_table_closes_at_no_cost(world, room):
    player = with_bots(world, room)
    player.ask(ready={})
    world.wait(1)
    player.ask(set_trustee={"on": True})
    world.wait(5 * MINUTE)
    points = player.account().points
    assert (len(player.events("game")), countdown(player)) == (1, {})
    world.wait(30 * MINUTE)
    assert (len(player.events("game")), player.events("closed"), player.account().points) == (
        1,
        [True],
        points,
    )


def test_one_who_has_sat_alone_has_the_whole_countdown_once_company_comes(world):
    [first] = world.seated("doudizhu-3", 1)
    world.wait(5 * MINUTE)
    world.guest().ask(sit={"room_id": "doudizhu-3"})
    assert countdown(first) == {1: 30, 2: 30}
    world.wait(29)
    assert not first.sees(1).ready
    world.wait(2)
    assert first.sees(1).ready


def test_the_countdown_goes_on_across_a_reload_and_leaves_time_to_look(world):
    first, _ = world.seated("doudizhu-3", 2)
    world.wait(9)
    first.drop()
    first = first.again()
    assert countdown(first)[1] == 21
    first.drop()
    world.wait(25)
    first = first.again()
    assert countdown(first) == {1: 10}
    assert not first.sees(1).ready


@pytest.mark.parametrize(
    ("room", "absence", "as_easy_bot"),
    [
        ("doudizhu-3", "offline", True),
        ("classic", "offline", True),
        ("classic", "trustee", True),
        ("doudizhu-3", "trustee", False),
    ],
)
def test_who_plays_an_absent_farmers_cards(world, room, absence, as_easy_bot):
    game = room.partition("-")[0]
    for _ in range(3):
        players = world.seated(room, 3)
        for player in players:
            player.ask(ready={})
        while not (landlord := getattr(players[0].table.view, game).landlord) or not on_turn(players):
            step(players)
        absent = players.pop(landlord % 3)
        seat, table = absent.seat, world.context.tables.runners[absent.table.table_id].table
        absent.drop() if absence == "offline" else absent.ask(set_trustee={"on": True})
        beaten = False
        while table.match:
            if seat in table.match.decision.question.seats:
                view, decision = table.match.game.view(seat), table.match.decision.id
                easy = getattr(GAMES[game].bot_move(view, seat, pb.BOT_LEVEL_EASY), game)
                while table.match and table.match.decision.id == decision:
                    world.wait(1)
                made = getattr(players[0].events("action")[-1], game)
                assert not as_easy_bot or len(made.played.cards) == len(easy.play.ranks)
                beaten |= getattr(view, game).HasField("to_beat") and made.HasField("played")
            else:
                step(players)
        if beaten:
            break
    assert beaten is as_easy_bot


def test_a_result_that_was_seen_is_not_told_again_and_one_that_may_not_have_been_is(world):
    saw, may_have, _ = players = in_play(world)
    result = play_out(players)
    saw.ask(ping={"seen_game": result.game.id})
    for player in (saw, may_have):
        player.drop()
    assert (list(saw.again().welcome.missed), list(may_have.again().welcome.missed)) == ([], [result])


def test_a_mute_and_corrections_made_meanwhile_are_told_once(world):
    admin, player = world.admin(), world.guest("Lin")
    player.drop()
    admin.administer(player="Lin", mute_seconds=600, reason="rude")
    admin.administer(player="Lin", adjust_points=-40, reason="farming")
    admin.administer(player="Lin", grant_coins=5, reason="sorry")
    world.restart()
    for _ in range(2):  # until a request shows that the Welcome came
        welcome = (player := player.again()).welcome
        assert (welcome.mute.seconds, welcome.mute.reason) == (600, "rude")
        assert welcome.correction == pb.Correction(points=-40, coins=5, reason="sorry")
    player.ask(ping={})
    welcome = player.again().welcome
    assert not welcome.HasField("mute") and not welcome.HasField("correction")


@pytest.mark.parametrize("alive", [True, False])
def test_news_that_went_to_a_dead_connection_is_told_again(world, alive):
    admin, player = world.admin(), world.guest("Lin")
    admin.administer(player="Lin", adjust_points=7)
    if alive:
        player.ask(ping={})
    assert player.again().welcome.correction.points == (0 if alive else 7)


def test_the_tables_recent_chat_comes_with_the_login(world):
    speaker, absent = world.seated("bobing-1", 2)
    speaker.ask(say={"text": "before"})
    absent.drop()
    speaker.ask(say={"text": "meanwhile"})
    told = [[(each.text, each.missed) for each in absent.again().welcome.chat] for _ in range(2)]
    assert told == [[("before", False), ("meanwhile", True)], [("before", False), ("meanwhile", False)]]
    newcomer = world.guest()
    newcomer.ask(sit={"room_id": "bobing-1"})
    assert list(newcomer.again().welcome.chat) == []


def until_over(world, players, absent):
    others = [each for each in players if each is not absent]
    while others[0].table.HasField("game"):
        step(others) if any(each.deciding for each in others) else world.wait(31)


def test_a_timeouts_warning_gives_the_price_and_the_result_says_why_it_was_an_escape(world):
    idler, *others = players = in_play(world)
    quote = idler.ask(leave={}).quote
    until_over(world, players, idler)
    assert idler.events("timed_out")[0].price == quote != pb.Quote()
    [escaped] = [share for share in others[0].table.last_result.shares if share.escaped]
    assert escaped.escape_cause == pb.ESCAPE_CAUSE_TIMEOUTS


def test_one_who_escaped_from_a_game_that_goes_on_is_told_why(world):
    absent, *others = begun(world)
    absent.drop()
    for _ in range(8):
        world.wait(25)
        step(others)
    assert absent.again().welcome.escape_cause == pb.ESCAPE_CAUSE_OFFLINE


@pytest.mark.parametrize(("awake_ms", "asleep"), [(10_000, True), (1, True), (60_000, False), (0, False)])
def test_a_turn_that_runs_out_on_a_sleeping_client_is_no_timeout(world, awake_ms, asleep):
    sleeper, other, _ = in_play(world)
    sleeper.ask(ping={"awake_ms": awake_ms})
    world.wait(31)
    seat = other.sees(sleeper.seat)
    assert (seat.timeouts, seat.online, other.deciding) == (int(not asleep), not asleep, True)
    assert sleeper.close_code == (pb.CLOSE_CODE_ASLEEP if asleep else None)


@pytest.mark.parametrize("was_ready", [True, False])
def test_a_sleeping_client_is_not_dealt_in(world, was_ready):
    host, code = host_of(world)
    if was_ready:
        host.ask(ready={})
    host.ask(ping={"awake_ms": 1})
    for friend in (world.guest(), world.guest()):
        friend.ask(sit={"code": code})
        friend.ask(ready={})
    world.wait(2 * MINUTE)
    assert (friend.events("game"), host.close_code) == ([], pb.CLOSE_CODE_ASLEEP)
    host.again().post(ready={})
    world.wait()
    assert friend.table.HasField("game")


def test_a_deleted_name_leaves_the_result_that_a_table_mate_holds(world):
    gone, mate, _ = players = in_play(world)
    play_out(players)
    name = gone.account().name
    world.admin().administer(player=name, delete_account=True)
    assert name not in str(mate.table)
    assert mate.timeless() == mate.again().timeless()
