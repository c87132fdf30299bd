"""A guest's prizes, a row for each."""

from collections.abc import Callable
from itertools import groupby

from rich.text import Text

from teahouse_protocol import pb
from teahouse_terminal.games.bobing_dice import claim_digits
from teahouse_terminal.i18n import PartySay, sanitised
from teahouse_terminal.party.party_lookup import describe_prize, table_name
from teahouse_terminal.text.columns import aligned

_MOST_ROLLS = 4  # on one line; the export has them all


def own_winnings(party: pb.Party, account_id: int) -> list[Text]:
    own = [each for each in party.winnings if each.account_id == account_id]
    lines = grouped(party, own, lambda _: PartySay.YOUR_PRIZES(), lambda each: table_name(party, each.table))
    return lines or [Text(PartySay.NOTHING_WON())]


def winning_row(party: pb.Party, winning: pb.Party.Winning, remark: str) -> list[str | Text]:
    dice = Text(" ").join(map(claim_digits, winning.rolls[:_MOST_ROLLS]))
    more = " ..." if len(winning.rolls) > _MOST_ROLLS else ""
    tick = "[x]" if winning.handed_out else "[ ]"
    return [f"  {tick} {describe_prize(party, winning.rank, winning.count)}", remark, dice + more]


def grouped(
    party: pb.Party,
    winnings: list[pb.Party.Winning],
    heading: Callable[[pb.Party.Winning], str],
    remark: Callable[[pb.Party.Winning], str],
) -> list[Text]:
    rows = aligned([winning_row(party, each, remark(each)) for each in winnings])
    lines = []
    for title, group in groupby(zip(winnings, rows, strict=True), lambda pair: heading(pair[0])):
        lines += [Text(sanitised(title), "bold"), *(row for _, row in group)]
    return lines
