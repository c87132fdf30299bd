"""The process of a bot's Python file: it loads the file, and calls `choose` for each question."""

import asyncio
import inspect
import io
import json
import os
import pickle
import sys
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from typing import IO

from teahouse_arena.pipes import inherit
from teahouse_client.errors import ClientError
from teahouse_client.strategy import Strategy, describe_error, load_as_main
from teahouse_protocol import pb


def serve(path: Path, questions: IO[bytes], answers: IO[bytes]) -> None:
    """The first reply says whether the file has loaded."""

    def reply(message: dict[str, str]) -> None:
        answers.write(json.dumps(message).encode() + b"\n")
        answers.flush()

    _make_way_for_neighbours(path.resolve())
    try:
        choose = load_as_main(path)
    except ClientError as error:
        reply({"failure": str(error)})
        return
    reply({})
    runner = asyncio.Runner()  # one loop for all its turns, made only if it is needed
    try:
        while True:
            reply(_answer(choose, path, runner, *pickle.load(questions)))
    finally:
        runner.close()


def _make_way_for_neighbours(file: Path) -> None:
    """Under `python FILE`, a `queue.py` beside it is found before the one that this process has imported."""
    for name in {each.partition(".")[0] for each in sys.modules} - {"__main__", file.stem}:
        loaded = getattr(sys.modules.get(name), "__spec__", None)
        beside = PathFinder.find_spec(name, [str(file.parent)])
        if loaded and loaded.has_location and beside and beside.origin not in (None, loaded.origin):
            for each in [each for each in sys.modules if each.partition(".")[0] == name]:
                del sys.modules[each]


def _answer(
    choose: Strategy, path: Path, runner: asyncio.Runner, table: bytes, hints: bytes
) -> dict[str, str]:
    try:
        move: object = choose(pb.TableSnapshot.FromString(table), pb.Hints.FromString(hints))
        if inspect.iscoroutine(move):
            move = runner.run(move)
    except (Exception, SystemExit) as error:
        return {"failure": describe_error(error, path)}
    if isinstance(move, str):
        return {"answer": move}
    if isinstance(move, pb.GameMove):
        return {"move": move.SerializeToString().hex()}
    return {"other": repr(move)}


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # or its last prints are lost if it is killed
    with (
        suppress(EOFError, BrokenPipeError),  # there are no more questions
        os.fdopen(inherit(int(sys.argv[2])), "rb") as asked,
        os.fdopen(inherit(int(sys.argv[3])), "wb") as answered,
    ):
        serve(Path(sys.argv[1]), asked, answered)
