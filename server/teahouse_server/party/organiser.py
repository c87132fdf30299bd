"""What the party's organiser does."""

from collections.abc import Awaitable, Callable
from functools import partial

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.party import FINAL, room_id
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.lobby import notices
from teahouse_server.moderation import table_acts
from teahouse_server.moderation.acts import TableAct, Who
from teahouse_server.moderation.order import Order
from teahouse_server.party import acts, setup, stored
from teahouse_server.party.party import Party, Standing
from teahouse_server.party.setup import all_tables
from teahouse_server.storage import accounts
from teahouse_server.table import checks
from teahouse_server.validation import clean_name

_TRUE_ONLY = ("seat_final", "start_afresh")
_SAID_OF_A_GUEST = {
    pb.ERROR_CODE_ALREADY_SEATED: pb.CAUSE_GUEST_SEATED_ELSEWHERE,
    pb.ERROR_CODE_OUT_OF_GAME: pb.CAUSE_GUEST_OUT_OF_GAME,
}
"""By themselves, these codes speak of whoever asked."""


async def organise(party: Party, order: Order) -> None:
    kind = order.body.party.WhichOneof("act")
    if kind is None or (kind in _TRUE_ONLY and not getattr(order.body.party, kind)):
        raise because(pb.CAUSE_FIELD_MISSING, field="party.act")
    try:
        standing = await party.standing()
    except Refusal as refusal:
        if (refusal.code, kind) != (pb.ERROR_CODE_NO_PARTY, "set_up"):
            raise
        standing = Standing(pb.Party.Setup(), 0, {}, [], party.tables)
    if order.context.node.halted:
        raise Refusal(pb.ERROR_CODE_BUSY, "The server is stopping; try again shortly.")
    await _ACTS[kind](order, standing)


# The set-up


async def _set_up(order: Order, standing: Standing) -> None:
    wanted, last_table = setup.checked(order.body.party.set_up, standing.setup, standing.last_table)
    kept = {table.number: (place, table.seats) for place, table in enumerate(wanted.tables, 1)}
    guests_at = standing.guests_at
    for table in standing.setup.tables:
        place, seats = kept.get(table.number, (0, 0))
        guests, begun = guests_at[table.number], standing.status(table.number) != pb.Party.STATUS_WAITING
        if guests > seats or (begun and not place):
            held = f"{guests} guests" if guests else "a game that counts"
            raise Refusal(
                pb.ERROR_CODE_TABLE_IN_USE,
                f"Table {table.name or table.number} has {held}.",
                needed=guests,
                field=f"tables.{place}.seats" if place else "tables",
            )
    save = partial(stored.save, setup=wanted, last_table=last_table, node_id=order.context.node.id)
    await order.commit(acts.PartySetUp(len(wanted.tables)), save)
    for number in all_tables(wanted):
        standing.running.apply_settings(wanted, number)


async def _start_afresh(order: Order, standing: Standing) -> None:
    _check_none_is_playing(standing)
    for number in all_tables(standing.setup):
        standing.running.close(number)
    await order.commit(acts.PartyAfresh(), stored.start_afresh)


def _check_none_is_playing(standing: Standing) -> None:
    if any(map(standing.running.is_playing, all_tables(standing.setup))):
        raise because(pb.CAUSE_TABLES_PLAYING)


# Tables


def _direct(order: Order, standing: Standing, kind: TableAct, number: int) -> None:
    if (runner := standing.running.runner(standing.table(number).number)) is None:
        raise because(pb.CAUSE_TABLE_EMPTY, needed=setup.SEATS[0])
    table_acts.direct(
        order, kind, runner.table
    )  # the party's tables are all here, so nothing is left to store


async def _at_tables(order: Order, standing: Standing, kind: TableAct, numbers: list[int]) -> None:
    """Refused only if it can be done at none of them."""
    refusals, done = [], []
    for number in numbers:
        try:
            _direct(order, standing, kind, number)
            done.append(number)
        except Refusal as refusal:
            refusals.append(refusal)
    if not done:
        raise refusals[0] if refusals else because(pb.CAUSE_NO_TABLE_FITS)
    await order.commit(acts.AtPartyTables(kind, done))


def _named_table(order: Order, standing: Standing) -> list[int]:
    """Empty if the order is for every table."""
    number = getattr(order.body.party, order.body.party.WhichOneof("act") or "")
    return [standing.table(number).number] if number else []


async def _begin(order: Order, standing: Standing) -> None:
    checks.not_draining(order.context.node.draining)
    numbers = _named_table(order, standing) or [
        each.number
        for each in standing.setup.tables
        if standing.status(each.number) == pb.Party.STATUS_WAITING
    ]
    for number in numbers:
        standing.running.apply_settings(standing.setup, number)
    await _at_tables(order, standing, TableAct.BEGIN, numbers)


