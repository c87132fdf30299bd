"""The full screen, in a real pseudo-terminal of 80 by 24."""

import asyncio
import os
import re
import sys
import time
from itertools import count

import pexpect
import pyte
import pytest

from teahouse_client import connect, events, pb
from teahouse_protocol.cards import read_ranks
from tests.e2e.processes import Server
from tests.e2e.raw import Raw
from tests.e2e.test_play import PATIENCE_S

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")


UP, LEFT, END, BACKSPACE, BACK_TAB = "\x1b[A", "\x1b[D", "\x1b[F", "\x7f", "\x1b[Z"
LOCALES = {
    "utf-8": {"LC_ALL": "C.UTF-8"},
    "ascii": {"LC_ALL": "C"},
    "gbk": {"PYTHONIOENCODING": "gbk"},  # what zh_CN.GBK comes to, which few machines have installed
}
HAND = "333444555666777888999TTTJJJQQQKAA"
NUMBERS = count(1)  # for names, since the tests share a server


class Pty:
    """Output that is not in the terminal's encoding fails the test."""

    def __init__(self, home, args, encoding, env):
        ignored = ("LANG", "LC_", "PYTHONIOENCODING", "PYTHONUTF8", "NO_COLOR")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(ignored)}
        env = {
            **inherited,
            "TEAHOUSE_HOME": str(home),
            "TERM": "xterm",
            "PROMPT_TOOLKIT_NO_CPR": "1",
            **LOCALES[encoding],
            **env,
        }
        self.screen = pyte.Screen(80, 24)
        self._stream = pyte.Stream(self.screen)
        command = ["-m", "teahouse_client", *map(str, args)]
        self.child = pexpect.spawn(sys.executable, command, env=env, dimensions=(24, 80), encoding=encoding)
        self.child.delaybeforesend = None

    @property
    def text(self):
        return "\n".join(
            "".join(self.screen.buffer[row][column].data for column in range(80)).rstrip()
            for row in range(24)
        )

    def press(self, keys):
        self.child.send(keys)
        return self

    def type(self, line):
        return self.press(line + "\r")

    def expect(self, pattern):
        deadline = time.monotonic() + PATIENCE_S / 2
        while not (found := re.search(pattern, self.text, re.MULTILINE)):
            assert time.monotonic() < deadline, f"no {pattern!r} in:\n{self.text}"
            try:
                while True:  # to the end of the frame
                    self._stream.feed(self.child.read_nonblocking(1 << 16, timeout=0.03))
            except pexpect.TIMEOUT:
                pass
            except pexpect.EOF:
                deadline = 0
        return found

    def columns_of(self, mark):
        """The columns of the screen at which each seat's line has this character."""
        rows = [row for row, line in enumerate(self.text.split("\n")) if re.match(r"[ >] \d ", line)]
        return [
            next(column for column in range(80) if self.screen.buffer[row][column].data == mark)
            for row in rows
        ]

    def colours(self):
        return {
            colour
            for row in self.screen.buffer.values()
            for cell in row.values()
            for colour in (cell.fg, cell.bg)
        }


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "--dev", "--load-test") as server:
        yield server


@pytest.fixture
def teahouse(tmp_path, server):
    started = []

    def start(*args, encoding="utf-8", **env):
        started.append(Pty(tmp_path, [*args, "--server", server.address], encoding, env))
        return started[-1]

    yield start
    for each in started:
        each.child.close(force=True)


class Rivals:
    """Seats 1 and 2 of a private table. The terminal's seat, 3, is dealt HAND."""

    def __init__(self, runner, server, names):
        self.run = lambda work: runner.run(asyncio.wait_for(work, PATIENCE_S))
        self.first, self.second = self.clients = [self.run(connect(server.address)) for _ in names]
        for client, name in zip(self.clients, names, strict=True):
            self.run(client.log_in_as_guest(name))
        self.code = self.run(self.first.open_private("doudizhu", turn_s=600)).code
        self.run(self.second.join_private(self.code))
        hands = [{"seat": 3, "ranks": read_ranks(HAND)}, {"seat": 1, "ranks": read_ranks("KK")}]
        self.run(self.first.script(pb.Doudizhu.Script(hands=hands, marked_seat=2)))
        for client in self.clients:
            self.run(client.ready())

    def move(self, client, **move):
        self.run(client.move(pb.GameMove(doudizhu=move), self.run(client.decision())))

    def grab_and_lead_kings(self):
        self.move(self.first, grab=True)
        self.move(self.first, play={"ranks": [13, 13]})
        self.move(self.second, pass_turn={})


@pytest.fixture
def rivals(server):
    number = f"{next(NUMBERS):02}"
    with asyncio.Runner() as runner:
        rivals = Rivals(runner, server, [f"欧阳小梅{number}", f"Lan{number}"])
        yield rivals
        for client in rivals.clients:
            rivals.run(client.close())


def seated(teahouse, rivals, *args, **env):
    player = teahouse("play", "--code", rivals.code, "--name", f"Wu{next(NUMBERS)}", *args, **env)
    player.expect("grab or no|不抢")
    rivals.grab_and_lead_kings()
    player.expect("Your turn|轮到你了")
    return player


