import csv
import io
from datetime import datetime

import pytest

from teahouse_client import ClientError
from teahouse_protocol import pb
from teahouse_terminal.party.bobing_export import prize_list
from teahouse_terminal.text.spreadsheet import as_text
from teahouse_terminal.typed.times import read_since


def game(room_id, stock, *players):
    """Each player is an account, a name, cakes and coins."""
    result = pb.GameResult(room_id=room_id, view={"bobing": {"stock": stock}})
    for seat, (account_id, name, cakes, coins) in enumerate(players, 1):
        result.game.participants.add(seat=seat, account_id=account_id, name=name)
        result.view.bobing.players.add(seat=seat, cakes=cakes)
        result.shares.add(seat=seat, coins=coins)
    return result


def test_the_list_by_room_by_person_and_what_was_left():
    newest_first = [
        game("b-2", {"erju": 3}, (1, "小梅", {"zhuangyuan": 1}, 32), (2, '=A1,"x"', {}, 0)),
        game("b-1", {"yixiu": 5}, (1, "Guest-1", {"yixiu": 2}, 2), (0, "Bot 2", {"sijin": 1}, 0)),
        game("b-1", {"yixiu": 1}, (1, "Guest-1", {"yixiu": 4}, 0)),
    ]
    data = prize_list(newest_first, {"b-1": "鼓浪屿", "b-2": "+1", "b-3": "unused"})
    assert data.decode().split("\r\n") == [
        "\ufeffSection,Room id,Room,Player,Games,一秀,二举,四进,三红,对堂,状元,Cakes,六勃红,Coins",
        "Won,b-1,鼓浪屿,Bot 2 (bot),1,0,0,1,0,0,0,1,0,0",
        "Won,b-1,鼓浪屿,小梅,2,6,0,0,0,0,0,6,0,2",
        'Won,b-2,\'+1,"\'=A1,""x""",1,0,0,0,0,0,0,0,0,0',
        "Won,b-2,'+1,小梅,1,0,0,0,0,0,1,1,0,32",
        'Total,,,"\'=A1,""x""",1,0,0,0,0,0,0,0,0,0',
        "Total,,,Bot 2 (bot),1,0,0,1,0,0,0,1,0,0",
        "Total,,,小梅,3,6,0,0,0,0,1,7,0,34",
        "Left over,b-1,鼓浪屿,,2,6,0,0,0,0,0,6,0,0",
        "Left over,b-2,'+1,,1,0,3,0,0,0,0,3,0,0",
        "",
    ]
    assert {len(row) for row in csv.reader(io.StringIO(data.decode("utf-8-sig")))} == {14}


@pytest.mark.parametrize(
    "name",
    ["=1+1", "+86", "-2", "@SUM(A1)", "＝1", " =1", "007", "1e5", "３-４", "TRUE", "May 5", "十月一日", "'x"],
)
def test_a_name_that_could_be_a_value_is_marked_as_text(name):
    assert as_text(name) == f"'{name}"


@pytest.mark.parametrize("name", ["小梅", "Mei 2", "May", "Trueman", "a=b", "七妹"])
def test_other_names_stay_as_they_are(name):
    assert as_text(name) == name


@pytest.mark.parametrize(
    "name",
    ["Mar2", "1E5", "Sept. 3", "5 May", "2-Mar-26", "9 pm", "上午9时", "3月5日", "$5", "(5)", "5%", "#N/A"],
)
def test_dates_times_and_amounts_are_marked_too(name):
    assert as_text(name) == f"'{name}"


@pytest.mark.parametrize(
    "name",
    ["Mark2", "Junior 1", "Maya5", "May 5 Li", "五月天", "三年二班", "1号桌", "7up", "_mei", "🎉", "A1"],
)
def test_a_name_that_only_begins_like_a_value_stays(name):
    assert as_text(name) == name


def test_no_formula_hides_behind_another_separator():
    assert as_text("a;=1+1") == "a;'=1+1"
    assert as_text("a\t=1\r\n=2") == "a?=1??=2"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("18:00", "2026-09-25 18:00"),
        ("０：１０", "2026-09-26 00:10"),
        ("3h", "2026-09-25 21:30"),
        ("90m", "2026-09-25 23:00"),
        ("today", "2026-09-26 00:00"),
        ("2026-09-01", "2026-09-01 00:00"),
        ("2026-09-01 18:30", "2026-09-01 18:30"),
    ],
)
def test_since_just_after_midnight(typed, meant):
    assert read_since(typed, datetime(2026, 9, 26, 0, 30)) == datetime.fromisoformat(meant)


@pytest.mark.parametrize("typed", ["", "25:00", "tonight", "2026-13-01", "0001-01-01"])
def test_a_time_that_is_none(typed):
    with pytest.raises(ClientError, match=f"'{typed}' is no time"):
        read_since(typed, datetime(2026, 9, 26))
