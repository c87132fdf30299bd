"""The library's page and its code have the same calls, arguments, defaults and fields."""

import ast
import inspect
import re
from dataclasses import fields, is_dataclass
from operator import attrgetter
from types import SimpleNamespace
from typing import get_args

import pytest

import teahouse_client
from teahouse_client import Backoff, Check, Client, ClientError, Fault, Refusal, events, pb
from teahouse_client.admin import Admin
from teahouse_client.errors import TEMPORARY
from teahouse_client.games import classic, classic_following
from teahouse_client.organiser import Organiser
from teahouse_client.receipts import RECEIPTS_IN_MEMORY
from teahouse_client.tournaments import Tournaments
from teahouse_server.table.room import Durations
from tests.release.describe import is_ours, members
from tests.support.checkout import read_manual

PAGE = read_manual("library.md")
EXPORTS = {name: getattr(teahouse_client, name) for name in teahouse_client.__all__}
CLASSES = {
    name: each for name, each in EXPORTS.items() if is_ours(each) and each not in (Client, Check, Fault)
}
GAMES = SimpleNamespace(classic=classic, classic_following=classic_following)
OWNERS = {
    "Call": "",
    "Call on `admin`": "admin.",
    "Call on `admin.party`": "admin.party.",
    "Call on `tournaments`": "tournaments.",
}


def rows(page, header):
    """Of every table whose first column has this header, each cell as the code that it holds."""
    for table in re.findall(rf"(?m)^\| {re.escape(header)} \|.*\n.*\n((?:\|.*\n)+)", page):
        for line in table.splitlines():
            yield [re.findall(r"`(.+?)`", cell) for cell in line.split("|")[1:-1]]


def first_column(page, header):
    return [code for row in rows(page, header) for code in row[0]]


def methods(kind, prefix=""):
    return {
        prefix + name: each for name in members(kind) if inspect.isfunction(each := getattr(kind, name, None))
    }


def attributes(kind):
    return {name for name in members(kind) if not inspect.isroutine(getattr(kind, name, None))}


def inherited(kind):
    """What the page says once, of the base class."""
    return attributes(ClientError) if kind is not ClientError and issubclass(kind, ClientError) else set()


def real_calls(page):
    """Of the games' modules, only the functions that the page names are public."""
    calls = {name: each for name, each in EXPORTS.items() if inspect.isfunction(each)} | {"Backoff": Backoff}
    calls |= (
        methods(Client)
        | methods(Admin, "admin.")
        | methods(Organiser, "admin.party.")
        | methods(Tournaments, "tournaments.")
    )
    for name, kind in CLASSES.items():
        calls |= methods(kind, f"{name}.")
    return calls | {name: attrgetter(name)(GAMES) for name in re.findall(r"`(classic\w*\.\w+)\(", page)}


def parameters(function):
    found = inspect.signature(function).parameters.values()
    return [(each.name, each.kind, each.default) for each in found if each.name != "self"]


def shown_calls(page, header, prefix=""):
    for call in first_column(page, header):
        name, _, listed = call.removesuffix(")").partition("(")
        listed = listed.replace("…", 'cursor="", size=0')
        yield prefix + name, parameters(eval(f"lambda {listed}: None", {**EXPORTS, "TEMPORARY": TEMPORARY}))


def differences(shown, real):
    shown = list(shown)
    unknown = [f"{name} is not in the code" for name, _ in shown if name not in real]
    missing = [f"{name} is not on the page" for name in real if name not in dict(shown)]
    wrong = [f"{name} differs" for name, listed in shown if name in real and listed != real[name]]
    return unknown + missing + wrong


def drift(page):
    calls = real_calls(page)
    found = differences(
        (each for header, prefix in OWNERS.items() for each in shown_calls(page, header, prefix)),
        {name: parameters(each) for name, each in calls.items()},
    )
    found += differences(
        shown_calls(page, "Event"),
        {
            name: parameters(each)
            for name, each in vars(events).items()
            if is_dataclass(each) and each is not Refusal
        },
    )
    found += differences(
        ((row[0][0], set(row[1])) for row in rows(page, "Class")),
        {name: attributes(kind) - inherited(kind) for name, kind in CLASSES.items() if kind is not Backoff},
    )
    for header, names in (("Attribute", attributes(Client)), ("Check", Check.__members__)):
        found += differences(((name, None) for name in first_column(page, header)), dict.fromkeys(names))
    return found


