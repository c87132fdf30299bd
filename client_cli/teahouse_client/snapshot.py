"""A table's snapshot, kept equal to a fresh one by applying the server's updates to it."""

from teahouse_client.games import apply_action
from teahouse_protocol import pb


class Gap(Exception):
    """An update does not follow the snapshot, so one was missed. The snapshot is unchanged."""


def apply_update(table: pb.TableSnapshot, update: pb.TableUpdate) -> bool:
    """Changes the snapshot in place. False if it included this update already."""
    if update.table_id != table.table_id or update.seq > table.seq + 1:
        raise Gap(f"update {update.table_id}:{update.seq} does not follow {table.table_id}:{table.seq}")
    if update.seq <= table.seq:
        return False
    for event in update.events:
        _apply_event(table, event)
    table.seq = update.seq
    if update.HasField("decision"):
        table.decision.CopyFrom(update.decision)
    else:
        table.ClearField("decision")
    return True


def seat_at(table: pb.TableSnapshot, number: int) -> pb.Seat | None:
    return next((seat for seat in table.seats if seat.number == number), None)


def own_decision(table: pb.TableSnapshot) -> pb.Decision | None:
    """The decision that the viewer may answer now: none while the table is paused."""
    if table.your_seat in table.decision.seats and not table.status.pause:
        return table.decision
    return None


def share_of(result: pb.GameResult, account_id: int) -> pb.GameResult.Share | None:
    """What a game meant for an account, if it took part."""
    seats = {player.seat for player in result.game.participants if player.account_id == account_id}
    return next((share for share in result.shares if share.seat in seats), None)


def _apply_event(table: pb.TableSnapshot, event: pb.TableEvent) -> None:
    match event.WhichOneof("kind"):
        case "action":
            apply_action(table.view, event.action)
        case "seat":
            _remove_seat(table, event.seat.number)
            table.seats.insert(sum(seat.number < event.seat.number for seat in table.seats), event.seat)
        case "vacated":
            _remove_seat(table, event.vacated.seat)
            if event.vacated.seat == table.your_seat:
                table.your_seat = 0
        case "name_erased":
            for player in table.last_result.game.participants:
                if player.account_id == event.name_erased.account_id:
                    player.name = event.name_erased.name
        case "status":
            table.status.CopyFrom(event.status)
        case "game":
            table.game.CopyFrom(event.game)
        case "view":
            table.view.CopyFrom(event.view)
        case "result":
            table.last_result.CopyFrom(event.result)
            table.ClearField("game")
            table.ClearField("view")


def _remove_seat(table: pb.TableSnapshot, number: int) -> None:
    for place, seat in enumerate(table.seats):
        if seat.number == number:
            del table.seats[place]
            return
