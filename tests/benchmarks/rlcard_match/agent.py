"""RLCard's rule agent as an `exec:` player. It runs in an environment that has RLCard and not Teahouse.

With --check, it instead plays games in RLCard's own environment, and fails unless the state that it rebuilds
from each of our lines is the state that RLCard gave.
"""

import json
import sys
import zlib
from collections import Counter
from types import SimpleNamespace

import numpy as np
import rlcard
from rlcard.games.base import Card
from rlcard.games.doudizhu.judger import DoudizhuJudger
from rlcard.games.doudizhu.utils import get_gt_cards
from rlcard.models.doudizhu_rule_models import DouDizhuRuleAgentV1

ORDER = "3456789TJQKA2BR"
DECK = Counter(ORDER[:-2] * 4 + "BR")
THEIRS, OURS = str.maketrans("SX", "BR"), str.maketrans("BR", "SX")
CHECKED_GAMES = 20


def in_order(cards):
    return "".join(sorted(cards, key=ORDER.index))


def state_of(line):
    """RLCard's raw state, less `seen_cards` (the kitty), which the rule agent never reads."""
    seats = [(line["landlord"] - 1 + step) % 3 + 1 for step in range(3)]
    hand = line["hand"].translate(THEIRS)
    trace = [(seats.index(seat), move.translate(THEIRS)) for seat, move in line["history"]]
    played = ["".join(move for by, move in trace if by == player and move != "pass") for player in range(3)]
    return {
        "landlord": 0,
        "self": seats.index(line["seat"]),
        "trace": trace,
        "played_cards": [in_order(cards) for cards in played],
        "current_hand": hand,
        "others_hand": in_order((DECK - Counter(hand + "".join(played))).elements()),
        "num_cards_left": [line["counts"][str(seat)] for seat in seats],
        "actions": actions_of(hand, trace),
    }


def actions_of(hand, trace):
    """From RLCard itself, since its agent chooses between wings by the order of this list."""
    standing = [move for _, move in trace[-2:] if move != "pass"]
    if not standing:
        return list(DoudizhuJudger.playable_cards_from_hand(hand))
    cards = [Card(f"{rank}J", "") if rank in "BR" else Card("S", rank) for rank in hand]
    return get_gt_cards(SimpleNamespace(current_hand=cards), SimpleNamespace(played_cards=standing[-1]))


def line_of(state):
    """With the landlord in seat 2, so that the check covers the renumbering."""
    seats = (2, 3, 1)
    return {
        "seat": seats[state["self"]],
        "landlord": seats[0],
        "hand": state["current_hand"].translate(OURS),
        "counts": dict(zip(map(str, seats), state["num_cards_left"], strict=True)),
        "history": [[seats[player], move.translate(OURS)] for player, move in state["trace"]],
    }


def check(agent):
    np.random.seed(0)
    environment = rlcard.make("doudizhu", config={"seed": 0})
    for _ in range(CHECKED_GAMES):
        state, _ = environment.reset()
        while not environment.is_over():
            given = {key: value for key, value in state["raw_obs"].items() if key != "seen_cards"}
            rebuilt = state_of(line_of(given))
            if "pass" not in given["actions"]:  # The leads come from a set, in no order.
                given["actions"], rebuilt["actions"] = sorted(given["actions"]), sorted(rebuilt["actions"])
            if rebuilt != given:
                sys.exit(f"RLCard gave {given}, but the state rebuilt is {rebuilt}")
            state, _ = environment.step(agent.step(state), raw_action=True)


def play(agent):
    for text in sys.stdin:
        line = json.loads(text)
        state = state_of(line)
        if {action.translate(OURS) for action in state["actions"]} != set(line["legal"]):
            sys.exit(f"RLCard allows {state['actions']} in {line}")
        # The agent draws from NumPy's generator. Seeded by the position, a deal can be repeated alone.
        np.random.seed(zlib.crc32(f"{state['current_hand']}{state['trace']}".encode()))
        print(agent.step({"raw_obs": state}).translate(OURS), flush=True)


if __name__ == "__main__":
    (check if sys.argv[1:] == ["--check"] else play)(DouDizhuRuleAgentV1())
