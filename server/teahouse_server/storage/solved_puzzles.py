"""Which puzzles each account has solved."""

from sqlalchemy import Connection, select

from teahouse_server.storage.engine.prepared import Prepared
from teahouse_server.storage.schema import solved_puzzles

_ADD = Prepared(
    "INSERT INTO solved_puzzles (account_id, puzzle_id) VALUES (:account_id, :puzzle_id)"
    " ON CONFLICT DO NOTHING"
)


def of(connection: Connection, account_id: int) -> set[str]:
    return set(connection.scalars(select(solved_puzzles.c.puzzle_id).filter_by(account_id=account_id)))


def add(connection: Connection, account_id: int, puzzle_id: str) -> None:
    _ADD.run(connection, {"account_id": account_id, "puzzle_id": puzzle_id})
