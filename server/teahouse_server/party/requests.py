"""Requests about the party, from its guests and its big screen."""

from functools import partial

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because, one_of
from teahouse_server.api.rate_limits import HEAVY, ITEMS_PER_UNIT, USUAL
from teahouse_server.api.request import Request, Route
from teahouse_server.party import stored, views
from teahouse_server.party.party import Party, Standing
from teahouse_server.storage import accounts
from teahouse_server.table import checks
from teahouse_server.table.state import Visibility

_GUESTS_PER_UNIT = 20
"""Reading the guest list costs this little; sending it costs as any list does."""
_FIRST_LOOK = 2 * HEAVY
"""The weight while the party's size is unknown, and its results are still to be read."""
_GUESTS_PER_UNIT_OF_JOINING = 3
"""Spent from the server's budget only, so that a whole party can arrive from one address."""


def routes(party: Party) -> dict[str, Route]:
    return {
        "get_party": Route(partial(get_party, party), before_login=True),
        "join_party": Route(partial(join_party, party), 3 * USUAL),
    }


async def get_party(party: Party, request: Request, body: pb.GetParty) -> None:
    context, user, detail = request.context, request.client.user, body.detail
    one_of("detail", detail, pb.GetParty.Detail.values())
    if detail == pb.GetParty.DETAIL_UNSPECIFIED:
        request.answer(pb.Reply(party=views.invitation((await context.store.run(stored.get)).setup)))
        return
    account_id = user.account_id if user else 0
    if detail >= pb.GetParty.DETAIL_ORGANISER:
        if user is None:
            raise Refusal(pb.ERROR_CODE_NOT_LOGGED_IN, "Log in first.")
        await context.store.run(accounts.require_admin, account_id)
    # Before the work, or a dozen such requests would start together and be answered in one turn.
    last = party.last_standing
    await request.queue_for(_weight(last, detail) if last else _FIRST_LOOK)
    handouts: set[stored.Handout] = set()
    if detail in (pb.GetParty.DETAIL_GUEST, pb.GetParty.DETAIL_PRIZE_LIST):
        whose = account_id if detail == pb.GetParty.DETAIL_GUEST else None
        handouts = await context.store.run(stored.handouts, whose)
    standing = await party.standing()
    await _check_door(request, standing, body.door_code)
    request.client.is_screen |= detail == pb.GetParty.DETAIL_SCREEN
    with context.queue.timing():  # the weight does not count the rolls of the games in progress
        reply = pb.Reply(party=views.describe(standing, detail, account_id, handouts))
    await request.answer_once_stored(reply)


def _weight(standing: Standing, detail: pb.GetParty.Detail.ValueType) -> int:
    weight, items = len(standing.guests) // _GUESTS_PER_UNIT, len(standing.setup.tables)
    if detail >= pb.GetParty.DETAIL_SCREEN:
        weight += len(standing.setup.tables) * USUAL // 4
    if detail >= pb.GetParty.DETAIL_ORGANISER:
        items += len(standing.guests) // 3
    if detail == pb.GetParty.DETAIL_PRIZE_LIST:
        items += sum(len(game.winnings) for game in standing.counted) // 5
    return weight + items // ITEMS_PER_UNIT


async def join_party(party: Party, request: Request, body: pb.JoinParty) -> None:
    context = request.context
    request.check_registered()
    if request.user.visibility is Visibility.TEST:
        raise because(pb.CAUSE_NOT_FOR_TEST_ACCOUNTS)
    if request.client.declared_bot:
        raise because(pb.CAUSE_BOT_AT_PARTY)
    if last := party.last_standing:
        context.queue.spend(len(last.guests) // _GUESTS_PER_UNIT_OF_JOINING)
    standing = await party.standing()
    await _check_door(request, standing, body.door_code)
    checks.not_draining(context.node.draining)
    await party.join(standing, request.user.account_id, body.table)
    await request.answer_once_stored(request.done())


async def _check_door(request: Request, standing: Standing, door_code: str) -> None:
    """Guests and admins need no code. Guesses are limited, whether right or wrong."""
    context, user = request.context, request.client.user
    guest = standing.guests.get(user.account_id) if user else None
    if not standing.setup.door_code or guest is not None:
        return
    if door_code:
        context.rate_limits.take("wrong_codes_per_address", request.client.address)
        if standing.opens_to(door_code):
            context.rate_limits.refund("wrong_codes_per_address", request.client.address)
            return
    if not (user and (await context.store.run(accounts.get, user.account_id)).admin):
        raise Refusal(pb.ERROR_CODE_BAD_DOOR_CODE, "The party's door code is missing or wrong.")
