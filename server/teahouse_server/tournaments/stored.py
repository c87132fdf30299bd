"""Storing and reading one tournament. Names are never copied: they are read from the accounts."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from sqlalchemy import Connection, Select, bindparam, delete, func, insert, select, update

from teahouse_protocol import pb
from teahouse_protocol.refusal import because
from teahouse_server.settings.schema import Limits
from teahouse_server.storage import accounts as account_store
from teahouse_server.storage.accounts import Standing
from teahouse_server.storage.schema import (
    accounts,
    counters,
    tournament_deals,
    tournament_entrants,
    tournaments,
)
from teahouse_server.tournaments.matchpoints import Deal
from teahouse_server.tournaments.standings import Scoreboard
from teahouse_server.tournaments.tournament import ENTERED, Entrant, Progress, Tournament

NOT_OVER = tournaments.c.ended_at.is_(None)

_decode_deal = msgspec.json.Decoder(Deal).decode
decode_progress = msgspec.json.Decoder(Progress).decode


def host_of(code: str) -> Select[int | None]:
    return select(tournaments.c.node_id).where(tournaments.c.code == code, NOT_OVER)


def hosted(connection: Connection, node_id: int | None) -> Sequence[str]:
    return connection.scalars(select(tournaments.c.code).filter_by(node_id=node_id).where(NOT_OVER)).all()


def earlier_copy(connection: Connection, organiser_id: int, key: str) -> str | None:
    return connection.scalar(select(tournaments.c.code).filter_by(organiser_id=organiser_id, key=key))


def create(
    connection: Connection, /, setup: pb.Tournament.Setup, progress: Progress, limits: Limits, **row: Any
) -> str:
    """Returns the code, which is the earlier one if this is a copy of the request."""
    # The lock that opening a table takes, so that two nodes cannot both take the last place.
    connection.execute(select(counters).filter_by(name="table_id").with_for_update(key_share=True))
    if code := earlier_copy(connection, row["organiser_id"], row["key"]):
        return code
    organiser = account_store.get(connection, row["organiser_id"])
    account_store.check_not_retired(organiser)
    for_tests = organiser.standing == Standing.TEST
    if organiser.password_hash is None and not (for_tests or organiser.admin):
        raise because(pb.CAUSE_TOURNAMENT_NEEDS_ACCOUNT)
    if setup.listed:
        account_store.require_admin(connection, organiser.id)
    if not organiser.admin:
        count = select(func.count()).select_from(tournaments).where(NOT_OVER)
        own = count.where(tournaments.c.organiser_id == organiser.id)
        if connection.execute(own).scalar_one() >= limits.tournaments_per_organiser:
            raise because(pb.CAUSE_TOO_MANY_OWN_TOURNAMENTS, limit=limits.tournaments_per_organiser)
        if connection.execute(count).scalar_one() >= limits.tournaments:
            raise because(pb.CAUSE_TOO_MANY_TOURNAMENTS, limit=limits.tournaments)
    rest = pb.Tournament.Setup.FromString(setup.SerializeToString())
    rest.name, rest.listed = "", False
    row |= {"name": setup.name, "listed": setup.listed, "for_tests": for_tests}
    row["setup"] = rest.SerializeToString()
    connection.execute(insert(tournaments), row | {"progress": msgspec.json.encode(progress)})
    return str(row["code"])


def setup_of(row: Any) -> pb.Tournament.Setup:
    setup = pb.Tournament.Setup.FromString(row.setup)
    setup.name, setup.listed = row.name, row.listed
    return setup


def load(connection: Connection, code: str, now: int) -> Tournament:
    with_organiser = select(tournaments, accounts.c.name.label("organiser")).join(accounts)
    row = connection.execute(with_organiser.where(tournaments.c.code == code)).first()
    if row is None:
        raise because(pb.CAUSE_NO_SUCH_TOURNAMENT, code)
    setup = setup_of(row)
    deals = select(tournament_deals.c.tables).filter_by(tournament_id=row.id)
    played = connection.scalars(deals.order_by(tournament_deals.c.number))
    people = select(*accounts.c["id", "name", "standing", "banned_until"], tournament_entrants.c.status)
    entrants = {}
    for each in connection.execute(people.join(tournament_entrants).filter_by(tournament_id=row.id)):
        entrants[each.id] = entrant = Entrant(each.name, each.standing == Standing.BOT, each.status)
        if row.ended_at is None and each.standing == Standing.RETIRED:
            entrant.status, entrant.barred = pb.Tournament.STATUS_WITHDRAWN, True
        elif row.ended_at is None and each.banned_until > now and each.status == ENTERED:
            entrant.status, entrant.barred = pb.Tournament.STATUS_REMOVED, True
    return Tournament(
        row.id,
        code,
        setup,
        row.organiser_id,
        row.organiser,
        row.for_tests,
        decode_progress(row.progress),
        row.seed,
        entrants,
        Scoreboard(setup.deals, list(map(_decode_deal, played))),
    )


def set_progress(connection: Connection, tournament_id: int, progress: bytes, seed: bytes | None) -> None:
    connection.execute(update(tournaments).filter_by(id=tournament_id).values(progress=progress, seed=seed))


def set_status(connection: Connection, tournament_id: int, account_id: int, status: int | None) -> None:
    """None forgets the entrant."""
    row = {"tournament_id": tournament_id, "account_id": account_id}
    connection.execute(delete(tournament_entrants).filter_by(**row))
    if status is not None:
        connection.execute(insert(tournament_entrants), row | {"status": status})


def set_deal(connection: Connection, tournament_id: int, number: int, tables: bytes) -> None:
    row = {"tournament_id": tournament_id, "number": number}
    connection.execute(delete(tournament_deals).filter_by(**row))
    connection.execute(insert(tournament_deals), row | {"tables": tables})


def final_rows(tournament: Tournament) -> list[dict[str, object]]:
    """What profiles and the leaderboard keep of each entrant."""
    lines, entrants = tournament.standings(), tournament.entrants
    people = {each for each in tournament.entered if not entrants[each].declared_bot}
    people &= {seat.account_id for seat in tournament.scoreboard.seats() if seat.own_moves}
    rivals = [line.place for line in lines if line.account_id in people]
    return [
        {
            "entrant": line.account_id,
            "status": entrants[line.account_id].status,
            "place": line.place,
            "percent": line.percent,
            "people_beaten": sum(place > line.place for place in rivals),
        }
        for line in lines
        if line.place
    ]


def finish(connection: Connection, tournament_id: int, rows: list[dict[str, object]], now: int) -> None:
    connection.execute(update(tournaments).filter_by(id=tournament_id).values(ended_at=now, node_id=None))
    if rows:
        one = update(tournament_entrants).filter_by(tournament_id=tournament_id)
        connection.execute(one.where(tournament_entrants.c.account_id == bindparam("entrant")), rows)


def redact_names(connection: Connection, organiser_id: int, redact: Callable[[str], str]) -> None:
    """An organiser may have called a tournament after themselves."""
    theirs = select(tournaments.c.id, tournaments.c.name).filter_by(organiser_id=organiser_id)
    for tournament_id, name in connection.execute(theirs).all():
        if (new := redact(name)) != name:
            connection.execute(update(tournaments).filter_by(id=tournament_id).values(name=new))
