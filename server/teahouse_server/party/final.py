"""The final (王中王), whose players are exactly the winners of the games that count."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

from teahouse_protocol import pb
from teahouse_protocol.party import FINAL
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.moderation.order import Order
from teahouse_server.party import acts, guests
from teahouse_server.party.party import Party
from teahouse_server.party.setup import SEATS
from teahouse_server.party.standing import PLAYING, WAITING, Standing


def check_none_is_playing(standing: Standing) -> None:
    if PLAYING in standing.statuses.values():
        raise because(pb.CAUSE_TABLES_PLAYING)


def check_not_playing(standing: Standing) -> None:
    if standing.running.is_playing(FINAL):
        raise because(pb.CAUSE_FINAL_PLAYING)


def would_lapse(standing: Standing) -> Refusal:
    return because(pb.CAUSE_FINAL_LAPSES, guests.named(standing, standing.champion or 0))


async def seat(party: Party, order: Order, standing: Standing) -> None:
    await _seat_exactly(party, standing)
    await order.commit(acts.FinalSeated(len(standing.finalists)))


async def prepare(party: Party, order: Order, standing: Standing) -> None:
    """Just before it begins."""
    check_not_playing(standing)
    if order.body.party.careful and standing.champion:
        raise would_lapse(standing)
    await _seat_exactly(party, standing)


async def follow_the_winners(party: Party, standing: Standing, commit: Callable[[], Awaitable[None]]) -> None:
    """A game is being struck or put back. Whoever no longer belongs leaves the final in the same commit."""
    sent_back = _send_others_back(party, standing)
    await commit()
    await _seat_where_possible(party, standing, sent_back)
    if standing.listed_at(FINAL) and standing.statuses[FINAL] == WAITING:
        await _seat_where_possible(party, standing, dict.fromkeys(standing.finalists, FINAL))


async def _seat_where_possible(party: Party, standing: Standing, tables: Mapping[int, int]) -> None:
    for account_id, number in tables.items():
        if not any(map(standing.running.is_playing, (number, standing.guests[account_id].table))):
            with suppress(Refusal):  # the organiser sees who has no seat, and beginning the final says why
                await guests.seat(party, standing, account_id, number)


async def _seat_exactly(party: Party, standing: Standing) -> None:
    check_none_is_playing(standing)
    if len(standing.finalists) < SEATS[0]:
        raise because(pb.CAUSE_TOO_FEW_FINALISTS, needed=SEATS[0])
    await _seat_where_possible(party, standing, _send_others_back(party, standing))
    for account_id in standing.finalists:
        await guests.seat(party, standing, account_id, FINAL)


def _send_others_back(party: Party, standing: Standing) -> dict[int, int]:
    """Each is listed at the table that they last played at, unless it is full and another is not."""
    tables, sent = [table.number for table in standing.setup.tables], {}
    for account_id in sorted(set(standing.listed_at(FINAL)) - standing.winners):
        played = [game.table for game in standing.games if account_id in game.players and game.table != FINAL]
        own = played[-1] if played else tables[0]
        sent[account_id] = standing.emptiest([own]) or standing.emptiest(tables) or own
        party.list_at(standing, account_id, standing.guests[account_id].name, sent[account_id])
    return sent
