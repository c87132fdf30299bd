import re
from importlib import import_module
from string import Formatter
from unittest.mock import Mock

import pytest
from rich.cells import cell_len

from teahouse_client import Closed, Fault, Refusal, pb
from teahouse_terminal.commands.admin import admin_commands
from teahouse_terminal.commands.dispatch import Dispatcher
from teahouse_terminal.commands.help import commands_page
from teahouse_terminal.i18n import Guide, Say, Sentence, explain, language
from teahouse_terminal.i18n.language import Language, catalogue, set_language
from teahouse_terminal.options import PlayOptions
from teahouse_terminal.typed.vocabulary import COMMANDS, PAGES, command_word

import_module("teahouse_terminal.games")  # each display brings its game's sentences
KINDS = Sentence.__subclasses__()


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.fixture
def chinese(monkeypatch):
    monkeypatch.setattr(language, "_current", Language.CHINESE)


@pytest.mark.parametrize("kind", KINDS)
def test_both_catalogues_are_complete_and_have_the_same_fields(kind):
    translated = catalogue(Language.CHINESE, kind.__name__)
    assert {name: fields(text) for name, text in translated.items()} == {
        each.name: fields(each.value) for each in kind
    }
    "".join(translated.values()).encode("gbk")


def test_every_error_code_is_translated():
    codes = {name for name in catalogue(Language.CHINESE, "errors") if name.startswith("ERROR_CODE_")}
    assert codes == set(pb.ErrorCode.keys()) - {"ERROR_CODE_UNSPECIFIED"}


@pytest.mark.parametrize("kind", KINDS)
def test_every_sentence_can_be_said_in_ascii(kind, monkeypatch):
    monkeypatch.setattr(language, "_current", Language.ASCII)
    said = {each: each(**dict.fromkeys(fields(each.value), "x")) for each in kind}
    assert {each for each, text in said.items() if not text.isascii()} <= {Say.EXPORT_COLUMNS}  # a UTF-8 file


@pytest.mark.parametrize("chosen", Language)
def test_the_help_fits_the_screen(chosen, monkeypatch):
    monkeypatch.setattr(language, "_current", chosen)
    lines = [line for each in Guide for line in each(**dict.fromkeys(fields(each.value), 100)).splitlines()]
    lines += [line for page in PAGES for line in commands_page(page).splitlines()]
    assert [line for line in lines if cell_len(line) > 80] == []


def test_errors_are_said_by_their_codes(chinese):
    lacking = Refusal(pb.ERROR_CODE_CARDS_NOT_HELD, "You do not hold 55.")
    assert explain(lacking, cards="55", lacking="5") == "出不了 55：你缺 5。"
    assert explain(Refusal(pb.ERROR_CODE_BANNED, "Until {May}.")) == "这个账号已被管理员封禁。"
    assert (
        explain(Refusal(999, "Something new.\x1b"))
        == "服务器拒绝了这个操作（错误 999），请升级客户端后再试。"
    )
    assert explain(Closed("replaced", pb.CLOSE_CODE_REPLACED)) == "这个账号已在别处登录"
    assert explain(Closed("code 4999", 4999)) == "与服务器的连接已结束"


@pytest.mark.parametrize(
    ("environment", "wish", "chosen"),
    [
        ("LANG=zh_CN.UTF-8", None, "zh"),
        ("LANG=zh_CN.UTF-8 LC_ALL=en_GB.UTF-8", None, "en"),
        ("LANG=zh_TW.UTF-8", "en", "en"),
        ("LANG=de_DE.UTF-8", "zh", "zh"),
    ],
)
def test_the_flag_comes_before_the_locale(environment, wish, chosen, monkeypatch, chinese, capsys):
    given = dict(re.findall(r"(\w+)=(\S+)", environment))
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, given.get(name, ""))
    assert set_language(wish).value == chosen


@pytest.mark.parametrize("chosen", [Language.ENGLISH, Language.CHINESE])
def test_every_command_is_in_the_help_by_its_name_in_that_language(chosen, monkeypatch):
    monkeypatch.setattr(language, "_current", chosen)
    for page, entries in PAGES.items():
        assert [
            name for name in entries if " " not in name and command_word(name) not in commands_page(page)
        ] == []
    assert [name for name, entry in COMMANDS.items() if entry.also.split()[0].isascii()] == []


def test_the_list_of_commands_is_those_that_can_be_run():
    dispatcher = Dispatcher(Mock(), Mock(), PlayOptions(), Mock())
    run_elsewhere = {
        "help",
        "bell",
        "autopass",
        "lang",
        "table",
        "leave",
        "quit",
        "disconnect",
        "delete-account",
    }
    assert {*dispatcher._actions, *dispatcher._commands, *run_elsewhere} - {"", "trustee on"} == set(COMMANDS)
    assert set(admin_commands(Mock(), Mock())) - set(PAGES["all"]) == set(COMMANDS) - set(PAGES["all"])


def test_every_fault_is_translated_from_its_own_details():
    translated = catalogue(Language.CHINESE, "faults")
    assert translated.keys() == Fault.__members__.keys()
    assert [each for each in Fault if not fields(translated[each.name]) <= fields(each.value)] == []
