"""What the party tells a guest, a big screen and its organiser."""

from collections.abc import Collection, Iterator

from teahouse_protocol import pb
from teahouse_protocol.party import FINAL, room_id
from teahouse_server.party.party import Standing
from teahouse_server.party.prizes import Progress
from teahouse_server.party.setup import all_tables
from teahouse_server.party.stored import Guest, Handout
from teahouse_server.table.game_api import NOBODY


def invitation(setup: pb.Party.Setup) -> pb.Party:
    return pb.Party(setup=pb.Party.Setup(name=setup.name), needs_door_code=bool(setup.door_code))


def describe(
    standing: Standing, detail: pb.GetParty.Detail.ValueType, account_id: int, handouts: Collection[Handout]
) -> pb.Party:
    message = pb.Party(setup=standing.setup, needs_door_code=bool(standing.setup.door_code))
    message.tables.extend(_tables(standing, with_games=detail >= pb.GetParty.DETAIL_SCREEN))
    message.open = any(
        table.status == pb.Party.STATUS_WAITING and table.guests < table.seats and table.number != FINAL
        for table in message.tables
    )
    if detail == pb.GetParty.DETAIL_GUEST:
        if guest := standing.guests.get(account_id):
            message.guests.append(_guest(standing, guest))
            _add_winnings(message, standing, handouts, only=account_id)
        return message
    for entry, game in standing.games:
        message.games.add(
            id=entry.id,
            table=game.table,
            ended_at=entry.ended_at,
            struck=entry.struck,
            winner=_name(standing, game.progress.leader),
            left_over=game.progress.stock,
        )
    if detail >= pb.GetParty.DETAIL_ORGANISER:
        message.guests.extend(_guest(standing, guest) for guest in standing.guests.values())
    if detail == pb.GetParty.DETAIL_PRIZE_LIST:
        _add_winnings(message, standing, handouts, only=None)
    return message


def _name(standing: Standing, account_id: int | None) -> str:
    guest = standing.guests.get(account_id or 0)
    return guest.name if guest else ""


def _guest(standing: Standing, guest: Guest) -> pb.Party.Guest:
    return pb.Party.Guest(
        **guest._asdict(),
        seated=standing.running.seated_at(guest.account_id) == guest.table,
        online=standing.running.is_online(guest.account_id),
    )


def _tables(standing: Standing, *, with_games: bool) -> Iterator[pb.Party.Table]:
    guests_at = standing.guests_at
    latest = {game.table: game.progress for game in standing.counted}
    for number, table in all_tables(standing.setup).items():
        if number == FINAL and not (
            guests_at[number] or any(game.table == number for _, game in standing.games)
        ):
            continue
        runner = standing.running.runner(number)
        message = pb.Party.Table(
            number=number,
            name=table.name,
            seats=table.seats,
            guests=guests_at[number],
            status=standing.status(number),
            paused=standing.running.is_paused(number),
            auto_play=runner is not None and runner.table.auto_play,
            table_id=runner.id if runner else 0,
            room_id=room_id(number),
        )
        if with_games and runner and (match := runner.table.match):
            _add_progress(message, standing, Progress.of(match.info, match.game.view(NOBODY).bobing))
            message.on_turn = runner.table.seat(match.decision.question.seats[0]).player.name
        elif with_games and number in latest:
            _add_progress(message, standing, latest[number])
        yield message


def _add_progress(message: pb.Party.Table, standing: Standing, progress: Progress) -> None:
    message.game_id, message.rolls = progress.game_id, progress.rolls
    message.stock.CopyFrom(progress.stock)
    if progress.claim is not None:
        message.leader = _name(standing, progress.leader)
        message.claim.CopyFrom(progress.claim)
    for index, account_id, roll in progress.big_rolls:
        message.big_rolls.add(index=index, name=_name(standing, account_id), roll=roll)


def _add_winnings(
    message: pb.Party, standing: Standing, handouts: Collection[Handout], only: int | None
) -> None:
    for game in standing.counted:
        for winning in game.winnings:
            if only in (None, winning.account_id):
                message.winnings.append(winning)
                copy = message.winnings[-1]
                copy.name = _name(standing, winning.account_id)
                copy.handed_out = (winning.account_id, winning.game_id, winning.rank) in handouts