def test_the_tables_are_the_code():
    assert drift(PAGE) == []
    assert attributes(Backoff) == {each.name for each in fields(Backoff)}
    assert (attributes(Admin), attributes(Organiser)) == ({"party"}, {"carefully"})
    assert {each.__name__ for each in get_args(events.Event)} == dict(shown_calls(PAGE, "Event")).keys()
    assert EXPORTS.keys() - set(re.findall(r"`(\w+)", PAGE)) == set()


@pytest.mark.parametrize(
    ("true", "false", "noticed"),
    [
        ("`look(where)`", "`look(table)`", "look differs"),
        ("everywhere=False", "everywhere=True", "log_out differs"),
        ("sit(place, *, alone=False,", "sit(place, *,", "sit differs"),
        ("sit(place, *,", "sit(place,", "sit differs"),
        ("leave(accept=None)", "leave(accept)", "leave differs"),
        ("`seat_final()`, ", "", "admin.party.seat_final is not on the page"),
        ("`who()`", "`who()`, `why()`", "admin.why is not in the code"),
        ("GameEnded(result, missed)", "GameEnded(result)", "GameEnded differs"),
        ("`code`, `proxy`", "`code`", "BadProxy differs"),
        ("| `url` |", "| `url`, `host` |", "host is not in the code"),
    ],
)
def test_a_change_to_the_page_is_noticed(true, false, noticed):
    assert drift(PAGE.replace(true, false)) == [noticed]


@pytest.mark.parametrize(
    ("owner", "name", "value", "noticed"),
    [
        (Client, "dance", lambda self: None, "dance is not on the page"),
        (Client, "say", lambda self, text, loudly=False: None, "say differs"),
        (Client, "mood", property(), "mood is not on the page"),
        (events, "Synced", events.Updated, "Synced differs"),
    ],
)
def test_a_change_to_the_code_is_noticed(monkeypatch, owner, name, value, noticed):
    monkeypatch.setattr(owner, name, value, raising=False)
    assert drift(PAGE) == [noticed]


def test_the_calls_in_examples_bind():
    blocks = re.findall(r"(?s)```python\n(.*?)```", PAGE)
    inline = re.findall(r"`([\w.]+\([^`]*\))`", re.sub(r"(?m)^\|.*?\|", "", PAGE))
    calls, bound = real_calls(PAGE), set()
    for node in ast.walk(ast.parse("\n".join(blocks + inline))):
        if isinstance(node, ast.Call) and (
            (name := ast.unparse(node.func)) in calls or name.startswith("client.")
        ):
            arguments = [None] * (len(node.args) + name.startswith("client."))
            inspect.signature(calls[name.removeprefix("client.")]).bind(
                *arguments, **{each.arg: None for each in node.keywords}
            )
            bound.add(name)
    assert bound >= {"connect", "verify", "client.play_game", "client.receipt"}


def test_the_messages_that_it_names_exist():
    for name in re.findall(r"\bpb\.([\w.]*\w)", PAGE):
        assert attrgetter(name)(pb) is not None


def test_it_says_which_calls_are_awaited():
    listed = re.search(r"(?s)Await every method of `Client`, except(.*?)\.", PAGE)[1]
    calls = (
        methods(Client)
        | methods(Admin, "admin.")
        | methods(Organiser, "admin.party.")
        | methods(Tournaments, "tournaments.")
    )
    plain = {name for name, each in calls.items() if not inspect.iscoroutinefunction(each)}
    assert set(re.findall(r"`(\w+)`", listed)) == plain


def test_its_figures():
    assert f"marks you ready {Durations().ready} s after" in PAGE
    assert f"the last {RECEIPTS_IN_MEMORY} games" in PAGE
