"""Finished games: settling them, and telling those who missed the end."""

from sqlalchemy import Connection, literal, select, true, update

from teahouse_protocol import pb
from teahouse_server.storage import ledger, news
from teahouse_server.storage.engine.prepared import Prepared
from teahouse_server.storage.schema import participations, results, transfers
from teahouse_server.table.effects import Settlement

MISSED_LIMIT = 10
MOVED_SOMETHING, REVERSED = (
    select(transfers.c.id).where(transfers.c.key == literal(key("")) + results.c.game_id).exists()
    for key in (ledger.game_key, ledger.reversal_key)
)
"""Of a row of `results`."""

_ADD_RESULT = Prepared(
    "INSERT INTO results (game_id, game, room_id, ended_at, record, audience)"
    " VALUES (:game_id, :game, :room_id, :ended_at, :record, :audience) RETURNING id"
)
_ADD_PARTICIPATION = Prepared(
    "INSERT INTO participations (account_id, result_id, untold) VALUES (:account_id, :result_id, :untold)"
)


def shares_by_account(result: pb.GameResult) -> dict[int, pb.GameResult.Share]:
    """Bots have no accounts; the system account covers their wins and losses."""
    people = {each.seat: each.account_id for each in result.game.participants if each.account_id}
    return {people[share.seat]: share for share in result.shares if share.seat in people}


def settle(connection: Connection, settlement: Settlement, now: int) -> None:
    """Save the result and move its points and coins. The game's id is unique, so this happens once."""
    result = settlement.result
    row = {"game_id": result.game.id, "game": settlement.game, "room_id": result.room_id, "ended_at": now}
    ((result_id,),) = _ADD_RESULT.run(
        connection, row | {"audience": settlement.visibility.value, "record": result.SerializeToString()}
    )
    shares = shares_by_account(result)
    if not shares:
        return
    _ADD_PARTICIPATION.run_each(
        connection,
        [
            {"account_id": each, "result_id": result_id, "untold": each in settlement.absent}
            for each in shares
        ],
    )
    changes = [ledger.Change(account_id, share.points, share.coins) for account_id, share in shares.items()]
    ledger.transfer(connection, ledger.game_key(result.game.id), changes, now)


def untold(connection: Connection, account_id: int) -> list[tuple[int, pb.GameResult]]:
    """The latest results that an account has not been told, oldest first, each with its row's id."""
    found = connection.execute(
        select(results.c.id, results.c.record)
        .join(participations)
        .where(participations.c.account_id == account_id, participations.c.untold == true())
        .order_by(participations.c.result_id.desc())
        .limit(MISSED_LIMIT)
    )
    return [(result_id, pb.GameResult.FromString(record)) for result_id, record in reversed(found.all())]


def mark_told(connection: Connection, account_id: int, through_id: int) -> None:
    theirs = update(participations).where(participations.c.account_id == account_id)
    waiting = theirs.where(participations.c.untold == true(), participations.c.result_id <= through_id)
    connection.execute(waiting.values(untold=False))
    news.clear(connection, account_id)


def mark_untold(connection: Connection, account_id: int, game_id: str) -> None:
    result_id = select(results.c.id).where(results.c.game_id == game_id).scalar_subquery()
    theirs = update(participations).where(participations.c.account_id == account_id)
    connection.execute(theirs.where(participations.c.result_id == result_id).values(untold=True))
