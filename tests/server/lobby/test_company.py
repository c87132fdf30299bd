"""Table lists, private tables, spectators and chat."""

import pytest

from teahouse_protocol import pb
from teahouse_server.settings.schema import Limits, Settings
from tests.support.world import PASS, World, begun, deal, doudizhu, in_play, on_turn, play_out, refused, step


def watching(world, player):
    spectator = world.guest()
    spectator.ask(watch=pb.Watch(place={"table_id": player.table.table_id}))
    return spectator


def private(world, **settings):
    host = world.guest()
    host.ask(sit=pb.Sit(open_private={"game": "doudizhu", **settings}))
    return host


def test_a_rooms_tables_are_listed_in_pages(world):
    playing, (waiting,) = deal(world), world.seated("doudizhu-3", 1)
    private(world)
    asker = watching(world, playing[0])
    first = asker.ask(list_tables={"room_id": "doudizhu-3", "page": {"size": 1}}).table_list
    second = asker.ask(list_tables={"room_id": "doudizhu-3", "page": {"cursor": first.next}}).table_list
    assert [
        (t.table_id, len(t.seats), t.playing, t.open, t.spectators) for t in (*first.tables, *second.tables)
    ] == [
        (playing[0].table.table_id, 3, True, False, 1),
        (waiting.table.table_id, 1, False, True, 0),
    ]


def test_a_private_table_opens_to_its_code_alone_and_moves_nothing(world):
    host = private(world, seats=4, stake=50, turn_ms=60_000)
    code, table_id = host.table.code, host.table.table_id
    friend, stranger = world.guest(), world.guest()
    for request in (
        {"sit": {"table_id": table_id}},
        {"watch": {"place": {"table_id": table_id}}},
        {"look": {"place": {"table_id": table_id}}},
        {"sit": {"code": "AAAAAA"}},
    ):
        with refused(pb.ERROR_CODE_NO_SUCH_TABLE):
            stranger.ask(**request)
    world.restart()
    host, friend, stranger = host.again(), friend.again(), stranger.again()
    friend.ask(sit=pb.Sit(code=code.lower()))
    for player in (host, friend):
        player.ask(add_bot=pb.AddBot(fast=True))
        player.ask(ready=pb.Ready())
    assert friend.table.room.durations.turn_ms == 60_000
    result = play_out([host, friend])
    assert {(abs(share.score) % 50, share.points, share.coins) for share in result.shares} == {(0, 0, 0)}
    assert not host.ask(get_profile={}).profile.tallies
    by_host = {"player": host.welcome.account.name}
    assert [len(each.ask(list_results=by_host).result_list.entries) for each in (friend, stranger)] == [1, 0]
    with refused(pb.ERROR_CODE_NOT_FOUND):
        stranger.ask(list_results={"game_id": result.game.id})
    for player in (host, friend):
        player.ask(leave=pb.Leave())
    with refused(pb.ERROR_CODE_NO_SUCH_TABLE):
        friend.ask(sit=pb.Sit(code=code))


@pytest.mark.parametrize(
    "wish", [{"game": "mahjong"}, {"seats": 5}, {"stake": 1001}, {"turn_ms": 1}, {"late_join": True}]
)
def test_a_private_tables_settings_are_checked(world, wish):
    with refused(pb.ERROR_CODE_INVALID_ARGUMENT):
        private(world, **wish)


def test_private_tables_and_spectators_are_limited():
    world = World(settings=Settings(limits=Limits(private_tables=1, spectators=1)))
    private(world)
    with refused(pb.ERROR_CODE_LIMIT_REACHED):
        private(world)
    player = deal(world)[0]
    watching(world, player)
    with refused(pb.ERROR_CODE_LIMIT_REACHED):
        watching(world, player)


@pytest.mark.parametrize("grab", [False, True])
def test_a_spectator_follows_the_deal_and_sees_only_what_is_public(world, grab):
    players = world.seated("doudizhu-3", 3)
    spectator = watching(world, players[0])
    for player in players:
        player.ask(ready=pb.Ready())
    grabber = on_turn(players)
    grabber.move(doudizhu(grab=grab))
    while spectator.table.HasField("game"):
        kept = spectator.timeless()
        spectator.ask(get_snapshot={})
        view = kept.view.doudizhu
        assert spectator.timeless() == kept
        assert [hand.seat for hand in view.hands if hand.cards] == ([grabber.seat] if grab else [])
        assert bool(view.kitty) == grab
        step(players)
    assert spectator.table.last_result == players[0].table.last_result


def test_a_spectator_cannot_act(world):
    landlord = in_play(world)[0]
    spectator = watching(world, landlord)
    for request in ({"make_move": landlord.answer(PASS)}, {"get_hints": {}}, {"ready": {}}, {"add_bot": {}}):
        with refused(pb.ERROR_CODE_NOT_SEATED):
            spectator.ask(**request)
    with refused(pb.ERROR_CODE_ALREADY_SEATED):
        landlord.ask(watch={"place": {"table_id": landlord.table.table_id}})


@pytest.mark.parametrize("how", ["leave", "drop", "again", "sit"])
def test_a_spectator_leaves_cleanly_or_not_and_the_game_is_untouched(world, how):
    players = in_play(world)
    spectator = watching(world, players[0])
    before = [len(player.heard) for player in players]
    if how == "leave":
        spectator.ask(leave={})
    elif how == "sit":
        spectator.ask(sit={"room_id": "bobing-1"})
    else:
        getattr(spectator, how)()
    assert [len(player.heard) for player in players] == before
    heard = len(spectator.heard)
    step(players)
    assert (len(spectator.heard), world.watching()) == (heard, {})


def test_a_spectator_can_sit_down_and_is_told_when_a_table_closes(world):
    (player,) = world.seated("doudizhu-3", 1)
    joiner, stayer = watching(world, player), watching(world, player)
    joiner.ask(sit={"table_id": player.table.table_id})
    assert joiner.seat == 2
    for each in (player, joiner):
        each.ask(leave={})
    assert (stayer.events("closed"), world.watching()) == ([True], {})


def test_chat_reaches_the_table_as_typed_and_nobody_else(world):
    players, elsewhere = begun(world), deal(world)
    spectator = watching(world, players[0])
    players[1].ask(say={"text": "ｂｐ！ [b]好[/b]"})
    spectator.ask(say={"text": "hi"})
    with refused(pb.ERROR_CODE_BAD_TEXT):
        spectator.ask(say={"text": "\x1b]0;x\x07"})
    for client in (*players, spectator, *elsewhere):
        heard = [(each.chat.seat, each.chat.text) for each in client.heard if each.HasField("chat")]
        assert heard == ([] if client in elsewhere else [(players[1].seat, "ｂｐ！ [b]好[/b]"), (0, "hi")])


def test_a_new_tables_snapshot_never_overtakes_the_last_tables_messages(world):
    busy, quiet = in_play(world), deal(world)
    spectator, move = world.guest(), busy[0].answer(busy[0].hint())
    busy[0].post(make_move=move)
    for players in (busy, quiet):
        spectator.post(watch={"place": {"table_id": players[0].table.table_id}})
    world.wait()
    shown = [each.snapshot.table_id for each in spectator.heard if each.HasField("snapshot")]
    assert shown == [busy[0].table.table_id, quiet[0].table.table_id]
