"""Requests that only an admin may make."""

from collections.abc import Awaitable, Callable
from functools import partial

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api import act_words, corrections, organiser, personal_data
from teahouse_server.api.admin_act import Act, Outcome
from teahouse_server.api.rate_limits import RECIPIENTS_PER_UNIT
from teahouse_server.api.request import Request
from teahouse_server.lobby import notices
from teahouse_server.storage import accounts, admins, message_board, reports
from teahouse_server.table import checks, inputs
from teahouse_server.table.room import PRIVATE
from teahouse_server.validation import check_key, check_line

_TRUE_ONLY = ("begin", "stop", "void_game", "kick", "delete_account")
_ABOUT_A_PLAYER = (
    "kick",
    "mute_seconds",
    "ban_seconds",
    "grant_coins",
    "adjust_points",
    "reverse_since",
    "delete_account",
)


async def administer(request: Request, body: pb.Administer) -> None:
    kind = body.WhichOneof("act")
    named = body.player if kind in _ABOUT_A_PLAYER else None
    earlier, player = await request.context.store.run(_prepare, request.user.account_id, body.key, named)
    if kind is None or (kind in _TRUE_ONLY and not getattr(body, kind)):
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "Administer needs an act.")
    if body.reason:
        check_line(body.reason, request.context.limits.chat_characters)
    if not request.still_connected or request.context.node.halted:  # it will come again, with the same key
        return
    reply = await _ACTS[kind](Act(request, body, *player)) if earlier is None else earlier.reply
    request.answer(reply or request.done())


def _prepare(
    connection: Connection, admin_id: int, key: str, name: str | None
) -> tuple[admins.EarlierAct | None, tuple[int, str]]:
    """The act if it has been done already, or else the id and name of its player."""
    admins.require(connection, admin_id)
    check_key(key)
    earlier = admins.earlier_act(connection, admin_id, key)
    if earlier is not None or name is None:
        return earlier, (0, "")
    player = accounts.named(connection, name)
    return None, (player.id, player.name)


# Rooms and tables


async def _set_rewards(act: Act) -> None:
    room_ids = [room.id for room in act.rooms if act.context.rooms.games[room.game].pays_rewards]
    if not room_ids:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "No game there has rewards.")
    words = f"turned rewards {'on' if act.body.rewards else 'off'} {act_words.in_rooms(act.body.place)}"
    await act.switch(words, room_ids, rewards=act.body.rewards)


async def _set_paused(act: Act) -> None:
    room_ids = [room.id for room in act.rooms]
    if not act.body.place.HasField("room_id"):  # a game can outlive its room
        in_use = (room_id for room_id, _ in act.context.tables.pools)
        room_ids = sorted({*room_ids, PRIVATE, *act.context.rooms.switched, *in_use})
    words = f"{'paused' if act.body.paused else 'resumed'} play {act_words.in_rooms(act.body.place)}"
    await act.switch(words, room_ids, paused=act.body.paused)


async def _begin(act: Act) -> None:
    checks.not_draining(act.context.node.draining)
    if act.body.place.WhichOneof("place"):
        await act.at_table(inputs.Begin(on_command=True, by_admin=True))
    elif act.context.deployment.begin_everywhere():
        await act.commit("began games everywhere", notice=notices.BeginEverywhere())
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
    await act.commit_and_apply(f"kicked {act.player_name}", notices.Kicked(act.player_id))


async def _mute(act: Act) -> None:
    seconds, name = act.body.mute_seconds, act.player_name
    until, reason = act.context.epoch() + seconds, act.body.reason if seconds else ""
    restrict = partial(admins.restrict, account_id=act.player_id, muted_until=until, mute_reason=reason)
    words = f"muted {name} {act_words.term(seconds)}" if seconds else f"lifted the mute on {name}"
    await act.commit_and_apply(words, notices.Muted(act.player_id, until, seconds, reason), restrict)


async def _ban(act: Act) -> None:
    seconds, name = act.body.ban_seconds, act.player_name
    if seconds and act.player_id == act.request.user.account_id:
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "You cannot ban yourself.")
    until, reason = act.context.epoch() + seconds, act.body.reason if seconds else ""
    restrict = partial(admins.restrict, account_id=act.player_id, banned_until=until, ban_reason=reason)
    if seconds:
        banned = notices.Banned(act.player_id, until, seconds, reason)
        await act.commit_and_apply(f"banned {name} {act_words.term(seconds)}", banned, restrict)
    else:
        await act.commit(f"lifted the ban on {name}", restrict)


# Posts and reports


async def _set_post_removed(act: Act, post_id: int, removed: bool) -> None:
    change = partial(message_board.set_removed, post_id=post_id, removed=removed)
    await act.commit(f"{'removed' if removed else 'restored'} post {post_id}", change)


async def _close_report(act: Act) -> None:
    report_id, admin_id, now = act.body.close_report, act.request.user.account_id, act.context.epoch()

    def store(connection: Connection) -> Outcome:
        player = reports.close(connection, report_id, admin_id, act.body.reason, now)
        return Outcome(f"closed report {report_id} about {player.name}", player.id)

    await act.carry_out(store)


# The whole server


async def _announce(act: Act) -> None:
    check_line(act.body.announce, act.context.limits.post_characters)
    act.request.charge(len(act.context.presence.online) // RECIPIENTS_PER_UNIT)
    act.context.rate_limits.take("chat", "announcements")  # one allowance for all admins
    announced = notices.Announced(act.request.user.name, act.body.announce)
    await act.commit_and_apply(f'announced "{announced.text}"', announced)


async def _drain(act: Act) -> None:
    await act.commit(f"{'began' if act.body.draining else 'stopped'} draining the server")
    await act.context.deployment.drain(act.body.draining)


_ACTS: dict[str, Callable[[Act], Awaitable[pb.Reply | None]]] = {
    "rewards": _set_rewards,
    "paused": _set_paused,
    "begin": _begin,
    "skip": _skip,
    "put_out": lambda act: act.at_table(inputs.PutOut(act.body.put_out)),
    "stop": lambda act: act.at_table(inputs.Stop()),
    "void_game": lambda act: act.at_table(inputs.Void()),
    "remove_post": lambda act: _set_post_removed(act, act.body.remove_post, True),
    "restore_post": lambda act: _set_post_removed(act, act.body.restore_post, False),
    "close_report": _close_report,
    "kick": _kick,
    "mute_seconds": _mute,
    "ban_seconds": _ban,
    "grant_coins": corrections.grant,
    "adjust_points": corrections.adjust,
    "reverse_since": corrections.reverse,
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
