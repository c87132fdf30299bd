"""A typed line, and the commands that it may name."""

import re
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
}
"""Other words for the commands, whatever the current language."""


def normalised(line: str) -> str:
    """Lower case, single spaces, and ASCII for the full-width forms that a Chinese keyboard gives."""
    narrow = (unicodedata.normalize("NFKC", c) if "！" <= c <= "～" else c for c in line)
    return " ".join("".join(narrow).lower().split())


def split_command(line: str) -> tuple[str, str]:
    """The command that the first word names, and the rest untouched: it may be a name, a post or a file."""
    word, rest, *_ = *re.split(r"\s+|(?<=\w)(?=[“「『])", line.strip(), maxsplit=1), ""
    word = normalised(word)
    return ALIASES.get(word, word), rest.strip()


def sendable(text: str) -> str:
    """Bytes that the locale cannot read come as lone surrogates, which no message can carry."""
    return text.encode(errors="replace").decode()
