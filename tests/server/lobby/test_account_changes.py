"""A change to an account reaches its connection and its seat, whatever else is under way."""

import pytest

from teahouse_protocol import pb
from tests.support.world import leaver_with_a_reward_due

PASSWORD = "correct horse"


@pytest.mark.parametrize("login_first", [True, False])
def test_a_rename_that_races_a_new_login_reaches_its_chat_and_its_password(world, login_first):
    old, listener = world.seated("bobing-1", 2)
    new = world.connect()
    racers = [
        lambda: new.post(login={"token": old.token}),
        lambda: old.post(register={"name": "Ada", "password": PASSWORD}),
    ]
    for post in racers if login_first else reversed(racers):
        post()
    world.wait()

    new.ask(say={"text": "hello"})

    assert [message.chat.name for message in listener.heard if message.HasField("chat")] == ["Ada"]
    assert listener.sees(1).name == "Ada"
    changed = new.ask(change_password={"old_password": PASSWORD, "new_password": "battery staple"})
    assert changed.HasField("done")


@pytest.mark.parametrize("claim_first", [True, False])
def test_a_reward_that_lands_while_a_seat_is_being_claimed_reaches_it_once(world, claim_first):
    leaver, end_game = leaver_with_a_reward_due(world)
    world.seated("doudizhu-3-coins", 1)
    racers = [lambda: leaver.post(sit=pb.Sit(room_id="doudizhu-3-coins")), end_game]
    for post in racers if claim_first else reversed(racers):
        post()
    world.wait()

    assert leaver.sees(leaver.seat).coins == leaver.account().coins > 1000
