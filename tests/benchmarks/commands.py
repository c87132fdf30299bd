"""Times whole commands, as their users run them, on a year of a club's games and on ten times as many.

Run it from the root of a checkout: python -m tests.benchmarks.commands
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from teahouse_protocol import pb
from teahouse_server.storage import database
from tests.benchmarks import scale
from tests.support.real.processes import Server, wait_for
from tests.support.real.raw import Raw
from tests.support.world import World, in_play, play_out

PROGRAMS = Path(sys.executable).parent
MEMBERS = 300
GAMES_EACH = 33, 333
"""A club's 10,000 deals, and 100,000. Each deal has three players."""
EXPORTED = 0.1
"""Of the deals."""
STARTS = "teahouse --help", "teahouse-server --help", "teahouse-server check-config t.toml"


class Timer:
    def __init__(self, folder):
        self.folder = folder
        self.seconds = defaultdict(list)

    @contextmanager
    def of(self, label):
        began = time.perf_counter()
        yield
        self.seconds[label].append(time.perf_counter() - began)

    def run(self, line, label=""):
        program, *words = line.split()
        environment = os.environ | {"TEAHOUSE_HOME": str(self.folder / "home")}
        with self.of(f"`{label or line}`"):
            done = subprocess.run(
                [PROGRAMS / program, *words], cwd=self.folder, env=environment, capture_output=True
            )
        assert done.returncode == 0, done.stderr.decode()


def measure(timer, member, exported):
    for line in STARTS:
        timer.run(line)
    server = Server(timer.folder, "--config", timer.folder / "t.toml")
    with timer.of("`teahouse-server serve`, until it listens"):
        server.start()
    try:
        timer.run(f"teahouse rooms --server {server.address}", "teahouse rooms")
        export = f"teahouse export-games out.jsonl --force --game doudizhu --games {exported}"
        timer.run(f"{export} --server {server.address}", "teahouse export-games")
        player = Raw(server, f"token-{member}")
        with timer.of("deleting a member, until the name is erased"):
            player.ask(delete_account={"name": f"p{member}"})
            wait_for(lambda: f"names account={member}\n" in server.log.read_text(), 600)
        timer.run("teahouse-server audit")
        timer.run("teahouse-server backup")
    finally:
        server.stop()
    timer.run("teahouse-server restore backups")
    for copy in (*timer.folder.glob("*.replaced-*"), *timer.folder.glob("backups/*")):
        copy.unlink()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    runs, real, timers = parser.parse_args().runs, play_out(in_play(World())), []
    played = pb.GameResult(
        view=real.view, seed=real.seed, game={"seed_hash": real.game.seed_hash}
    ).SerializeToString()
    for games_each in GAMES_EACH:
        with tempfile.TemporaryDirectory(prefix="commands-", dir=".venv") as name:
            timers.append(timer := Timer(Path(name).resolve()))
            (timer.folder / "t.toml").write_text("backups.enabled = false")
            with database.for_server(f"{name}/teahouse.db") as engine, engine.begin() as connection:
                scale.fill(connection, MEMBERS, random.Random(1), games_each, played)
            for member in range(1, runs + 1):
                measure(timer, member, int(MEMBERS * games_each * EXPORTED))
    print("| Seconds | 10,000 deals | 100,000 |\n|---|---|---|")
    for label in timers[0].seconds:
        print(f"| {label} | " + " | ".join(f"{median(each.seconds[label]):.2f}" for each in timers) + " |")


if __name__ == "__main__":
    main()
