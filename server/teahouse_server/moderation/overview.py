"""An admin's view of the open tables, and of who is online."""

from teahouse_protocol import pb
from teahouse_protocol.refusal import because
from teahouse_server.api.request import Request
from teahouse_server.storage import accounts


async def get_overview(request: Request, body: pb.GetOverview) -> None:
    store, games = request.context.store, request.context.rooms.games
    await store.run(accounts.require_admin, request.user.account_id)
    if body.game not in games:
        raise because(pb.CAUSE_UNKNOWN_GAME, body.game, choices=list(games))
    overview = await request.context.listings.overview(body.game, request.paging(body.page))
    for table in overview.tables:
        table.ClearField("last_result")
    await request.answer_once_stored(pb.Reply(overview=overview))


async def list_online(request: Request, body: pb.ListOnline) -> None:
    await request.context.store.run(accounts.require_admin, request.user.account_id)
    online = await request.context.listings.online(request.paging(body.page), request.context.epoch())
    await request.answer_once_stored(pb.Reply(online=online))
