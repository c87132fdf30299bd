"""What the party's organiser does: each act in its turn, and those on the set-up, tables and prize list."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from teahouse_protocol import pb
from teahouse_protocol.party import FINAL, room_id
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.moderation import act_log, table_acts
from teahouse_server.moderation.acts import TableAct, Who
from teahouse_server.moderation.order import Order
from teahouse_server.party import acts, final, guests, setup, stored
from teahouse_server.party.party import Party
from teahouse_server.party.setup import all_tables
from teahouse_server.party.standing import WAITING, Standing
from teahouse_server.storage import accounts
from teahouse_server.table import checks

_TRUE_ONLY = ("seat_final", "start_afresh")


async def organise(party: Party, order: Order) -> None:
    kind, context = order.body.party.WhichOneof("act"), order.context
    if kind is None or (kind in _TRUE_ONLY and not getattr(order.body.party, kind)):
        raise because(pb.CAUSE_FIELD_MISSING, field="party.act")
    async with party.turn:
        if await context.store.run(act_log.earlier_reply, order.request.user.account_id, order.body.key):
            return  # a copy, whose original had the turn before it
        try:
            standing = await party.standing_in_turn()
        except Refusal as refusal:
            if (refusal.code, kind) != (pb.ERROR_CODE_NO_PARTY, "set_up"):
                raise
            standing = Standing(pb.Party.Setup(), 0, {}, {}, set(), set(), party.tables)
        if context.node.halted:
            raise Refusal(pb.ERROR_CODE_BUSY, "The server is stopping; try again shortly.")
        try:
            await _ACTS[kind](party, order, standing)
        finally:
            party.outdated()


# The set-up


async def _set_up(party: Party, order: Order, standing: Standing) -> None:
    wanted, last_table = setup.checked(order.body.party.set_up, standing.setup, standing.last_table)
    kept = {table.number: (place, table.seats) for place, table in enumerate(wanted.tables, 1)}
    guests_at, statuses = standing.guests_at, standing.statuses
    for table in standing.setup.tables:
        place, seats = kept.get(table.number, (0, 0))
        listed, begun = guests_at[table.number], statuses[table.number] != WAITING
        if listed > seats or (begun and not place):
            held = f"{listed} guests" if listed else "a game that counts"
            raise Refusal(
                pb.ERROR_CODE_TABLE_IN_USE,
                f"Table {table.name or table.number} has {held}.",
                needed=listed,
                field=f"tables.{place}.seats" if place else "tables",
            )
    save = partial(stored.save, setup=wanted, last_table=last_table, node_id=order.context.node.id)
    await order.commit(acts.PartySetUp(len(wanted.tables)), save)
    for number in all_tables(wanted):
        standing.running.apply_settings(wanted, number)
    if wanted.door_code != standing.setup.door_code:
        guests.dismiss_outsiders(order, standing)


async def _start_afresh(party: Party, order: Order, standing: Standing) -> None:
    final.check_none_is_playing(standing)
    for number in all_tables(standing.setup):
        standing.running.close(number)
    await order.switch(
        acts.PartyAfresh(), list(map(room_id, all_tables(standing.setup))), stored.start_afresh, paused=False
    )
    party.forget()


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


async def _begin(party: Party, order: Order, standing: Standing) -> None:
    checks.not_draining(order.context.node.draining)
    numbers = _named_table(order, standing)
    if numbers == [FINAL]:
        await final.prepare(party, order, standing)
    else:
        final.check_not_playing(standing)
    if not numbers:
        numbers = standing.tables_that_are(WAITING)
        await guests.gather_the_lone(party, standing, numbers)
    for number in numbers:
        standing.running.apply_settings(standing.setup, number)
    await _at_tables(order, standing, TableAct.BEGIN, numbers)


async def _during_games(kind: TableAct, party: Party, order: Order, standing: Standing) -> None:
    playing = list(filter(standing.running.is_playing, all_tables(standing.setup)))
    await _at_tables(order, standing, kind, _named_table(order, standing) or playing)


async def _set_paused(party: Party, order: Order, standing: Standing) -> None:
    act = acts.PartyPaused(order.body.party.HasField("pause"), _named_table(order, standing))
    await order.switch(act, list(map(room_id, act.numbers or all_tables(standing.setup))), paused=act.on)


# The prize list


async def _strike(party: Party, order: Order, standing: Standing) -> None:
    strike = order.body.party.strike
    game = next((each for each in standing.games if each.id == strike.game_id), None)
    if game is None:
        raise because(pb.CAUSE_NO_SUCH_GAME, strike.game_id)
    after = replace(
        standing, struck=standing.struck | {game.id} if strike.struck else standing.struck - {game.id}
    )
    if after.finalists != standing.finalists:
        final.check_not_playing(standing)
    if order.body.party.careful:
        if standing.champion not in (None, after.champion):
            raise final.would_lapse(standing)
        ticked = [
            each for each in game.winnings if (each.account_id, game.id, each.rank) in standing.handouts
        ]
        if strike.struck and ticked and game in standing.counted:
            raise because(pb.CAUSE_PRIZES_HANDED_OUT, needed=sum(each.count for each in ticked))
    change = partial(stored.strike, game_id=game.id, struck=strike.struck)
    commit = partial(order.commit, acts.GameStruck(game.id, strike.struck), change)
    await final.follow_the_winners(party, after, commit)


async def _hand_out(party: Party, order: Order, standing: Standing) -> None:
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


_ACTS: dict[str, Callable[[Party, Order, Standing], Awaitable[None]]] = {
    "set_up": _set_up,
    "start_afresh": _start_afresh,
    "begin": _begin,
    "pause": _set_paused,
    "resume": _set_paused,
    "skip": partial(_during_games, TableAct.SKIP),
    "stop": partial(_during_games, TableAct.STOP),
    "finish": partial(_during_games, TableAct.AUTO_PLAY_ON),
    "cancel_finish": partial(_during_games, TableAct.AUTO_PLAY_OFF),
    "move": guests.move,
    "seat_final": final.seat,
    "rename": guests.rename,
    "remove": guests.remove,
    "strike": _strike,
    "hand_out": _hand_out,
}
