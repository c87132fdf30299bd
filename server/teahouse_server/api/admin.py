"""Requests that only an admin may make."""

from collections.abc import Awaitable, Callable
from functools import partial

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api import organiser, personal_data
from teahouse_server.api.admin_act import Act
from teahouse_server.api.rate_limits import RECIPIENTS_PER_UNIT
from teahouse_server.api.request import Request
from teahouse_server.lobby import notices
from teahouse_server.storage import accounts, admins, message_board
from teahouse_server.table import checks, inputs
from teahouse_server.table.room import PRIVATE
from teahouse_server.validation import check_key, check_line

LARGEST_GRANT = 1_000_000
_TRUE_ONLY = ("begin", "stop", "void_game", "kick", "delete_account")
_ABOUT_A_PLAYER = ("kick", "mute_seconds", "ban_seconds", "grant_coins", "delete_account")


async def administer(request: Request, body: pb.Administer) -> None:
    kind = body.WhichOneof("act")
    named = body.player if kind in _ABOUT_A_PLAYER else None
    done_before, player_id = await request.context.store.run(
        _prepare, request.user.account_id, body.key, named
    )
    if kind is None or (kind in _TRUE_ONLY and not getattr(body, kind)):
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "Administer needs an act.")
    if (
        request.still_connected and not request.context.node.halted
    ):  # or else it will come again, with the same key
        if not done_before:
            await _ACTS[kind](Act(request, body, player_id))
        request.answer(request.done())


def _prepare(connection: Connection, admin_id: int, key: str, player: str | None) -> tuple[bool, int]:
    admins.require(connection, admin_id)
    check_key(key)
    return admins.has_done(connection, admin_id, key), 0 if player is None else accounts.named(
        connection, player
    ).id


# Rooms and tables


async def _set_rewards(act: Act) -> None:
    room_ids = [room.id for room in act.rooms if act.context.rooms.games[room.game].pays_rewards]
    if not room_ids:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "No game there has rewards.")
    await act.switch(room_ids, rewards=act.body.rewards)


async def _set_paused(act: Act) -> None:
    room_ids = [room.id for room in act.rooms]
    if not act.body.place.HasField("room_id"):  # a game can outlive its room
        in_use = (room_id for room_id, _ in act.context.tables.pools)
        room_ids = sorted({*room_ids, PRIVATE, *act.context.rooms.switched, *in_use})
    await act.switch(room_ids, paused=act.body.paused)


async def _begin(act: Act) -> None:
    checks.not_draining(act.context.node.draining)
    if act.body.place.WhichOneof("place"):
        await act.at_table(inputs.Begin(on_command=True, by_admin=True))
    elif act.context.deployment.begin_everywhere():
        await act.commit(notice=notices.BeginEverywhere())
    else:
        raise Refusal(
            pb.ERROR_CODE_TOO_FEW_PLAYERS,
            "No table that has yet to play is able to begin, with enough players.",
        )


async def _skip(act: Act) -> None:
    table = await act.context.deployment.table(act.body.place)
    decision = table.in_game().decision
    decision_id = act.body.skip.decision_id or decision.id
    await act.at_table(inputs.Move(decision.question.seats[0], decision_id, None, inputs.Mover.ADMIN), table)


# Players


async def _kick(act: Act) -> None:
    if not await act.context.deployment.is_online(act.player_id):
        raise Refusal(pb.ERROR_CODE_NOT_FOUND, "That player is not online.")
    await act.commit_and_apply(notices.Kicked(act.player_id))


async def _mute(act: Act) -> None:
    until = act.context.epoch() + act.body.mute_seconds
    restrict = partial(admins.restrict, account_id=act.player_id, muted_until=until)
    await act.commit_and_apply(notices.Muted(act.player_id, until), restrict)


async def _ban(act: Act) -> None:
    seconds = act.body.ban_seconds
    if seconds and act.player_id == act.request.user.account_id:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "You cannot ban yourself.")
    restrict = partial(admins.restrict, account_id=act.player_id, banned_until=act.context.epoch() + seconds)
    await (act.commit_and_apply(notices.Banned(act.player_id), restrict) if seconds else act.commit(restrict))


async def _grant(act: Act) -> None:
    coins = act.body.grant_coins
    if not 0 < abs(coins) <= LARGEST_GRANT:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, f"A grant gives or takes 1 to {LARGEST_GRANT} coins.")
    key, now = f"{act.request.user.account_id}:{act.body.key}", act.context.epoch()
    grant = partial(admins.grant, account_id=act.player_id, coins=coins, key=key, now=now)
    await act.commit_and_apply(notices.Granted(act.player_id, coins), grant)


# The whole server


async def _announce(act: Act) -> None:
    check_line(act.body.announce, act.context.limits.post_characters)
    act.request.charge(len(act.context.presence.online) // RECIPIENTS_PER_UNIT)
    act.context.rate_limits.take("chat", "announcements")  # one allowance for all admins
    await act.commit_and_apply(notices.Announced(act.request.user.name, act.body.announce))


async def _drain(act: Act) -> None:
    await act.commit()
    await act.context.deployment.drain(act.body.draining)


_ACTS: dict[str, Callable[[Act], Awaitable[None]]] = {
    "rewards": _set_rewards,
    "paused": _set_paused,
    "begin": _begin,
    "skip": _skip,
    "put_out": lambda act: act.at_table(inputs.PutOut(act.body.put_out)),
    "stop": lambda act: act.at_table(inputs.Stop()),
    "void_game": lambda act: act.at_table(inputs.Void()),
    "remove_post": lambda act: act.commit(
        partial(message_board.set_removed, post_id=act.body.remove_post, removed=True)
    ),
    "restore_post": lambda act: act.commit(
        partial(message_board.set_removed, post_id=act.body.restore_post, removed=False)
    ),
    "kick": _kick,
    "mute_seconds": _mute,
    "ban_seconds": _ban,
    "grant_coins": _grant,
    "delete_account": personal_data.delete_player,
    "announce": _announce,
    "draining": _drain,
    "party": organiser.organise,
    "auto_play": lambda act: act.at_table(inputs.AutoPlay(act.body.auto_play)),
}


# Questions


async def get_overview(request: Request, body: pb.GetOverview) -> None:
    store, games = request.context.store, request.context.rooms.games
    await store.run(admins.require, request.user.account_id)
    if body.game not in games:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, f"The games are: {', '.join(games)}.")
    overview = await request.context.listings.overview(body.game, request.paging(body.page))
    for table in overview.tables:
        table.ClearField("last_result")
    await request.answer_once_stored(pb.Reply(overview=overview))


async def list_online(request: Request, body: pb.ListOnline) -> None:
    await request.context.store.run(admins.require, request.user.account_id)
    online = await request.context.listings.online(request.paging(body.page), request.context.epoch())
    await request.answer_once_stored(pb.Reply(online=online))
