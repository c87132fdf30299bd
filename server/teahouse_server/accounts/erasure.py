"""Deleting an account: closing it at once, and then taking its names out of what is stored, in small steps.

The account's row stays, for the ledger's sake. A row of `erasures` holds the progress, so any node can take
the next step, and a crash loses none. An open table's journal is left to the node that runs it, which first
renames the player in its memory: otherwise the table would write the name again.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import msgspec
from sqlalchemy import ColumnElement, Connection, Table, delete, func, insert, or_, select, true, update

from teahouse_protocol import pb
from teahouse_protocol.refusal import because
from teahouse_server.accounts.redaction import Redaction
from teahouse_server.party import stored as party
from teahouse_server.storage import accounts as account_store
from teahouse_server.storage import journal, news, schema, sittings
from teahouse_server.storage.accounts import Standing
from teahouse_server.storage.schema import (
    accounts,
    admin_acts,
    erasures,
    former_names,
    ledger,
    notices,
    participations,
    posts,
    presence,
    report_lines,
    reports,
    results,
    transfers,
)
from teahouse_server.tournaments import stored as tournaments

RESULTS, TABLES, ROWS = 20, 5, 200
"""The most that one step reads of results, of tables, and of small rows."""
ACCOUNTS_AT_ONCE = 20
COMMITTED_LATE = 10_000
"""In a cluster, a result may be committed after this many with higher ids."""


class _Progress(msgspec.Struct):
    """A stored format. Each `after` is the last id dealt with."""

    names: set[str]
    last_earlier_result: int
    result_after: int = 0
    ledger_after: int = 0
    act_after: int = 0
    results_to_recheck: bool = False
    only_names: bool = False
    """Of a guest who was retired, and whose posts and reports stay."""


@dataclass(frozen=True, slots=True)
class Step:
    busy: bool = False
    """There is more to do at once."""
    finished: bool = False
    open_tables: Collection[int] = ()
    """Those that wait for their nodes."""


# Closing the account


def begin(connection: Connection, account_id: int) -> None:
    account_store.lock(connection, account_id)
    account = account_store.get(connection, account_id)
    if account.admin:
        _check_another_admin(connection, account_id)
    names = queue(connection, account_id)
    tournaments.redact_names(connection, account_id, Redaction(account_id, names).remark)
    _close(connection, account_id)
    _delete_writings(connection, account_id)


def retire(connection: Connection, account_id: int) -> None:
    """For an abandoned guest, who can no longer ask for their name to go."""
    queue(connection, account_id, only_names=True)
    _shut(connection, account_id)


def queue(connection: Connection, account_id: int, *, only_names: bool = False) -> set[str]:
    """While the account still has its names, which are returned. It needs no more than schema 0002."""
    former = connection.scalars(select(former_names.c.name).filter_by(account_id=account_id)).all()
    name = connection.execute(select(accounts.c.name).filter_by(id=account_id)).scalar_one()
    names = {name, *former} - {account_store.retired_name(account_id)}
    earlier = delete(erasures).filter_by(account_id=account_id).returning(erasures.c.progress)
    if stored := connection.scalar(earlier):
        progress = msgspec.json.decode(stored, type=_Progress)
    else:
        latest = connection.scalar(select(func.max(results.c.id))) or 0
        progress = _Progress(names, max(0, latest - COMMITTED_LATE))
    progress.only_names = only_names
    connection.execute(insert(erasures).values(account_id=account_id, progress=msgspec.json.encode(progress)))
    return names


def _check_another_admin(connection: Connection, account_id: int) -> None:
    admins = select(accounts.c.id).where(accounts.c.admin == true()).order_by(accounts.c.id)
    if connection.scalars(admins.with_for_update(key_share=True)).all() == [account_id]:
        raise because(pb.CAUSE_ONLY_ADMIN)


def _shut(connection: Connection, account_id: int) -> None:
    """Nobody can log in to it again; its name is freed and it leaves the leaderboards."""
    account_store.revoke_tokens(connection, account_id)
    for table in schema.tallies, schema.period_totals, schema.solved_puzzles:
        connection.execute(delete(table).filter_by(account_id=account_id))
    name = account_store.retired_name(account_id)
    connection.execute(
        update(accounts)
        .filter_by(id=account_id)
        .values(name=name, name_key=name, standing=Standing.RETIRED, guest_seen_at=None, played=False)
    )
    connection.execute(delete(former_names).filter_by(account_id=account_id))


def _close(connection: Connection, account_id: int) -> None:
    _shut(connection, account_id)
    cleared = {"password_hash": None, "admin": False, **news.NONE}
    lifted = {"banned_until": 0, "ban_reason": "", "muted_until": 0, "mute_reason": ""}
    connection.execute(update(accounts).filter_by(id=account_id).values(cleared | lifted))
    party.forget(connection, account_id)


def _delete_writings(connection: Connection, account_id: int) -> bool:
    """Their posts, chat and reports, and the closed reports about them. Returns whether more may be left.

    An open report about them keeps its chat, so that deleting an account is no way out of it.
    """
    about_them = reports.c.player_id == account_id
    involved = or_(reports.c.reporter_id == account_id, about_them & reports.c.closed_at.is_not(None))
    report_ids = connection.scalars(select(reports.c.id).where(involved).limit(RESULTS)).all()
    if report_ids:
        connection.execute(delete(report_lines).where(report_lines.c.report_id.in_(report_ids)))
        connection.execute(delete(reports).where(reports.c.id.in_(report_ids)))

    def some(table: Table, key: str, limit: int, *which: ColumnElement[bool]) -> bool:
        chosen = select(table.c[key]).filter_by(account_id=account_id).where(*which).limit(limit)
        theirs = delete(table).filter_by(account_id=account_id)
        return connection.execute(theirs.where(table.c[key].in_(chosen))).rowcount >= limit

    elsewhere = report_lines.c.report_id.not_in(select(reports.c.id).where(about_them))
    left = [some(report_lines, "report_id", ROWS, elsewhere), some(posts, "id", ROWS)]
    return len(report_ids) == RESULTS or any(left)


def _redact_reports(connection: Connection, redaction: Redaction) -> None:
    about_them = select(reports.c.id).filter_by(player_id=redaction.account_id)
    for table, key in ((reports, reports.c.id), (report_lines, report_lines.c.report_id)):
        for text in connection.scalars(select(table.c.text).where(key.in_(about_them)).distinct()).all():
            if (new := redaction.remark(text)) != text:
                same = update(table).where(key.in_(about_them), table.c.text == text)
                connection.execute(same.values(text=new))


# Taking its names out


def pending(connection: Connection, after: int) -> list[int]:
    query = select(erasures.c.account_id).where(erasures.c.account_id > after)
    return list(connection.scalars(query.order_by(erasures.c.account_id).limit(ACCOUNTS_AT_ONCE)))


def step(connection: Connection, account_id: int, renamed_at: Collection[int]) -> Step:
    """`renamed_at` are the tables that this node runs, and that no longer have the name in memory."""
    this = select(erasures.c.progress).filter_by(account_id=account_id)
    stored = connection.scalar(this.with_for_update(skip_locked=True))
    if stored is None:  # another node has finished it, or is taking a step
        return Step()
    progress = msgspec.json.decode(stored, type=_Progress)
    redaction = Redaction(account_id, progress.names)
    outcome = _advance(connection, redaction, progress, renamed_at)
    if outcome.finished:
        connection.execute(delete(erasures).filter_by(account_id=account_id))
    elif (new := msgspec.json.encode(progress, order="deterministic")) != stored:
        connection.execute(update(erasures).filter_by(account_id=account_id).values(progress=new))
    return outcome


def _advance(
    connection: Connection, redaction: Redaction, progress: _Progress, renamed_at: Collection[int]
) -> Step:
    account_id = redaction.account_id
    busy = not progress.only_names and _delete_writings(connection, account_id)
    busy = busy or _redact_results(connection, redaction, progress)
    if not busy and (found := sittings.workable(connection, account_id, renamed_at, TABLES)):
        _redact_tables(connection, redaction, found)
        busy = progress.results_to_recheck = True
    if redaction.names != progress.names:  # what has been searched for the others may hold this one
        progress.names, progress.ledger_after, progress.act_after = redaction.names, 0, 0
    stages: tuple[Callable[[Connection, Redaction, _Progress], bool], ...]
    stages = (_redact_notes, _redact_acts, _recheck_results)
    if busy or any(stage(connection, redaction, progress) for stage in stages):
        return Step(busy=True)
    if waiting := sittings.tables_of(connection, account_id):
        return Step(open_tables=waiting)
    if connection.execute(select(presence).filter_by(account_id=account_id)).first():
        return Step()  # a node has yet to close their connection, which could still write
    _redact_notices(connection, redaction)
    _redact_reports(connection, redaction)
    tournaments.redact_names(connection, account_id, redaction.remark)  # a restored backup has not had that
    # Again, for what their last requests and games added.
    (_shut if progress.only_names else _close)(connection, account_id)
    return Step(finished=True)


def _redact_results(connection: Connection, redaction: Redaction, progress: _Progress) -> bool:
    key = participations.c.result_id
    theirs = select(key, results.c.record).join(results).where(key > progress.result_after)
    rows = connection.execute(
        theirs.where(participations.c.account_id == redaction.account_id).order_by(key).limit(RESULTS)
    ).all()
    for result_id, record in rows:
        if redaction.result(record) != record:
            # Read again under a lock: another node may be erasing another of its players.
            this = select(results.c.record).filter_by(id=result_id).with_for_update(key_share=True)
            new = redaction.result(connection.execute(this).scalar_one())
            connection.execute(update(results).filter_by(id=result_id).values(record=new))
        progress.result_after = result_id
    return len(rows) == RESULTS


def _redact_tables(connection: Connection, redaction: Redaction, found: list[tuple[int, int]]) -> None:
    for table_id, from_seq in found:
        next_seq = journal.rewrite(connection, table_id, from_seq, redaction.entry, redaction.header)
        if next_seq is not None:
            sittings.advance(connection, redaction.account_id, table_id, next_seq)
            return
        listing = connection.scalar(select(schema.tables.c.listing).filter_by(id=table_id))
        if listing and (new := redaction.listing(listing)) != listing:
            connection.execute(update(schema.tables).filter_by(id=table_id).values(listing=new))
        sittings.remove(connection, redaction.account_id, table_id)


def _recheck_results(_connection: Connection, _redaction: Redaction, progress: _Progress) -> bool:
    """A game may have ended between the deletion and the renaming at its table."""
    due, progress.results_to_recheck = progress.results_to_recheck, False
    if due:
        progress.result_after = min(progress.result_after, progress.last_earlier_result)
    return due


def _redact_notes(connection: Connection, redaction: Redaction, progress: _Progress) -> bool:
    """An admin's reasons for the account's transfers."""
    theirs = select(ledger.c.id, transfers.c.id, transfers.c.note).join(transfers)
    rows = connection.execute(
        theirs.where(ledger.c.account_id == redaction.account_id, ledger.c.id > progress.ledger_after)
        .order_by(ledger.c.id)
        .limit(ROWS)
    ).all()
    for entry_id, transfer_id, note in rows:
        if note and (new := redaction.remark(note)) != note:
            connection.execute(update(transfers).filter_by(id=transfer_id).values(note=new))
        progress.ledger_after = entry_id
    return len(rows) == ROWS


def _redact_acts(connection: Connection, redaction: Redaction, progress: _Progress) -> bool:
    theirs = select(*admin_acts.c["id", "act", "reason"]).filter_by(player_id=redaction.account_id)
    later = theirs.where(admin_acts.c.id > progress.act_after)
    rows = connection.execute(later.order_by(admin_acts.c.id).limit(ROWS)).all()
    for act_id, act, reason in rows:
        new = {"act": redaction.act(act), "reason": redaction.remark(reason)}
        connection.execute(update(admin_acts).filter_by(id=act_id).values(new))
        progress.act_after = act_id
    return len(rows) == ROWS


def _redact_notices(connection: Connection, redaction: Redaction) -> None:
    """There are few: a running node takes its own several times a second."""
    for notice_id, body in connection.execute(select(notices.c.id, notices.c.body)).all():
        if (new := redaction.notice(body)) != body:
            connection.execute(update(notices).filter_by(id=notice_id).values(body=new))
