import sqlite3
import subprocess
from contextlib import closing

import pytest

from teahouse_protocol import pb
from tests.support.real.processes import SERVER, Server, server_command
from tests.support.real.raw import Raw
from tests.support.world import refused


@pytest.mark.slow
def test_a_second_server_is_refused_the_port_and_the_database_but_audit_is_not(tmp_path):
    with Server(tmp_path) as server:
        Raw(server)
        same_port = server_command("serve", "--port", server.port, "--database", tmp_path / "other.db")
        same_file = server_command("serve", "--port", 0, "--database", server.database)
        audit = server.audit()
    assert (same_port.returncode, same_file.returncode, audit.returncode) == (1, 1, 0)
    assert same_port.stderr.splitlines()[-1].startswith(
        f"teahouse-server: cannot listen on {server.address}: Address already in use"
    )
    assert (
        same_file.stderr.splitlines()[-1]
        == f"teahouse-server: another Teahouse server is running on {server.database}"
    )
    assert audit.stdout == "Audit passed: 1 accounts, 0 results, 2 ledger entries.\n"

    with closing(sqlite3.connect(server.database)) as connection, connection:
        connection.execute("UPDATE accounts SET coins = 1001")
    audit = server.audit()
    assert audit.returncode == 1
    assert "account 1: it holds 1001 coins, but its ledger entries sum to 1000" in audit.stderr


def test_judge_gives_one_verdict_for_each_line():
    cases = "\ufeff333+44\r\n34567\n\n小王小王 over 22\n" + "3" * 5000 + "\n王"
    judged = server_command("judge", "doudizhu", stdin=cases)
    verdicts = [line.split("\t")[0] for line in judged.stdout.splitlines()]
    assert verdicts == ["triple_pair", "illegal", "unreadable", "beats", "unreadable", "unreadable"]
    assert judged.returncode == 0


def test_judge_reads_utf_8_and_goes_on_after_a_line_that_is_not():
    cases = "小王\n".encode("gbk") + "小王\n".encode()
    judged = subprocess.run([*SERVER, "judge", "doudizhu"], input=cases, capture_output=True, timeout=60)
    assert [line.split(b"\t")[0] for line in judged.stdout.splitlines()] == [b"unreadable", b"single"]


@pytest.mark.slow
def test_after_restore_needs_a_database_that_no_server_is_using(tmp_path):
    missing = server_command("after-restore", "--database", tmp_path / "none.db")
    assert missing.stderr == f"teahouse-server: there is no database at {tmp_path / 'none.db'}\n"
    with Server(tmp_path) as server:
        in_use = server_command("after-restore", "--database", server.database)
    assert in_use.stderr == f"teahouse-server: another Teahouse server is running on {server.database}\n"
    done = server_command("after-restore", "--database", server.database)
    assert done.stdout == "Closed 0 tables and voided 0 games. The server may be started.\n"
    assert (missing.returncode, in_use.returncode, done.returncode) == (1, 1, 0)


@pytest.mark.slow
def test_the_first_player_of_a_closed_server_is_invited_from_the_command_line(tmp_path):
    (settings := tmp_path / "settings.toml").write_text('[accounts]\naccess = "invited"')
    with Server(tmp_path, "--config", settings) as server:

        def invite(*flags):
            return server_command("invite", "--database", server.database, *flags)

        code = invite("--uses", 2).stdout.split()[-1]
        assert Raw(server, guest={"invitation": code}).welcome.account.id == 1
        assert invite("--withdraw-all").returncode == 0
        with refused(pb.ERROR_CODE_INVITATION_NEEDED):
            Raw(server, guest={"invitation": code})
        assert "up to 365 days" in invite("--days", 366).stderr
