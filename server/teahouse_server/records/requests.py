"""Requests about results, profiles, leaderboards and the message board."""

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import because, one_of
from teahouse_server.api.account_messages import account_message
from teahouse_server.api.rate_limits import HEAVY, USUAL
from teahouse_server.api.request import Request, Route
from teahouse_server.lobby import encoding
from teahouse_server.records import history, leaderboards, message_board
from teahouse_server.storage import accounts
from teahouse_server.storage.paging import Paging
from teahouse_server.table.game_api import USUAL_TALLIES
from teahouse_server.table.titles import next_title
from teahouse_server.validation import check_key, clean_line

RESULT_BYTES_PER_UNIT = 10_000


async def list_results(request: Request, body: pb.ListResults) -> None:
    own_id, paging = request.user.account_id, request.paging(body.page)

    def read(connection: Connection) -> tuple[list[tuple[bytes, int, bool]], str]:
        with_party = request.context.may_see_party(connection, request.client)
        return history.list_results(connection, body, own_id, paging, with_party)

    page, cursor = await request.read(read)
    request.give_back(HEAVY - USUAL - sum(len(record) for record, _, _ in page) // RESULT_BYTES_PER_UNIT)
    request.user.send(encoding.result_list(request.id, page, cursor))


async def get_profile(request: Request, body: pb.GetProfile) -> None:
    own_id = request.user.account_id
    account, tallies, solved, tournaments = await request.read(history.profile, body.name, own_id)
    profile = pb.Profile(account=account_message(account), tallies=tallies, puzzles_solved=solved)
    profile.MergeFrom(tournaments)
    profile.next_title, profile.points_to_next_title = next_title(account.points)
    request.answer(pb.Reply(profile=profile))


async def get_leaderboard(request: Request, body: pb.GetLeaderboard) -> None:
    context = request.context
    known = [*leaderboards.WITH_PERIODS]
    for rules in context.rooms.games.values():
        known += [f"{rules.name}.{name}" for name in (*USUAL_TALLIES, *rules.tallies)]
    if body.by not in known:
        raise because(pb.CAUSE_UNKNOWN_LEADERBOARD, body.by, choices=known)
    one_of("period", body.period, pb.GetLeaderboard.Period.values())
    if body.period and body.by not in leaderboards.WITH_PERIODS:
        raise because(pb.CAUSE_LEADERBOARD_HAS_NO_PERIODS, choices=leaderboards.WITH_PERIODS)
    if body.by == leaderboards.TOURNAMENTS or not body.page.cursor:  # adding up, or finding one's own place
        await request.queue_for(HEAVY)
    own_id, now = request.user.account_id, context.epoch()
    since = leaderboards.start_of(body.period, context.calendar, now)
    page = await request.read_timed(leaderboards.read, body.by, own_id, request.paging(body.page), now, since)
    leaderboard = pb.Leaderboard(
        entries=map(_entry, page.placings), next=page.following, own=_entry(page.own) if page.own else None
    )
    request.answer(pb.Reply(leaderboard=leaderboard))


def _entry(placing: leaderboards.Placing) -> pb.Leaderboard.Entry:
    place, account, total = placing
    return pb.Leaderboard.Entry(place=place, account=account_message(account), total=total)


async def read_ledger(request: Request, body: pb.ReadLedger) -> None:
    entries = await request.read(_ledger, request.user.account_id, body.player, request.paging(body.page))
    request.answer(pb.Reply(ledger=entries))


def _ledger(connection: Connection, own_id: int, player: str, paging: Paging) -> pb.Ledger:
    account_id = accounts.named(connection, player).id if player else own_id
    if account_id != own_id:
        accounts.require_admin(connection, own_id)
    return history.ledger_of(connection, account_id, paging)


async def read_board(request: Request, body: pb.ReadBoard) -> None:
    request.answer(pb.Reply(board=await request.read(message_board.read, request.paging(body.page))))


async def write_post(request: Request, body: pb.WritePost) -> None:
    context = request.context
    check_key(body.key)
    body.text = clean_line(body.text, context.limits.post_characters)
    request.check_may_speak("posts")
    post = await context.store.run(
        message_board.write, request.user.account_id, body.key, body.text, context.epoch()
    )
    request.answer(pb.Reply(board=post))


ROUTES = {
    "list_results": Route(list_results, HEAVY, while_stalled=True),
    "get_profile": Route(get_profile, while_stalled=True),
    "get_leaderboard": Route(get_leaderboard, 2 * USUAL, while_stalled=True),
    "read_ledger": Route(read_ledger, while_stalled=True),
    "read_board": Route(read_board, while_stalled=True),
    "write_post": Route(write_post),
}
