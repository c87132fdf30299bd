"""What entrants and the organiser do to a tournament, each within its director's turn."""

from teahouse_protocol import pb
from teahouse_protocol.refusal import because
from teahouse_protocol.tournament import FEWEST_ENTRANTS, MOST_ENTRANTS
from teahouse_server.tournaments.director import Director
from teahouse_server.tournaments.tournament import ENTERED, Entrant, Phase, Tournament

MOST_LISTED = 2 * MOST_ENTRANTS
"""With those who are out."""

_WITHDRAWN, _ASKING = pb.Tournament.STATUS_WITHDRAWN, pb.Tournament.STATUS_ASKING


async def enter(director: Director, account_id: int, entrant: Entrant) -> None:
    tournament = director.tournament
    known = tournament.entrants.get(account_id)
    if known is None:
        if entrant.declared_bot and not tournament.setup.bots_allowed:
            raise because(pb.CAUSE_NO_BOTS_IN_TOURNAMENT)
        _check_room_for(tournament, account_id)
        tournament.entrants[account_id] = entrant
        director.set_status(account_id, ENTERED)
    elif known.status == ENTERED:
        await director.tables.seat(account_id)
    elif known.status != _ASKING:
        director.set_status(account_id, _ASKING)


def _check_room_for(tournament: Tournament, account_id: int) -> None:
    has_seat = any(account_id in table for table in tournament.progress.seating)
    if tournament.progress.round == tournament.setup.rounds and not has_seat:
        raise because(pb.CAUSE_LAST_ROUND_SEATED)
    is_new = account_id not in tournament.entrants
    if len(tournament.entered) >= MOST_ENTRANTS or (is_new and len(tournament.entrants) >= MOST_LISTED):
        raise because(pb.CAUSE_TOURNAMENT_FULL, limit=MOST_ENTRANTS)


def withdraw(director: Director, account_id: int) -> None:
    """Before the start it leaves no trace, and so they can enter again."""
    tournament = director.tournament
    if (entrant := tournament.entrants.get(account_id)) and entrant.status != _WITHDRAWN:
        traceless = tournament.progress.phase is Phase.WAITING and entrant.status == ENTERED
        director.tables.unseat(account_id, put_out=False)
        director.set_status(account_id, None if traceless else _WITHDRAWN)


async def direct(director: Director, body: pb.DirectTournament) -> None:
    tournament = director.tournament
    match body.WhichOneof("act"):
        case "begin" if body.begin:
            if tournament.progress.phase is Phase.WAITING:
                if len(tournament.entered) < FEWEST_ENTRANTS:
                    raise because(pb.CAUSE_TOO_FEW_ENTRANTS, needed=FEWEST_ENTRANTS)
                tournament.progress.paused = False
                await director.next_round()
        case "paused":
            tournament.progress.paused = body.paused
            director.save()
        case "admit":
            await _admit(director, body.admit)
        case "remove":
            _remove(director, body.remove)
        case "void":
            _void(director, body.void)
        case "end" if body.end:
            director.finish()
        case _:
            raise because(pb.CAUSE_FIELD_MISSING, field="act")


def _entrant(tournament: Tournament, account_id: int) -> Entrant:
    if account_id not in tournament.entrants:
        raise because(pb.CAUSE_NOT_AN_ENTRANT)
    return tournament.entrants[account_id]


async def _admit(director: Director, account_id: int) -> None:
    """Someone who was removed by a slip gets this round's seat back."""
    entrant = _entrant(director.tournament, account_id)
    if entrant.status == _WITHDRAWN:
        raise because(pb.CAUSE_ENTRANT_WITHDREW, entrant.name)
    if entrant.status != ENTERED:
        _check_room_for(director.tournament, account_id)
        director.set_status(account_id, ENTERED)
        await director.tables.seat(account_id)


def _remove(director: Director, account_id: int) -> None:
    """A slip must not end the tournament before it can be undone."""
    tournament = director.tournament
    if _entrant(tournament, account_id).status != _WITHDRAWN:
        director.tables.unseat(account_id, put_out=True)
        director.set_status(account_id, pb.Tournament.STATUS_REMOVED)
        if tournament.progress.round and len(tournament.entered) < FEWEST_ENTRANTS:
            tournament.progress.paused = True
            director.save()


def _void(director: Director, wish: pb.DirectTournament.Void) -> None:
    tournament, progress = director.tournament, director.tournament.progress
    if not 1 <= wish.deal <= tournament.deal:
        raise because(pb.CAUSE_NO_SUCH_DEAL)
    ended = tournament.scoreboard.deals[wish.deal - 1 : wish.deal]
    count = len(ended[0] if ended else progress.seating)
    if wish.table > count:
        raise because(pb.CAUSE_NO_SUCH_DEAL)
    numbers = [wish.table] if wish.table else range(1, count + 1)
    if ended:
        results = [ended[0][number - 1] for number in numbers]
        if wish.undo and not any(each.game_id for each in results):
            raise because(pb.CAUSE_DEAL_WAS_STOPPED)
        for each in results:
            each.struck = not wish.undo
        director.record(wish.deal, ended[0])
    elif wish.undo:
        if not any(map(director.tables.has_game, numbers)):
            raise because(pb.CAUSE_DEAL_WAS_STOPPED)
        progress.struck -= {number for number in numbers if director.tables.has_game(number)}
        director.save()
    else:
        for number in set(director.tables.playing).intersection(numbers):
            director.tables.void(number)
        progress.struck |= set(numbers)
        director.save()
