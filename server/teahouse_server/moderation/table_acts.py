"""What an admin does to tables and rooms. Whoever organises tables, as the party does, uses `direct` too."""

from teahouse_protocol import pb
from teahouse_protocol.refusal import because
from teahouse_server.lobby import notices
from teahouse_server.moderation import acts
from teahouse_server.moderation.acts import TableAct, Who
from teahouse_server.moderation.order import Order
from teahouse_server.storage.engine.batch import Work
from teahouse_server.table import checks, inputs
from teahouse_server.table.room import PRIVATE, Room
from teahouse_server.table.table import Table


def direct(order: Order, kind: TableAct, table: Table) -> Work | None:
    """Act on any node's table, or raise `Refusal`. At another node, returns the work that sends the act."""
    if kind is TableAct.BEGIN:
        checks.not_draining(order.context.node.draining)
    return order.context.deployment.act(
        table, _input(order, kind, table), order.request.user.account_id, order.body.key
    )


def _input(order: Order, kind: TableAct, table: Table) -> inputs.Input:
    match kind:
        case TableAct.BEGIN:
            return inputs.Begin(on_command=True, by_admin=True)
        case TableAct.SKIP:
            decision = table.in_game().decision
            decision_id = order.body.skip.decision_id or decision.id
            return inputs.Move(decision.question.seats[0], decision_id, None, inputs.Mover.ADMIN)
        case TableAct.PUT_OUT:
            return inputs.PutOut(order.body.put_out)
        case TableAct.STOP:
            return inputs.Stop()
        case TableAct.VOID:
            return inputs.Void()
        case TableAct.AUTO_PLAY_ON | TableAct.AUTO_PLAY_OFF:
            return inputs.AutoPlay(kind is TableAct.AUTO_PLAY_ON)


async def at_place(kind: TableAct, order: Order) -> None:
    table = await order.context.deployment.table(order.body.place)
    cause, state, named = _input(order, kind, table), table.state, None
    if isinstance(cause, inputs.Move | inputs.PutOut):
        player = table.seat(cause.seat).player
        named = Who(player.account_id, player.name)
    act = acts.AtTable(kind, state.id, state.room.id, table.match.info.id if table.match else "", named)
    send = direct(order, kind, table)
    await (order.commit(act) if send is None else order.relay(act, send))


async def set_auto_play(order: Order) -> None:
    await at_place(TableAct.AUTO_PLAY_ON if order.body.auto_play else TableAct.AUTO_PLAY_OFF, order)


async def begin(order: Order) -> None:
    checks.not_draining(order.context.node.draining)
    if order.body.place.WhichOneof("place"):
        await at_place(TableAct.BEGIN, order)
    elif order.context.deployment.begin_everywhere():
        await order.commit(acts.BeganEverywhere(), notice=notices.BeginEverywhere())
    else:
        raise because(pb.CAUSE_NO_TABLE_CAN_BEGIN)


def _rooms(order: Order) -> list[Room]:
    rooms, place = order.context.rooms, order.body.place
    if place.WhichOneof("place") not in (None, "room_id"):
        raise because(pb.CAUSE_ACT_TAKES_A_ROOM)
    return [rooms.get(place.room_id)] if place.HasField("room_id") else list(rooms.by_id.values())


async def set_rewards(order: Order) -> None:
    room_ids = [room.id for room in _rooms(order) if order.context.rooms.games[room.game].pays_rewards]
    if not room_ids:
        raise because(pb.CAUSE_NO_REWARDS_THERE)
    act = acts.Switched(rewards=True, on=order.body.rewards, room_id=order.body.place.room_id)
    await order.switch(act, room_ids, rewards=act.on)


async def set_paused(order: Order) -> None:
    room_ids = [room.id for room in _rooms(order)]
    if not order.body.place.HasField("room_id"):  # a game can outlive its room
        in_use = (room_id for room_id, _ in order.context.tables.pools)
        room_ids = sorted({*room_ids, PRIVATE, *order.context.rooms.switched, *in_use})
    act = acts.Switched(rewards=False, on=order.body.paused, room_id=order.body.place.room_id)
    await order.switch(act, room_ids, paused=act.on)
