"""A typed name is never split, and a line that fits two players acts on neither."""

import asyncio
from datetime import datetime
from unittest.mock import AsyncMock, Mock, call

import pytest

from teahouse_client import ClientError, Refusal, pb
from teahouse_client.admin import Admin
from teahouse_command.as_typed import typed_line
from teahouse_terminal.commands.admin import admin_commands
from teahouse_terminal.commands.player import PlayerCommands
from teahouse_terminal.i18n import language
from teahouse_terminal.typed.parsing import split_command
from teahouse_terminal.typed.times import read_since

PLAYERS = ["Lin", "Lin 3D", "Lin 2", "Mei", "Wu 2d", "D’Arcy"]
LIN, LIN_3D, LIN_2, MEI = 1, 2, 3, 4
DAY_S = 86_400
SINCE = datetime(2020, 9, 25, 18).timestamp()


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setattr(language, "_current", language.Language.ENGLISH)


def profile(name):
    if name.casefold() not in map(str.casefold, PLAYERS):
        raise Refusal(pb.ERROR_CODE_NOT_FOUND, "Nobody.")


def acts_of(line):
    """What the line makes the library do, and the error if there is one."""
    acts = AsyncMock()
    acts.reverse.return_value = pb.Reversal()
    seats = {1: ["Lin 2", "Mei"], 2: ["Lin", "Lin 3D"]}
    tables = [
        pb.TableSnapshot(
            table_id=number, seats=[{"number": n, "name": name} for n, name in enumerate(names, 1)]
        )
        for number, names in seats.items()
    ]
    party = pb.Party(
        guests=[{"account_id": number, "name": name} for number, name in enumerate(PLAYERS, 1)],
        tables=[{"number": number, "table_id": number} for number in seats],
    )
    client = AsyncMock(admin=acts, report=acts.report, table=None)
    client.profile.side_effect, client.party.return_value, client.rooms.return_value = profile, party, []
    client.look.side_effect = lambda number: tables[number - 1]
    acts.overview = AsyncMock(return_value=tables)
    commands = admin_commands(client, Mock()) | PlayerCommands(client, Mock()).commands
    word, rest = split_command(line)
    error = ""
    try:
        asyncio.run(commands[word](rest))
    except ClientError as raised:
        error = str(raised)
    return [each for each in acts.mock_calls if each[0] != "overview"], error


