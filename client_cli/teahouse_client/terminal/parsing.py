"""A typed line, and the commands that it may name."""

import re
from collections.abc import Awaitable, Callable

from teahouse_protocol.cards import FROM_FULL_WIDTH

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
    "铃声": "bell",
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
    "留言板": "board",
    "留言版": "board",
    "留言": "post",
    "更多": "more",
    "注册": "register",
    "语言": "lang",
    "总览": "overview",
    "详情": "joiner",
    "开启奖励": "start",
    "关闭奖励": "stop",
    "暂停": "pause",
    "继续": "resume",
    "跳过": "nextbp",
    "出局": "kout",
    "结束": "stopbp",
    "代博": "finish",
    "取消代博": "unfinish",
    "导出": "export",
    "设置": "setup",
    "宾客": "guests",
    "换桌": "move",
    "入席": "admit",
    "改名": "rename",
    "移除": "remove",
    "链接": "link",
    "王中王": "final",
    "奖品": "prizes",
    "已领": "tick",
    "未领": "untick",
    "划掉": "strike",
    "取消划掉": "unstrike",
    "重新开始": "afresh",
    "在线": "who",
    "踢下线": "kick",
    "禁言": "mute",
    "解除禁言": "unmute",
    "封禁": "ban",
    "解封": "unban",
    "公告": "announce",
    "发金币": "grant",
    "作废": "void",
    "准备停机": "drain",
    "取消停机": "undrain",
    "删留言": "unpost",
    "恢复留言": "repost",
    "查账号": "accounts",
    "查看": "inspect",
    "封禁名单": "bans",
    "禁言名单": "mutes",
    "调积分": "adjust",
    "撤销对局": "reverse",
    "举报列表": "reports",
    "结案": "close",
    "日报": "figures",
    "邀请": "invite",
    "导出数据": "data",
    "删除账号": "erase",
    "救济金": "relief",
    "举报": "report",
    "比分": "score",
    "下载数据": "download",
    "注销账号": "delete-account",
    "说明": "help",
    "聊天": "say",
    "准备好了": "ready",
    "取消托管": "trustee off",
    "排行榜": "top",
    "名人堂": "fame",
    "牌桌": "table",
    "手牌": "table",
    "账号": "me",
    "加机器人": "bot",
    "减机器人": "unbot",
    "成绩": "results",
    "好友桌": "private",
    "旁观": "watch",
    "余额": "me",
    "房规": "sign",
    "再来一局": "ready",
    "再来一把": "ready",
    "再来": "ready",
    "加个机器人": "bot",
    "加一个机器人": "bot",
}
"""Other words for the commands, whatever the current language."""

_SIMPLIFIED = str.maketrans(
    "幫斷離開準備託規則說間觀戰機資績賬帳單驗證註冊語總覽詳啟關閉獎勵暫繼續過結導設賓換鏈領劃線發幣廢刪復號調積銷對舉報請數據濟載減來個",
    "帮断离开准备托规则说间观战机资绩账账单验证注册语总览详启关闭奖励暂继续过结导设宾换链领划线发币废删复号调积销对举报请数据济载减来个",
)
# 说明天见 is chat.
_LONGEST_FIRST = sorted(
    (word for word in ALIASES if not word.isascii() and word != "说明"), key=len, reverse=True
)
# Chinese may follow these with no space. Any other could begin a remark: 公告栏 must announce nothing.
_RUN_ON = {
    "say",
    "post",
    "join",
    "watch",
    "private",
    "tables",
    "help",
    "rules",
    "lang",
    "profile",
    "games",
    "top",
}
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
    if command in _RUN_ON and command not in ("say", "post"):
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
    if command in _RUN_ON or re.match("[#0-9a-z]", normalised(rest)):
        return command, rest
    return None


def sendable(text: str) -> str:
    """Bytes that the locale cannot read come as lone surrogates, which no message can carry."""
    return text.encode(errors="replace").decode()
