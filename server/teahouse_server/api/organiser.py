"""What the party's organiser does."""

from collections.abc import Awaitable, Callable
from functools import partial

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api import act_words
from teahouse_server.api.admin_act import Act
from teahouse_server.lobby import notices
from teahouse_server.party import setup
from teahouse_server.party.party import Standing
from teahouse_server.party.setup import FINAL, all_tables, room_id
from teahouse_server.storage import accounts
from teahouse_server.storage import party as stored
from teahouse_server.table import checks, inputs
from teahouse_server.table.table import Table
from teahouse_server.validation import clean_name

_TRUE_ONLY = ("seat_final", "start_afresh")
_RANKS: dict[int, str] = {rank: name.removeprefix("RANK_").lower() for name, rank in pb.Party.Rank.items()}


async def organise(act: Act) -> None:
    kind = act.body.party.WhichOneof("act")
    if kind is None or (kind in _TRUE_ONLY and not getattr(act.body.party, kind)):
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "PartyAct needs an act.")
    try:
        standing = await act.context.party.standing()
    except Refusal as refusal:
        if (refusal.code, kind) != (pb.ERROR_CODE_NO_PARTY, "set_up"):
            raise
        standing = Standing(pb.Party.Setup(), 0, {}, [], act.context.party.tables)
    if act.context.node.halted:
        raise Refusal(pb.ERROR_CODE_BUSY, "The server is stopping; try again shortly.")
    await _ACTS[kind](act, standing)


# The set-up


async def _set_up(act: Act, standing: Standing) -> None:
    wanted, last_table = setup.checked(act.body.party.set_up, standing.setup, standing.last_table)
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
    save = partial(stored.save, setup=wanted, last_table=last_table, node_id=act.context.node.id)
    await act.commit(f"set up the party with {act_words.count(len(wanted.tables), 'table')}", save)
    for number in all_tables(wanted):
        standing.running.apply_settings(wanted, number)


async def _start_afresh(act: Act, standing: Standing) -> None:
    _check_none_is_playing(standing)
    for number in all_tables(standing.setup):
        standing.running.close(number)
    await act.commit("started the party afresh", stored.start_afresh)


def _check_none_is_playing(standing: Standing) -> None:
    if any(map(standing.running.is_playing, all_tables(standing.setup))):
        raise Refusal(
            pb.ERROR_CODE_GAME_IN_PROGRESS, "A table is still playing; finish or stop its game first."
        )


# Tables


def _tables_in_words(numbers: list[int]) -> str:
    names = ", ".join("final" if number == FINAL else str(number) for number in numbers)
    return (
        "the party's final" if numbers == [FINAL] else f"party table{'s' if len(numbers) > 1 else ''} {names}"
    )


async def _at_tables(
    act: Act, standing: Standing, what: str, numbers: list[int], cause: Callable[[Table], inputs.Input]
) -> None:
    """Refused only if it can be done at none of them."""
    refusals, done = [], []
    for number in numbers:
        try:
            runner = standing.running.runner(standing.table(number).number)
            if runner is None:
                raise Refusal(
                    pb.ERROR_CODE_TOO_FEW_PLAYERS, "Nobody sits at that table.", needed=setup.SEATS[0]
                )
            runner.submit(cause(runner.table))
            done.append(number)
        except Refusal as refusal:
            refusals.append(refusal)
    if not done:
        raise (
            refusals[0] if refusals else Refusal(pb.ERROR_CODE_NO_GAME, "That applies to no table just now.")
        )
    await act.commit(f"{what} at {_tables_in_words(done)}")


async def _begin(act: Act, standing: Standing) -> None:
    checks.not_draining(act.context.node.draining)
    waiting = [
        each.number
        for each in standing.setup.tables
        if standing.status(each.number) == pb.Party.STATUS_WAITING
    ]
    numbers = [standing.table(act.body.party.begin).number] if act.body.party.begin else waiting
    for number in numbers:
        standing.running.apply_settings(standing.setup, number)
    await _at_tables(
        act, standing, "began a game", numbers, lambda _: inputs.Begin(on_command=True, by_admin=True)
    )


def _during_games(
    what: str, cause: Callable[[Table], inputs.Input]
) -> Callable[[Act, Standing], Awaitable[None]]:
    def carry_out(act: Act, standing: Standing) -> Awaitable[None]:
        playing = list(filter(standing.running.is_playing, all_tables(standing.setup)))
        return _at_tables(act, standing, what, [number] if (number := _number_in(act)) else playing, cause)

    return carry_out


def _number_in(act: Act) -> int:
    return int(getattr(act.body.party, act.body.party.WhichOneof("act") or ""))


def _skip(table: Table) -> inputs.Input:
    decision = table.in_game().decision
    return inputs.Move(decision.question.seats[0], decision.id, None, inputs.Mover.ADMIN)


