"""Chinese as it is typed, on a pseudo-terminal."""

import re

import pytest

from teahouse_terminal.i18n import language
from teahouse_terminal.i18n.doudizhu import DdzSay
from teahouse_terminal.i18n.not_understood import TypedSay
from tests.support.real.ptys import NEEDS_PTY

pytestmark = NEEDS_PTY


@pytest.mark.slow
def test_a_bare_code_then_chat_and_spoken_cards(teahouse, rivals, monkeypatch):
    monkeypatch.setattr(language, "_current", language.Language.CHINESE)
    player = teahouse("play", "--name", "老王", "--lang", "zh")
    player.expect("老王")
    player.type("离开").type("你好").expect(re.escape(TypedSay.IN_LOBBY(text="你好")[:20]))
    player.type("zzzzzz").expect(re.escape(TypedSay.NO_SUCH_CODE(text="zzzzzz")))
    player.type(rivals.code).expect(re.escape(DdzSay.ASK_GRAB()))
    rivals.grab_and_lead_kings()
    player.expect(re.escape(DdzSay.ASK_FOLLOW()))
    player.type("说你们好").expect("老王.*你们好$")
    player.type("对").expect("没看懂「对」。出牌请输入如 ")
    player.type("王炸").expect("没有王炸")
    player.type("出对尖。").expect(re.escape(DdzSay.PLAYED(name="老王", cards="AA", kind=DdzSay.PAIR())))
