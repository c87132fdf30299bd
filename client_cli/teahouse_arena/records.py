"""Finished games as JSON Lines, in one format for the arena's and a server's."""

import json
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from teahouse_arena.errors import ArenaError
from teahouse_arena.game import Game
from teahouse_arena.games import notation_of
from teahouse_arena.games.exported import FORMAT, Export
from teahouse_arena.games.notation import EVENT, Step
from teahouse_arena.games.replaying import final_view
from teahouse_arena.players import LEVELS
from teahouse_protocol import pb

UNKNOWN = "unknown"
MAX_LINE_BYTES = 1 << 22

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
    if path == Path("-"):
        raise ArenaError("games cannot be written to standard output; name a file")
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


def read_games(path: Path | str) -> Iterator[Record]:
    """The games of an exported file, one at a time."""
    return (record_on(path, number, line) for number, line in numbered_lines(path))


def numbered_lines(path: Path | str) -> Iterator[tuple[int, bytes]]:
    """Those that are not blank, counted from 1."""
    with Path(path).open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
            if len(line) == MAX_LINE_BYTES:
                raise ArenaError(f"{path}, line {number}: it is too long to be a game")
            if line := line.removeprefix(BOM_UTF8).strip():
                yield number, line


def record_on(path: Path | str, number: int, line: bytes) -> Record:
    with on_line(path, number):
        try:
            record: Record = msgspec.json.decode(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise ArenaError("it is cut off, or is not JSON") from None
        Export.read(record)
        return record


@contextmanager
def on_line(path: Path | str, number: int) -> Iterator[None]:
    """Has an error say where it is."""
    try:
        yield
    except ArenaError as error:
        raise ArenaError(f"{path}, line {number}: {error}") from None


def result_of(record: Mapping[str, Any]) -> pb.GameResult:
    """As much of the server's result as an export holds. The cards' suits are made up."""
    export = Export.read(record)
    result = pb.GameResult(
        game=pb.GameInfo(id=export.id, scripted=export.scripted),
        room_id=export.room or "",
        ending=export.ending_number,
        seed=bytes.fromhex(export.seed),
        view=final_view(export),
    )
    for each in export.players:
        result.game.participants.add(seat=each.seat, name=each.name, declared_bot=each.kind == "declared_bot")
        result.shares.add(seat=each.seat, score=each.score, won=each.won, escaped=each.escaped)
    return result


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
