"""A typed line, and the commands that it may name."""

import re
from collections.abc import Awaitable, Callable

from teahouse_protocol.cards import FROM_FULL_WIDTH
from teahouse_terminal.typed.vocabulary import ALIASES, COMMANDS

YES = ("y", "yes", "是", "是的")
Command = Callable[[str], Awaitable[None]]
"""Is given the rest of the line as it was typed. It fails by raising `ClientError` or `Refusal`."""


_SIMPLIFIED = str.maketrans(
    "幫斷離開準備託規則說間觀戰機資績賬帳單驗證註冊語總覽詳啟關閉獎勵暫繼續過結導設賓換鏈領劃線發幣廢刪復號調積銷對舉報請數據濟載減來個",
    "帮断离开准备托规则说间观战机资绩账账单验证注册语总览详启关闭奖励暂继续过结导设宾换链领划线发币废删复号调积销对举报请数据济载减来个",
)
# 说明天见 is chat.
_LONGEST_FIRST = sorted(
    (word for word in ALIASES if not word.isascii() and word != "说明"), key=len, reverse=True
)
_STOPS = "。.!！~～…,，"


def normalised(line: str) -> str:
    """Lower case, single spaces, and ASCII for the full-width forms that a Chinese keyboard gives."""
    return " ".join(line.translate(FROM_FULL_WIDTH).lower().split())


def split_command(line: str) -> tuple[str, str]:
    """The command that the first word names, and the rest untouched: it may be a name, a post or a file."""
    line = line.strip()
    first, rest, *_ = *re.split(r"\s+|(?<=\w)(?=[“「『])", line, maxsplit=1), ""
    word = normalised(first)
    if not rest:
        word = word.rstrip(_STOPS) or word
    command = ALIASES.get(word.translate(_SIMPLIFIED))
    if command is None:
        command, rest = _run_together(line) or (word, rest)
    if command in COMMANDS and COMMANDS[command].runs_on and command not in ("say", "post"):
        rest = rest.rstrip("。")
    return command, rest.strip()


def _run_together(line: str) -> tuple[str, str] | None:
    """A command and what follows it with no space between: 说你们好, 加入K7M2QP, say你好."""
    if english := re.match(r"(?ai)(say|post|join|watch)(?=[\u4e00-\u9fff])", line):
        return english[1].lower(), line[english.end() :]
    simplified = line.translate(_SIMPLIFIED)
    alias = next((each for each in _LONGEST_FIRST if simplified.startswith(each)), None)
    if alias is None:
        return None
    command, rest = ALIASES[alias], line[len(alias) :]
    if rest.startswith((":", "：")):
        return command, rest[1:]
    if COMMANDS[command].runs_on or re.match("[#0-9a-z]", normalised(rest)):
        return command, rest
    return None


def sendable(text: str) -> str:
    """Bytes that the locale cannot read come as lone surrogates, which no message can carry."""
    return text.encode(errors="replace").decode()


_SWITCHES = dict.fromkeys(("on", "开", "开启", "打开"), True) | dict.fromkeys(("off", "关", "关闭"), False)


def switched(setting: str, was_on: bool) -> bool | None:
    """On, off, or with no setting the other way. None for any other word."""
    return _SWITCHES.get(normalised(setting)) if setting else not was_on
