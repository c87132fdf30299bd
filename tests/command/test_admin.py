"""Admin commands, passwords, TLS and limits, as the `teahouse` command meets them on a real server."""

import asyncio
import re
from functools import partial

import pytest
import trustme

from teahouse_client import Backoff, BadCertificate, Closed, Refusal, connect, events, pb
from teahouse_load.limits import LIFT_LIMITS
from tests.support.real.commands import PASSWORD, loading, with_settings
from tests.support.real.processes import Server, server_command
from tests.support.real.terminals import Terminal

QUICK = Backoff(first_s=0.01, longest_s=0.1)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("admin")) as server:
        yield server


async def refusal_of(request):
    with pytest.raises(Refusal) as raised:
        await request
    return raised.value.code


async def moderate(url, admin):
    async def did(*words):
        status, said = await asyncio.to_thread(admin, *words)
        assert status == 0, said
        return said

    name, heard = "Mei 2d", []
    async with await connect(url) as mei:
        await mei.log_in_as_guest(name)
        mei.listen(heard.append)
        table = await mei.sit("doudizhu-3")
        await mei.fill_with_bots()
        await mei.ready()
        await mei.until(lambda: mei.table.HasField("game"))
        assert await did("mute", name, "10m") == "Muted Mei 2d for 10m."
        assert await refusal_of(mei.say("Hello")) == pb.ERROR_CODE_MUTED
        who = await did("who")
        assert re.search(rf"Mei 2d +127.0.0.1 +#{table.table_id} doudizhu-3 +muted\n", who)
        assert who.endswith("Online: 2. Games in progress: 1.")
        await did("unmute", name)
        await mei.post("Hello")
        await did("unpost", 1)
        assert not (await mei.board()).posts
        await did("repost", 1)
        assert len((await mei.board()).posts) == 1
        await did("void", table.table_id)
        await mei.until(lambda: mei.last_result.ending == pb.ENDING_VOID)
        if mei.table:
            await mei.leave()
        await did("grant", name, 70)
        await did("grant", name, -20)
        assert (await mei.get_account()).coins == 1050
        await did("announce", "Tea", "at", "five")
        await did("drain")
        assert await refusal_of(mei.sit("doudizhu-3")) == pb.ERROR_CODE_DRAINING
        assert mei.status.draining
        assert events.Announced(pb.Announcement(admin="Wu", text="Tea at five")) in heard
        await did("undrain")
        assert await did("pause", "bobing-1") == "Play is paused in bobing-1."
        await did("kick", name)
        with pytest.raises(Closed, match="an admin disconnected you"):
            await mei.until(lambda: False)
    assert await did("ban", name) == "Banned Mei 2d for good."
    async with await connect(url) as again:
        assert await refusal_of(again.log_in_with_token(mei.token)) == pb.ERROR_CODE_BANNED
        await did("unban", name)
        await again.log_in_with_token(mei.token)


@pytest.mark.slow
def test_every_admin_command_acts_and_a_refusal_fails(server, teahouse, tmp_path):
    admin = partial(teahouse, server.url, "admin")
    nobody = "teahouse: nobody is logged in to this server in profile default: use `teahouse login` first"
    assert admin("who") == (1, nobody)
    teahouse(server.url, "register", "--name", "Wu", stdin=PASSWORD)
    status, said = admin("drain")
    assert (status, "admin" in said) == (1, True)
    assert server_command("admin", "grant", "Wu", "--database", server.database).returncode == 0
    asyncio.run(asyncio.wait_for(moderate(server.url, admin), 60))
    for words, cause in [
        ("ban Mei 0m", "'0m' is no length of time"),
        ("mute Mei 1.5h", "'1.5h' is no length of time"),
        ("grant Mei 99999999999", "Type grant NAME COINS"),
        ("drain off", "with nothing after it"),
        ("kick", "Type kick and the player's name"),
        ("dance", "'dance' is no admin command"),
    ]:
        status, said = admin(*words.split())
        assert (status, cause in said) == (1, True), said

    admin("drain")
    terminal = Terminal(tmp_path / "home", ["play", "--lobby", "--server", server.url], {})
    shown, _ = terminal.process.communicate("announce Hello\nundrain\nwho\nquit\n")
    terminal._watchdog.cancel()
    assert re.search(r"(?s)about to stop.*Announcement from Wu: Hello.*seating players.*Online: 1", shown)


