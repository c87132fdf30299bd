"""The protocol page is complete, and its figures are the code's."""

import re
from pathlib import Path

import pytest

from teahouse_protocol import deal, dice, pb
from teahouse_protocol.cards import DECK
from teahouse_protocol.draw import Draw, seed_hash

PAGE = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text(encoding="utf-8")


def rows(heading):
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return [
        [cell.strip() for cell in line.split("|")[1:-1]]
        for line in section.splitlines()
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


def test_every_error_is_listed():
    codes = {name.removeprefix("ERROR_CODE_") for name, number in pb.ErrorCode.items() if number}
    assert names(row[0] for row in rows("Errors")) == codes


def test_every_close_code_is_listed():
    listed = {f"CLOSE_CODE_{row[1].strip('`')}": int(row[0]) for row in rows("Close codes")[1:] if row[1]}
    assert listed == {name: number for name, number in pb.CloseCode.items() if number}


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
