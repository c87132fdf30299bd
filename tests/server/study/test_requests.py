"""Reviews, puzzles and practice, as a client asks for them."""

import pytest
from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_protocol.cards import rank_of
from teahouse_protocol.refusal import Refusal
from teahouse_server.runtime.days import DAY_S
from teahouse_server.runtime.workers import InLine, NoAnswer
from teahouse_server.study.desk import MOST_FOR_AN_ADDRESS
from tests.support.postgresql import on_both_databases
from tests.support.world import begun, deal, play_out, refused, step


def because(cause):
    return pytest.raises(Refusal, check=lambda refusal: refusal.cause == cause)


def solve(client, puzzle):
    position = client.ask(practise={"puzzle": puzzle}).practice
    while not position.won:
        moves = [*position.moves, {"ranks": position.puzzle.solution[0].ranks}]
        position = client.ask(practise={"puzzle": position.puzzle.id, "moves": moves}).practice
    return position.puzzle


@pytest.fixture
def held_work(monkeypatch):
    """The workers' answers, which the test gives."""
    held = []
    monkeypatch.setattr(InLine, "run", lambda *_: held.append(Deferred()) or held[-1])
    return held


@pytest.mark.parametrize(("room", "seats"), [("classic", 3), ("doudizhu-4", 4)])
def test_a_finished_deal_is_reviewed_for_the_askers_seat_and_played_on(world, room, seats):
    players = deal(world, room, seats)
    result, asker = play_out(players), players[1]
    view = getattr(result.view, result.view.WhichOneof("game"))
    review = asker.ask(review_game={"game_id": result.game.id}).review
    assert review.seat == asker.seat
    assert {view.history[each.step].seat for each in review.advice} == {asker.seat}
    assert 0 < review.solved_from < len(view.history)
    landlord_won = result.shares[view.landlord - 1].won
    assert review.landlord_wins == (landlord_won != len(review.turns) % 2)
    assert world.guest().ask(review_game={"game_id": result.game.id}).review.seat == view.landlord

    point, moves = {"game_id": result.game.id, "step": len(view.history) - 8}, []
    while (position := asker.ask(practise={"point": point, "moves": moves}).practice).hints.moves:
        shown = getattr(position.view, position.view.WhichOneof("game"))
        assert [hand.seat for hand in shown.hands if hand.cards] == [asker.seat]
        hint = getattr(position.hints.moves[0], result.view.WhichOneof("game"))
        moves = [*position.moves, hint.play]
    assert world.sql("SELECT count(*) FROM results") == [(1,)]
    with refused(pb.ERROR_CODE_NO_GAME):
        asker.ask(practise={"point": point, "moves": [*position.moves, {}]})


def test_only_a_finished_card_game_that_the_asker_may_see_is_studied(world):
    players = deal(world, "classic")
    for _ in range(6):
        step(players)
    game_id = players[0].table.game.id
    for request in ({"review_game": {"game_id": game_id}}, {"practise": {"point": {"game_id": game_id}}}):
        with because(pb.CAUSE_NO_SUCH_GAME):
            players[0].ask(**request)
    play_out(players)
    for point in ({"seat": 4}, {"step": 999}):
        with because(pb.CAUSE_NOT_IN_THAT_GAME):
            players[0].ask(practise={"point": {"game_id": game_id, **point}})
    unplayed = deal(world)
    unplayed[0].escape()
    for result in (play_out(begun(world)), unplayed[1].table.last_result):
        with because(pb.CAUSE_NOTHING_TO_STUDY):
            players[0].ask(review_game={"game_id": result.game.id})


def test_a_private_tables_deal_is_reviewed_for_its_spectators_and_not_for_strangers(world):
    players, spectator = [world.guest() for _ in range(3)], world.guest()
    players[0].ask(sit={"open_private": {"game": "classic"}})
    spectator.ask(watch={"place": {"code": players[0].table.code}})
    for player in players[1:]:
        player.ask(sit={"code": players[0].table.code})
    for player in players:
        player.ask(ready={})
    asked = {"game_id": play_out(players).game.id}
    assert spectator.ask(review_game=asked).review.seat
    with because(pb.CAUSE_NO_SUCH_GAME):
        world.guest().ask(review_game=asked)


@on_both_databases
def test_a_solved_puzzle_is_counted_once_outlasts_a_crash_and_goes_with_the_account(world):
    player = world.guest("Ada")
    first = solve(player, "classic")
    assert (first.solved, first.solved_count, solve(player, first.id).solved_count) == (True, 1, 1)
    world.restart()
    player = player.again()
    assert player.ask(practise={"puzzle": "classic"}).practice.puzzle.id != first.id
    second = solve(player, "doudizhu")
    assert world.guest().ask(get_profile={"name": "Ada"}).profile.puzzles_solved == 2
    assert set(player.ask(get_account_data={}).account_data.solved_puzzles) == {first.id, second.id}
    player.post(delete_account={"name": "Ada"})
    world.wait(1)
    assert world.sql("SELECT * FROM solved_puzzles") == []


def test_a_slip_is_told_and_bad_requests_are_refused(world):
    player = world.guest()
    position = player.ask(practise={"puzzle": "classic"}).practice
    best = position.puzzle.solution[0].ranks
    wrong = next(hint.classic.play for hint in position.hints.moves if hint.classic.play.ranks != best)
    slipped = player.ask(practise={"puzzle": position.puzzle.id, "moves": [wrong]}).practice
    assert (slipped.puzzle.slipped, slipped.puzzle.solved, list(slipped.puzzle.solution)) == (True, False, [])
    lacking = min(set(range(3, 18)) - set(map(rank_of, position.view.classic.hands[position.seat - 1].cards)))
    with refused(pb.ERROR_CODE_CARDS_NOT_HELD):
        player.ask(practise={"puzzle": position.puzzle.id, "moves": [{"ranks": [lacking]}]})
    with because(pb.CAUSE_NO_SUCH_PUZZLE):
        player.ask(practise={"puzzle": "nonsense"})


def test_everyone_has_the_same_puzzle_for_a_day(world):
    def todays():
        return world.guest().ask(practise={"puzzle": "today"}).practice.puzzle.id

    today = todays()
    assert todays() == today
    world.epoch += DAY_S
    assert todays() != today


def test_slow_work_holds_up_nothing_and_is_bounded(world, held_work):
    player = world.guest()
    asked = [player.post(practise={"puzzle": "today"}) for _ in range(MOST_FOR_AN_ADDRESS)]
    assert player.ask(get_account={}).HasField("account")
    with because(pb.CAUSE_STUDY_BUSY):
        player.ask(practise={"puzzle": "today"})
    while held_work:
        held_work.pop().errback(NoAnswer())
        world.wait()
    assert {player.replies[each].error.cause for each in asked} == {pb.CAUSE_STUDY_BUSY}
