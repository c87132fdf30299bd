"""Looking at another node's table."""

from teahouse_protocol import pb
from teahouse_server.cluster import table_replicas
from tests.support.world import begun, refused, step

LOOK = {"look": {"place": {"room_id": "bobing-1"}}}


def test_a_long_journal_is_replayed_once_and_in_parts_however_many_look(nodes, monkeypatch):
    a, b, _ = nodes
    players = begun(a)
    for on in (True, False) * 15:
        players[1].post(set_trustee={"on": on})
    lookers, parts, replay = [b.guest() for _ in range(12)], [], table_replicas.replay
    monkeypatch.setattr(table_replicas, "ENTRIES_PER_COMMIT", 10)
    monkeypatch.setattr(
        table_replicas, "replay", lambda table, part: parts.append(len(part)) or replay(table, part)
    )

    asked = [(looker, looker.post(**LOOK)) for looker in lookers]
    b.wait(0.2)

    assert {looker.replies[each].table.seq for looker, each in asked} == {players[0].table.seq}
    assert (sum(parts), max(parts)) == (players[0].table.seq, 10)


def test_a_kept_copy_follows_moves_games_and_the_closing(nodes):
    a, b, _ = nodes
    players, looker, admin = begun(a), b.guest(), a.admin()
    for change in (
        lambda: step(players),
        lambda: admin.administer("bobing-1", stop=True),
        lambda: players[0].ask(begin={}),
        lambda: step(players),
    ):
        change()
        seen, own = looker.ask(**LOOK).table, players[0].table
        assert (seen.seq, seen.view, seen.last_result) == (own.seq, own.view, own.last_result)
    admin.administer("bobing-1", stop=True)
    for player in players:
        player.ask(leave={})
    with refused(pb.ERROR_CODE_NO_SUCH_TABLE):
        looker.ask(**LOOK)


def test_an_admins_act_does_not_change_the_copy_that_others_see(nodes):
    a, b, _ = nodes
    players, looker, admin = begun(a), b.guest(), b.admin()
    looker.ask(**LOOK)
    a.frozen = True
    admin.post(administer={"key": "k", "place": {"room_id": "bobing-1"}, "skip": {}})
    b.wait(0.2)
    assert looker.ask(**LOOK).table.view == players[0].table.view
