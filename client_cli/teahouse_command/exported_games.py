"""For `replay`: the games in a file that `--export` or `export-games` wrote. It loads the server's rules."""

from collections.abc import Iterator
from pathlib import Path

from teahouse_arena.records import numbered_lines, on_line, record_on, result_of
from teahouse_client.errors import ClientError
from teahouse_client.printable import sanitised
from teahouse_command.asking import warn
from teahouse_protocol import pb
from teahouse_terminal.i18n.study import StudySay


def exported_game(path: Path, wanted: int | None) -> pb.GameResult:
    """The one on that line, or else the first. No other line is parsed."""
    lines = numbered_lines(path)
    found = next(((number, line) for number, line in lines if wanted in (None, number)), None)
    if found is None:
        raise ClientError(StudySay.NO_GAME_ON_LINE(path=path, line=wanted))
    record = record_on(path, *found)
    with on_line(path, found[0]):
        result = result_of(record)
    if wanted is None and (others := sum(1 for _ in lines)):
        warn(StudySay.FIRST_OF_SEVERAL(path=path, games=others + 1))
    return result


def listing(path: Path) -> Iterator[str]:
    """For each game its line, id, kind and ending, and each player's score, with a star for the landlord."""
    for number, line in numbered_lines(path):
        record = record_on(path, number, line)
        players = ", ".join(
            f"{'*' * (each['seat'] == record.get('landlord'))}{each['name']} {each['score']:+}"
            for each in record["players"]
        )
        yield sanitised(f"{number}  {record['id']}  {record['game'] or '-'}  {record['ending']}  {players}")
