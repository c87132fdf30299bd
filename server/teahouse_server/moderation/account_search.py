"""Finding accounts for an admin, and whom one of them plays with."""

import re
from collections import defaultdict

from sqlalchemy import Connection, func, select

from teahouse_protocol import pb
from teahouse_protocol.refusal import one_of
from teahouse_server.api.account_messages import details_message
from teahouse_server.api.rate_limits import HEAVY
from teahouse_server.api.request import Request
from teahouse_server.storage import accounts as account_store
from teahouse_server.storage.accounts import Account, Standing
from teahouse_server.storage.paging import Paging
from teahouse_server.storage.results import shares_by_account
from teahouse_server.storage.schema import accounts, participations, results
from teahouse_server.validation import clean_line, name_key

SEARCHED_PER_PAGE = 20_000
"""No index finds a part of a name, so one page reads no more accounts than this."""
INSPECTED_GAMES = 200
INSPECTED_BYTES = 2**20
"""An inspection ends early once it has read this much of results."""
OPPONENTS = 20
_BOTS = 0

_UNTIL = {pb.FindAccounts.FILTER_BANNED: "banned_until", pb.FindAccounts.FILTER_MUTED: "muted_until"}


def find(
    connection: Connection, wish: pb.FindAccounts, paging: Paging, now: int
) -> tuple[list[Account], str]:
    """The page's accounts, newest first, and the next page's cursor."""
    text = name_key(wish.text)
    if re.fullmatch("#[0-9]{1,9}", text) and not wish.filter:  # the only name of a deleted account
        by_id = account_store.SELECT.where(accounts.c.id == int(text[1:]))
        return [Account(*row) for row in connection.execute(by_id)], ""
    query = account_store.SELECT.where((accounts.c.standing == Standing.RETIRED) == (text == "#"))
    if text:
        query = query.where(accounts.c.name_key.contains(text, autoescape=True))
    lowest = 0
    if wish.filter:  # these are few, and have an index
        restricted = accounts.alias()
        in_force = restricted.c[_UNTIL[wish.filter]] > now
        query = query.where(accounts.c.id.in_(select(restricted.c.id).where(in_force)))
    else:
        end = (connection.scalar(select(func.max(accounts.c.id))) or 0) + 1
        lowest = max(0, min([end, *(paging.after(1) or ())]) - SEARCHED_PER_PAGE)
        query = query.where(accounts.c.id >= lowest)
    rows, following = paging.newest_first(connection, query, accounts.c.id)
    return [Account(*row) for row in rows], following or (str(lowest) if lowest > 1 else "")


def opponents(connection: Connection, account_id: int) -> pb.Inspection:
    """All of an inspection but the account's own details."""
    met: defaultdict[int, pb.Inspection.Opponent] = defaultdict(pb.Inspection.Opponent)
    records = _latest_records(connection, account_id)
    for record in records:
        result = pb.GameResult.FromString(record)
        shares = shares_by_account(result)
        own = shares[account_id]
        for other_id in {each.account_id for each in result.game.participants} - {account_id}:
            opponent = met[other_id]
            opponent.games += 1
            opponent.escapes += other_id != _BOTS and shares[other_id].escaped
            opponent.points += own.points
            opponent.coins += own.coins
    usual = sorted(met, key=lambda each: (-met[each].games, -abs(met[each].points), each))[:OPPONENTS]
    for other_id, name in connection.execute(
        select(*accounts.c["id", "name"]).where(accounts.c.id.in_(usual))
    ):
        met[other_id].name = name
    return pb.Inspection(games=len(records), opponents=[met[each] for each in usual])


def _latest_records(connection: Connection, account_id: int) -> list[bytes]:
    sizes = select(results.c.id, func.length(results.c.record)).join(participations)
    latest = sizes.where(participations.c.account_id == account_id).order_by(
        participations.c.result_id.desc()
    )
    chosen, total = [], 0
    for result_id, size in connection.execute(latest.limit(INSPECTED_GAMES)):
        if total < INSPECTED_BYTES:
            chosen.append(result_id)
            total += size
    return list(connection.scalars(select(results.c.record).where(results.c.id.in_(chosen))))


LONGEST_SEARCH = 64


async def find_accounts(request: Request, body: pb.FindAccounts) -> None:
    now = request.context.epoch()
    await request.read(account_store.require_admin, request.user.account_id)
    if name_key(body.text):
        clean_line(body.text, LONGEST_SEARCH)
    one_of("filter", body.filter, pb.FindAccounts.Filter.values())
    found, following = await request.read(find, body, request.paging(body.page), now)
    listing = pb.AccountList(accounts=[details_message(each, now) for each in found], next=following)
    request.answer(pb.Reply(account_list=listing))


async def inspect_account(request: Request, body: pb.InspectAccount) -> None:
    await request.read(account_store.require_admin, request.user.account_id)
    account = await request.read(account_store.named, body.player)
    inspection = await request.read(opponents, account.id)
    request.context.queue.spend(min(inspection.games, 2 * HEAVY))  # each game's record was parsed
    inspection.details.CopyFrom(details_message(account, request.context.epoch()))
    request.answer(pb.Reply(inspection=inspection))
