"""Bo Bing with other quantities, and as a final."""

import random

import pytest

from teahouse_client.games import apply_action
from teahouse_client.games.bobing import positions
from teahouse_protocol import dice, pb
from teahouse_protocol.draw import Draw
from teahouse_server.games.bobing import RULES
from teahouse_server.games.bobing.rolls import FULL_SET
from teahouse_server.table.game_api import Departure, Setup

ROLL = pb.GameMove(bobing={})
BLANK = "222333"


def play(story, players=3, first=1, **options):
    """A story's words are dice, "-" for a blank roll, "skip", "stop", or "out" or "join" and a seat.

    Checks on the way that the actions, and afterwards the library's replay, agree with the views.
    """
    words = story.replace("-", BLANK).split()
    rolls = [{"dice": dice.read_dice(word)} for word in words if word.isdigit()]
    script = pb.GameScript(bobing={"rolls": rolls, "first_seat": first})
    seats = tuple(range(1, players + 1))
    game = RULES.start(Setup(seats, Draw(bytes(32), {}), options=options, script=script))
    kept, views = game.view(0), [game.view(0).bobing]
    for word in words:
        if word == "stop":
            game.stop()
            views[-1] = game.view(0).bobing
            break
        for action in act(game, word).actions:
            apply_action(kept, action)
        assert kept == game.view(0)
        views.append(game.view(0).bobing)
    if game.outcome:
        assert [standings(each) for each in positions(views[-1])] == [standings(each) for each in views]
    return game


def act(game, word):
    (turn,) = game.question.seats
    if word.startswith("out"):
        return game.remove(int(word[3:]), Departure.LEFT)
    if word.startswith("join"):
        return game.join(int(word[4:]))
    return game.skip(turn) if word == "skip" else game.move(turn, ROLL)


def counts(cakes):
    return {field.name: count for field, count in cakes.ListFields()}


def standings(view):
    return counts(view.stock), [(p.seat, counts(p.cakes), list(p.claim.dice), p.out) for p in view.players]


def held(game):
    return {p.seat: counts(p.cakes) for p in game.view(0).bobing.players if counts(p.cakes)}


def winners(game):
    return [seat for seat, share in game.outcome.shares.items() if share.won]


def only(**quantities):
    return {f"count_{cake}": quantities.get(cake, 0) for cake in FULL_SET}


@pytest.mark.parametrize(
    ("quantities", "story", "winner", "prizes"),
    [
        (only(zhuangyuan=3), "412233 123456 444412", 3, {3: {"zhuangyuan": 3}}),
        (only(), "- 444412", 2, {}),
        (only(), "444411", 1, {}),
        (only(erju=1), "444412 412233 222244", 1, {3: {"erju": 1}}),
        (only(yixiu=1, zhuangyuan=2), "444412 412233", 1, {1: {"zhuangyuan": 2}, 2: {"yixiu": 1}}),
        (only(duitang=5, zhuangyuan=2), "123456 123456 - 444411", 1, {1: {"duitang": 5, "zhuangyuan": 2}}),
        (only(duitang=1, yixiu=1), "123456 444411 444446 412233", 2, {1: {"yixiu": 1}, 2: {"duitang": 1}}),
        (
            only(yixiu=1, zhuangyuan=2),
            "444411 out1 444411 412233",
            1,
            {1: {"zhuangyuan": 2}, 3: {"yixiu": 1}},
        ),
        (only(yixiu=9, zhuangyuan=4), "444446 111111", 2, {2: {"zhuangyuan": 4}}),
        (only(yixiu=9, zhuangyuan=4), "444446 444412 out1 stop", 2, {2: {"zhuangyuan": 4}}),
    ],
)
def test_quantities(quantities, story, winner, prizes):
    game = play(story, **quantities)
    assert (winners(game), held(game)) == ([winner], prizes)


def test_each_prize_earns_its_reward_but_a_title_is_counted_once():
    share = play("444411", **only(duitang=5, zhuangyuan=3)).outcome.shares[1]
    assert (share.reward, share.tallies) == (5 * 16 + 3 * 32, {"duitang": 5, "zhuangyuan": 1, "six_red": 0})
    assert play("444412", **only()).outcome.shares[1].tallies["zhuangyuan"] == 1


@pytest.mark.parametrize(
    ("first", "story", "winner"),
    [
        (1, "444412 - -", 1),
        (1, "- - 444412", 3),
        (1, "412233 123456 444123 - 444412 -", 2),
        (1, "444466 222221 444456", 2),
        (1, "444413 444422 -", 1),
        (2, "- 444412 -", 3),
        (3, "444412 - 444413", 2),
        (1, "444411 444411 444444", 1),
        (1, "444444 - 444411", 3),
        (1, "444446 111111 -", 2),
        (1, "666666 - - 444412 -", 2),
        (1, "444412 - 666666", 1),
        (1, "444412 skip skip", 1),
        (1, "skip 444412 -", 2),
        (1, "444412 - out3", 1),
        (1, "444412 out3 -", 1),
        (1, "444411 444412 out1 -", 2),
        (1, "444411 out1 - - - 444412", 3),
        (2, "- out2 - - 444412 -", 3),
        (1, "out2 out3 - 444412", 1),
        (1, "444412 join4 - - 444413", 4),
        (2, "444412 join4 - - -", 2),
        (2, "444412 - join4 -", 2),
        (2, "- - join4 - - - 444412 -", 4),
    ],
)
def test_a_final_ends_with_the_round_of_a_claim(first, story, winner):
    game = play(story, first=first, final=1, count_zhuangyuan=2)
    assert (game.outcome.ending, winners(game)) == (pb.ENDING_PLAYED, [winner])
    assert (held(game), counts(game.view(0).bobing.stock)) == ({winner: {"zhuangyuan": 2}}, {})
    assert sum(share.reward for share in game.outcome.shares.values()) == 64


@pytest.mark.parametrize(
    ("story", "won"), [("444412 stop", [1]), ("- stop", []), ("444411 out1 out2 out3", [])]
)
def test_a_final_that_is_stopped_or_deserted(story, won):
    game = play(story, final=1)
    assert (game.outcome.ending, winners(game)) == (pb.ENDING_STOPPED, won)


@pytest.mark.parametrize("seed", range(40))
def test_any_quantities_are_conserved(seed):
    chance, final = random.Random(seed), seed % 4 == 0
    given = {cake: chance.choice((0, 1, 2, 7)) for cake in FULL_SET}
    rolls = [{"dice": chance.choices((1, 1, 2, 3, 4, 4, 4, 5, 6), k=6)} for _ in range(200)]
    seats, options = tuple(range(1, chance.randint(2, 20) + 1)), only(**given) | {"final": int(final)}
    script = pb.GameScript(bobing={"rolls": rolls})
    game = RULES.start(Setup(seats, Draw(chance.randbytes(32), {}), options=options, script=script))
    while game.outcome is None:
        act(game, chance.choices(("roll", "skip", f"out{chance.choice(game.playing)}"), (95, 3, 2))[0])
        view = game.view(0).bobing
        for cake, quantity in given.items():
            total = getattr(view.stock, cake) + sum(getattr(player.cakes, cake) for player in view.players)
            assert total == (0 if final and cake != "zhuangyuan" else quantity)
    assert standings([*positions(view)][-1]) == standings(view)
