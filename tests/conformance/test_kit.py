"""The committed kit is what the server does now, and leaves nothing out."""

import pytest

from teahouse_protocol import pb
from tests.conformance.kit import FOLDER, committed, decode, generate
from tests.conformance.tables import fields_in

FILES = ["draws.json", "games.json", "tables.json"]
GAMES = pb.GameView.DESCRIPTOR.fields


@pytest.mark.slow
def test_it_is_what_the_generator_writes():
    stale = [name for name, text in generate().items() if (FOLDER / name).read_bytes() != text.encode()]
    assert not stale, "run: python -m tests.conformance"


def test_it_is_small_and_every_case_is_named_and_described():
    assert sorted(path.name for path in FOLDER.iterdir()) == ["README.md", *FILES]
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 600_000
    for cases in map(committed, FILES):
        assert len({case["name"] for case in cases}) == len(cases)
        assert all(case["about"].endswith(".") and "\n" not in case["about"] for case in cases)


@pytest.mark.parametrize("seated", [True, False])
def test_every_kind_of_event_and_action_is_followed_by_a_snapshot(seated):
    checked = set()
    for case in committed("tables.json"):
        if bool(decode(pb.ServerMessage, case["steps"][0]["message"]).snapshot.your_seat) != seated:
            continue
        for step in case["steps"]:
            if "table" in step or step["state"] == "ended":
                for event in decode(pb.ServerMessage, step["message"]).update.events:
                    kind = event.WhichOneof("kind")  # a view's history is no test of applying actions
                    checked |= (
                        set(fields_in(event))
                        if kind == "action"
                        else {f"{event.DESCRIPTOR.full_name}.{kind}"}
                    )
    kinds = [pb.TableEvent.DESCRIPTOR, pb.Bobing.Deed.DESCRIPTOR]
    kinds += [game.message_type for game in pb.GameAction.DESCRIPTOR.fields]
    due = {field.full_name for kind in kinds for field in kind.fields}
    if seated:
        due.remove("teahouse_protocol.v1.TableEvent.closed")  # a player is told by `vacated`
    assert sorted(due - checked) == []


def test_every_game_has_every_verdict_and_every_ending_has_a_fair_game():
    cases = committed("games.json")
    verdicts = ["fair", "wrong_seed", "wrong_entropy", "wrong_draw"]
    due = {(game.name, verdict) for game in GAMES for verdict in verdicts}
    assert due <= {(case["game"], case["verdict"]) for case in cases}
    endings = {decode(pb.GameResult, case["result"]).ending for case in cases if case["verdict"] == "fair"}
    assert endings == set(pb.Ending.values()) - {pb.ENDING_UNSPECIFIED}
