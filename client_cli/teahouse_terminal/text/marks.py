"""Whose words a line holds, shown without colour.

No name can hold `*`, `[`, `@` or `|`, and every row of a player's own text begins with a bar. So only the
server's notices begin with stars, and only a real admin's words with the admin's mark. Nor can a person
pass for a declared bot.
"""

import re

from rich.console import Console
from rich.text import Text

from teahouse_protocol import pb
from teahouse_terminal.i18n import AccountSay, Say, sanitised

BRIEF_ADMIN_MARK = "@"
BRIEF_BOT_MARK = "[B]"
_BAR = "| "
_GOES_ON = "... "


def player_name(name: str, *, admin: bool = False, declared_bot: bool = False) -> str:
    """As it is shown. The server calls a deleted player `#` and the id, and a bot `Bot N`."""
    if deleted := re.fullmatch("#([0-9]+)", name):
        return AccountSay.DELETED_PLAYER(id=deleted[1])
    if bot := re.fullmatch("Bot ([0-9]+)", name):
        return Say.BOT_NAME(number=bot[1])
    marks = {AccountSay.ADMIN_MARK(): admin, AccountSay.BOT_MARK(): declared_bot}
    return " ".join([*(mark for mark, due in marks.items() if due), sanitised(name)])


def name_of(
    player: pb.Seat | pb.Participant | pb.Account | pb.Tournament.Entrant, *, admin: bool = False
) -> str:
    """With its mark, if it is a declared bot."""
    declared = player.bot if isinstance(player, pb.Account) else player.declared_bot
    return player_name(player.name, admin=admin, declared_bot=declared)


def notice(sentence: str, style: str = "yellow") -> Text:
    """The server's own words."""
    return Text(f"*** {sentence}", style)


def quoted(line: Text, *, admin: bool = False) -> Text:
    """A line that holds what somebody wrote."""
    return Text.assemble((f"{AccountSay.ADMIN_MARK()} ", "bold") if admin else (_BAR, "dim"), line)


def is_quoted(line: Text) -> bool:
    return line.plain.startswith(_BAR)


def wrap(line: Text, console: Console, columns: int) -> list[Text]:
    """A long text cannot push a part of itself to the start of a row."""
    if not is_quoted(line):
        return list(line.wrap(console, columns))
    if line.cell_len <= columns:
        return [line]
    first, *others = line[len(_BAR) :].wrap(console, max(2, columns - len(_BAR + _GOES_ON)))
    return [quoted(first), *(quoted(Text.assemble((_GOES_ON, "dim"), row)) for row in others)]
