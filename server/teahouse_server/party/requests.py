"""Requests about the party, from its guests and its big screen."""

from functools import partial

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because, one_of
from teahouse_server.api.rate_limits import ITEMS_PER_UNIT, USUAL
from teahouse_server.api.request import Request, Route
from teahouse_server.party import door, stored, views
from teahouse_server.party.followers import PartyFollowers
from teahouse_server.party.party import Party
from teahouse_server.party.standing import Standing
from teahouse_server.storage import accounts
from teahouse_server.table import checks
from teahouse_server.table.state import Visibility


def routes(party: Party, followers: PartyFollowers) -> dict[str, Route]:
    return {
        "get_party": Route(partial(get_party, party, None), before_login=True, lets_moves_by=True),
        "follow_party": Route(partial(get_party, party, followers), before_login=True, lets_moves_by=True),
        "join_party": Route(partial(join_party, party), 2 * USUAL),
    }


async def get_party(
    party: Party, followers: PartyFollowers | None, request: Request, body: pb.GetParty | pb.FollowParty
) -> None:
    context, client, detail = request.context, request.client, body.detail
    one_of("detail", detail, pb.GetParty.Detail.values())
    if followers:
        followers.stop(client)
    if detail == pb.GetParty.DETAIL_UNSPECIFIED:
        request.answer(pb.Reply(party=views.invitation((await context.store.read(stored.get)).setup)))
        return
    account_id = client.user.account_id if client.user else 0
    if detail >= pb.GetParty.DETAIL_ORGANISER:
        if not account_id:
            raise Refusal(pb.ERROR_CODE_NOT_LOGGED_IN, "Log in first.")
        await context.store.run(accounts.require_admin, account_id)
    standing = await party.standing()
    if detail != pb.GetParty.DETAIL_GUEST:  # or a dozen such requests would be answered in one turn
        await request.queue_for(_weight(standing, detail))
    removed = (
        detail == pb.GetParty.DETAIL_GUEST
        and account_id in standing.guests
        and standing.guests[account_id].removed
    )
    if not removed:
        await door.check(request, standing, body.door_code)
    client.is_screen |= detail == pb.GetParty.DETAIL_SCREEN
    shown = views.Views(await party.standing())
    with context.queue.timing():  # the weight does not count the rolls of the games in progress
        if detail == pb.GetParty.DETAIL_GUEST:
            reply = pb.Reply(party=shown.for_guest(account_id, with_door_code=not removed))
        else:
            reply = pb.Reply(party=shown.in_full(detail))
    if followers:
        followers.follow(client, detail, shown)
    await request.answer_once_stored(reply)


def _weight(standing: Standing, detail: pb.GetParty.Detail.ValueType) -> int:
    items = len(standing.setup.tables)
    if detail >= pb.GetParty.DETAIL_ORGANISER:
        items += len(standing.guests) // 3
    if detail == pb.GetParty.DETAIL_PRIZE_LIST:
        items += sum(len(game.winnings) for game in standing.counted) // 5
    return len(standing.setup.tables) * USUAL // 4 + items // ITEMS_PER_UNIT


async def join_party(party: Party, request: Request, body: pb.JoinParty) -> None:
    request.check_registered()
    if request.user.visibility is Visibility.TEST:
        raise because(pb.CAUSE_NOT_FOR_TEST_ACCOUNTS)
    if request.client.declared_bot:
        raise because(pb.CAUSE_BOT_AT_PARTY)
    async with party.turn:
        standing, user = await party.standing_in_turn(), request.user
        if not request.still_connected or request.context.node.halted:  # it will come again
            return
        if user.account_id not in standing.guests:
            await door.check(request, standing, body.door_code)
        checks.not_draining(request.context.node.draining)
        await party.join(standing, user.account_id, user.name, body.table)
    await request.answer_once_stored(request.done())
