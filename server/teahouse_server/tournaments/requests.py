"""Requests about tournaments. A reply waits until what it shows is stored."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because
from teahouse_protocol.tournament import CODE_LENGTH
from teahouse_server.api.rate_limits import HEAVY, USUAL
from teahouse_server.api.request import Request, Route
from teahouse_server.lobby.private_tables import new_code, read_code
from teahouse_server.runtime.days import DAY_S
from teahouse_server.storage import accounts
from teahouse_server.table.state import Visibility
from teahouse_server.tournaments import acts, lists, setup, stored, views
from teahouse_server.tournaments.director import LONGEST_S, Director
from teahouse_server.tournaments.host import Host
from teahouse_server.tournaments.tournament import Entrant, Progress, Tournament
from teahouse_server.validation import check_key

log = logging.getLogger(__name__)


RESULTS_PER_UNIT = 40
"""Of a tournament that has to be read and scored for one request."""


def routes(host: Host) -> dict[str, Route]:
    return {
        "create_tournament": Route(partial(create, host), HEAVY),
        "get_tournament": Route(partial(get, host), before_login=True, lets_moves_by=True),
        "follow_tournament": Route(partial(follow, host), before_login=True, lets_moves_by=True),
        "get_tournament_deal": Route(partial(get_deal, host), before_login=True, lets_moves_by=True),
        "enter_tournament": Route(partial(enter, host), 2 * USUAL),
        "withdraw_from_tournament": Route(partial(withdraw, host), 2 * USUAL),
        "direct_tournament": Route(partial(direct, host), HEAVY, lets_moves_by=True),
        "list_tournaments": Route(list_tournaments, 3 * USUAL, while_stalled=True),
    }


async def create(host: Host, request: Request, body: pb.CreateTournament) -> None:
    context, own_id = request.context, request.user.account_id
    check_key(body.key)
    code = await context.store.run(stored.earlier_copy, own_id, body.key) or await _create(request, body)
    await request.answer_once_stored(pb.Reply(tournament=host.show(await host.find(code, go_there=False))))


async def _create(request: Request, body: pb.CreateTournament) -> str:
    context = request.context
    wanted = setup.checked(body.setup, context.rooms.games, context.epoch())
    request.check_may_speak("tournaments")
    last_start = max(wanted.starts_at + DAY_S, context.epoch() + LONGEST_S)
    return await context.store.run(
        stored.create,
        wanted,
        Progress(expires_at=last_start),
        context.limits,
        code=new_code(context.random_bytes, CODE_LENGTH),
        organiser_id=request.user.account_id,
        key=body.key,
        node_id=context.node.id,
    )


async def _find(host: Host, request: Request, typed: str, *, go_there: bool) -> Tournament:
    """Guesses at a code are limited, whether right or wrong."""
    limits, address, code = request.context.rate_limits, request.client.address, read_code(typed)
    if len(code) != CODE_LENGTH or not code.isalnum():
        raise because(pb.CAUSE_NO_SUCH_TOURNAMENT, typed)
    limits.take("wrong_codes_per_address", address)
    was_known = host.known(code) is not None
    try:
        tournament = await host.find(code, go_there=go_there)
    except Refusal as refusal:
        if refusal.cause != pb.CAUSE_NO_SUCH_TOURNAMENT:
            limits.refund("wrong_codes_per_address", address)
        raise
    limits.refund("wrong_codes_per_address", address)
    if not was_known:
        results = len(tournament.entrants) * len(tournament.scoreboard.deals)
        await request.queue_for(min(USUAL + results // RESULTS_PER_UNIT, 4 * HEAVY))
    return tournament


async def get(host: Host, request: Request, body: pb.GetTournament) -> None:
    tournament = await _find(host, request, body.code, go_there=False)
    with request.context.queue.timing():
        reply = pb.Reply(tournament=host.show(tournament))
    await request.answer_once_stored(reply)


async def follow(host: Host, request: Request, body: pb.FollowTournament) -> None:
    client = request.client
    host.stop_following(client)
    if not body.code:
        request.answer(request.done())
        return
    # Someone who has a seat here would only be sent back by the other node.
    seated = client.user is not None and client.user.account_id in request.context.presence.seats
    tournament = await _find(host, request, body.code, go_there=not seated)
    client.is_screen = True
    with request.context.queue.timing():
        reply = pb.Reply(tournament=host.show(tournament))
        host.follow(client, tournament)
    await request.answer_once_stored(reply)


async def get_deal(host: Host, request: Request, body: pb.GetTournamentDeal) -> None:
    tournament = await _find(host, request, body.code, go_there=False)
    with request.context.queue.timing():
        reply = pb.Reply(tournament_deal=views.deal(tournament, body.deal))
    await request.answer_once_stored(reply)


async def list_tournaments(request: Request, _: pb.ListTournaments) -> None:
    found = await request.read_timed(lists.for_lobby, request.user.account_id)
    request.answer(pb.Reply(tournament_list=found))


@asynccontextmanager
async def _in_turn(host: Host, request: Request, typed: str) -> AsyncIterator[Director]:
    director = host.director(await _find(host, request, typed, go_there=True))
    async with director.turn:
        director.check_running()
        if director.tournament.is_over:
            raise because(pb.CAUSE_TOURNAMENT_OVER)
        yield director
    await request.answer_once_stored(request.done())


async def enter(host: Host, request: Request, body: pb.EnterTournament) -> None:
    request.check_registered()
    user = request.user
    request.context.rate_limits.take("table_changes", user.account_id)
    async with _in_turn(host, request, body.code) as director:
        if director.tournament.for_tests != (user.visibility is Visibility.TEST):
            raise because(pb.CAUSE_TEST_ACCOUNTS_APART)
        if not request.context.presence.is_current(user):  # the account may have been deleted meanwhile
            raise Refusal(pb.ERROR_CODE_NOT_LOGGED_IN, "Log in first.")
        await acts.enter(director, user.account_id, Entrant(user.name, request.client.declared_bot))


async def withdraw(host: Host, request: Request, body: pb.WithdrawFromTournament) -> None:
    own_id = request.user.account_id
    async with _in_turn(host, request, body.code) as director:
        acts.withdraw(director, own_id)


async def direct(host: Host, request: Request, body: pb.DirectTournament) -> None:
    own_id = request.user.account_id
    tournament = await _find(host, request, body.code, go_there=True)
    if own_id != tournament.organiser_id:
        if not (await request.context.store.run(accounts.get, own_id)).admin:
            raise because(pb.CAUSE_NOT_THE_ORGANISER)
        act = {"admin": own_id, "tournament": tournament.id, "act": body.WhichOneof("act")}
        log.info("An admin directs another's tournament", extra=act)
    if body.end and tournament.is_over:
        await request.answer_once_stored(request.done())
        return
    async with _in_turn(host, request, body.code) as director:
        await acts.direct(director, body)
