"""A small mistake on the way in leads to a question at a terminal, and to an error in a pipe."""

import asyncio
import gc
import io
import re
import sys
from unittest.mock import Mock

import pytest

from teahouse_client import Refusal, connect, pb
from teahouse_command import main
from teahouse_terminal.i18n import Say, explain
from teahouse_terminal.i18n.entry import EntrySay
from teahouse_terminal.options import PlayOptions
from teahouse_terminal.places.first_room import FirstRoom
from teahouse_terminal.players.identity import Identity
from teahouse_terminal.players.profiles import Profiles
from tests.support.real.processes import Server
from tests.support.real.ptys import NEEDS_PTY, Pty

pytestmark = NEEDS_PTY
PASSWORD = "long enough"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    async def register():
        async with await connect(server.address) as client:
            await client.log_in_as_guest("Owner")
            await client.register(PASSWORD)

    with Server(tmp_path_factory.mktemp("server"), "--dev", "--load-test") as server:
        asyncio.run(register())
        yield server


@pytest.fixture
def profiles(tmp_path, server):
    return Profiles(tmp_path, server.url)


@pytest.fixture
def teahouse(tmp_path, server):
    started = []

    def start(*args, link=""):
        address = f"http://{server.address}/#/{link}" if link else server.address
        started.append(Pty(tmp_path, [*args, "--server", address, "--lang", "en"], "utf-8", {}))
        return started[-1]

    yield start
    for each in started:
        each.child.close(force=True)


@pytest.fixture
def in_process(tmp_path, server, monkeypatch, capsys):
    """Runs a subcommand. `typed` answers its questions in order, and makes its input a terminal."""
    monkeypatch.setenv("TEAHOUSE_HOME", str(tmp_path))

    def run(*args, typed=(), piped=""):
        answers, stdin = list(typed), io.StringIO(piped)
        stdin.isatty = lambda: bool(typed)
        monkeypatch.setattr(sys, "stdin", stdin)
        for reader in ("builtins.input", "teahouse_terminal.players.passwords.getpass"):
            monkeypatch.setattr(reader, lambda _: answers.pop(0))
        status = main.main([*map(str, args), "--server", server.address, "--lang", "en"])
        gc.collect()  # frees the profile's lock, as the end of a process would
        assert answers == []
        return status, "".join(capsys.readouterr())

    return run


def start_of(sentence):
    return re.escape(sentence[:30].strip())


@pytest.mark.slow
def test_a_name_in_use_and_an_unknown_room_are_asked_again(teahouse, profiles):
    terminal = teahouse("play", "--name", "Owner", "--room", "研发部")
    terminal.expect(start_of(EntrySay.NAME_IN_USE(name="Owner")))
    terminal.expect(start_of(Say.ASK_NAME()))
    terminal.type("Owner").expect(start_of(EntrySay.ASK_PASSWORD_OF(name="Owner")))
    terminal.type(PASSWORD).expect(start_of(EntrySay.ASK_WHERE()))
    assert PASSWORD not in terminal.text
    terminal.type("nowhere").expect(start_of(Say.NO_SUCH_ROOM(word="nowhere")))
    terminal.type("16").expect(r"(?s)台南.*^[ >] +1 .*Owner")
    assert profiles.named("default").load().registered


@pytest.mark.slow
def test_watching_asks_no_name_and_a_link_leads_to_its_table(teahouse, server, profiles):
    with asyncio.Runner() as runner:
        host = runner.run(connect(server.address))
        runner.run(host.log_in_as_guest("Hostess"))
        code = runner.run(host.open_private("doudizhu", turn_s=600)).code
        teahouse("play", "--watch", link=f"join/{code}").expect("Hostess")
        assert profiles.named("default").load() is None
        teahouse("play", "--name", "Friend", link=f"join/{code}").expect("Hostess")
        runner.run(host.close())


@pytest.mark.parametrize(
    "code", ["TABLE_FULL", "GAME_IN_PROGRESS", "NO_SUCH_TABLE", "NOT_ENOUGH_COINS", "ESCAPED_TOO_OFTEN"]
)
def test_a_refused_seat_is_a_question_only_at_a_terminal(code):
    refusal = Refusal(pb.ErrorCode.Value(f"ERROR_CODE_{code}"), "No.", wait_seconds=60)

    def enter(screen):
        asyncio.run(FirstRoom(Mock(table=None), screen, PlayOptions()).enter(Mock(side_effect=refusal)))
        return [call.args[0].plain for call in screen.show.call_args_list]

    assert enter(Mock(piped=False)) == [explain(refusal), EntrySay.ASK_WHERE()]
    with pytest.raises(Refusal) as raised:
        enter(Mock(piped=True))
    assert raised.value is refusal


def test_passwords_are_asked_again(in_process, profiles):
    other = "another long one"
    typed = ["a", "b", "short", "short", PASSWORD, PASSWORD]
    assert in_process("register", "--name", "Typist", typed=typed)[0] == 0
    assert in_process("password", typed=["wrong", "x", "x", other, other, PASSWORD])[0] == 0
    assert in_process("login", "--profile", "b", typed=["Typist", PASSWORD, "", other])[0] == 0
    assert profiles.named("b").load().name == "Typist"


def test_a_pipe_is_asked_nothing(in_process):
    assert in_process("register", "--name", "Piper", piped="short\n")[0] == 1
    assert in_process("login", "--name", "Owner", piped=f"wrong\n{PASSWORD}\n")[0] == 1
    status, said = in_process("play", "--name", "Piper", "--room", "研发部", "--auto")
    assert (status, Say.NO_ROOM_OF_ID(id="研发部") in said) == (1, True)


@pytest.mark.slow
def test_games_are_read_while_the_profile_plays(in_process, server, profiles, tmp_path):
    async def play_and_read():
        async with await connect(server.address) as client:
            identity = Identity.for_play(profiles, None, "Reader", print)
            await identity.log_in(client, "Reader")
            await client.open_private("doudizhu", turn_s=600)
            await client.fill_with_bots(fast=True)
            game_id = (await client.play_game(lambda _, hints: hints.moves[0])).game.id

            async def run(*args):
                return await asyncio.to_thread(in_process, *args)

            for args in (["replay"], ["verify", game_id], ["replay", "--name", "Reader"]):
                status, said = await run(*args)
                assert (status, game_id in said) == (3 if "verify" in args else 0, True), (
                    said
                )  # it kept no receipt
            profiles.recent_games("Reader").forget_latest()
            assert game_id in (await run("replay"))[1]
            status, said = await run("replay", "999-9")
            assert (status, EntrySay.ONLY_THE_PLAYER(cause="", profile="default") in said) == (1, True)
            assert (await run("rooms"))[0] == 0
            await run("export", tmp_path / "cakes.csv", "--profile", "default")
            assert (await client.get_account()).name == "Reader"  # it was never taken over

    asyncio.run(play_and_read())
