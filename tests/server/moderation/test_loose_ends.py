"""What neither deleting an account nor staying seated gets anyone out of."""

from teahouse_protocol import pb
from tests.support.dump import erase
from tests.support.moderating import balances, escape_from, name, reverse
from tests.support.postgresql import on_both_databases


@on_both_databases
def test_an_open_report_outlasts_the_reported_account_without_its_name(world):
    admin, (reporter, rude) = world.admin(), world.seated("bobing-1", 2)
    rude.ask(say={"text": f"I am {name(rude)}, and you are a fool"})
    reporter.ask(report_player={"key": "k", "player": name(rude), "text": f"{name(rude)} insults me"})
    rude.ask(leave={})
    rude.post(delete_account={"name": name(rude)})
    erase(world)

    [report], erased = admin.ask(list_reports={}).report_list.reports, f"#{rude.id}"
    assert (report.player, report.text) == (erased, f"{erased} insults me")
    assert [line.text for line in report.chat] == [f"I am {erased}, and you are a fool"]
    for text in ("#", erased):
        found = admin.ask(find_accounts={"text": text}).account_list.accounts
        assert [each.account.id for each in found] == [rude.id]
    admin.administer(close_report=report.id)
    assert not admin.ask(list_reports={"closed": True}).report_list.reports[0].chat


@on_both_databases
def test_a_reversed_game_is_marked_and_a_seated_winner_pays_back_on_standing_up(world):
    admin, (loser, winner, _) = world.admin(), escape_from(world, stay=True)
    [(_, won)] = balances(winner)
    reverse(admin, loser)
    assert [each.reversed for each in loser.ask(list_results={"game": "doudizhu"}).result_list.entries] == [
        True
    ]
    assert balances(loser, winner) == [(0, 1000), (0, won)] != [(0, 1000)] * 2

    world.restart()
    winner = winner.again()
    winner.ask(leave={})

    assert balances(winner) == [(0, 1000)]
    latest = winner.ask(read_ledger={}).ledger.entries[0]
    assert (latest.reason, latest.coins, world.audit()) == (pb.Ledger.REASON_REVERSAL, 1000 - won, [])
