"""Exported games load back."""

import json
from random import Random

import pytest

from teahouse_arena import ArenaError, Game, Turn, random_play, read_games
from teahouse_arena.records import arena_record, result_of, server_record
from teahouse_protocol import pb
from teahouse_protocol.draw import Draw
from teahouse_server.app import GAMES
from teahouse_server.table.game_api import Departure, Setup
from teahouse_terminal.commands.replay import replay_steps
from tests.support.world import in_play, play_out

KINDS = [("classic", 3), ("doudizhu", 3), ("doudizhu", 4)]
OPTIONAL = ("cap", "marked_seat", "stock")
"""Not every file of format 1 has these."""


def exported(result):
    return json.loads(json.dumps(server_record(result, 0)))


def without(record, *fields):
    return {field: value for field, value in record.items() if field not in fields}


def eventful(name, seats, seed, **setup):
    """A game by the server's rules, with all that a table can do to it."""
    chance, rules = Random(seed), GAMES[name]
    order = chance.sample(range(1, seats + 1), seats)
    game = rules.start(Setup(tuple(order), Draw(b"%d" % seed, {}), **setup))
    escaped, steps = set(), chance.choice([0, 1, 2, 3, 4, 7, 10, 30, 2000, 2000])
    passes = chance.choice([0, 3, 6, 9]) if name == "classic" else 0
    for step in range(steps):
        if not game.question:
            break
        seat = chance.choice(game.question.seats)
        if name != "bobing":
            turn = Turn(name, "", seat, game.view(seat))
            game.move(seat, turn.notation.read("bid 0" if step < passes else random_play(turn)))
        elif (luck := chance.random()) < 0.01:
            game.remove(seat, Departure.LEFT)
        elif luck < 0.02 and (late := chance.randint(1, len(order) + 1)) not in game.playing:
            order += [late] * (late not in order)
            game.join(late)
        elif luck < 0.05:
            game.skip(seat)
        else:
            game.move(seat, pb.GameMove(bobing={}))
    if game.question and seed % 2:
        escaped = {chance.choice(game.playing)}
        game.remove(*escaped, Departure.ESCAPED)
    if game.question:
        chance.choice([game.stop, game.void])()
    result = pb.GameResult(game={"id": "1-1"}, ending=game.outcome.ending, view=game.view(0))
    for seat in order:
        share = game.outcome.shares.get(seat)
        result.game.participants.add(seat=seat, name=f"P{seat}")
        result.shares.add(
            seat=seat, score=share and share.score, won=share and share.won, escaped=seat in escaped
        )
    return exported(result)


@pytest.mark.parametrize("seats", [3, 4])
def test_reset_takes_the_cards_of_a_servers_export(world, seats):
    record = exported(play_out(in_play(world, f"doudizhu-{seats}", seats)))
    game = Game("doudizhu", seats=seats)
    for landlord in (record["landlord"], None):
        turn = game.reset(0, landlord=landlord, hands=record["hands"], kitty=record["kitty"])
        assert turn.seat == record["landlord"]
        assert {str(seat): game.view(seat).state["hand"] for seat in game.seats} == record["hands"]
    assert Game.load(record).winners == sorted(each["seat"] for each in record["players"] if each["won"])
    with pytest.raises(ArenaError, match=r"Game.load\(record\) opens"):
        game.reset(record)


@pytest.mark.parametrize(
    ("name", "seats", "setup"),
    [
        *((name, seats, {}) for name, seats in KINDS),
        ("classic", 3, {"duplicate": True}),
        ("classic", 3, {"options": {"cap": 2}}),
        ("bobing", 4, {}),
        ("bobing", 3, {"options": {"final": 1}}),
        ("bobing", 3, {"options": {"count_yixiu": 3, "count_duitang": 0, "count_zhuangyuan": 2}}),
    ],
)
def test_a_game_comes_back_whole_however_it_went(name, seats, setup):
    for seed in range(30):
        record = eventful(name, seats, seed, **setup)
        result = result_of(record)
        assert exported(result) == record
        bare = without(record, *OPTIONAL)
        assert without(exported(result_of(bare)), *OPTIONAL) == bare
        if len(record["moves"]) < 40:
            assert len(replay_steps(result)) == len(record["moves"]) + 2
        if name != "bobing":
            assert Game.load(record).scores == {each["seat"]: each["score"] for each in record["players"]}


@pytest.mark.parametrize(("name", "seats"), KINDS)
@pytest.mark.parametrize("start", ["roles", "deal", "position"])
def test_a_game_goes_on_from_any_of_its_moves(name, seats, start):
    game, turns = Game(name, seats=seats, roles=start == "roles"), []
    turn = game.reset(1)
    if start == "position":
        turn = game.set_up({seat: "3456"[seat - 1] + "9K" for seat in game.seats}, landlord=1, turn=2)
    while turn:
        turns.append(turn)
        turn = game.step(random_play(turn))
    record = arena_record(game, dict.fromkeys(game.seats, "random"))
    assert len(replay_steps(result_of(record))) == len(turns) + 2
    for moves in (0, 1, 2, len(turns) - 1):
        loaded = Game.load(record, moves)
        turn = loaded.view(loaded.seat)
        assert (turn.state, turn.gone) == (turns[moves].state, turns[moves].gone)
    assert loaded.step(record["moves"][-1]["move"]) is None
    assert loaded.scores == game.scores


@pytest.fixture(scope="module")
def record():
    game = Game("classic")
    turn = game.reset(1, landlord=1)
    while turn:
        turn = game.step(random_play(turn))
    return arena_record(game, dict.fromkeys(game.seats, "random"))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": 2}, "its format is 2, and this version reads only 1"),
        ({"game": None}, "the server kept no moves of game 1"),
        ({"game": "chess"}, "there is no game 'chess'"),
        ({"game": "bobing"}, "no cards and no choices"),
        ({"players": 3}, r"damaged: Expected `array`, got `int` - at `\$.players`"),
        ({"landlord": 4}, "each seat that it names must have one player"),
        ({"hands": {"1": "3"}}, "its seats and hands are not those of a game of classic"),
        ({"hands": dict.fromkeys("123", "3")}, "not a whole deal"),
        ({"kitty": "what"}, "is not a card"),
        ({"moves": []}, "its moves stop before the game's end"),
        (
            {"moves": [{"seat": 1, "phase": "play", "move": "pass"}]},
            "move 1, 'pass' by seat 1: You have the lead",
        ),
    ],
)
def test_a_bad_record_is_refused(record, changes, cause):
    with pytest.raises(ArenaError, match=cause):
        Game.load(record | changes)


@pytest.mark.parametrize("moves", [-1, 999, "1"])
def test_a_move_that_the_game_lacks_is_refused(record, moves):
    with pytest.raises(ArenaError, match="moves must be from 0 to"):
        Game.load(record, moves)


def test_a_file_is_read_up_to_its_first_bad_line(record, tmp_path):
    path, line = tmp_path / "games.jsonl", json.dumps(record)
    path.write_bytes(f"\ufeff{line}\r\n\r\n{line}\r\n{line[:99]}".encode())
    games = read_games(path)
    assert next(games) == next(games) == record
    with pytest.raises(ArenaError, match=r"games\.jsonl, line 4: it is cut off, or is not JSON"):
        next(games)
