"""The search for the highest rate whose p99 is under the limit."""

import math
from dataclasses import dataclass

from tests.benchmarks.bench.players.driver import Window
from tests.benchmarks.bench.servers import note

P99_MS = 50
TRIAL_S = 3
MOST_TRIALS = 7
PRECISION = 1.08
"""The search ends when a rate that failed is at most this multiple of one that held."""
LONGEST_TURN_S = 5
"""At any lower rate than one move a table in this time, a turn's clock could run out."""
HOPELESS_S = 0.5
SATURATED = 0.9


@dataclass(frozen=True)
class Peak:
    rate: float
    """0 if no trial held."""
    limit: str
    trials: list[Window]


def search(driver, rate, seconds):
    """Strides up or down from a guess, further each time, until the limit is bracketed; then bisects."""
    held = broke = None
    trials, stride = [], 1.16
    lowest = math.ceil(len(driver.tables) / LONGEST_TURN_S)
    while len(trials) < MOST_TRIALS and not (broke and broke.rate == lowest):
        rate = max(lowest, round(rate))
        trial = driver.play(
            rate, min(TRIAL_S, seconds), lambda rate=rate: driver.unfinished > max(1, rate * HOPELESS_S)
        )
        note(f"  {rate} moves a second: p99 {trial.p99_ms:.1f} ms")
        trials.append(trial)
        if trial.p99_ms < P99_MS:
            held = trial
        else:
            broke = trial
        if not (held and broke):
            rate = rate * stride if held else rate / stride
            stride = min(stride**2, 1.8)
        elif broke.rate > held.rate * PRECISION:
            rate = math.sqrt(held.rate * broke.rate)
        else:
            break
    return Peak(held.rate if held else 0, _limit(broke), trials)


def _limit(broke):
    if broke is None:
        return "not reached"
    if broke.driver_share >= SATURATED:
        return "THE DRIVER"
    return "the server's CPU" if broke.server_share >= SATURATED else "pauses, the disk or other load"