async def _during_games(kind: TableAct, order: Order, standing: Standing) -> None:
    playing = list(filter(standing.running.is_playing, all_tables(standing.setup)))
    await _at_tables(order, standing, kind, _named_table(order, standing) or playing)


async def _set_paused(order: Order, standing: Standing) -> None:
    act = acts.PartyPaused(order.body.party.HasField("pause"), _named_table(order, standing))
    await order.switch(act, list(map(room_id, act.numbers or all_tables(standing.setup))), paused=act.on)


# Guests


def _guest(standing: Standing, account_id: int) -> Who:
    if account_id not in standing.guests:
        raise because(pb.CAUSE_NOT_A_GUEST)
    return Who(account_id, standing.guests[account_id].name)


async def _seat(order: Order, standing: Standing, guest: Who, number: int) -> None:
    try:
        standing.running.check_may_sit(guest.account_id, standing.table(number).number)
        await standing.assign(order.context.store, guest.account_id, number)
        await standing.running.seat(standing.setup, guest.account_id, number)
    except Refusal as refusal:
        if refusal.code not in _SAID_OF_A_GUEST:
            raise
        raise because(_SAID_OF_A_GUEST[refusal.code], guest) from None


async def _move(order: Order, standing: Standing) -> None:
    act = acts.GuestMoved(_guest(standing, order.body.party.move.account_id), order.body.party.move.table)
    await _seat(order, standing, act.player, act.table)
    await order.commit(act)


async def _seat_final(order: Order, standing: Standing) -> None:
    _check_none_is_playing(standing)
    leaders = {game.progress.leader for game in standing.counted if game.table != FINAL}
    finalists = [
        guest for guest in standing.guests.values() if guest.account_id in leaders and not guest.removed
    ]
    if len(finalists) < setup.SEATS[0]:
        raise because(pb.CAUSE_TOO_FEW_FINALISTS, needed=setup.SEATS[0])
    for guest in finalists:
        await _seat(order, standing, Who(guest.account_id, guest.name), FINAL)
    await order.commit(acts.FinalSeated(len(finalists)))


async def _rename(order: Order, standing: Standing) -> None:
    guest = _guest(standing, order.body.party.rename.account_id)
    renamed = notices.Renamed(guest.account_id, clean_name(order.body.party.rename.name))

    def store(connection: Connection) -> None:
        stored.ordinary_guest(connection, guest.account_id)
        accounts.rename(connection, guest.account_id, renamed.name)

    await order.commit_and_apply(
        acts.GuestRenamed(guest, Who(guest.account_id, renamed.name)), renamed, store
    )


async def _remove(order: Order, standing: Standing) -> None:
    guest = _guest(standing, order.body.party.remove)
    standing.running.unseat(guest.account_id, put_out=True)
    remove = partial(stored.remove, account_id=guest.account_id)
    await order.commit(acts.GuestRemoved(guest), remove)


# The prize list


async def _strike(order: Order, standing: Standing) -> None:
    strike = order.body.party.strike
    if not any(entry.id == strike.game_id for entry, _ in standing.games):
        raise because(pb.CAUSE_NO_SUCH_GAME, strike.game_id)
    change = partial(stored.strike, game_id=strike.game_id, struck=strike.struck)
    await order.commit(acts.GameStruck(strike.game_id, strike.struck), change)


async def _hand_out(order: Order, standing: Standing) -> None:
    wish = order.body.party.hand_out
    prizes = [
        stored.Handout(each.account_id, each.game_id, each.rank)
        for game in standing.counted
        for each in game.winnings
        if (each.game_id, each.account_id) == (wish.game_id, wish.account_id) and wish.rank in (0, each.rank)
    ]
    if not prizes:
        raise because(pb.CAUSE_NO_SUCH_PRIZE)
    guest = standing.guests.get(wish.account_id)
    player = Who(wish.account_id, guest.name if guest else accounts.retired_name(wish.account_id))
    act = acts.HandedOut(player, wish.game_id, [each.rank for each in prizes], wish.handed_out)
    await order.commit(act, partial(stored.hand_out, prizes=prizes, handed_out=wish.handed_out))


_ACTS: dict[str, Callable[[Order, Standing], Awaitable[None]]] = {
    "set_up": _set_up,
    "start_afresh": _start_afresh,
    "begin": _begin,
    "pause": _set_paused,
    "resume": _set_paused,
    "skip": partial(_during_games, TableAct.SKIP),
    "stop": partial(_during_games, TableAct.STOP),
    "finish": partial(_during_games, TableAct.AUTO_PLAY_ON),
    "cancel_finish": partial(_during_games, TableAct.AUTO_PLAY_OFF),
    "move": _move,
    "seat_final": _seat_final,
    "rename": _rename,
    "remove": _remove,
    "strike": _strike,
    "hand_out": _hand_out,
}
