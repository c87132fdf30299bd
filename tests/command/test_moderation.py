"""Reports, corrections, invitations and deletion, through the `teahouse` command on a real server."""

import asyncio
import json
import re
import sys
from functools import partial

import pexpect
import pytest

from teahouse_client import Closed, connect, events, pb
from tests.support.real.commands import PASSWORD, with_settings
from tests.support.real.processes import server_command
from tests.support.real.ptys import Pty

pytestmark = pytest.mark.slow


def make_admin(server, run):
    run("register", "--name", "Wu", stdin=PASSWORD)
    assert server_command("admin", "grant", "Wu", "--database", server.database).returncode == 0


async def put_right(url, run, folder):
    async def admin(line, status=0):
        outcome, said = await asyncio.to_thread(run, "admin", *line.split())
        assert outcome == status, said
        return said

    async with await connect(url) as lin, await connect(url) as other, await connect(url) as mei:
        heard = []
        other.listen(heard.append)
        for client, name in ((lin, "Lin"), (other, "Lin 3D"), (mei, "Mei")):
            await client.log_in_as_guest(name)
            await client.sit("doudizhu-3")
            await client.ready()
        await mei.until(lambda: mei.table.HasField("game"))
        await other.say("You are slow")
        await mei.report("Lin 3D", "Rude")
        await mei.leave(await mei.leave())
        assert re.search(
            r"(?s)#1 .* Mei reports Lin 3D\n\| Rude\n.*Lin 3D: You are slow", await admin("reports")
        )
        await admin("close 1 warned")
        assert re.search("Closed by Wu, .* warned", await admin("reports closed"))
        assert re.search(r"\nMei +1 +1 +\+\d", await admin("inspect Lin"))
        assert "Biggest winners: Lin" in await admin("figures")
        assert "Games: 1. Points: -" in await admin("reverse Lin 1h fed")
        assert re.search(r"game \S+ undone: fed", await admin("ledger Lin"))
        await admin("adjust Lin 3D 25 a gift")
        await other.until(lambda: other.account.points == 25)

        assert """ban '"Lin"' 3D  |  ban '"Lin 3D"'""" in await admin("ban Lin 3D", status=1)
        assert "(nothing yet)" in await admin("bans")
        await admin("mute Lin 3D 2h rude")
        assert re.search(r"Lin 3D +guest.*\n  Muted for .* Reason: rude", await admin("mutes"))
        await other.until(lambda: any(isinstance(each, events.Restricted) for each in heard))

        await admin(f"data Mei {folder / 'mei.json'}")
        assert json.loads((folder / "mei.json").read_text())["reports"][0]["text"] == "Rude"
        await admin("erase Mei yes")
        with pytest.raises(Closed, match="has been deleted") as closed:
            await mei.until(lambda: False)
        assert closed.value.code == pb.CLOSE_CODE_DELETED
        assert f"(deleted player {mei.account.id})" in await admin("inspect Lin")


def test_an_admin_puts_things_right(tmp_path, teahouse):
    with with_settings(tmp_path, "") as server:
        run = partial(teahouse, server.url)
        make_admin(server, run)
        asyncio.run(asyncio.wait_for(put_right(server.url, run, tmp_path), 60))
        assert server.audit().returncode == 0


def test_a_player_is_invited_downloads_and_deletes(tmp_path, teahouse):
    with with_settings(tmp_path, "") as server:
        run = partial(teahouse, server.url)
        make_admin(server, run)
        server.stop()
        (tmp_path / "t.toml").write_text('[accounts]\naccess = "invited"')
        server.start()
        link = run("admin", "invite")[1].split()[-1]

        def mei(*args, stdin=""):
            return run(*args, "--profile", "mei", stdin=stdin)

        register = partial(mei, "register", "--name", "小梅", stdin=PASSWORD)
        assert "--invitation CODE" in register()[1]
        assert "unknown, used up or expired" in register("--invitation", "WRONG")[1]
        assert register("--invitation", link)[0] == 0
        assert "is for players with fewer than" in mei("relief")[1]
        assert mei("report", "Wu", "is", "slow") == (0, "Reported Wu to the admins.")
        file = tmp_path / "mei.json"
        assert mei("download", file)[0] == 0
        assert json.loads(file.read_text(encoding="utf-8"))["details"]["account"]["name"] == "小梅"
        assert "exists already" in mei("download", file)[1]
        assert "nothing was deleted" in mei("delete-account", stdin=f"yes\n{PASSWORD}")[1]
        assert mei("delete-account", stdin="小梅\nnot the password\n")[0] == 1
        assert mei("delete-account", stdin=f"小梅\n{PASSWORD}")[0] == 0
        assert mei("relief") == (1, "teahouse: nobody is logged in to this server in profile mei")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_a_registered_only_server_asks_for_a_password_and_then_seats(tmp_path):
    with with_settings(tmp_path, '[accounts]\naccess = "registered"') as server:
        player = Pty(tmp_path, ["play", "--name", "Mei", "--server", server.address], "utf-8", {})
        try:
            player.expect("^Choose a password:")
            player.type("").expect("Type register")
            player.type("join").expect("^Choose a password:")
            player.type("jasmine tea").expect("^The same again:")
            player.type("jasmine tea").expect("Waiting for 2 more")
            player.type("leave").expect("Teahouse lobby")
            player.type("delete-account").expect("^Type the account's name")
            player.type("Mei").expect("^Password:")
            player.type("jasmine tea").child.expect(pexpect.EOF)
            assert player.child.wait() == 0
        finally:
            player.child.close(force=True)
    assert list(tmp_path.glob("players/*/profile-*.json")) == []


def test_an_admin_gets_a_link_for_a_forgotten_password(tmp_path, teahouse):
    async def use(url, code):
        async with await connect(url) as client:
            return (await client.log_in_with_code(code, "a new password")).account.name

    with with_settings(tmp_path, "") as server:
        run = partial(teahouse, server.url)
        make_admin(server, run)
        run("register", "--name", "Lin 3D", "--profile", "lin", stdin=PASSWORD)
        _, said = run("admin", "reset", "Lin 3D")
        assert asyncio.run(use(server.url, re.search(r"/#/login/(\w+)/password$", said)[1])) == "Lin 3D"
        assert run("login", "--name", "Lin 3D", "--profile", "lin", stdin="a new password\n")[0] == 0


@pytest.mark.parametrize("asked", [(), ("1-1",)], ids=str)
def test_a_damaged_profile_does_not_stop_another_players_verify(tmp_path, teahouse, asked):
    with with_settings(tmp_path, "durations = { bot_pause = 0.05, trustee_pause = 0.05 }") as server:
        run = partial(teahouse, server.url)
        run("register", "--name", "Wu", stdin=PASSWORD)
        assert run("play", "classic", "--name", "Lin", "--bots", "--auto", "--fast", "--games", "1")[0] == 0
        (default,) = (tmp_path / "home").rglob("profile-default.json")
        default.write_text("{")
        status, said = run("verify", *asked)
        assert status == 0, said
