"""A crowd that asks about a large party does not hold up play. Work is counted here, not timed."""

from itertools import pairwise

from teahouse_protocol import pb
from teahouse_server.settings.schema import Settings
from tests.support.evening import Evening
from tests.support.world import ROLL, World, on_turn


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


def test_a_roll_does_not_wait_behind_its_phones_request_for_the_party():
    world = World(settings=Settings())
    evening = Evening(world)
    guests = evening.table(1, "A", "B")
    evening.act(begin=1)
    roller = on_turn(guests)
    world.context.queue.spend(5000)  # as when every phone comes back at once

    look, roll = (
        roller.post(follow_party={"detail": "DETAIL_GUEST"}),
        roller.post(make_move=roller.answer(ROLL)),
    )
    world.wait()

    assert (look in roller.replies, roller.replies[roll].HasField("move_accepted")) == (False, True)
