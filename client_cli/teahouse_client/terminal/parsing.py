"""A typed line, and the commands that it may name."""

import unicodedata
from collections.abc import Awaitable, Callable

Command = Callable[[str], Awaitable[None]]
"""Is given the rest of the line as it was typed. It fails by raising `ClientError` or `Refusal`."""


ALIASES = {
    "?": "help",
    "exit": "quit",
    "帮助": "help",
    "退出": "quit",
    "断开": "disconnect",
    "离开": "leave",
    "提示": "hint",
    "准备": "ready",
    "托管": "trustee",
    "开始": "startbp",
    "规则": "rules",
    "说": "say",
    "房间": "rooms",
    "桌子": "tables",
    "加入": "join",
    "私桌": "private",
    "观战": "watch",
    "机器人": "bots",
    "资料": "profile",
    "排行": "top",
    "战绩": "games",
    "账单": "ledger",
    "回放": "replay",
    "验证": "verify",
    "留言版": "board",
    "留言": "post",
    "更多": "more",
    "注册": "register",
    "语言": "lang",
}
"""Other words for the commands, whatever the current language."""


def normalised(line: str) -> str:
    """Lower case, single spaces, and ASCII for the full-width forms that a Chinese keyboard gives."""
    narrow = (unicodedata.normalize("NFKC", c) if "！" <= c <= "～" else c for c in line)
    return " ".join("".join(narrow).lower().split())


def split_command(line: str) -> tuple[str, str]:
    """The command that the first word names, and the rest untouched: it may be a name, a post or a file."""
    word, rest, *_ = *line.split(maxsplit=1), "", ""
    word = normalised(word)
    return ALIASES.get(word, word), rest.strip()


def sendable(text: str) -> str:
    """Bytes that the locale cannot read come as lone surrogates, which no message can carry."""
    return text.encode(errors="replace").decode()
