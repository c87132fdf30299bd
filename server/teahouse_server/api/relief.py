"""Claiming the day's relief (救济金), and telling a player that they may."""

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.accounts import account_message
from teahouse_server.api.request import Context, Request
from teahouse_server.storage.relief import Relief
from teahouse_server.table.table import coins_needed


def _relief(context: Context) -> Relief:
    rooms, mode = context.rooms, context.mode
    minimums = (coins_needed(room, rooms.games[room.game]) for room in rooms.by_id.values())
    coins = 0 if mode.local or mode.load_test else context.fair_play.relief_coins
    return Relief(coins, min(filter(None, minimums), default=0), context.calendar)


async def claim_relief(request: Request, _: pb.ClaimRelief) -> None:
    context = request.context
    account = await context.store.run(_relief(context).claim, request.user.account_id, context.epoch())
    request.answer(pb.Reply(account=account_message(account)))


async def mention_in(refusal: Refusal, request: Request) -> None:
    if refusal.code == pb.ERROR_CODE_NOT_ENOUGH_COINS:
        context = request.context
        on_offer = _relief(context).on_offer
        refusal.relief = await context.store.run(on_offer, request.user.account_id, context.epoch())
        if refusal.relief:
            refusal.message += f" You can claim today's relief (救济金) of {refusal.relief} coins."
