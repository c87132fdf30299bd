"""A proxy that the settings do not name is noticed, and costs honest players nothing."""

import pytest

from teahouse_protocol import pb
from tests.support.real.commands import with_settings
from tests.support.real.processes import server_command
from tests.support.real.raw import Raw


@pytest.mark.parametrize(
    ("forwarded", "for_nothing"), [("203.0.113.{}", False), ("unknown", False), ("203.0.113.1", True)]
)
def test_only_those_who_share_an_address_share_its_limit(tmp_path, forwarded, for_nothing):
    with with_settings(tmp_path, "fair_play.daily_gain = 1") as server:
        gainer, *others = (
            Raw(server, additional_headers={"X-Forwarded-For": forwarded.format(n)}) for n in range(5)
        )

        def sit_with(company):
            gainer.ask(sit={"room_id": "doudizhu-3", "alone": True})
            for player in company:
                player.ask(sit={"table_id": gainer.table.table_id})
            for player in (gainer, *company):
                player.ask(ready={})
            gainer.ask(get_account={})
            return gainer.table.status.for_nothing

        assert not sit_with(others[:2])
        others[0].until(lambda table: table.HasField("game"))
        others[0].ask(leave={"accept": others[0].ask(leave={}).quote})
        gainer.ask(leave={})
        assert sit_with(others[2:]) == for_nothing
        server_command("admin", "grant", gainer.welcome.account.name, "--database", server.database)
        assert pb.Health.PROBLEM_HIDDEN_ADDRESSES in gainer.ask(get_health={}).health.problems
        assert server.log.read_text().count('set trusted_proxies = ["127.0.0.1"]') == 1
