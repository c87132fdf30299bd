import pytest

from teahouse_client import ClientError
from teahouse_protocol import pb
from teahouse_terminal.games.bobing_dice import large_dice, small_dice
from teahouse_terminal.options import PlayOptions
from teahouse_terminal.places.room_lookup import match_room
from teahouse_terminal.places.seating import choose_rooms
from teahouse_terminal.typed.parsing import split_command
from teahouse_terminal.ui.overview import overview_line
from teahouse_terminal.ui.table_panel import describe_table
from tests.support.panels import panel_of

CLAIM = pb.Bobing.Roll(dice=[4, 6, 4, 4, 2, 4], kind=pb.Bobing.KIND_FOUR_FOURS, rank=8)


def room(number, late_join=False, **busy):
    settings = {"seats": 12, "single_table": True, "bots_allowed": True, "late_join": late_join}
    return pb.RoomList.Entry(
        room=pb.Room(id=f"bobing-{number}", name=f"博饼 厅{number}", game="bobing", **settings), **busy
    )


def table_of(players, name="茶" * 20):
    seats = range(1, players + 1)
    view = pb.Bobing.View(
        players=[{"seat": seat, "cakes": {"yixiu": 32, "erju": 16}, "claim": CLAIM} for seat in seats],
        stock={"sijin": 8, "zhuangyuan": 1},
        leader=2,
        history=[{"seat": 2, "rolled": CLAIM}],
    )
    return pb.TableSnapshot(
        room=room(16).room,
        your_seat=1,
        seats=[pb.Seat(number=seat, name=name, online=seat != 2) for seat in seats],
        game={"id": "1-1"},
        view={"bobing": view},
        decision={"seats": [1]},
    )


@pytest.mark.parametrize("players", [2, 6, 7, 12])
def test_the_table_leaves_room_for_the_log(players):
    table = table_of(players)
    lines = panel_of(table)
    assert len(lines) <= 14
    assert max(line.cell_len for line in lines + describe_table(table)) <= 80
    assert [line.plain for line in lines[-3:]] == [
        "Cakes left  一秀 0  二举 0  四进 8  三红 0  对堂 0  状元 1",
        "Leading for 状元  444426 四王 +8  " + "茶" * 20,
        "[12 s] Your turn. Press Enter, or type bp, to roll.",
    ]
    assert sum(line.plain.count("32 16  .  .  . 444426") for line in lines) == players


def test_twenty_players_and_the_largest_quantities_fit():
    table = table_of(20)
    for player in table.view.bobing.players:
        player.cakes.yixiu = 200
    lines = panel_of(table)
    assert len(lines) <= 15
    assert max(line.cell_len for line in lines) <= 80
    assert sum(line.plain.count("200 16  .  .  . 444426") for line in lines) == 20
    assert "table" not in lines[0].plain


def test_names_move_no_cursor():
    table = table_of(12, "\x1b[2J\n\u202e")
    lines = [*panel_of(table), *describe_table(table), overview_line(room(16), table)]
    assert all(line.plain.isprintable() for line in lines)


@pytest.mark.parametrize("face", range(1, 7))
def test_a_die_has_its_pips_and_is_red_for_one_and_four(face):
    rows = large_dice([face])
    assert sum(row.plain.count("●") + row.plain.count("o") for row in rows) == face
    for text in (*rows, small_dice([face])):
        assert any("red" in span.style for span in text.spans) == (face in (1, 4))


def test_a_room_in_the_overview():
    line = overview_line(room(16, rewards=True, paused=True), table_of(12, "Mei"))
    assert " ".join(line.plain.split()) == "bobing-16 12, 1 off Mei 9 left 444426 Mei next paused"
    assert overview_line(room(16, paused=True), table_of(12)).cell_len <= 80


def test_the_fullest_room_that_can_be_joined_comes_first():
    rooms = [
        room(1),
        room(2, players=12),
        room(3, players=9, games=1),
        room(4, players=8, games=1, late_join=True, rewards=True),
        room(5, players=3, games=1, late_join=True),
        room(6, players=5, rewards=True),
    ]

    def chosen(**options):
        return [each.id[-1] for each in choose_rooms(rooms, PlayOptions(**options))]

    assert chosen() == ["6", "5", "1"]
    assert chosen(bots=True) == ["5", "1"]
    assert chosen(local=True, bots=True, seats=5) == ["1"]
    for seats in (1, 13):
        with pytest.raises(ClientError, match="no room of this server fits"):
            chosen(seats=seats)
    with pytest.raises(ClientError, match="every room is full or in the middle of a game"):
        choose_rooms(rooms[1:4], PlayOptions())


@pytest.mark.parametrize("word", ["bobing-1", "BOBING-1", "1", "１", "厅1", "博饼 厅1"])
def test_the_names_of_a_room(word):
    assert match_room([room(11), room(1)], word) == room(1)


def test_a_word_that_fits_two_rooms_names_neither():
    assert match_room([room(11), room(1)], "博饼") is None


def test_what_follows_a_command_is_kept_as_typed():
    assert split_command(" ＰＯＳＴ　Happy  中秋！ ") == ("post", "Happy  中秋！")
    assert split_command("") == ("", "")