def test_a_new_password_and_logging_out_everywhere_revoke_other_machines(server, teahouse):
    run, new = partial(teahouse, server.url), "oolong leaves\n"
    log_in_elsewhere = partial(run, "login", "--name", "Lin", "--profile", "b")
    expired = (1, "teahouse: Lin's login has expired, so nothing was done: use `teahouse login` first")
    run("register", "--name", "Lin", stdin=PASSWORD)
    log_in_elsewhere(stdin=PASSWORD)
    assert run("password", stdin=new + new)[0] == 1
    assert run("password", stdin=PASSWORD + new)[0] == 0
    assert run("logout", "--everywhere", "--profile", "b") == expired
    assert log_in_elsewhere(stdin=new)[0] == 0
    assert run("logout", "--everywhere") == (0, "Lin is logged out on every machine.")
    assert run("admin", "who", "--profile", "b") == expired


def issue_certificate(folder):
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(folder / "chain.pem")
    certificate.private_key_pem.write_to_path(folder / "key.pem")
    authority.cert_pem.write_to_path(folder / "ca.pem")


@pytest.mark.slow
def test_certificates_are_checked(tmp_path, teahouse):
    async def meet_a_stranger():
        async with asyncio.timeout(20), await connect(url, QUICK, ca=ca) as client:
            await client.log_in_as_guest()
            issue_certificate(tmp_path)
            client.drop_link()
            await client.get_account()

    issue_certificate(tmp_path)
    with with_settings(tmp_path, '[[listeners]]\ncertificate = "chain.pem"\nkey = "key.pem"') as server:
        url, ca = f"wss://{server.address}/ws", tmp_path / "ca.pem"
        assert teahouse(url, "rooms", "--ca", ca)[0] == 0
        for address, flags, cause in [
            (url, [], "cannot trust the certificate .* --ca FILE"),
            (url.replace("127.0.0.1", "localhost"), ["--ca", ca], "Hostname mismatch"),
            (url, ["--ca", tmp_path / "t.toml"], "holds no PEM certificate"),
            (url, ["--ca", tmp_path / "none.pem"], "cannot read"),
            (server.address, ["--ca", ca], "only with a wss:// address"),
            (server.address, [], "ws:// or wss://"),
        ]:
            status, said = teahouse(address, "rooms", *flags)
            assert status == 1
            assert re.fullmatch(f"teahouse: .*{cause}.*", said), said
        flags = "--game doudizhu --tables 1 --seconds 1 --think 0"
        with loading(flags, "--server", url, "--ca", ca) as load:
            assert '"ok": true' in load.communicate(timeout=60)[0]
        with pytest.raises(BadCertificate):
            asyncio.run(meet_a_stranger())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("limit", "cause"),
    [("connections", "the server is full"), ("connections_per_address", "too many connections come from")],
)
def test_a_connection_that_is_turned_away_says_why(tmp_path, teahouse, limit, cause):
    async def be_the_third():
        async with await connect(server.url), await connect(server.url):
            return await asyncio.to_thread(teahouse, server.url, "rooms")

    with with_settings(tmp_path, f"[limits]\n{limit} = 2") as server:
        status, said = asyncio.run(be_the_third())
    assert (status, cause in said) == (1, True), said


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        "[limits]\nconnections_per_address = 4",
        "[rates]\naccounts_per_address = { burst = 4, seconds = 3600 }",
    ],
)
def test_a_load_test_that_meets_a_limit_says_what_to_do(tmp_path, settings):
    flags = "--game doudizhu --tables 2 --seconds 600 --wind-down 0.2"
    with with_settings(tmp_path, settings) as server, loading(flags, "--server", server.url) as load:
        assert LIFT_LIMITS in load.communicate(timeout=60)[1]
        assert load.returncode == 1