@pytest.mark.parametrize(
    ("line", "act"),
    [
        ("ban Mei 3d", call.ban("Mei", 3 * DAY_S, reason="")),
        ("ban Lin 2h sells points", call.ban("Lin", 7200, reason="sells points")),
        ("ban Wu 2d", call.ban("Wu 2d", None, reason="")),
        ("mute Wu 2d 10m", call.mute("Wu 2d", 600, reason="")),
        ('ban "Lin 3D"', call.ban("Lin 3D", None, reason="")),
        ("ban “Lin” 3D", call.ban("Lin", 3 * DAY_S, reason="")),
        ("封禁「Lin 3D」2小时 骂人", call.ban("Lin 3D", 7200, reason="骂人")),
        ("ban Lin: 3d", call.ban("Lin", 3 * DAY_S, reason="")),
        ("ban Lin 3D forever", call.ban("Lin 3D", None, reason="")),
        ("禁言 D’Arcy：刷屏", call.mute("D’Arcy", None, reason="刷屏")),
        ('unban "Lin 3D"', call.unban("Lin 3D")),
        ("grant Lin 2 50", call.grant("Lin 2", 50, reason="")),
        ("adjust Lin -40 fed by friends", call.adjust_points("Lin", -40, reason="fed by friends")),
        ("reverse Lin 2020-09-25 18:00 fed", call.reverse("Lin", SINCE, reason="fed")),
        ("reverse Lin 3D 2020-09-25 18:00", call.reverse("Lin 3D", SINCE, reason="")),
        ("report Lin 3D: is rude", call.report("Lin 3D", "is rude")),
        ("report Mei is rude", call.report("Mei", "is rude")),
        ("erase Lin 3D yes", call.delete_account("Lin 3D")),
        ("move Lin 2 1", call.party.carefully.move(LIN_2, 1)),
        ('move "Lin" 2', call.party.carefully.move(LIN, 2)),
        ("rename Mei Mei Ling", call.party.rename(MEI, "Mei Ling")),
        ('rename "Lin 3D" "Lin Wei"', call.party.rename(LIN_3D, "Lin Wei")),
        ('kout "Lin 2"', call.put_out(1, 1)),
        ('kout "Lin" 2', call.put_out(2, 1)),
        ("kout 2 1", call.put_out(1, 2)),
    ],
)
def test_a_line_with_one_meaning_acts(line, act):
    assert acts_of(line) == ([act], "")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("ban Lin 3D", 'ban "Lin" 3D  |  ban "Lin 3D"'),
        ("mute lin 3d: spam", 'mute "lin" 3d: spam  |  mute "lin 3d" spam'),
        ("grant Lin 2", 'grant "Lin" 2  |  grant "Lin 2"'),
        ("adjust Lin 2", 'adjust "Lin" 2  |  adjust "Lin 2"'),
        ("reverse Lin 3D", 'reverse "Lin" 3D  |  reverse "Lin 3D"'),
        ("report Lin 3D is rude", 'report "Lin" 3D is rude  |  report "Lin 3D" is rude'),
        ("move Lin 2", 'move "Lin" 2  |  move "Lin 2"'),
        ("rename Lin 3D Wei", 'rename "Lin" 3D Wei  |  rename "Lin 3D" Wei'),
        ("kout Lin 2", 'kout "Lin" 2  |  kout "Lin 2"'),
        ("ban Lin Wei", "No player is called 'Lin Wei'. Type ban NAME"),
        ("ban Mei 2d 10m", "No player is called 'Mei 2d'."),
        ("grant Mei 2 50", "No player is called 'Mei 2'."),
        ("report Lin Wei: is rude", "No player is called 'Lin Wei'."),
        ('ban "Mei" 3 days', "'3 days' is no length of time"),
        ('ban "Lin 3D', "between two quotation marks"),
        ("erase Lin", 'type: erase "Lin" yes'),
        ("reverse Mei 2999-01-01", "still to come"),
        ("reverse", "Type reverse NAME SINCE"),
    ],
)
def test_any_other_does_nothing_and_says_how_to_write_it(line, said):
    acts, error = acts_of(line)
    assert acts == []
    assert said in error


@pytest.mark.parametrize(
    ("command", "words", "line"),
    [
        ("ban", ["Lin 3D"], '"Lin 3D"'),
        ("ban", ["Lin", "3D"], "Lin 3D"),
        ("grant", ["Lin 2", "-5"], '"Lin 2" -5'),
        ("grant", ["Lin 5"], "Lin 5"),
        ("announce", ["Tea at", "five"], "Tea at five"),
    ],
)
def test_a_shells_quotes_hold_a_name_together(command, words, line):
    assert typed_line(command, words) == line


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2d", "09-24 00:30"),
        ("3 h ago", "09-25 21:30"),
        ("昨天18：00", "09-25 18:00"),
        ("今天", "09-26 00:00"),
    ],
)
def test_times_as_people_type_them(typed, meant):
    assert read_since(typed, datetime(2026, 9, 26, 0, 30)) == datetime.fromisoformat(f"2026-{meant}")


def test_a_long_reversal_is_repeated_with_new_keys():
    parts = [pb.Reversal(games=100, points=-300, more=True), pb.Reversal(games=2, points=-4, coins=5)]
    session = Mock(request=AsyncMock(side_effect=[pb.Reply(reversal=part) for part in parts]))
    assert asyncio.run(Admin(session).reverse("Lin", 0)) == pb.Reversal(games=102, points=-304, coins=5)
    assert len({each.args[0].administer.key for each in session.request.mock_calls}) == 2
