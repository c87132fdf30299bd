"""The full screen, in a real pseudo-terminal of 80 by 24."""

import pexpect
import pytest

from teahouse_client import events
from tests.support.real.ptys import BACK_TAB, BACKSPACE, END, LEFT, NEEDS_PTY, NUMBERS, UP
from tests.support.real.raw import Raw
from tests.support.real.terminals import PATIENCE_S

pytestmark = NEEDS_PTY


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
