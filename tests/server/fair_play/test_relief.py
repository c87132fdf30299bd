import pytest
from msgspec.structs import replace

from teahouse_protocol import pb
from teahouse_server.settings.schema import FairPlay, Mode
from tests.support.postgresql import on_both_databases
from tests.support.world import EPOCH, UNHURRIED, World, refused

UNTIL_MIDNIGHT_IN_CHINA = 86_400 - (EPOCH + 8 * 3600) % 86_400


def with_coins(world, coins, player=None):
    player = player or world.guest()
    account = player.account()
    world.admin().administer(player=account.name, grant_coins=coins - account.coins)
    return player


def refusal_at_the_door(player):
    with refused(pb.ERROR_CODE_NOT_ENOUGH_COINS) as caught:
        player.ask(sit={"room_id": "doudizhu-4-coins"})
    return caught.value


@on_both_databases
def test_a_player_short_of_every_coin_room_is_offered_relief_once_a_day(world):
    player = with_coins(world, 11)
    refusal = refusal_at_the_door(player)
    assert (refusal.needed, refusal.relief, "救济金" in refusal.message) == (18, 100, True)
    assert player.ask(claim_relief={}).account.coins == 111
    newest = player.ask(read_ledger={}).ledger.entries[0]
    assert (newest.reason, newest.coins) == (pb.Ledger.REASON_RELIEF, 100)

    with_coins(world, 0, player)
    assert refusal_at_the_door(player).relief == 0
    with refused(pb.ERROR_CODE_RELIEF_CLAIMED) as caught:
        player.ask(claim_relief={})
    assert caught.value.wait_seconds == UNTIL_MIDNIGHT_IN_CHINA
    world.epoch += UNTIL_MIDNIGHT_IN_CHINA
    assert player.ask(claim_relief={}).account.coins == 100


def test_no_relief_for_one_who_can_afford_the_cheapest_room(world):
    player = with_coins(world, 12)
    assert refusal_at_the_door(player).relief == 0
    with refused(pb.ERROR_CODE_NO_RELIEF) as caught:
        player.ask(claim_relief={})
    assert caught.value.needed == 12


def test_relief_is_claimed_away_from_the_table(world):
    player = with_coins(world, 0)
    player.ask(sit={"room_id": "doudizhu-3"})
    with refused(pb.ERROR_CODE_ALREADY_SEATED):
        player.ask(claim_relief={})


@pytest.mark.parametrize(
    ("server", "guest"),
    [
        ({"mode": Mode(local=True)}, {}),
        ({"mode": Mode(load_test=True)}, {}),
        ({"settings": replace(UNHURRIED, fair_play=FairPlay(relief_coins=0))}, {}),
        ({}, {"test": True}),
    ],
)
def test_where_no_relief_is_given(server, guest):
    world = World(**server)
    player = with_coins(world, 0, world.guest(**guest))
    assert refusal_at_the_door(player).relief == 0
    with refused(pb.ERROR_CODE_NO_RELIEF):
        player.ask(claim_relief={})
