"""What the party tells a guest, a big screen and its organiser."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from teahouse_protocol import pb
from teahouse_protocol.party import FINAL, room_id
from teahouse_server.party.prizes import Progress
from teahouse_server.party.setup import all_tables
from teahouse_server.party.standing import FINISHED, Standing
from teahouse_server.party.stored import Guest
from teahouse_server.table.game_api import NOBODY


def invitation(setup: pb.Party.Setup) -> pb.Party:
    return pb.Party(setup=pb.Party.Setup(name=setup.name), needs_door_code=bool(setup.door_code))


class Views:
    """Of one moment. What many are told is worked out once."""

    def __init__(self, standing: Standing) -> None:
        self._standing = standing
        self._counted = standing.counted

    def for_guest(self, account_id: int, *, with_door_code: bool) -> pb.Party:
        message = self._own_part(account_id)
        message.MergeFrom(self._common)
        if not with_door_code:
            message.setup.door_code = ""
        return message

    def concerning(self, account_id: int) -> tuple[object, ...]:
        """It differs whenever a guest has reason to be told again."""
        guest = self._standing.guests.get(account_id)
        table = self._table_states.get(guest.table) if guest else None
        return (
            self._setup,
            self._common.open,
            self._common.over,
            table,
            self._own_part(account_id).SerializeToString(),
        )

    def in_full(self, detail: pb.GetParty.Detail.ValueType) -> pb.Party:
        standing, message = self._standing, pb.Party()
        message.CopyFrom(self._common)
        for table in message.tables:
            self._add_game(table)
        counted = {game.id for game in self._counted}
        for game in standing.games:
            message.games.add(
                id=game.id,
                table=game.table,
                ended_at=game.ended_at,
                struck=game.id not in counted,
                lapsed=game.id not in counted and game.id not in standing.struck,
                winner=self._name(game.progress.leader),
                left_over=game.progress.stock,
            )
        if detail >= pb.GetParty.DETAIL_ORGANISER:
            left_out = standing.left_out
            for account_id in sorted(standing.guests):
                self._add_guest(message, standing.guests[account_id]).left_out = account_id in left_out
        if detail == pb.GetParty.DETAIL_PRIZE_LIST:
            self._add_winnings(message, (each for game in self._counted for each in game.winnings))
        return message

    @cached_property
    def _common(self) -> pb.Party:
        setup, over = self._standing.setup, self._standing.is_over
        message = pb.Party(
            setup=setup, needs_door_code=bool(setup.door_code), over=over, tables=self._tables()
        )
        message.open = not over and any(
            table.status != FINISHED and table.guests < table.seats and table.number != FINAL
            for table in message.tables
        )
        return message

    @cached_property
    def _setup(self) -> bytes:
        return self._standing.setup.SerializeToString()

    @cached_property
    def _table_states(self) -> dict[int, tuple[int, int, bool, bool]]:
        return {
            each.number: (each.status, each.table_id, each.paused, each.auto_play)
            for each in self._common.tables
        }

    @cached_property
    def _winnings(self) -> dict[int, list[pb.Party.Winning]]:
        by_account = defaultdict(list)
        for game in self._counted:
            for winning in game.winnings:
                by_account[winning.account_id].append(winning)
        return by_account

    def _own_part(self, account_id: int) -> pb.Party:
        message = pb.Party()
        if guest := self._standing.guests.get(account_id):
            self._add_guest(message, guest)
            self._add_winnings(message, self._winnings.get(account_id, ()))
        return message

    def _name(self, account_id: int | None) -> str:
        guest = self._standing.guests.get(account_id or 0)
        return guest.name if guest else ""

    def _add_guest(self, message: pb.Party, guest: Guest) -> pb.Party.Guest:
        running = self._standing.running
        return message.guests.add(
            **guest._asdict(),
            seated=running.seated_at(guest.account_id) == guest.table,
            online=running.is_online(guest.account_id),
        )

    def _tables(self) -> Iterator[pb.Party.Table]:
        standing = self._standing
        guests_at, statuses = standing.guests_at, standing.statuses
        for number, table in all_tables(standing.setup).items():
            if number == FINAL and not (
                guests_at[number] or any(each.table == number for each in standing.games)
            ):
                continue
            runner = standing.running.runner(number)
            yield pb.Party.Table(
                number=number,
                name=table.name,
                seats=table.seats,
                guests=guests_at[number],
                status=statuses[number],
                paused=standing.running.is_paused(number),
                auto_play=runner is not None and runner.table.auto_play,
                table_id=runner.id if runner else 0,
                room_id=room_id(number),
            )

    def _add_game(self, message: pb.Party.Table) -> None:
        runner = self._standing.running.runner(message.number)
        if runner and (match := runner.table.match):
            progress = Progress.of(match.info, match.game.view(NOBODY).bobing)
            message.on_turn = runner.table.seat(match.decision.question.seats[0]).player.name
        elif played := [game for game in self._counted if game.table == message.number]:
            progress = played[-1].progress
        else:
            return
        message.game_id, message.rolls = progress.game_id, progress.rolls
        message.stock.CopyFrom(progress.stock)
        if progress.claim is not None:
            message.leader = self._name(progress.leader)
            message.claim.CopyFrom(progress.claim)
        for index, account_id, roll in progress.big_rolls:
            message.big_rolls.add(index=index, name=self._name(account_id), roll=roll)

    def _add_winnings(self, message: pb.Party, winnings: Iterable[pb.Party.Winning]) -> None:
        for winning in winnings:
            message.winnings.append(winning)
            copy = message.winnings[-1]
            copy.name = self._name(winning.account_id)
            copy.handed_out = (winning.account_id, winning.game_id, winning.rank) in self._standing.handouts
