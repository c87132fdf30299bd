"""The organiser's acts on guests."""

from collections.abc import Sequence
from functools import partial

from teahouse_protocol import pb
from teahouse_protocol.party import FINAL
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.lobby import notices
from teahouse_server.lobby.close_reasons import with_reason
from teahouse_server.moderation.acts import Who
from teahouse_server.moderation.order import Order
from teahouse_server.party import acts, names, stored
from teahouse_server.party.party import Party
from teahouse_server.party.setup import all_tables
from teahouse_server.party.standing import Standing
from teahouse_server.validation import clean_name

_SAID_OF_A_GUEST = {
    pb.ERROR_CODE_ALREADY_SEATED: pb.CAUSE_GUEST_SEATED_ELSEWHERE,
    pb.ERROR_CODE_OUT_OF_GAME: pb.CAUSE_GUEST_OUT_OF_GAME,
}
"""By themselves, these codes speak of whoever asked."""


def named(standing: Standing, account_id: int) -> Who:
    if account_id not in standing.guests:
        raise because(pb.CAUSE_NOT_A_GUEST)
    return Who(account_id, standing.guests[account_id].name)


async def seat(party: Party, standing: Standing, account_id: int, number: int) -> None:
    guest = named(standing, account_id)
    try:
        standing.check_has_room(number, account_id)
        standing.running.check_may_sit(account_id, number)
        party.list_at(standing, account_id, guest.name, number)
        await party.tables.seat(standing.setup, account_id, number)
    except Refusal as refusal:
        if refusal.code not in _SAID_OF_A_GUEST:
            raise
        raise because(_SAID_OF_A_GUEST[refusal.code], guest) from None


def _check_lead(order: Order, standing: Standing, guest: Who) -> None:
    if order.body.party.careful and standing.running.would_lose_lead(guest.account_id):
        raise because(pb.CAUSE_LEADER_LOSES_CLAIM, guest)


async def move(party: Party, order: Order, standing: Standing) -> None:
    wish = order.body.party.move
    guest, number = named(standing, wish.account_id), standing.table(wish.table).number
    if number == FINAL and guest.account_id not in standing.winners:
        raise because(pb.CAUSE_NOT_A_FINALIST, guest)
    if number != standing.running.seated_at(guest.account_id):
        standing.check_has_room(number, guest.account_id)
        _check_lead(order, standing, guest)
    await seat(party, standing, guest.account_id, number)
    await order.commit(acts.GuestMoved(guest, number))


async def gather_the_lone(party: Party, standing: Standing, waiting: Sequence[int]) -> None:
    """A guest who sits alone goes to the emptiest of these tables that has company, if one has room."""
    running = standing.running

    def seated_at(number: int) -> list[int]:
        return [each for each in standing.listed_at(number) if running.seated_at(each) == number]

    waiting = [number for number in waiting if not running.is_paused(number)]
    for number in reversed(waiting):
        others = (each for each in waiting if each != number and seated_at(each))
        if len(alone := seated_at(number)) == 1 and (other := standing.emptiest(others)):
            await seat(party, standing, alone[0], other)


async def rename(party: Party, order: Order, standing: Standing) -> None:
    guest = named(standing, order.body.party.rename.account_id)
    new = Who(guest.account_id, clean_name(order.body.party.rename.name))
    await names.free(order.context, new.name)
    store = partial(stored.rename, account_id=new.account_id, name=new.name)
    await order.commit_and_apply(
        acts.GuestRenamed(guest, new), notices.Renamed(new.account_id, new.name), store
    )
    runners = filter(None, map(standing.running.runner, all_tables(standing.setup)))
    order.context.tables.rename_everywhere(new.account_id, new.name, among=list(runners))


async def remove(party: Party, order: Order, standing: Standing) -> None:
    guest = named(standing, order.body.party.remove)
    _check_lead(order, standing, guest)
    standing.running.unseat(guest.account_id, put_out=True)
    standing.guests[guest.account_id] = standing.guests[guest.account_id]._replace(removed=True)
    await order.commit(acts.GuestRemoved(guest), partial(stored.remove, account_id=guest.account_id))
    dismiss_outsiders(order, standing, only=guest.account_id)


def dismiss_outsiders(order: Order, standing: Standing, only: int | None = None) -> None:
    """Spectators who are not guests reconnect, and so come to the door again."""
    presence = order.context.presence
    for number in all_tables(standing.setup):
        for account_id in standing.running.spectators(number):
            guest = standing.guests.get(account_id)
            if (
                only in (None, account_id)
                and (guest is None or guest.removed)
                and not presence.online[account_id].admin
            ):
                presence.close(account_id, *with_reason(pb.CLOSE_CODE_RELOAD))
