"""Random classic deals a second, in the PettingZoo environment and in RLCard's. Ends with JSON.

At every step each builds an observation and the features of each legal move; ours also builds the mask.
"""

import time

from teahouse_arena import rl
from tests.benchmarks.random_deals import compare


def our_seconds(seeds, chance):
    env, start = rl.env("classic"), time.process_time()
    for seed in seeds:
        env.reset(seed)
        for _ in env.agent_iter():
            _, _, terminated, _, info = env.last()
            env.step(None if terminated else chance.choice(info["legal_actions"]))
    return time.process_time() - start


if __name__ == "__main__":
    compare(our_seconds, __doc__)
