"""The Python library passes the conformance kit."""

from base64 import b64decode
from copy import deepcopy
from dataclasses import replace

import pytest

from teahouse_client import events
from teahouse_client.fairness import Check, verify
from teahouse_client.receipts import ReceiptTracker
from teahouse_client.session import Session
from teahouse_protocol import cards, classic_deal, pb
from teahouse_protocol.draw import Draw, seed_hash
from tests.conformance.kit import committed, decode


def each_case(file):
    return pytest.mark.parametrize("case", committed(file), ids=lambda case: case["name"])


@each_case("draws.json")
def test_draws(case):
    seed = bytes.fromhex(case["seed"])
    draw = Draw(seed, {each["seat"]: bytes.fromhex(each["entropy"]) for each in case["participants"]})
    assert (seed_hash(seed).hex(), draw.key.hex()) == (case["seed_hash"], case["key"])
    for each in case["streams"]:
        for bound, values in ((2**32, each["words"]), (each["n"], each["below"])):
            stream = draw.stream(each["label"])
            assert [stream.below(bound) for _ in values] == values
    for pile in case["piles"]:
        deck = cards.DECK if pile["label"] == "shuffle" else classic_deal.DECK
        assert draw.stream(pile["label"]).shuffled(deck) == pile["cards"]


def logged_in():
    session = Session()
    session.log_in(pb.Login(guest={}))
    session.connected()
    greeting = {"protocol_version": 1, "limits": {"pending_requests": 32}}
    session.receive(pb.ServerMessage(greeting=greeting).SerializeToString())
    session.receive(pb.ServerMessage(reply={"id": 1, "welcome": {}}).SerializeToString())
    return session


@each_case("tables.json")
def test_tables(case):
    session = logged_in()
    session.outgoing()
    for step in case["steps"]:
        before = session.table  # the session lets go of a table that has ended
        session.receive(b64decode(step["message"]))
        assert step["state"] == ("ended" if not session.table else "current" if session.current else "behind")
        if "table" in step:
            kept = deepcopy(session.table or before)
            if kept.HasField("decision"):
                kept.decision.ClearField("remaining_ms")
            assert kept == decode(pb.TableSnapshot, step["table"])
    assert len(session.outgoing()) == any(step["state"] == "behind" for step in case["steps"])


@each_case("games.json")
def test_games(case):
    table, result = decode(pb.TableSnapshot, case["before"]), decode(pb.GameResult, case["result"])
    tracker = ReceiptTracker()
    tracker.on_event(events.Synced(table))
    table.game.CopyFrom(result.game)
    tracker.on_event(events.Synced(table))
    verdict = verify(
        result, replace(tracker.receipts[result.game.id], entropy=bytes.fromhex(case["entropy"]))
    )
    checks = verdict.checks
    applies = {
        "wrong_seed": not (checks[Check.SEED] and checks[Check.SEEN]),
        "wrong_entropy": checks.get(Check.OWN_BYTES) is False,
        "unverifiable": Check.DRAW not in checks,
        "wrong_draw": not checks.get(Check.DRAW),
        "fair": True,
    }
    assert next(name for name in applies if applies[name]) == case["verdict"]
    assert verdict.fair == (case["verdict"] == "fair")