async def _set_paused(act: Act, standing: Standing) -> None:
    numbers = [standing.table(number).number] if (number := _number_in(act)) else all_tables(standing.setup)
    paused = act.body.party.HasField("pause")
    where = _tables_in_words([number]) if number else "every party table"
    words = f"{'paused' if paused else 'resumed'} play at {where}"
    await act.switch(words, list(map(room_id, numbers)), paused=paused)


# Guests


def _guest(standing: Standing, account_id: int) -> stored.Guest:
    if account_id not in standing.guests:
        raise stored.not_a_guest()
    return standing.guests[account_id]


async def _seat(act: Act, standing: Standing, account_id: int, number: int) -> None:
    standing.running.check_may_sit(account_id, standing.table(number).number)
    await act.context.party.assign(standing, account_id, number)
    await standing.running.seat(standing.setup, account_id, number)


async def _move(act: Act, standing: Standing) -> None:
    move = act.body.party.move
    guest = _guest(standing, move.account_id)
    await _seat(act, standing, guest.account_id, move.table)
    await act.commit(f"moved {guest.name} to {_tables_in_words([move.table])}", naming=guest.account_id)


async def _seat_final(act: Act, standing: Standing) -> None:
    _check_none_is_playing(standing)
    leaders = {game.progress.leader for game in standing.counted if game.table != FINAL}
    finalists = [
        guest for guest in standing.guests.values() if guest.account_id in leaders and not guest.removed
    ]
    if len(finalists) < setup.SEATS[0]:
        raise Refusal(
            pb.ERROR_CODE_TOO_FEW_PLAYERS, "A final needs the 状元 of two games.", needed=setup.SEATS[0]
        )
    for guest in finalists:
        await _seat(act, standing, guest.account_id, FINAL)
    await act.commit(f"seated {len(finalists)} guests at the party's final")


async def _rename(act: Act, standing: Standing) -> None:
    guest = _guest(standing, act.body.party.rename.account_id)
    renamed = notices.Renamed(guest.account_id, clean_name(act.body.party.rename.name))

    def store(connection: Connection) -> None:
        stored.ordinary_guest(connection, guest.account_id)
        accounts.rename(connection, guest.account_id, renamed.name)

    words = f"renamed {guest.name} to {renamed.name}"
    await act.commit_and_apply(words, renamed, store, naming=guest.account_id)


async def _remove(act: Act, standing: Standing) -> None:
    guest = _guest(standing, act.body.party.remove)
    standing.running.unseat(guest.account_id, put_out=True)
    remove = partial(stored.remove, account_id=guest.account_id)
    await act.commit(f"removed {guest.name} from the party", remove, naming=guest.account_id)


# The prize list


async def _strike(act: Act, standing: Standing) -> None:
    strike = act.body.party.strike
    if not any(entry.id == strike.game_id for entry, _ in standing.games):
        raise Refusal(pb.ERROR_CODE_NOT_FOUND, f"The party has no finished game {strike.game_id!r:.40}.")
    words = f"struck game {strike.game_id} from" if strike.struck else f"put game {strike.game_id} back on"
    await act.commit(
        f"{words} the prize list", partial(stored.strike, game_id=strike.game_id, struck=strike.struck)
    )


async def _hand_out(act: Act, standing: Standing) -> None:
    wish = act.body.party.hand_out
    prizes = [
        stored.Handout(each.account_id, each.game_id, each.rank)
        for game in standing.counted
        for each in game.winnings
        if (each.game_id, each.account_id) == (wish.game_id, wish.account_id) and wish.rank in (0, each.rank)
    ]
    if not prizes:
        raise Refusal(pb.ERROR_CODE_NOT_FOUND, "The prize list has no such entry.")
    guest = standing.guests.get(wish.account_id)
    name = guest.name if guest else f"#{wish.account_id}"
    ranks = ", ".join(_RANKS[each.rank] for each in prizes)
    words = (
        f"marked the prizes of {name} in game {wish.game_id} ({ranks})"
        f" as {'' if wish.handed_out else 'not '}handed out"
    )
    tick = partial(stored.hand_out, prizes=prizes, handed_out=wish.handed_out)
    await act.commit(words, tick, naming=wish.account_id)


_ACTS: dict[str, Callable[[Act, Standing], Awaitable[None]]] = {
    "set_up": _set_up,
    "start_afresh": _start_afresh,
    "begin": _begin,
    "pause": _set_paused,
    "resume": _set_paused,
    "skip": _during_games("skipped a turn", _skip),
    "stop": _during_games("stopped the game", lambda _: inputs.Stop()),
    "finish": _during_games("turned auto-play on", lambda _: inputs.AutoPlay(True)),
    "cancel_finish": _during_games("turned auto-play off", lambda _: inputs.AutoPlay(False)),
    "move": _move,
    "seat_final": _seat_final,
    "rename": _rename,
    "remove": _remove,
    "strike": _strike,
    "hand_out": _hand_out,
}
