"""The built-in players, and the one way to name any player."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

from teahouse_arena.errors import ArenaError
from teahouse_arena.outside import DEFAULT_TIMEOUT_S
from teahouse_arena.program import Program
from teahouse_arena.script import Script
from teahouse_arena.turn import Player, Turn
from teahouse_protocol import pb

LEVELS = {"expert": pb.BOT_LEVEL_EXPERT, "normal": pb.BOT_LEVEL_NORMAL, "easy": pb.BOT_LEVEL_EASY}
_EXEC = "exec:"


def expert(turn: Turn) -> str:
    return turn.notation.write(turn.notation.rules.bot_move(turn.view, turn.seat, pb.BOT_LEVEL_EXPERT))


def normal(turn: Turn) -> str:
    return turn.notation.write(turn.notation.rules.bot_move(turn.view, turn.seat, pb.BOT_LEVEL_NORMAL))


def easy(turn: Turn) -> str:
    return turn.notation.write(turn.notation.rules.bot_move(turn.view, turn.seat, pb.BOT_LEVEL_EASY))


def first_hint(turn: Turn) -> str:
    return turn.notation.write(turn.notation.rules.hints(turn.view, turn.seat).moves[0])


def random_play(turn: Turn) -> str:
    """Evenly among all legal answers. The position is its seed, so that a deal can be played again alone."""
    position = turn.game_id.encode() + turn.view.SerializeToString(deterministic=True)
    return Random(position).choice(turn.legal)


BUILT_IN: dict[str, Player] = {
    "expert": expert,
    "normal": normal,
    "easy": easy,
    "first-hint": first_hint,
    "random": random_play,
}
CHOICES = f"{', '.join(BUILT_IN)}, FILE.py, FILE.npz or {_EXEC}COMMAND"


@contextmanager
def open_player(name: str, timeout_s: float = DEFAULT_TIMEOUT_S) -> Iterator[Player]:
    """The player that the command line would mean by this name. Its process ends with the block."""
    if name in BUILT_IN:
        yield BUILT_IN[name]
    elif name.startswith(_EXEC):
        with closing(Program(name, name.removeprefix(_EXEC), timeout_s)) as program:
            yield program
    elif name.endswith(".py"):
        with closing(Script(Path(name), timeout_s)) as script:
            script.await_loading()
            yield script
    elif name.endswith(".npz"):
        yield _fitted_player(Path(name))
    else:
        raise ArenaError(f"there is no player {name!r}; give {CHOICES}")


def _fitted_player(path: Path) -> Player:
    """It plays by weights that `teahouse train` wrote, and bids as the normal bot does."""
    from teahouse_arena.games.fitted import FittedBot  # which loads numpy

    bot = FittedBot(path)
    return lambda turn: bot.play(turn.game, turn.view) or normal(turn)
