from teahouse_server.runtime.clock import MonotonicClock
from tests.support.real.wire import PING, PONG, Wire, add_factory


def test_a_silent_link_is_pinged_and_found_dead_within_25_seconds(world):
    wire = Wire(add_factory(world)).logged_in()
    world.wait(15)
    assert wire.frames()[0] == (PING, b"")
    assert wire.connected
    world.wait(10)
    assert not wire.connected


def test_a_link_that_answers_pings_lives(world):
    wire = Wire(add_factory(world)).logged_in()
    for _ in range(20):
        world.wait(5)
        if wire.frames():
            wire.put(PONG)
    assert wire.connected


def test_the_servers_own_stalls_cost_nobody_time():
    readings = iter([100.0, 100.5, 160.5, 161.0])
    time = MonotonicClock(lambda: next(readings))
    assert [time.seconds() for _ in range(3)] == [0.5, 0.5, 1.0]
