import pytest

from teahouse_client import ClientError, events
from teahouse_protocol import pb
from teahouse_terminal.games.doudizhu import DoudizhuDisplay
from teahouse_terminal.options import PlayOptions
from teahouse_terminal.places.seating import choose_rooms
from teahouse_terminal.typed.parsing import normalised
from teahouse_terminal.ui.event_log import EventLog
from tests.support.panels import Ddz, cards, crowded_table, panel_of


def test_the_fullest_table_leaves_room_for_the_log():
    lines = panel_of(crowded_table("茶" * 20))
    assert len(lines) <= 13
    assert max(line.cell_len for line in lines) <= 80
    assert lines[2].plain.endswith("cards: 42  landlord  offline  trustee  timeouts: 2")
    assert lines[-4].plain.startswith("To beat    99933 (triple and pair)")
    assert lines[-1].plain == "[12 s] Your turn. Type cards, pass or hint."


def test_a_name_is_neither_markup_nor_escapes():
    name = "[red]{x}\x1b[2J\n\u202e"
    table = crowded_table(name)
    sits = pb.TableUpdate(events=[{"seat": table.seats[0]}])
    [told] = EventLog().lines_for(events.Updated(table, sits))
    assert told.plain == "[red]{x}?[2J?? sits down."
    assert all(line.plain.isprintable() for line in panel_of(table))


@pytest.mark.parametrize(
    ("typed", "phase", "move"),
    [
        ("３３，１０　ｊ", Ddz.PHASE_PLAY, Ddz.Move(play={"ranks": [3, 3, 10, 11]})),
        (" ＰＡＳＳ ", Ddz.PHASE_PLAY, Ddz.Move(pass_turn={})),
        ("要不起", Ddz.PHASE_PLAY, Ddz.Move(pass_turn={})),
        ("p", Ddz.PHASE_GRAB, Ddz.Move(grab=False)),
        ("y", Ddz.PHASE_GRAB, Ddz.Move(grab=True)),
        ("k", Ddz.PHASE_YIELD, Ddz.Move(yield_role=False)),
        ("k", Ddz.PHASE_PLAY, Ddz.Move(play={"ranks": [13]})),
        ("y", Ddz.PHASE_YIELD, None),
        ("hello", Ddz.PHASE_PLAY, None),
    ],
)
def test_typed_moves(typed, phase, move):
    read = DoudizhuDisplay().read_move(normalised(typed), pb.GameView(doudizhu={"phase": phase}))
    assert read == (move and pb.GameMove(doudizhu=move))


def test_the_room_is_chosen_by_its_settings():
    rooms = [
        pb.Room(id="chess", game="chess", seats=3),
        pb.Room(id="coins", game="doudizhu", seats=3, stake=1, stakes=pb.STAKES_COINS),
        pb.Room(id="high", game="doudizhu", seats=3, stake=10),
        pb.Room(id="three", game="doudizhu", seats=3, stake=1, bots_allowed=True),
        pb.Room(id="four", game="doudizhu", seats=4, stake=1),
    ]
    rooms = [pb.RoomList.Entry(room=room) for room in rooms]
    for entry in rooms:
        entry.room.starts_when_ready = True
    plans = [PlayOptions(), PlayOptions(seats=4), PlayOptions(room="coins")]
    assert [choose_rooms(rooms, options)[0].id for options in plans] == ["three", "four", "coins"]
    with pytest.raises(ClientError, match=r"no room of this server fits.*four \(4 seats, no bots\)"):
        choose_rooms(rooms, PlayOptions(seats=4, bots=True))


def test_the_counter_leaves_out_what_is_held_shown_or_played():
    hands = [
        Ddz.Hand(seat=1, cards=cards("333X")),
        Ddz.Hand(seat=2, cards=cards("34")),
        Ddz.Hand(seat=3, count=9),
    ]
    deal = Ddz.View(hands=hands, history=[{"seat": 3, "played": {"cards": cards("SS")}}])
    ranks, counts, *_ = DoudizhuDisplay().board(pb.GameView(doudizhu=deal), 1, str)
    assert ranks.plain == "Unseen     3  4  5  6  7  8  9  T  J  Q  K  A  2  S  X"
    assert counts.plain == "           4  7  8  8  8  8  8  8  8  8  8  8  8  .  1"


@pytest.mark.parametrize("word", ["p", "pass", "过", "不出", "不要", "要不起"])
def test_the_words_for_passing(word):
    view = pb.GameView(doudizhu={"phase": Ddz.PHASE_PLAY})
    assert DoudizhuDisplay().read_move(word, view) == pb.GameMove(doudizhu={"pass_turn": {}})
