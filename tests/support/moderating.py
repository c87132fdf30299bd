"""Admins' acts, and what comes of them."""

from tests.support.world import EPOCH, in_play

COIN_ROOM = "doudizhu-3-coins"


def name(client):
    return client.welcome.account.name


def balances(*clients):
    return [(account.points, account.coins) for account in (client.account() for client in clients)]


def escape_from(world, *, stay=False):
    """The loser of a coin game, and its two winners."""
    loser, *winners = in_play(world, COIN_ROOM)
    loser.escape()
    for winner in () if stay else winners:
        winner.ask(leave={})
    return loser, *winners


def reverse(admin, player, since=EPOCH, **act):
    return admin.administer(reverse_since=since, player=name(player), **act).reversal


def told(client):
    return [each.account for each in client.heard if each.HasField("account")]


def restrictions(client):
    return [each.restricted for each in client.heard if each.HasField("restricted")]
