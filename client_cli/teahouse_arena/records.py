"""Finished games as JSON Lines, in one format for the arena's and a server's."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from teahouse_arena.errors import ArenaError
from teahouse_arena.game import Game
from teahouse_arena.games import notation_of
from teahouse_arena.games.notation import EVENT, Step
from teahouse_arena.players import LEVELS
from teahouse_protocol import pb

FORMAT = 1
UNKNOWN = "unknown"

Record = dict[str, Any]


def server_record(result: pb.GameResult, ended_at: int | None) -> Record:
    known = result.HasField("movers")
    causes = {each.step: _name(pb.StandIn.Cause, each.cause) for each in result.movers.stand_ins}
    return _record(result, "server", ended_at, lambda step: causes.get(step, "player" if known else UNKNOWN))


def arena_record(game: Game, names: Mapping[int, str]) -> Record:
    """`names` holds each seat's player, as the command line names it."""
    result = game.result()
    for seat, name in names.items():
        level = LEVELS.get(name, 0)
        result.game.participants.add(seat=seat, name=name, bot_level=level, declared_bot=not level)
    return _record(result, "arena", None, lambda step: "player")


@contextmanager
def record_file(path: Path | None, *, force: bool) -> Iterator[Callable[[Record], None]]:
    """A way to write records, each at once, so that a run that is stopped keeps its games.

    A run that fails before its first game leaves the path as it was.
    """
    if path is None:
        yield lambda record: None
        return
    existed, written = path.exists(), False
    if existed and not force:
        raise ArenaError(f"{path} exists; choose another name, or replace it with --force")

    def empty() -> None:
        if not written and path.is_file():
            file.truncate(0)

    def write(record: Record) -> None:
        nonlocal written
        empty()
        written = True
        print(json.dumps(record, ensure_ascii=False), file=file, flush=True)

    try:
        with path.open("a", encoding="utf-8", newline="\n") as file:
            yield write
            empty()
    except BaseException:
        if not existed and not written:
            path.unlink(missing_ok=True)
        raise


def _record(result: pb.GameResult, source: str, ended_at: int | None, mover: Callable[[int], str]) -> Record:
    game = result.view.WhichOneof("game")
    shares = zip(result.game.participants, result.shares, strict=True)
    record: Record = {
        "format": FORMAT,
        "source": source,
        "id": result.game.id,
        "game": game,
        "room": result.room_id or None,
        "ended_at": ended_at,
        "ending": _name(pb.Ending, result.ending),
        "seed": result.seed.hex(),
        "scripted": result.game.scripted,
        "players": [_player(who, share, known=result.HasField("movers")) for who, share in shares],
    }
    if game is None:  # it failed on the server, or is one that this version does not know
        return record | {"moves": []}
    notation = notation_of(game)
    moves = [_move(step, mover(place)) for place, step in enumerate(notation.steps(result.view))]
    return record | notation.summary(result.view) | {"moves": moves}


def _player(who: pb.Participant, share: pb.GameResult.Share, *, known: bool) -> Record:
    level = None
    if who.declared_bot:
        kind = "declared_bot"
    elif not who.account_id:
        kind, level = "server_bot", _name(pb.BotLevel, who.bot_level)
    else:
        kind = "person" if known else UNKNOWN
    return {
        "seat": who.seat,
        "name": who.name,
        "kind": kind,
        "bot_level": level,
        "score": share.score,
        "won": share.won,
        "escaped": share.escaped,
    }


def _move(step: Step, by: str) -> Record:
    move = {
        "seat": step.seat,
        "phase": step.phase,
        "move": step.move,
        "by": None if step.phase == EVENT else by,
    }
    return move | {"dice": step.dice} if step.dice else move


def _name(enum: Any, number: int) -> str:
    """The last word of the value's name."""
    if not number or number not in enum.values():
        return UNKNOWN
    return str(enum.Name(number)).rpartition("_")[2].lower()
