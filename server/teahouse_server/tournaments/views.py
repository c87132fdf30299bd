"""A tournament as it is shown. Everyone sees the same, and it holds no card."""

from teahouse_protocol import pb
from teahouse_protocol.refusal import because
from teahouse_server.tournaments import matchpoints
from teahouse_server.tournaments.tournament import Tournament


def progress(tournament: Tournament) -> pb.Tournament.Progress:
    """Less what only its own server knows: who is offline, and which tables are playing."""
    stored = tournament.progress
    return pb.Tournament.Progress(
        code=tournament.code,
        phase=pb.Tournament.Phase.Value(f"PHASE_{stored.phase.name}"),
        round=stored.round,
        deal=tournament.deal,
        tables=len(stored.seating),
        paused=stored.paused,
        void_tables=sorted(stored.struck),
    )


def whole(tournament: Tournament) -> pb.Tournament:
    ended = len(tournament.scoreboard.deals)
    message = pb.Tournament(
        code=tournament.code,
        setup=tournament.setup,
        organiser_id=tournament.organiser_id,
        organiser=tournament.organiser,
        progress=progress(tournament),
        last_deal=deal(tournament, ended) if ended else None,
    )
    places = {account_id: (table, direction) for account_id, table, direction in tournament.places()}
    for line in tournament.standings():
        entrant = tournament.entrants[line.account_id]
        shown = message.entrants.add(
            name=entrant.name, status=entrant.status, declared_bot=entrant.declared_bot, **line._asdict()
        )
        shown.table, shown.direction = places.get(line.account_id, (0, 0))
    return message


def deal(tournament: Tournament, number: int) -> pb.Tournament.Deal:
    scoreboard = tournament.scoreboard
    if not 1 <= number <= len(scoreboard.deals):
        raise because(pb.CAUSE_NO_SUCH_DEAL)
    tables = scoreboard.deals[number - 1]
    return pb.Tournament.Deal(
        number=number,
        round=scoreboard.round_of(number),
        top=matchpoints.top(len(tables)),
        results=[pb.Tournament.Result(**mark._asdict()) for mark in scoreboard.marks(number)],
        game_ids=[table.game_id for table in tables],
    )
