"""A crowd that asks about a large party does not hold up play. Work is counted here, not timed."""

from itertools import pairwise

from teahouse_protocol import pb
from teahouse_server.settings.schema import Settings
from tests.support.evening import Evening
from tests.support.world import World


def test_a_crowd_of_big_screens_is_answered_a_few_at_a_time():
    world = World(settings=Settings())
    Evening(world, tables=20).look()
    screens = [world.connect(f"address {each}") for each in range(50)]
    world.wait(4)
    asked = [(each, each.post(get_party={"detail": pb.GetParty.DETAIL_SCREEN})) for each in screens]

    answered = [0]
    while answered[-1] < len(asked) and len(answered) < 500:
        world.wait(0.005)
        answered.append(sum(request in each.replies for each, request in asked))

    assert all(each.replies[request].HasField("party") for each, request in asked)
    assert max(after - before for before, after in pairwise(answered)) <= 3
