import pytest

from teahouse_client.snapshot import Gap, apply_update, own_decision
from teahouse_protocol import pb

Ddz = pb.Doudizhu


def table_with(*hands, **fields):
    view = pb.GameView(doudizhu=Ddz.View(hands=hands))
    return pb.TableSnapshot(table_id=7, seq=4, your_seat=1, view=view, **fields)


def apply(table, *events, **fields):
    events = [pb.TableEvent(**event) for event in events]
    assert apply_update(table, pb.TableUpdate(table_id=7, seq=table.seq + 1, events=events, **fields))


def action(**fields):
    return {"action": pb.GameAction(doudizhu=Ddz.Action(**fields))}


def test_an_open_hand_loses_one_copy_of_a_played_card():
    table = table_with(Ddz.Hand(seat=2, count=3, cards=[20, 20, 21]))
    apply(table, action(seat=2, played=Ddz.Play(cards=[20])))
    assert table.view.doudizhu.hands[0] == Ddz.Hand(seat=2, count=2, cards=[20, 21])


def test_the_play_to_beat_stands_until_the_trick_ends():
    table = table_with(Ddz.Hand(seat=2, count=9))
    deal = table.view.doudizhu
    apply(table, action(seat=2, played=Ddz.Play(cards=[20, 21])), action(seat=3, passed=Ddz.Pass()))
    assert (deal.hands[0].count, deal.to_beat.seat) == (7, 2)
    apply(table, action(seat=1, passed=Ddz.Pass(), ends_trick=True))
    assert not deal.HasField("to_beat")
    assert [each.seat for each in deal.history] == [2, 3, 1]


def test_seats_are_added_replaced_and_removed_in_order():
    table = table_with(seats=[pb.Seat(number=1), pb.Seat(number=3)])
    apply(table, {"seat": pb.Seat(number=2)}, {"seat": pb.Seat(number=3, ready=True)})
    assert list(table.seats) == [pb.Seat(number=1), pb.Seat(number=2), pb.Seat(number=3, ready=True)]
    apply(table, {"vacated": pb.SeatVacated(seat=1)})
    assert ([seat.number for seat in table.seats], table.your_seat) == ([2, 3], 0)


def test_a_result_clears_the_game_its_view_and_its_decision():
    table = table_with(game=pb.GameInfo(id="7-1"), decision=pb.Decision(id=3, seats=[1]))
    result = pb.GameResult(game=pb.GameInfo(id="7-1"))
    apply(table, {"result": result}, {})
    assert table == pb.TableSnapshot(table_id=7, seq=5, your_seat=1, last_result=result)


@pytest.mark.parametrize(("table_id", "seq"), [(7, 6), (8, 5)])
def test_a_gap_changes_nothing(table_id, seq):
    table = table_with()
    with pytest.raises(Gap):
        apply_update(table, pb.TableUpdate(table_id=table_id, seq=seq, decision=pb.Decision(id=1)))
    assert table == table_with()


def test_an_old_update_changes_nothing():
    table = table_with()
    assert not apply_update(table, pb.TableUpdate(table_id=7, seq=4, decision=pb.Decision(id=1)))
    assert table == table_with()


def test_no_decision_is_yours_during_a_pause():
    table = table_with(decision=pb.Decision(id=3, seats=[1, 2]))
    assert own_decision(table).id == 3
    apply(table, {"status": pb.TableStatus(pause=pb.PAUSE_RECOVERY)}, decision=table.decision)
    assert own_decision(table) is None
