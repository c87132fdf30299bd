"""The PettingZoo environment."""

import copy
import hashlib
import pickle
import re
import sys
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils.wrappers import TerminateIllegalWrapper

from teahouse_arena import ArenaError, Game, IllegalMove, Match, easy, rl
from teahouse_command.main import main
from tests.support.checkout import ROOT

KINDS = [("classic", 3), ("doudizhu", 3), ("doudizhu", 4)]
every_kind = pytest.mark.parametrize(("name", "seats"), KINDS)
with_and_without_roles = pytest.mark.parametrize("roles", [False, True])


def cards_in(row):
    columns = "".join(rank * (8 if len(row) == 108 else 4) for rank in "3456789TJQKA2")
    columns += "SSXX" if len(row) == 108 else "SX"
    return "".join(rank for rank, bit in zip(columns, row, strict=True) if bit)


def fields(env, seat):
    observation = env.observe(f"seat_{seat}")["observation"]
    return {name: observation[columns] for name, columns in env.layout.items()}


def play(env, *answers):
    for answer in answers:
        env.step(env.action_numbers[answer])


@every_kind
@with_and_without_roles
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")  # once the game is over
def test_pettingzoos_own_tests_pass(name, seats, roles):
    env = rl.env(name, seats=seats, roles=roles)
    for agent in env.possible_agents:
        env.action_space(agent).seed(1)
    api_test(env)
    seed_test(lambda: rl.env(name, seats=seats, roles=roles))


@every_kind
@with_and_without_roles
def test_all_that_a_seat_is_given_follows_from_its_own_view(name, seats, roles):
    """The environment follows the plays. A player has one view, which the rules made, and nothing else."""
    env, chance, given = rl.env(name, seats=seats, roles=roles), Random(1), []
    player = rl.player(lambda *both: given.extend(both) or 0)
    for seed in range(4):
        env.reset(seed)
        while (game := env.game).seat:
            for seat in game.seats:
                player(game.view(seat))
                info, seen, agent = given.pop(), given.pop(), f"seat_{seat}"
                for ours, theirs in ((env.observe(agent), seen), (env.infos[agent], info)):
                    assert ours.keys() == theirs.keys()
                    assert all(np.array_equal(ours[key], theirs[key]) for key in ours)
            env.step(chance.choice(env.last()[4]["legal_actions"]))


@every_kind
@with_and_without_roles
def test_changing_hidden_cards_changes_no_observation(name, seats, roles):
    dealt = Game(name, seats=seats)
    dealt.reset(1, landlord=2)
    kitty = dealt.view(2).state["kitty"]
    hands = {seat: dealt.view(seat).state["hand"] for seat in dealt.seats}
    low, high = hands[3][0], next(card for card in reversed(hands[2]) if card not in kitty)
    swapped = hands | {2: hands[2].replace(high, low, 1), 3: hands[3].replace(low, high, 1)}
    envs = [rl.env(name, seats=seats, roles=roles) for _ in range(2)]
    for env, cards in zip(envs, (hands, swapped), strict=True):
        env.reset(1, {"hands": cards, "kitty": kitty})
    assert not np.array_equal(*(env.observe("seat_3")["observation"] for env in envs))
    for _ in range(20):
        for key in ("observation", "action_mask"):
            assert np.array_equal(*(env.observe("seat_1")[key] for env in envs))
        both = set.intersection(*(set(env.last()[4]["legal_actions"]) for env in envs))
        bid = both & {envs[0].action_numbers.get("bid 1")}
        for env in envs:
            env.step(min(bid or both))


def test_a_farmer_does_not_see_the_kitty_of_two_decks():
    env = rl.env("doudizhu")
    env.reset(1, {"landlord": 1, "kitty": "3456789T"})
    assert [cards_in(fields(env, seat)["kitty"]) for seat in (1, 2, 3)] == ["3456789T", "", ""]


def test_the_fields_are_as_documented():
    game, env = Game("classic"), rl.env("classic")
    game.set_up({1: "3444X", 2: "5555K", 3: "67"}, landlord=1, kitty="X")
    env.reset(options={"game": game})
    play(env, "3", "5555", "pass")
    seen = fields(env, 3)
    cards = {name: cards_in(seen[name]) for name in ("hand", "unseen", "kitty", "to_beat")}
    assert cards == {"hand": "67", "unseen": "444KX", "kitty": "X", "to_beat": "5555"}
    assert [*map(cards_in, seen["played"].reshape(3, -1))] == ["", "3", "5555"]
    assert [*map(cards_in, seen["history"].reshape(15, -1))] == ["", "5555", "3", *[""] * 12]
    assert seen["history_seats"].reshape(15, 3)[:4].tolist() == [[1, 0, 0], [0, 0, 1], [0, 1, 0], [0, 0, 0]]
    assert seen["counts"].reshape(3, -1).sum(axis=1).tolist() == [2, 4, 1]
    assert (seen["landlord"].tolist(), seen["to_beat_by"].tolist()) == ([0, 1, 0], [0, 0, 1])
    assert seen["bombs"].sum() == 1
    assert game.view(1).state["history"] == []


