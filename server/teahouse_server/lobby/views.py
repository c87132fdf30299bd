"""What a table tells a viewer who asks."""

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.table.game_api import Rules
from teahouse_server.table.match import Decision
from teahouse_server.table.room import Room, Stakes, ms
from teahouse_server.table.table import Table, coins_needed, starts_when_ready

_STAKES = {Stakes.NONE: pb.STAKES_NONE, Stakes.POINTS: pb.STAKES_POINTS, Stakes.COINS: pb.STAKES_COINS}


def room_message(room: Room, rules: Rules) -> pb.Room:
    durations = room.durations
    return pb.Room(
        id=room.id,
        name=room.name or room.id,
        game=room.game,
        seats=room.seats,
        stake=room.stake,
        stakes=_STAKES[
            room.stakes if rules.largest_loss(room.stake, room.seats, room.options) else Stakes.NONE
        ],
        min_coins=coins_needed(room, rules),
        bots_allowed=room.bots,
        starts_when_ready=starts_when_ready(room, rules),
        single_table=room.single_table,
        late_join=room.late_join,
        party=room.policies.begun_by_admin,
        tournament=room.policies.event_code,
        options={**rules.options, **room.options},
        durations=pb.Durations(
            turn_ms=ms(durations.turn),
            ready_ms=ms(durations.ready),
            offline_ms=ms(durations.offline),
            grace_ms=ms(durations.grace),
        ),
    )


def seats(table: Table) -> list[pb.Seat]:
    return [table.seat_message(seat) for _, seat in sorted(table.state.seats.items())]


def snapshot(table: Table, viewer: int, now: int) -> pb.TableSnapshot:
    state, match = table.state, table.match
    message = pb.TableSnapshot(
        table_id=state.id,
        seq=state.seq,
        room=room_message(state.room, table.rules),
        your_seat=viewer,
        code=state.code,
        seats=seats(table),
        status=table.status_message(),
    )
    if state.last_result:
        message.last_result.MergeFromString(state.last_result)
    if match is not None:
        message.game.CopyFrom(match.info)
        message.view.CopyFrom(match.view(viewer))
        table.describe_decision(message.decision, match.decision, now)
    return message


def decision_of(table: Table, seat: int) -> Decision:
    """Refused unless it is this seat's to make."""
    decision = table.in_game().decision
    if seat not in decision.question.seats:
        raise Refusal(pb.ERROR_CODE_NOT_YOUR_TURN, "It is not your turn.")
    return decision


def hints(table: Table, seat: int) -> pb.Hints:
    decision = decision_of(table, seat)
    message = table.rules.hints(table.in_game().game.view(seat), seat)
    message.decision_id = decision.id
    return message
