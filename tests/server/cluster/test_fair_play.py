"""Fair play is counted over all of a cluster's nodes."""

from teahouse_protocol import pb
from tests.support.fair_play import HOME, PHONE, escape_from, guest_at, is_for_nothing, moved
from tests.support.world import refused


def test_gains_and_escapes_at_one_node_count_at_another(nodes):
    first, second, _ = nodes
    gainer, other, feeder = (guest_at(first, each) for each in (PHONE, HOME, HOME))
    for _ in range(3):
        escape_from([gainer, other, feeder], "doudizhu-3-stake10")
    first.sql("UPDATE daily_gains SET points = points * 10")  # as after thirty
    gainer.world = feeder.world = second
    assert is_for_nothing([moved(gainer, PHONE), guest_at(second, HOME)])
    with refused(pb.ERROR_CODE_ESCAPED_TOO_OFTEN):
        moved(feeder, HOME).ask(sit=pb.Sit(room_id="doudizhu-3", alone=True))
