"""An admin's view of the open tables, of who is online, and of the server's health."""

from teahouse_protocol import pb
from teahouse_protocol.refusal import because
from teahouse_server.api.request import Request
from teahouse_server.api.session import SERVER_VERSION
from teahouse_server.runtime.health import CERTIFICATE_NOTICE_S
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


async def get_health(request: Request, _: pb.GetHealth) -> None:
    await request.read(accounts.require_admin, request.user.account_id)
    context = request.context
    health, faults = context.node.health, context.counters.faults
    found = {
        pb.Health.PROBLEM_DISK_LOW: health.disk_is_low,
        pb.Health.PROBLEM_BACKUP_FAILED: health.backup_failure,
        pb.Health.PROBLEM_CERTIFICATE_EXPIRING: health.certificate_ends_by(
            context.epoch() + CERTIFICATE_NOTICE_S
        ),
        pb.Health.PROBLEM_FAULTS: faults,
        pb.Health.PROBLEM_HIDDEN_ADDRESSES: health.addresses_hidden,
    }
    message = pb.Health(
        version=SERVER_VERSION,
        started_at=health.started_at,
        problems=[problem for problem, present in found.items() if present],
        database_bytes=health.database_bytes,
        disk_free_bytes=health.disk_free_bytes,
        backs_up=health.backs_up,
        backed_up_at=health.backed_up_at,
        backup_failure=health.backup_failure,
        certificate_expires_at=health.certificate_expires_at,
        faults=faults,
    )
    request.answer(pb.Reply(health=message))
