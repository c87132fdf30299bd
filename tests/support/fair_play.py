"""Players at chosen addresses, and quick ways for them to pass points to one another."""

from msgspec.structs import replace

from teahouse_protocol import pb
from teahouse_server.settings.schema import FairPlay
from tests.support.world import UNHURRIED, World

HOME, PHONE, CAFE = "203.0.113.1", "203.0.113.2", "203.0.113.3"


def world_with(engine=None, **figures):
    return World(settings=replace(UNHURRIED, fair_play=FairPlay(**figures)), engine=engine)


def guest_at(world, address, **guest):
    client = world.connect(address)
    client.log_in(guest=pb.Login.Guest(**guest))
    return client


def moved(player, address):
    client = player.world.connect(address)
    client.log_in(token=player.token)
    client.token = player.token
    return client


def gather(players, room="doudizhu-3"):
    players[0].ask(sit=pb.Sit(room_id=room, alone=True))
    for player in players[1:]:
        player.ask(sit=pb.Sit(table_id=players[0].table.table_id))
    players[0].world.wait()  # the status follows the last seat by a commit
    return players


def get_ready(players):
    for player in players:
        player.ask(ready=pb.Ready())
    assert players[0].table.HasField("game")


def part(players):
    for player in players:
        if player.seat:
            assert player.ask(leave=pb.Leave()).HasField("done")


def escape_from(players, room="doudizhu-3"):
    """The last of them escapes before there is a landlord, and so pays each of the others one stake."""
    get_ready(gather(players, room))
    players[-1].escape()
    part(players)
    return players[0].table.last_result


def is_for_nothing(players, room="doudizhu-3"):
    status = gather(players, room)[0].table.status.for_nothing
    part(players)
    return status


def next_day(world):
    calendar = world.context.calendar
    world.epoch = calendar.start(calendar.day(world.epoch) + 1)