def test_an_open_hand_is_seen_and_is_not_among_the_unseen():
    env = rl.env("doudizhu", roles=True)
    env.reset(1)
    landlord = env.game.seat
    play(env, "grab")
    env.step(env.last()[4]["legal_actions"][0])
    farmer, other = (seat for seat in (1, 2, 3) if seat != landlord)
    seen = fields(env, farmer)
    assert cards_in(seen["open_hand"]) == env.game.view(landlord).state["hand"]
    assert cards_in(seen["unseen"]) == env.game.view(other).state["hand"]


@pytest.mark.parametrize(
    ("name", "count", "digest"), [("classic", 27_476, "76dc2165"), ("doudizhu", 10_081, "f3429e7c")]
)
def test_actions_keep_their_numbers_and_have_their_cards_as_features(name, count, digest):
    env = rl.env(name)
    assert (len(env.answers), hashlib.sha256(" ".join(env.answers).encode()).hexdigest()[:8]) == (
        count,
        digest,
    )
    assert len({row.tobytes() for row in env.action_features}) == count
    for answer in ("3", "33344", "2222"):
        assert cards_in(env.action_features[env.action_numbers[answer], :-4]) == answer
    assert env.action_features[-4:, -4:].tolist() == np.eye(4).tolist()


@pytest.mark.parametrize(("reward", "paid"), [("points", [4, -2, -2]), ("win", [1, -1, -1])])
def test_rewards_come_at_the_end(reward, paid):
    game, env = Game("classic"), rl.env("classic", reward=reward, render_mode="ansi")
    game.set_up({1: "3SX", 2: "4", 3: "5"}, landlord=1)
    env.reset(options={"game": game})
    play(env, "SX", "pass")
    assert env.render().splitlines() == [
        "  seat_1 landlord 3  last: SX",
        "  seat_2 farmer   4  last: pass",
        "> seat_3 farmer   5",
    ]
    assert set(env.rewards.values()) == {0}
    play(env, "pass", "3")
    rewards = {}
    for agent in env.agent_iter():
        seen, rewards[agent], terminated, *_ = env.last()
        assert terminated and not seen["action_mask"].any()
        env.step(None)
    assert [rewards[agent] for agent in env.possible_agents] == paid
    with pytest.raises(IllegalMove, match="the game is over"):
        env.step(0)


def test_a_seed_begins_the_arenas_deals():
    env, game = rl.env("classic"), Game("classic")
    for seed, deal in ((7, "7/0"), (None, "7/1"), (0, "0/0"), (7, "7/0")):
        env.reset(seed)
        assert env.game.view(env.game.seat).state == game.reset(deal).state


@pytest.mark.parametrize("action", [0, -1, 27_475, 27_476, 1.0, "3", None])
def test_an_illegal_action_changes_nothing(action):
    env = rl.env("classic")
    env.reset(1)
    before = env.state()
    with pytest.raises(IllegalMove):
        env.step(action)
    assert env.state_space.contains(before) and np.array_equal(env.state(), before)


def test_pettingzoos_wrapper_makes_an_illegal_action_lose():
    env = TerminateIllegalWrapper(rl.env("classic"), illegal_reward=-9)
    env.reset(1)
    agent = env.agent_selection
    env.step(0)
    assert env.rewards[agent] == -9
    for _ in env.agent_iter():
        env.step(None)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_by_itself(clone):
    env = rl.env("classic")
    env.reset(1)
    env.step(env.last()[4]["legal_actions"][0])
    twin, before = clone(env), env.state()
    twin.step(0)
    assert np.array_equal(env.state(), before)
    env.step(0)
    assert np.array_equal(env.state(), twin.state())


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: rl.env("bobing"), "no cards and no choices"),
        (lambda: rl.env("classic", seats=4), "has 3 seats"),
        (lambda: rl.env("classic", reward="fun"), "the rewards are points and win"),
        (lambda: rl.env("classic", render_mode="rgb_array"), "the render modes are"),
        (lambda: rl.env("classic").step(0), "call reset"),
        (lambda: rl.env("classic").last(), "call reset"),
        (lambda: rl.env("classic").reset(options={"game": Game("doudizhu")}), "must be a Game of classic"),
    ],
)
def test_a_mistake_is_named(mistake, cause):
    with pytest.raises(ArenaError, match=cause):
        mistake()


def test_without_the_extra_the_error_says_what_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, "teahouse_arena.rl.environment", raising=False)
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(ArenaError, match=r"pip install '\.\[rl\]'"):
        rl.env("classic")
    assert Match(Game("classic"), rl.player(lambda _, info: info["legal_actions"][-1]), easy).run(1)


def test_the_manuals_examples_run_and_its_sizes_are_right(tmp_path, monkeypatch):
    page = (ROOT / "docs" / "learning.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    assert (
        main(
            [
                "arena",
                "classic",
                "--player",
                "random",
                "--against",
                "easy",
                "--deals",
                "2",
                "--export",
                "games.jsonl",
            ]
        )
        == 0
    )
    for example in re.findall(r"(?s)```python\n(.*?)```", page):
        exec(example, {})
    sizes = [
        rl.env(name, seats=seats).observation_space("seat_1")["observation"].shape[0] for name, seats in KINDS
    ]
    assert "| Observation | {:,} | {:,} | {:,} |".format(*sizes) in page
