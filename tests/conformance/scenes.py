"""What is played for the kit. A scene's docstring is the sentence that its cases carry."""

from functools import partial
from unittest.mock import patch

from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_protocol.draw import Draw
from teahouse_server.games.doudizhu.game import DoudizhuGame
from teahouse_server.table import inputs
from tests.conformance.recording import Scene, TournamentScene
from tests.support.dump import erase
from tests.support.world import refused

SCENES = {}


def scene(play):
    SCENES[play.__name__.replace("_", "-")] = play
    return play


def at_the_yield(seats=3):
    table = Scene(f"doudizhu-{seats}", seats).start()
    while table.table.view.doudizhu.phase == pb.Doudizhu.PHASE_GRAB:
        table.move(grab=False)
    assert table.table.view.doudizhu.phase == pb.Doudizhu.PHASE_YIELD
    return table


def time_out(table, player):
    """The others play on until the player's third timeout."""
    while player.seat:
        if player.deciding:
            table.world.wait(30)
        else:
            table.play(1)


def stay_offline(table, player):
    """The others play on slowly, until the player's seat is gone."""
    player.drop()
    while table.spectator.sees(player.seat):
        table.world.wait(20)
        if any(each.deciding for each in table.players):
            table.play(1)


# Two-deck Dou Dizhu


@scene
def doudizhu_played():
    """Nobody grabs, the marked player keeps the role, and the deal is played out."""
    return at_the_yield().move(yield_role=False).play_out().ended(pb.ENDING_PLAYED)


@scene
def doudizhu_four_seats_open():
    """One of four seats grabs open, so everyone sees that hand shrink."""
    return Scene("doudizhu-4", 4, seed=2).start().move(grab=True).play_out().ended(pb.ENDING_PLAYED)


@scene
def doudizhu_yielded():
    """The marked player yields, so the kitty goes to the next seat."""
    return at_the_yield().move(yield_role=True).play_out().ended(pb.ENDING_PLAYED)


@scene
def doudizhu_escape_at_the_grab():
    """A player escapes while one has yet to answer the grab, so nobody holds the kitty."""
    table = Scene("doudizhu-3").start().move(grab=False)
    table.viewer.escape()
    return table.ended(pb.ENDING_ESCAPE, escapes=1)


@scene
def doudizhu_escape_at_the_yield():
    """The deal ends at the yield question: there is no landlord, and the marked seat holds the kitty."""
    table = at_the_yield()
    table.on_turn.escape()
    return table.ended(pb.ENDING_ESCAPE, escapes=1)


@scene
def doudizhu_four_seats_void_at_the_yield():
    """With four seats the yield question follows three refusals; an admin voids the deal there."""
    return at_the_yield(4).administer(void_game=True).ended(pb.ENDING_VOID)


@scene
def doudizhu_landlord_escapes():
    """The landlord leaves in the middle of play."""
    table = at_the_yield().move(yield_role=False)
    landlord = table.on_turn
    table.play(4)
    landlord.escape()
    return table.ended(pb.ENDING_ESCAPE, escapes=1)


@scene
def doudizhu_escape_by_timeouts():
    """A farmer runs out of time three times, which is an escape."""
    table = at_the_yield().move(yield_role=False)
    time_out(table, table.waiting)
    return table.ended(pb.ENDING_ESCAPE, escapes=1)


@scene
def doudizhu_escape_by_staying_offline():
    """A farmer stays offline, the trustee plays for them, and at last it is an escape."""
    table = at_the_yield().move(yield_role=False)
    stay_offline(table, table.waiting)
    return table.ended(pb.ENDING_ESCAPE, escapes=1)


@scene
def doudizhu_restart():
    """The server restarts in mid-deal: a new snapshot comes with a pause, and play goes on until a void."""
    table = at_the_yield().move(yield_role=False).play(3)
    table.world.restart()
    for each in (table.admin, table.spectator, *table.players):
        each.connect().log_in(token=each.token)
    table.spectator.ask(watch=pb.Watch(place=table.place))
    return table.play(3).administer(stop=True).ended(pb.ENDING_VOID)


@scene
def doudizhu_later_deal(cheat=False):
    """The table's second deal, after a void: the seat after the last first drawer draws first."""
    return second_game(Scene("doudizhu-3", seed=3), cheat)


