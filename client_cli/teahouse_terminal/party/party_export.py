"""The party's prize list, as the rows of a CSV file."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from teahouse_client.organiser import FINAL_TABLE
from teahouse_protocol import pb
from teahouse_terminal.games.bobing_dice import claim_digits
from teahouse_terminal.i18n import PartySay, Say
from teahouse_terminal.party.party_lookup import CAKE_OF, RANKS, prize_name, table_name
from teahouse_terminal.text.marks import player_name
from teahouse_terminal.text.spreadsheet import Row, as_text


def party_rows(party: pb.Party, games: Sequence[pb.Party.Game]) -> Iterator[Row]:
    """For these games: what was won at each table, by each guest in all, and by nobody."""

    def prize(rank: int) -> list[str]:
        return [RANKS[rank](), as_text(prize_name(party, rank) or RANKS[rank]())]

    def won(same: list[pb.Party.Winning]) -> Row:
        dice = " ".join(claim_digits(roll).plain for each in same for roll in each.rolls)
        ticked = PartySay.TICKED() if all(each.handed_out for each in same) else Say.NO()
        return [
            as_text(player_name(same[0].name)),
            *prize(same[0].rank),
            sum(each.count for each in same),
            dice,
            ticked,
        ]

    def by_guest(winning: pb.Party.Winning) -> tuple[str, int, int]:
        return winning.name, winning.account_id, -winning.rank

    ids = {game.id for game in games}
    winnings = sorted((each for each in party.winnings if each.game_id in ids), key=by_guest)
    yield [*PartySay.EXPORT_COLUMNS().split(",")]
    for each in sorted(winnings, key=lambda each: each.table):
        yield [Say.EXPORT_WON(), as_text(table_name(party, each.table)), *won([each])]
    for _, same in groupby(winnings, by_guest):
        yield [Say.EXPORT_TOTAL(), "", *won(list(same))]
    for game in sorted(games, key=lambda game: game.table):
        cakes = {pb.Party.RANK_FINAL: "zhuangyuan"} if game.table == FINAL_TABLE else CAKE_OF
        for rank, cake in reversed(cakes.items()):
            if count := getattr(game.left_over, cake):
                yield [
                    Say.EXPORT_LEFT(),
                    as_text(table_name(party, game.table)),
                    "",
                    *prize(rank),
                    count,
                    "",
                    "",
                ]
