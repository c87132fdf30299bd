"""The last release's normal bot, as a player for `teahouse arena --against`.

It runs in the release's own environment, which `make test-release` installs, and is handed each view.
"""

import subprocess
from functools import cache
from pathlib import Path

from teahouse_protocol import pb

PYTHON = Path(__file__).resolve().parents[2] / ".venv" / "release" / "bin" / "python"
SERVE = """
import sys
from teahouse_protocol import pb
from teahouse_server.games import classic, doudizhu
for line in sys.stdin:
    game, seat, view = line.split()
    rules = {"classic": classic, "doudizhu": doudizhu}[game].RULES
    move = rules.bot_move(pb.GameView.FromString(bytes.fromhex(view)), int(seat), pb.BOT_LEVEL_NORMAL)
    print(move.SerializeToString().hex(), flush=True)
"""


@cache
def release():
    return subprocess.Popen(
        [PYTHON, "-I", "-c", SERVE], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


def choose(table, hints):
    bot = release()
    print(table.room.game, table.your_seat, table.view.SerializeToString().hex(), file=bot.stdin, flush=True)
    return pb.GameMove.FromString(bytes.fromhex(bot.stdout.readline()))
