"""The protocol page is complete, and its figures are the code's."""

import re

import pytest

from teahouse_client.net.close_codes import should_reconnect
from teahouse_protocol import deal, dice, pb
from teahouse_protocol.cards import DECK
from teahouse_protocol.draw import Draw, seed_hash
from teahouse_protocol.repeats import RULES
from tests.support.checkout import ROOT

DOCS = ROOT / "docs"
PAGE = (DOCS / "protocol.md").read_text(encoding="utf-8")


def section(heading):
    return PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]


def rows(heading):
    return [
        [cell.strip() for cell in line.split("|")[1:-1]]
        for line in section(heading).splitlines()
        if line.startswith("| ")
    ]


def names(cells):
    return {name for cell in cells for name in re.findall(r"`(\w+)`", cell)}


@pytest.mark.parametrize(
    ("column", "message", "oneof"), [(0, pb.ClientMessage, "request"), (1, pb.Reply, "result")]
)
def test_every_request_and_answer_is_listed(column, message, oneof):
    fields = {field.name for field in message.DESCRIPTOR.oneofs_by_name[oneof].fields}
    assert names(row[column] for row in rows("Requests")) == fields - {"error"}


@pytest.mark.parametrize(
    ("heading", "prefix", "codes"),
    [("Errors", "ERROR_CODE_", pb.ErrorCode), ("Close codes", "CLOSE_CODE_", pb.CloseCode)],
)
def test_every_code_is_described_in_the_linked_file(heading, prefix, codes):
    link = re.search(r"\]\((\S+\.proto)\)", section(heading))[1]
    proto = (DOCS / link).read_text(encoding="utf-8")
    described = re.findall(rf"^ *// \S.*\n *({prefix}\w+) = (\d+);", proto, re.MULTILINE)
    assert {name: int(number) for name, number in described} == dict(codes.items())


def test_the_page_says_whether_to_reconnect_after_every_close_code():
    advice = {}
    for codes, _, reconnect in rows("Close codes")[1:]:
        numbers = [int(number) for number in re.findall(r"\d+", codes.replace("and up", "to 4999"))]
        if " to " in codes or "and up" in codes:
            numbers = range(numbers[0], numbers[1] + 1)
        advice |= dict.fromkeys(numbers, reconnect.startswith("yes"))
    assert set(pb.CloseCode.values()) - {0} <= set(advice)
    assert advice == {code: should_reconnect(code) for code in advice}


def test_the_test_vectors():
    seed = bytes(range(32))
    draw = Draw(seed, {1: b"tea", 3: b"\xff\0"})
    stream = draw.stream("shuffle")
    words = [stream.below(2**32) for _ in range(9)]
    dealt = deal.deal(draw, 3, deal.random_first_drawer(draw, 3))
    computed = [
        [seed_hash(seed).hex()],
        [draw.key.hex()],
        [words[0], words[1], words[8]],
        draw.stream("shuffle").shuffled(DECK)[:6],
        dealt.kitty,
        [dealt.first_drawer, dealt.marked_card, dealt.marked_seat],
        dice.opening_throw(draw),
        dice.roll(draw, 2, 1),
    ]
    assert [row[1] for row in rows("Fair draws")[-8:]] == [
        f"`{' '.join(map(str, each))}`" for each in computed
    ]


def test_the_page_says_what_to_do_about_each_request_that_is_unsafe_to_repeat():
    unsafe = {name for name, rule in RULES.items() if rule is False}
    assert names(row[0] for row in rows("Repeating a request")) == unsafe
