from contextlib import ExitStack

import pytest
from twisted.internet.task import Clock

from teahouse_server.storage import database
from tests.support.nodes import Node


@pytest.fixture
def nodes(shared_url):
    with ExitStack() as stack:
        clock = Clock()
        nodes = [
            Node(name, shared_url, stack.enter_context(database.for_server(shared_url)), clock)
            for name in "abc"
        ]
        yield nodes
        assert nodes[0].audit() == []
        assert [node.context.counters.faults for node in nodes] == [0, 0, 0]
        for node in nodes:
            node.context.store.close()
