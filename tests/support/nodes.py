"""Real servers on one real PostgreSQL, joined in memory on one fake clock."""

from contextlib import contextmanager

import pytest
from msgspec.structs import replace

from teahouse_protocol import pb
from teahouse_server.cluster import broadcasts
from tests.support.world import UNHURRIED, World

A_SYNC = 0.3


class Node(World):
    def __init__(self, name, url, engine, clock):
        settings = replace(UNHURRIED, database=url, advertise=f"ws://{name}/ws")
        self.url = settings.advertise
        super().__init__(seed=name, settings=settings, engine=engine, clock=clock)
        self.frozen = False
        store = self.context.store
        schedule = store._schedule
        store._schedule = lambda: self.frozen or schedule()

    def freeze_past_its_lease(self):
        self.sql("UPDATE nodes SET steady_since = 0")
        self.frozen = True
        self.wait()
        self.sql("UPDATE nodes SET lease_ends = 0 WHERE url = :url", url=self.url)

    def thaw(self):
        self.frozen = False
        self.context.store._schedule()


def at(node, player):
    player.world = node
    return player.again()


def sent_to(client, **request):
    sent = client.post(**request)
    client.world.wait(0.05)
    error = client.replies[sent].error
    assert (error.code, client.close_code) == (pb.ERROR_CODE_REDIRECT, pb.CLOSE_CODE_REDIRECT)
    return error.url


def owner(nodes, table_id):
    (node,) = (node for node in nodes if table_id in node.context.tables.runners and not node.frozen)
    return node


@contextmanager
def delayed(node):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(broadcasts, "receive", lambda *_: [])
        yield
    node.wait(2 * A_SYNC)
