"""The copies of a player's name that a table holds."""

from msgspec.structs import replace

from teahouse_protocol import pb
from teahouse_server.table import inputs, running_scores
from teahouse_server.table.table import Table


def in_running_scores(table: Table, account_id: int) -> bool:
    return any(row.account_id == account_id for row in table.state.running_scores)


def held(table: Table, account_id: int) -> bool:
    games = [pb.GameResult.FromString(table.state.last_result).game]
    if table.match is not None:
        games.append(table.match.info)
    return (
        bool(table.seat_of(account_id))
        or in_running_scores(table, account_id)
        or any(each.account_id == account_id for game in games for each in game.participants)
    )


def rename(table: Table, change: inputs.Rename) -> None:
    state = table.state
    state.running_scores = running_scores.renamed(state.running_scores, change.account_id, change.name)
    if number := table.seat_of(change.account_id):
        seat = table.seat(number)
        seat.player = replace(seat.player, name=change.name)
        table.changed(seat)
    if change.in_games:
        result = pb.GameResult.FromString(state.last_result)
        if _rename_participant(result.game, change):
            state.last_result = result.SerializeToString()
            table.announce(name_erased=pb.NameErased(account_id=change.account_id, name=change.name))
        if table.match is not None and _rename_participant(table.match.info, change):
            table.announce(game=table.match.info)


def _rename_participant(game: pb.GameInfo, change: inputs.Rename) -> bool:
    theirs = [each for each in game.participants if each.account_id == change.account_id]
    for each in theirs:
        each.name = change.name
    return bool(theirs)