def second_game(table, cheat):
    table.start().administer(void_game=True)
    table.start(after=cheat and first_seat(table.result) % 3 + 1)
    result = table.play(6).administer(void_game=True).ended(pb.ENDING_VOID).result
    draw = Draw(result.seed, {each.seat: each.entropy for each in result.game.participants})
    drawn = 1 + draw.stream("first-bidder" if table.game == "classic" else "first-drawer").below(3)
    assert cheat or first_seat(result) != drawn, "a verifier that draws the seat afresh would pass"
    return table


def first_seat(result):
    return result.view.doudizhu.first_drawer or result.view.classic.first_bidder


@scene
def doudizhu_server_fault():
    """A fault in the server voids the deal and leaves no view, so there are no cards to check."""
    table = Scene("doudizhu-3", seed=4).start()
    with patch.object(DoudizhuGame, "view", side_effect=RuntimeError), refused(pb.ERROR_CODE_INTERNAL):
        table.move(grab=True)
    assert not table.ended(pb.ENDING_VOID).result.HasField("view")
    return table


@scene
def doudizhu_after_a_server_fault(after=None):
    """The deal before left no view, so the first drawer is drawn again."""
    return doudizhu_server_fault().start(after=after).administer(void_game=True).ended(pb.ENDING_VOID)


@scene
def doudizhu_scripted():
    """A development server fixed some cards; seat 1 plays one of two identical jokers and keeps one."""
    table = Scene("doudizhu-3", development=True)
    hand = {"seat": 1, "ranks": [16, 16, 17, 17, *[15] * 8]}
    table.viewer.ask(script={"doudizhu": {"hands": [hand], "marked_seat": 1}})
    table.start().move(grab=False).move(grab=False).move(yield_role=False).move(play={"ranks": [16]})
    return table.administer(void_game=True).ended(pb.ENDING_VOID)


@scene
def doudizhu_seats():
    """Players and a bot come and go, a lower seat is filled after a higher one, and the table closes."""
    table = Scene("doudizhu-3")
    first, second, third = table.players
    table.viewer = third
    first.ask(leave={})
    third.ask(add_bot={})
    third.ask(remove_bot={"seat": 1})
    second.ask(leave={})
    third.ask(leave={})
    table.world.wait(600)
    return table


# Classic Dou Dizhu


@scene
def classic_played():
    """The bids are 1, a pass and 2, and the game is played out."""
    return Scene("classic").start().move(bid=1).move(bid=0).move(bid=2).play_out().ended(pb.ENDING_PLAYED)


@scene
def classic_second_deal():
    """All three pass, the cards are dealt again, and the landlord escapes."""
    table = Scene("classic", seed=2).start().move(bid=0).move(bid=0).move(bid=0).move(bid=3)
    landlord = table.on_turn
    table.play(1).move(pass_turn={}).move(pass_turn={})
    landlord.escape()
    return table.ended(pb.ENDING_ESCAPE, escapes=1)


@scene
def classic_nine_passes():
    """Nobody bids in three deals, so the third deal's first bidder is landlord; then a farmer escapes."""
    table = Scene("classic", seed=3).start()
    for _ in range(9):
        table.move(bid=0)
    table.waiting.escape()
    return table.ended(pb.ENDING_ESCAPE, escapes=1)


@scene
def classic_escape_at_the_bid():
    """A player escapes after a bid of 1 and before there is a landlord, so nobody holds the kitty."""
    table = Scene("classic", seed=4).start().move(bid=1)
    table.waiting.escape()
    return table.ended(pb.ENDING_ESCAPE, escapes=1)


@scene
def classic_later_game(cheat=False):
    """The table's second game, after a void: the seat after the last first bidder bids first."""
    return second_game(Scene("classic", seed=6), cheat)


# Bo Bing


@scene
def bobing_played():
    """Four players roll until the game is over."""
    return Scene("bobing-1", 4).start().play_out().ended(pb.ENDING_PLAYED)


