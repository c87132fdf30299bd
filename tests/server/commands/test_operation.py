"""TLS, metrics, logs, backups and password resets, on a real server."""

import json
import ssl
import time

import pytest
from websockets.exceptions import ConnectionClosed

from teahouse_protocol import pb
from teahouse_server.runtime.upkeep import LAG_EVERY_S
from tests.support.real.commands import with_settings
from tests.support.real.processes import Server, server_command, wait_for
from tests.support.real.raw import Raw, dealt, on_turn
from tests.support.real.tls import issue_certificate, metrics_port, scrape
from tests.support.world import refused


@pytest.mark.slow
def test_tls_with_a_certificate_that_is_renewed_while_running(tmp_path):
    old = issue_certificate(tmp_path)
    with with_settings(tmp_path, '[[listeners]]\ncertificate = "chain.pem"\nkey = "key.pem"') as server:
        url = server.url.replace("ws:", "wss:")
        first = Raw(server, url=url, ssl=old)
        new = issue_certificate(tmp_path)
        Raw(server, url=url, ssl=new)
        with pytest.raises(ssl.SSLCertVerificationError):
            Raw(server, url=url, ssl=old)
        (tmp_path / "key.pem").write_text("half written")
        Raw(server, url=url, ssl=new)
        assert first.ask(get_account={}).account.id == 1
        wait_for(lambda: "Keeping the old certificate" in server.log.read_text())
        assert "Traceback" not in server.log.read_text()
        assert "ERROR" not in server.log.read_text()
    checked = server_command("check-config", tmp_path / "t.toml")
    assert (checked.returncode, "key.pem is not the certificate's PEM private key" in checked.stderr) == (
        1,
        True,
    )


def test_metrics_count_and_even_a_debug_log_holds_no_secret(tmp_path):
    settings = '[metrics]\nenabled = true\nport = 0\n[log]\nformat = "json"\nlevel = "debug"'
    with with_settings(tmp_path, settings) as server:
        port = metrics_port(server)
        players = dealt(server)
        mover = on_turn(players)
        mover.ask(register={"password": "very secret words"})
        mover.ask(make_move=mover.next_move())
        mover = mover.again()
        with refused(pb.ERROR_CODE_ALREADY_SEATED):
            mover.ask(sit={"room_id": "doudizhu-3"})
        mover.ask(leave={"accept": {"points": 2}})
        time.sleep(2 * LAG_EVERY_S)  # so that the lag has been measured
        seen = scrape(port)
        assert server.stop() == 0
    for name in (
        "moves_total",
        "games_total",
        "escapes_total",
        "resumes_total",
        "tables",
        "move_latency_seconds_count",
    ):
        assert seen[name,] == 1
    assert (seen["refusals_total", "ALREADY_SEATED"], seen["players_online",]) == (1, 3)
    assert (seen["refusals_total", "RATE_LIMITED"], seen["closes_total", "SERVER_FULL"]) == (0, 0)
    assert seen["commit_seconds_count",] > 5 and seen["reactor_lag_seconds_count",] > 0
    log = server.log.read_text()
    assert [json.loads(line)["message"] for line in log.splitlines()][-1] == "Stopped"
    for secret in ("very secret", mover.token, mover.table.last_result.seed.hex()):
        assert secret not in log


@pytest.mark.slow
def test_restoring_a_backup_taken_during_a_game_voids_it(tmp_path):
    backup = tmp_path / "backup.db"
    with Server(tmp_path) as server:
        players = dealt(server)
        assert server_command("backup", backup, "--database", server.database).returncode == 0
        players[0].ask(leave={"accept": {"points": 2}})
        refusal = server_command("restore", backup, "--database", server.database)
        assert "another Teahouse server is running" in refusal.stderr
        server.kill()
        assert server_command("restore", backup, "--database", server.database).returncode == 0
        server.start()
        (result,) = players[1].again().welcome.missed
        assert (result.game.id, result.ending) == (players[1].table.game.id, pb.ENDING_VOID)
        assert "1 results" in server.audit().stdout
    assert "1 results" in server_command("audit", "--database", f"{server.database}.replaced-1").stdout
    assert backup.stat().st_mode & 0o077 == 0


@pytest.mark.slow
def test_a_password_is_reset_on_the_command_line(tmp_path):
    with Server(tmp_path) as server:
        player = Raw(server)
        name = player.welcome.account.name
        password = server_command("reset-password", name, "--database", server.database).stdout.split()[-1]
        with refused(pb.ERROR_CODE_BAD_TOKEN):
            player.again()
        with pytest.raises(ConnectionClosed) as closed:
            player.socket.recv(timeout=10)
        assert closed.value.rcvd.code == pb.CLOSE_CODE_LOGIN_REVOKED
        player = Raw(server)
        player.ask(logout={})
        assert player.ask(login={"password": {"name": name, "password": password}}).welcome.account.id == 1
