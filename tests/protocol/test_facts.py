"""The JSON files beside the .proto files are complete, and agree with them."""

import re
from string import Formatter

import pytest

from teahouse_protocol import pb
from teahouse_protocol.refusal import CAUSES, Refusal, because, sentence_of
from teahouse_protocol.repeats import RULES, is_safe_to_repeat
from tests.support.checkout import ROOT

REQUESTS = {
    each.name: each.message_type for each in pb.ClientMessage.DESCRIPTOR.oneofs_by_name["request"].fields
}
SERVER = "".join(each.read_text("utf-8") for each in (ROOT / "server/teahouse_server").rglob("*.py"))


def test_every_request_has_a_rule_whose_fields_exist():
    assert RULES.keys() == REQUESTS.keys()
    for name, rule in RULES.items():
        for path in rule if isinstance(rule, list) else ():
            message = REQUESTS[name]
            for part in path.split("."):
                message = message.fields_by_name[part].message_type


@pytest.mark.parametrize(
    ("request_", "safe"),
    [
        ({"ping": {}}, True),
        ({"say": {"text": "hi"}}, False),
        ({"begin": {}}, False),
        ({"begin": {"seed_hash": b"h"}}, True),
        ({"login": {"guest": {"name": "Ada"}}}, False),
        ({"login": {"guest": {"key": "k"}}}, True),
        ({"login": {"password": {"name": "Ada"}}}, True),
        ({}, False),
    ],
)
def test_a_rule_with_fields_needs_one_of_them(request_, safe):
    assert is_safe_to_repeat(pb.ClientMessage(**request_)) is safe


def test_every_cause_has_both_sentences_made_of_an_errors_fields():
    assert set(CAUSES) == set(pb.Cause.values()) - {pb.CAUSE_UNSPECIFIED}
    for cause, entry in CAUSES.items():
        used = {name for language in ("en", "zh") for _, name, _, _ in Formatter().parse(entry[language])}
        assert used - {None} <= set(pb.Error.DESCRIPTOR.fields_by_name)
        assert re.search("[一-鿿]", sentence_of(because(cause), "zh"))


def test_a_refusal_crosses_the_wire_whole_and_its_subject_stays_text():
    sent = because(pb.CAUSE_UNKNOWN_GAME, "{limit}\x1b" + "x" * 99, choices=("a", "b"))
    received = Refusal.from_error(pb.Error.FromString(sent.to_error().SerializeToString()))
    assert vars(received) == vars(sent)
    assert sentence_of(received, "zh") == f"没有「{{limit}}?{'x' * 32}」这种游戏，可选的有：a, b。"


def test_the_codes_that_say_little_are_given_only_with_a_cause():
    assert re.findall(r"ERROR_CODE_(?:INVALID_ARGUMENT|NOT_FOUND|LIMIT_REACHED)\b", SERVER) == []
