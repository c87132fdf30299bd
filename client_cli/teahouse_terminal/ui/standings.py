"""A tournament in words: how a deal compares, the standings, and what its table is waiting for."""

from rich.text import Text

from teahouse_client.tournaments import entrant_of
from teahouse_protocol import pb
from teahouse_terminal.i18n import sanitised
from teahouse_terminal.i18n.tournament import TournamentSay
from teahouse_terminal.text.columns import aligned
from teahouse_terminal.text.marks import name_of

LINES_SHOWN = 8
"""And the player's own."""

_REMARKS = {
    pb.Tournament.ADJUSTMENT_VOID: TournamentSay.VOID,
    pb.Tournament.ADJUSTMENT_STOOD_IN: TournamentSay.STOOD_IN,
    pb.Tournament.ADJUSTMENT_MISSED: TournamentSay.STOOD_IN,
}


def percent(value: float) -> str:
    return f"{value:.1f}%"


def comparison(tournament: pb.Tournament, account_id: int) -> list[Text]:
    """Of the last deal. Empty if the account had no seat in it."""
    deal = tournament.last_deal
    own = next((each for each in deal.results if each.account_id == account_id), None)
    if own is None:
        return []
    names = {each.account_id: name_of(each) for each in tournament.entrants}
    results = sorted(
        (each for each in deal.results if each.direction == own.direction),
        key=lambda each: (each.adjustment == pb.Tournament.ADJUSTMENT_VOID, -each.score),
    )
    rows: list[list[str | Text]] = [
        [
            Text(
                f"  {names.get(each.account_id) or TournamentSay.BOT(seat=each.direction)}",
                "cyan" * (each == own),
            ),
            f"{each.score:+}",
            percent(100 * each.matchpoints / deal.top),
            _REMARKS[each.adjustment]() if each.adjustment in _REMARKS else "",
        ]
        for place, each in enumerate(results)
        if place < LINES_SHOWN or each == own
    ]
    lines = [Text(TournamentSay.COMPARISON(deal=deal.number), "bold"), *aligned(rows)]
    if best := deal.game_ids[results[0].table - 1]:
        lines.append(Text(TournamentSay.BEST(id=best), "dim"))
    return lines + own_place(tournament, account_id)


def own_place(tournament: pb.Tournament, account_id: int) -> list[Text]:
    if (own := entrant_of(tournament, account_id)) is None or not own.place:
        return []
    count = sum(bool(each.place) for each in tournament.entrants)
    return [Text(TournamentSay.OWN_PLACE(place=own.place, count=count, percent=percent(own.percent)), "cyan")]


def standings(tournament: pb.Tournament, account_id: int, most: int | None = None) -> list[Text]:
    if not tournament.HasField("last_deal"):
        entered = [each for each in tournament.entrants if each.status == pb.Tournament.STATUS_ENTERED]
        names = [Text(f"  {name_of(each)}") for each in entered[:most]]
        return [Text(TournamentSay.ENTRANTS(count=len(entered)), "bold"), *names]
    rows: list[list[str | Text]] = [
        [
            f"{each.place:3}",
            Text(name_of(each), "cyan" * (each.account_id == account_id)),
            percent(each.percent),
            f"{each.score:+}",
            "" if each.status == pb.Tournament.STATUS_ENTERED else TournamentSay.IS_OUT(),
        ]
        for each in tournament.entrants[:most]
        if each.place
    ]
    final = tournament.progress.phase == pb.Tournament.PHASE_FINISHED
    heading = Text((TournamentSay.FINAL if final else TournamentSay.STANDINGS)(), "bold")
    return [heading, *aligned(rows), *own_place(tournament, account_id)]


def heading(tournament: pb.Tournament, table: pb.TableSnapshot, account_id: int) -> Text:
    setup, progress = tournament.setup, tournament.progress
    own = entrant_of(tournament, account_id) or pb.Tournament.Entrant()
    deal = table.game.duplicate.deal or max(progress.deal, (progress.round - 1) * setup.deals + 1)
    words = {"name": sanitised(setup.name), "deal": deal, "deals": setup.rounds * setup.deals}
    return Text(TournamentSay.HEADING(table=own.table, **words), "bold")


def waiting_for(tournament: pb.Tournament | None, table: pb.TableSnapshot) -> Text:
    """At a table that has no cards to play."""
    progress = (tournament or pb.Tournament()).progress
    if scores := table.status.held_scores:
        score = f"{scores[table.your_seat - 1]:+}"
        return Text(TournamentSay.HELD(score=score, count=len(progress.playing_tables)))
    if progress.paused:
        return Text(TournamentSay.PAUSED(), "yellow")
    return Text(TournamentSay.NEXT_DEAL())