@pytest.mark.parametrize(
    ("encoding", "language", "name", "mark", "suits"),
    [
        ("utf-8", "en", "欧阳小梅", ":", "♠♥♣♦"),
        ("gbk", "zh", "欧阳小梅", "剩", "shcd"),
        ("ascii", "zh", r"\?{8}", ":", "shcd"),
    ],
)
def test_the_table_is_readable_and_lines_up_in_any_locale(
    teahouse, rivals, encoding, language, name, mark, suits
):
    player = seated(teahouse, rivals, "--lang", language, encoding=encoding)
    player.expect(rf"^  1 {name}\d\d +(cards: |剩 )(39|40)\b.*(landlord|地主) +KK$")
    player.expect(rf"333+ 444+ 555+ .* TTT+ JJJ+ QQQ.*\n {{11}}[{suits}]{{3}}")
    player.expect(r"(Open hand|地主敞牌) +[3-9]")
    player.expect(r"^\[\d+ (s|秒)\]")
    assert len(player.columns_of(mark)) == 3
    assert len(set(player.columns_of(mark))) == 1
    assert "red" in player.colours()
    player.type("rules").expect("SSXX")
    player.type("disconnect").child.expect(pexpect.EOF)
    assert "Traceback" not in player.child.before
    assert player.child.wait() == 0


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_full_width_input_is_understood_and_chat_is_left_as_typed(teahouse, rivals, encoding):
    player = seated(teahouse, rivals, encoding=encoding)
    player.type("ｓａｙ　３３，　Ｏk 好").expect(r"Wu\d+: ３３，　Ｏk 好$")
    player.press("Ａ，　过牌").expect("^> Ａ，　过牌$")
    rivals.run(rivals.first.say("快点"))
    player.expect(": 快点$")
    player.expect("^> Ａ，　过牌$")
    player.type(2 * BACKSPACE + "ａ").expect(r"plays AA \(pair\)")


def test_full_width_bp_rolls(teahouse):
    player = teahouse("play", "bobing", "--name", "博士", "--bots", "--fast", "--seats", 2)
    player.expect("Press Enter or type startbp")
    player.type("ｓｔａｒｔｂｐ").expect("Your turn")
    player.type("ｂｐ").expect("^博士 +([⚀-⚅] ){6}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "too_low", "lacking", "mistyped"),
    [
        ("en", "Too low", "you lack 3", "'aaz' is neither"),
        ("zh", "33 压不过对牌 KK", "你缺 3", "没看懂「aaz」"),
    ],
)
def test_a_refused_play_shows_why_and_is_never_chat(teahouse, rivals, language, too_low, lacking, mistyped):
    heard = []
    rivals.first.listen(heard.append)
    player = seated(teahouse, rivals, "--lang", language, NO_COLOR="1")
    for typed, cause in [("33", too_low), ("33333", lacking), ("aaz", mistyped)]:
        player.type(typed).expect(cause)
        player.expect(r"^(To beat|要压的牌) +KK.*\n(Your hand|你的手牌) +333+ 444+ 555")
    assert player.colours() == {"default"}
    player.type("say done").expect(r"Wu\d+.*done$")
    rivals.run(rivals.first.get_account())
    assert [event.chat.text for event in heard if isinstance(event, events.Chatted)] == ["done"]


@pytest.mark.slow
def test_tab_cycles_hints_and_completes_and_up_recalls(teahouse, rivals):
    player = seated(teahouse, rivals)
    player.press("\t").expect(r"^> AA +\(hint 1 of \d+\)")
    player.press(BACK_TAB).expect(r"^> pass +\(hint (\d+) of \1\)")
    player.press("led").expect("^> led$")
    player.press("\t").expect("^> ledger$")
    player.type("").expect(r"\+1000 coins +a new account")
    player.press(UP).expect("^> ledger$")
    player.type(6 * BACKSPACE + "help").expect(r"^pass \(p\) +pass")
    player.type("h").expect(r"^> AA +\(hint")
    player.type("").expect(r"plays AA \(pair\)")


@pytest.mark.slow
def test_a_replay_steps_both_ways(teahouse):
    game = teahouse("play", "--auto", "--bots", "--fast", "--games", 1)
    game.child.expect(pexpect.EOF, timeout=PATIENCE_S)
    replay = teahouse("replay")
    steps = int(replay.expect(r"step 1 of (\d+)")[1])
    replay.expect(r"^  Bot 2 +3*[3-9 ]+")
    replay.press(END).expect(r"Game \S+ is over")
    replay.press(LEFT).expect(f"step {steps - 1} of")
    replay.expect(r"^ +0 (landlord|farmer)$")
    replay.press("q").child.expect(pexpect.EOF)
    assert replay.child.wait() == 0


@pytest.mark.slow
def test_a_projector_waits_for_a_rooms_guests_and_outlasts_them(teahouse, server):
    projector = teahouse("play", "--watch", "bobing-9", "--name", "Projector")
    for _ in range(2):
        projector.expect(r"(?s)Nobody is in .* Teahouse lobby")
        guest = Raw(server)
        guest.ask(sit={"room_id": "bobing-9"})
        projector.expect(f"^ +1 {guest.welcome.account.name}")
        guest.ask(leave={})
    projector.expect("Teahouse lobby")
    projector.type("leave").expect("You have stopped watching")


@pytest.mark.slow
def test_a_refusal_at_the_start_leaves_one_greeting(teahouse):
    player = teahouse("play", "--room", "nope", "--name", "Lost")
    player.child.expect("nope")
    player.type("disconnect")
    before = player.child.before
    player.child.expect(pexpect.EOF)
    assert player.child.before.rpartition("\x1b[?1049l")[2].count("You are Lost") == 0
    assert "You are Lost" in before
