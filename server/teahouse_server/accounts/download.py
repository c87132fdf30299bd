"""All that is kept about one account, read a part at a time."""

from collections.abc import Callable

from sqlalchemy import Connection, select

from teahouse_protocol import pb
from teahouse_protocol.refusal import because
from teahouse_server.api.account_messages import details_message
from teahouse_server.api.request import Request
from teahouse_server.moderation import act_log
from teahouse_server.moderation.acts import OnAccount, Who
from teahouse_server.records import history
from teahouse_server.storage import accounts as account_store
from teahouse_server.storage import solved_puzzles
from teahouse_server.storage.accounts import Account
from teahouse_server.storage.paging import Paging
from teahouse_server.storage.schema import accounts, former_names, participations, posts, reports, results
from teahouse_server.tournaments import lists
from teahouse_server.validation import name_key

LEDGER_ENTRIES, RESULTS, TEXTS = 100, 20, 50
"""The most of each in one part."""
PART_BYTES = 2**18
"""A part ends early once it is this large."""


def read(connection: Connection, account: Account, cursor: str) -> pb.AccountData:
    """The cursor is a section's name and a place in it. A part runs on until a section has more to give."""
    names = list(_SECTIONS)
    first, _, place = (cursor or names[0]).partition(":")
    if first not in _SECTIONS:
        raise because(pb.CAUSE_BAD_CURSOR)
    part = pb.AccountData()
    for name in names[names.index(first) :]:
        if _is_full(part) or (place := _SECTIONS[name](connection, account, place, part)):
            part.next = f"{name}:{place}"
            break
    return part


def _is_full(part: pb.AccountData) -> bool:
    return part.ByteSize() >= PART_BYTES


def _ledger(connection: Connection, account: Account, place: str, part: pb.AccountData) -> str:
    page = history.ledger_of(connection, account.id, Paging(LEDGER_ENTRIES, place))
    part.ledger.extend(page.entries)
    return page.next


def _results(connection: Connection, account: Account, place: str, part: pb.AccountData) -> str:
    query = select(results.c.id, results.c.record, results.c.ended_at).join(participations)
    rows, more = Paging(RESULTS, place).newest_first(
        connection, query.where(participations.c.account_id == account.id), participations.c.result_id
    )
    size = part.ByteSize()
    for result_id, record, ended_at in rows:
        part.results.add(ended_at=ended_at).result.MergeFromString(record)
        size += len(record)
        if size >= PART_BYTES:
            return str(result_id)
    return more


def _posts(connection: Connection, account: Account, place: str, part: pb.AccountData) -> str:
    query = select(posts.c.id, posts.c.text, posts.c.posted_at).where(posts.c.account_id == account.id)
    rows, more = Paging(TEXTS, place).newest_first(connection, query, posts.c.id)
    for row in rows:
        part.posts.add(author=account.name, **row._asdict())
        if _is_full(part):
            return str(row.id)
    return more


def _reports(connection: Connection, account: Account, place: str, part: pb.AccountData) -> str:
    columns = (reports.c[name] for name in ("id", "text", "made_at", "room_id", "closed_at"))
    query = select(*columns, accounts.c.name.label("player")).join(
        accounts, accounts.c.id == reports.c.player_id
    )
    rows, more = Paging(TEXTS, place).newest_first(
        connection, query.where(reports.c.reporter_id == account.id), reports.c.id
    )
    for row in rows:
        part.reports.add(reporter=account.name, **row._asdict())
        if _is_full(part):
            return str(row.id)
    return more


def _former_names(connection: Connection, account: Account, place: str, part: pb.AccountData) -> str:
    """The place is how many have been given."""
    paging = Paging(TEXTS, place)
    (given,) = paging.after(1) or (0,)
    given = min(max(given, 0), 2**30)
    query = select(former_names.c.name).filter_by(account_id=account.id).order_by(former_names.c.name)
    rows, more = paging.fetch(connection, query.offset(given))
    part.former_names.extend(name for (name,) in rows)
    return str(given + TEXTS) if more else ""


def _tournaments(connection: Connection, account: Account, place: str, part: pb.AccountData) -> str:
    entries, more = lists.of_account(connection, account.id, Paging(TEXTS, place))
    part.tournaments.extend(entries)
    return more


_SECTIONS: dict[str, Callable[[Connection, Account, str, pb.AccountData], str]] = {
    "ledger": _ledger,
    "results": _results,
    "posts": _posts,
    "reports": _reports,
    "names": _former_names,
    "tournaments": _tournaments,
}


DOWNLOAD_S = 600
"""The parts that an admin asks for within this time are logged as one download."""


async def get_account_data(request: Request, body: pb.GetAccountData) -> None:
    part = await request.context.store.run(_read_for, request.user.account_id, body, request.context.epoch())
    request.answer(pb.Reply(account_data=part))


def _read_for(connection: Connection, own_id: int, body: pb.GetAccountData, now: int) -> pb.AccountData:
    account = account_store.get(connection, own_id)
    if body.player and name_key(body.player) != name_key(account.name):
        account_store.require_admin(connection, own_id)
        account = account_store.named(connection, body.player)
        _log_download(connection, own_id, account, not body.cursor, now)
    part = read(connection, account, body.cursor)
    if not body.cursor:
        part.details.CopyFrom(details_message(account, now))
        part.tallies.update(history.profile(connection, "", account.id).tallies)
        part.solved_puzzles.extend(sorted(solved_puzzles.of(connection, account.id)))
    return part


def _log_download(connection: Connection, admin_id: int, account: Account, is_first: bool, now: int) -> None:
    """A later part counts too, or a made-up cursor would keep a download out of the log."""
    act = OnAccount(OnAccount.Kind.DOWNLOADED, Who(account.id, account.name))
    if is_first or not act_log.was_done_since(connection, admin_id, act, now - DOWNLOAD_S):
        act_log.add(connection, admin_id, act, now)
