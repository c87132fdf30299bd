"""Nodes warn of each other's conflicting settings."""

from contextlib import ExitStack

import pytest
from msgspec.structs import replace
from twisted.internet.task import Clock

from teahouse_server.app import GAMES
from teahouse_server.cluster.membership import COMPARE_EVERY_S
from teahouse_server.storage import database
from teahouse_server.table.room import Durations, Room
from tests.support.world import UNHURRIED, World

HALL = Room("hall", "doudizhu", 3)


@pytest.fixture
def start(shared_url):
    with ExitStack() as stack:
        clock = Clock()

        def start(name, *rooms, clock=clock):
            settings = replace(UNHURRIED, database=shared_url, advertise=f"ws://{name}/ws")
            engine = stack.enter_context(database.for_server(shared_url))
            return World(*rooms, settings=settings, engine=engine, clock=clock)

        yield start


def warnings(node, caplog):
    node.wait(2.5 * COMPARE_EVERY_S)
    assert node.context.counters.faults == 0
    return caplog.records


def test_two_nodes_with_one_url_each_warn_once(start, caplog):
    start("a")
    logged = warnings(start("a"), caplog)
    assert [(each.url, each.other_node) for each in logged] == [("ws://a/ws", 2), ("ws://a/ws", 1)]
    assert "give each node its own with --advertise" in logged[0].message


def test_a_killed_node_whose_lease_has_not_ended_is_no_conflict(start, caplog):
    start("a", HALL, clock=Clock()).crash()
    again = start("a", replace(HALL, stake=50))
    assert warnings(again, caplog) == []


def test_rooms_that_differ_are_named_with_their_settings(start, caplog):
    start("a", HALL, replace(HALL, id="attic"))
    other = start("b", replace(HALL, stake=50, durations=Durations(turn=5)))
    assert [(each.other_url, each.room, each.difference) for each in warnings(other, caplog)] == [
        ("ws://b/ws", "attic", "only here"),
        ("ws://b/ws", "hall", "stake is 1 here and 50 there; durations.turn is 30 here and 5 there"),
        ("ws://a/ws", "attic", "only there"),
        ("ws://a/ws", "hall", "stake is 50 here and 1 there; durations.turn is 5 here and 30 there"),
    ]


def test_a_default_written_out_is_no_conflict(start, caplog):
    rules = GAMES["doudizhu"]
    start("a", HALL)
    node = start("b", replace(HALL, clocks=dict(rules.clocks), options=dict(rules.options)))
    assert warnings(node, caplog) == []
