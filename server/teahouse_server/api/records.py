"""Requests about results, profiles, leaderboards and the message board."""

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.accounts import account_message
from teahouse_server.api.request import Call
from teahouse_server.api.validation import check_key, check_line
from teahouse_server.storage import board, ledger, records, results


async def list_results(call: Call, request: pb.ListResults) -> None:
    listing = await call.context.store.run(
        records.list_results, request, call.visitor.account_id, call.paging(request.page)
    )
    call.answer(pb.Reply(result_list=listing))


async def get_profile(call: Call, request: pb.GetProfile) -> None:
    account, tallies = await call.context.store.run(records.profile, request.name, call.visitor.account_id)
    call.answer(pb.Reply(profile=pb.Profile(account=account_message(call.context, account), tallies=tallies)))


async def get_leaderboard(call: Call, request: pb.GetLeaderboard) -> None:
    context = call.context
    known = [ledger.POINTS, ledger.COINS]
    for rules in context.lobby.floor.games.values():
        known += [f"{rules.name}.{name}" for name in (*results.TALLIES, *rules.tallies)]
    if request.by not in known:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, f"The leaderboards are: {', '.join(known)}.")
    placings, following = await context.store.run(records.leaderboard, request.by, call.paging(request.page))
    leaderboard = pb.Leaderboard(next=following)
    for place, account, total in placings:
        leaderboard.entries.add(place=place, account=account_message(context, account), total=total)
    call.answer(pb.Reply(leaderboard=leaderboard))


async def read_ledger(call: Call, request: pb.ReadLedger) -> None:
    entries = await call.context.store.run(
        records.ledger_of, call.visitor.account_id, call.paging(request.page)
    )
    call.answer(pb.Reply(ledger=entries))


async def read_board(call: Call, request: pb.ReadBoard) -> None:
    call.answer(pb.Reply(board=await call.context.store.run(board.read, call.paging(request.page))))


async def write_post(call: Call, request: pb.WritePost) -> None:
    context = call.context
    check_key(request.key)
    check_line(request.text, context.limits.post_characters)
    call.check_may_speak("posts")
    post = await context.store.run(
        board.write, call.visitor.account_id, request.key, request.text, context.epoch()
    )
    call.answer(pb.Reply(board=post))