@scene
def bobing_comings_and_goings():
    """A turn is skipped, one player leaves, one joins late and one is put out; an admin stops the game."""
    table = Scene("bobing-1", 4, seed=2).start().play(4).administer(skip={}).play(4)
    while table.viewer.deciding:
        table.play(1)
    table.on_turn.ask(leave={})
    table.join("Late")
    table.play(8).administer(put_out=table.waiting.seat)
    return table.play(3).administer(stop=True).ended(pb.ENDING_STOPPED)


@scene
def bobing_return():
    """A player leaves, and is put back into the game, as a party's organiser can do."""
    table = Scene("bobing-1", seed=2).start().play(4)
    while table.viewer.deciding:
        table.play(1)
    leaver, context = table.on_turn, table.world.context
    leaver.ask(leave={})
    Deferred.fromCoroutine(
        context.seating.place(
            leaver.id, context.tables.runners[table.place.table_id], partial(inputs.Sit, may_return=True)
        )
    )
    table.world.wait()
    return table.play(3).administer(stop=True).ended(pb.ENDING_STOPPED)


@scene
def bobing_escapes():
    """Players escape by leaving out of turn, by timeouts and by staying offline; the game is stopped."""
    table = Scene("bobing-1", 4, seed=3)
    table.join("Eve")
    table.start().play(3).waiting.escape()
    time_out(table, table.waiting)
    stay_offline(table, table.waiting)
    return table.administer(stop=True).ended(pb.ENDING_STOPPED, escapes=3)


@scene
def bobing_seats_out_of_order():
    """Seats 2, 4 and 1 sat down in that order, which is the order of play; the game is stopped."""
    table = Scene("bobing-1", 4, seed=5)
    table.players.pop(0).ask(leave={})
    table.join("Eve")
    table.players.pop(1).ask(leave={})
    table.viewer = table.players[-1]
    assert [each.seat for each in table.start().table.game.participants] == [2, 4, 1]
    return table.play(4).administer(stop=True).ended(pb.ENDING_STOPPED)


@scene
def bobing_void():
    """An admin voids a game after six rolls."""
    return Scene("bobing-1", seed=4).start().play(6).administer(void_game=True).ended(pb.ENDING_VOID)


@scene
def bobing_scripted():
    """Scripted rolls: a claim leads and is lost with its roller, and one roll changes two players' cakes."""
    table = Scene("bobing-1", development=True)
    rolls = ["444423", "123456", "122356", "222222", "444426", "444411", "412235"]
    table.viewer.ask(script={"bobing": {"rolls": [{"dice": map(int, roll)} for roll in rolls]}})
    return table.start().play(len(rolls)).administer(stop=True).ended(pb.ENDING_STOPPED)


@scene
def bobing_player_deleted():
    """After a game is stopped, a player leaves and is deleted, and their name leaves its result."""
    table = Scene("bobing-1", seed=4).start().play(3).administer(stop=True)
    gone = next(each for each in table.players if each is not table.viewer)
    gone.ask(leave=pb.Leave())
    table.admin.administer(player=gone.account().name, delete_account=True)
    erase(table.world)
    return table.ended(pb.ENDING_STOPPED)


# Tournaments


@scene
def tournament_played():
    """A player leaves and takes the seat back. The deal is played, and held until the other table ends."""
    table = TournamentScene("classic").start().move(bid=3).play(2)
    table.players[1].ask(leave=pb.Leave())
    table.players[1].steps.clear()
    table.night.enter(table.players[1])
    return table.play_out().ended(pb.ENDING_PLAYED)


@scene
def tournament_passed_out():
    """In a tournament all three pass, and the cards are not dealt again."""
    table = TournamentScene("classic", seed=2).start().move(bid=0).move(bid=0).move(bid=0)
    return table.play_out().ended(pb.ENDING_PLAYED)


@scene
def tournament_later_deal():
    """A tournament's second deal, whose first drawer is drawn like the first's."""
    table = TournamentScene("doudizhu").start()
    table.night.play(table.night.entrants)
    return table.start().play_out().ended(pb.ENDING_PLAYED)


@scene
def tournament_void():
    """A tournament's deal is void at this table while the other plays on, so no seed or view is shown."""
    table = TournamentScene("classic", seed=3).start().move(bid=1)
    table.night.act(void={"deal": 1, "table": 1})
    return table.ended(pb.ENDING_VOID)
