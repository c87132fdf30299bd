"""One node runs the whole party, and another takes it over whole."""

from teahouse_protocol import pb
from teahouse_server.cluster import failover
from tests.support.evening import PLAYING, WAITING, Evening
from tests.support.nodes import A_SYNC, at, owner, sent_to


def test_other_nodes_name_the_party_and_send_its_guests_on(nodes):
    a, b, _ = nodes
    Evening(a)

    assert b.connect().ask(get_party={}).party.setup.name == "中秋"
    assert sent_to(b.guest(), join_party={}) == a.url
    assert sent_to(b.connect(), get_party={"detail": pb.GetParty.DETAIL_SCREEN}) == a.url
    assert sent_to(b.admin(), administer={"key": "k", "party": {"begin": 0}}) == a.url


def test_the_party_goes_on_at_one_other_node_when_its_own_dies(nodes, monkeypatch):
    monkeypatch.setattr(failover, "ADOPTIONS_PER_SYNC", 1)
    a = nodes[0]
    evening = Evening(a, tables=3)
    tables = [evening.table(number, f"A{number}", f"B{number}") for number in (1, 2, 3)]
    evening.act(begin=1)
    evening.act(pause=2)
    a.freeze_past_its_lease()
    a.wait(4 * A_SYNC)

    (successor,) = {owner(nodes, guests[0].table.table_id) for guests in tables}
    evening.world, evening.organiser = successor, at(successor, evening.organiser)
    assert evening.statuses() == [PLAYING, WAITING, WAITING]
    assert [table.paused for table in evening.look().tables] == [False, True, False]
    assert at(successor, tables[0][0]).table.view == tables[0][0].table.view
    assert evening.guest().table.room.id == "party--2"
