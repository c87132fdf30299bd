"""A node does not join one that has its URL, or other rooms."""

from contextlib import ExitStack

import pytest
from msgspec.structs import replace
from twisted.internet.task import Clock

from teahouse_server.app import GAMES
from teahouse_server.lobby.deployment import Conflict
from teahouse_server.net.http import health_response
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


def test_a_second_node_with_one_url_does_not_start(start):
    first = start("a")
    with pytest.raises(Conflict, match="another node advertises ws://a/ws; give each node its own URL"):
        start("a")
    assert first.sql("SELECT id FROM nodes") == [(first.context.node.id,)]


def test_a_killed_node_whose_lease_has_not_ended_is_no_conflict(start):
    start("a", HALL, clock=Clock()).crash()
    assert start("a", replace(HALL, stake=50)).context.node.id == 2


def test_rooms_that_differ_are_named_with_their_settings_until_the_other_node_drains(start):
    first, other = (
        start("a", HALL, replace(HALL, id="attic")),
        replace(HALL, stake=50, durations=Durations(turn=5)),
    )
    with pytest.raises(Conflict) as raised:
        start("b", other)
    differences = (
        "attic: only there; hall: stake is 50 here and 1 there; durations.turn is 5 here and 30 there"
    )
    assert f"the node at ws://a/ws has other rooms ({differences})" in str(raised.value)
    first.admin().administer(draining=True)
    assert start("b", other).context.node.id


def test_a_default_written_out_is_no_conflict(start):
    rules = GAMES["doudizhu"]
    start("a", HALL)
    assert start("b", replace(HALL, clocks=dict(rules.clocks), options=dict(rules.options))).context.node.id


def test_a_node_that_was_replaced_while_it_was_cut_off_stays_out_and_is_not_ready(start, caplog):
    old = start("a", HALL, clock=Clock())
    old.sql("DELETE FROM nodes")
    new = start("b", replace(HALL, stake=50))
    for _ in range(40):
        old.wait(0.1), new.wait(0.1)
    assert old.context.node.lease is None
    assert b"503" in health_response(b"GET /readyz ", old.context.node).head
    assert caplog.text.count("This node stays out of the cluster") == 1
    new.sql("DELETE FROM nodes")
    old.wait(3)
    assert (old.context.node.lease is not None, old.context.node.conflict) == (True, "")
