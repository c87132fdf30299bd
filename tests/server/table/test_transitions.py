"""The table by itself: inputs and times go in, effects come out. No clock, socket or database."""

from itertools import count

import pytest

from teahouse_protocol import pb
from teahouse_server.app import GAMES
from teahouse_server.table import deadlines, effects, inputs, journal
from teahouse_server.table.replay import replay
from teahouse_server.table.room import Room
from teahouse_server.table.state import Hold, Player, TableState
from teahouse_server.table.table import Table, TableEnvironment
from teahouse_server.table.transitions import apply
from tests.support.world import ROLL, refused

ADA, BEN, CHEN = 11, 12, 13


def empty_table(game="doudizhu", seats=3, draining=False, **state):
    seeds = (number.to_bytes(32) for number in count(1))
    environment = TableEnvironment(lambda: next(seeds), lambda: draining)
    rules = GAMES[game]
    return Table(TableState(7, Room("r", game, seats), rules.version, bytes(32), **state), rules, environment)


def seat_three(table):
    return [apply(table, inputs.Sit(Player(each, f"P{each}")), 0) for each in (ADA, BEN, CHEN)]


def run_due(table):
    """Apply what falls due next, at its own time."""
    now = deadlines.next_wake(table)
    due = deadlines.due(table, now)
    return apply(table, deadlines.choose(table, due) if isinstance(due, deadlines.PendingMove) else due, now)


def dealt():
    table = empty_table()
    seat_three(table)
    while table.match is None:
        run_due(table)
    return table


def rolling(**state):
    table = empty_table("bobing", 4, **state)
    seat_three(table)
    apply(table, inputs.Begin(on_command=True), 0)
    return table


def kinds(made):
    return [type(change) for change in made.changes]


def test_each_input_is_one_numbered_update_and_one_journal_entry():
    made = seat_three(empty_table())

    assert [each.update.seq for each in made] == [1, 2, 3]
    assert made[1].changes == [effects.SeatTaken(BEN, 2)]
    assert journal.decode_entry(made[1].entry) == journal.Entry(0, inputs.Sit(Player(BEN, "P12")))


def test_an_ordinary_move_changes_nothing_outside_the_table():
    table = rolling()
    decision = table.match.decision

    assert apply(table, inputs.Move(decision.question.seats[0], decision.id, ROLL), 5).changes == []


def test_a_refusal_leaves_no_trace_in_the_state_or_in_the_next_effects():
    table = empty_table()
    seat_three(table)
    before = journal.encode(table.state)
    with refused(pb.ERROR_CODE_TABLE_FULL):
        apply(table, inputs.Sit(Player(14, "Late")), 99)

    assert journal.encode(table.state) == before
    made = apply(table, inputs.Leave(1), 100)
    assert (made.update.seq, made.changes) == (4, [effects.SeatReleased(ADA)])


def test_an_escape_settles_the_deal_frees_the_seat_and_writes_a_header():
    table = dealt()
    made = apply(table, inputs.Leave(2), table.state.now)

    assert kinds(made) == [effects.Settlement, effects.SeatReleased, effects.NewHeader]
    assert [share.escaped for share in made.changes[0].result.shares] == [False, True, False]
    assert list(journal.decode_header(made.changes[2].header).seats) == [1, 3]


def test_leaving_a_rewarded_game_locks_the_account_out_until_it_ends():
    table = rolling(rewards=True)

    assert apply(table, inputs.Leave(3), 1).changes == [
        effects.SeatReleased(CHEN),
        effects.LockOut(CHEN, "bobing"),
    ]
    assert kinds(apply(table, inputs.Stop(), 2)) == [
        effects.Settlement,
        effects.EndLockOuts,
        effects.NewHeader,
    ]


def test_a_pause_moves_the_deadline_by_its_length():
    table = rolling()
    assert deadlines.next_wake(table) == 30_000
    apply(table, inputs.Pause(Hold.ADMIN), 10_000)
    assert deadlines.next_wake(table) is None
    apply(table, inputs.Resume(Hold.ADMIN), 110_000)
    assert deadlines.next_wake(table) == 130_000


@pytest.mark.parametrize(("draining", "due"), [(False, inputs.Begin()), (True, None)])
def test_a_ready_table_begins_unless_the_server_is_draining(draining, due):
    table = empty_table(draining=draining)
    seat_three(table)
    for seat in (1, 2, 3):
        apply(table, inputs.Ready(seat), 0)

    assert deadlines.due(table, 0) == due


@pytest.mark.parametrize("make", [dealt, rolling])
@pytest.mark.parametrize("change", [None, inputs.Disconnect, lambda seat: inputs.SetTrustee(seat, on=True)])
@pytest.mark.parametrize("seat", [1, 2, 3])
def test_the_next_wake_is_the_first_instant_at_which_something_is_due(make, change, seat):
    table = make()
    if change:
        apply(table, change(seat), table.state.now)
    wake = deadlines.next_wake(table)
    assert deadlines.due(table, wake - 1) is None
    assert deadlines.due(table, wake) is not None


def test_a_header_and_the_entries_after_it_give_the_same_table():
    table, copy = empty_table(), empty_table()
    made = seat_three(table) + [run_due(table) for _ in range(8)]

    replay(copy, [(each.update.seq, each.entry) for each in made])

    assert (copy.state, copy.match.game.view(1)) == (table.state, table.match.game.view(1))
