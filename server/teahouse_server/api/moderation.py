"""An admin's questions about accounts."""

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.accounts import details_message
from teahouse_server.api.rate_limits import HEAVY
from teahouse_server.api.request import Request
from teahouse_server.storage import account_search, accounts, admins
from teahouse_server.validation import check_line

LONGEST_SEARCH = 64


async def find_accounts(request: Request, body: pb.FindAccounts) -> None:
    now = request.context.epoch()
    await request.read(admins.require, request.user.account_id)
    if body.text.strip():
        check_line(body.text, LONGEST_SEARCH)
    if body.filter not in pb.FindAccounts.Filter.values():
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "The filter must be the banned, the muted or none.")
    found, following = await request.read(account_search.find, body, request.paging(body.page), now)
    listing = pb.AccountList(accounts=[details_message(each, now) for each in found], next=following)
    request.answer(pb.Reply(account_list=listing))


async def inspect_account(request: Request, body: pb.InspectAccount) -> None:
    await request.read(admins.require, request.user.account_id)
    account = await request.read(accounts.named, body.player)
    inspection = await request.read(account_search.opponents, account.id)
    request.context.queue.spend(min(inspection.games, 2 * HEAVY))  # each game's record was parsed
    inspection.details.CopyFrom(details_message(account, request.context.epoch()))
    request.answer(pb.Reply(inspection=inspection))
