"""What an admin does at one node holds at every other."""

from teahouse_protocol import pb
from teahouse_server.app import upkeep_of
from teahouse_server.settings.schema import Retention
from tests.support.moderating import COIN_ROOM, balances, escape_from, name, restrictions, reverse, told
from tests.support.nodes import A_SYNC, delayed


def test_a_report_leads_to_a_ban_a_mute_and_a_reversal_from_another_node(nodes):
    a, b, c = nodes
    (loser, winner, other), admin, idle = escape_from(a, stay=True), b.admin(), c.guest("Mei")
    other.ask(leave={})
    loser.ask(sit={"room_id": COIN_ROOM})
    winner.ask(say={"text": "thanks"})
    loser.ask(report_player={"key": "k", "player": name(winner), "text": "cheats"})
    (report,) = admin.ask(list_reports={}).report_list.reports
    assert [line.text for line in report.chat] == ["thanks"]
    admin.administer(ban_seconds=600, player=name(winner), reason="cheating")
    admin.administer(mute_seconds=60, player="Mei", reason="spam")
    admin.administer(adjust_points=7, player="Mei")
    b.wait(A_SYNC)
    assert restrictions(winner) == [pb.Restricted(ban={"seconds": 600, "reason": "cheating"})]
    assert winner.close_code == pb.CLOSE_CODE_BANNED
    assert restrictions(idle) == [pb.Restricted(mute={"seconds": 60, "reason": "spam"})]
    assert told(idle) == [idle.account()]
    assert reverse(admin, winner).games == 1
    b.wait(A_SYNC)
    seat = loser.sees(loser.seat)
    assert [(seat.points, seat.coins), *balances(loser, other)] == [(0, 1000)] * 3
    assert (told(loser), told(other)) == ([loser.account()], [other.account()])


def test_a_late_notice_tells_a_player_nothing_that_is_out_of_date(nodes):
    a, b, _ = nodes
    player, far, near = a.guest("Lin"), b.admin(), a.admin()
    with delayed(a):
        for admin, reason in ((far, "first"), (near, "second")):
            admin.administer(mute_seconds=60, player="Lin", reason=reason)
            admin.administer(adjust_points=1, player="Lin")
    assert [each.mute.reason for each in restrictions(player)] == ["second"]
    assert [each.points for each in told(player)] == [2, 2]


def test_a_password_reset_closes_the_connection_at_another_node(nodes):
    a, b, _ = nodes
    upkeep_of(a.context, Retention()).start()
    thief = a.guest("Ada")
    b.admin().ask(reset_password={"player": "Ada"})
    a.wait(2)
    assert thief.close_code == pb.CLOSE_CODE_LOGIN_REVOKED
