"""Putting a user at a table, to sit or to watch, and back in their seat when they log in again."""

from collections.abc import Awaitable, Callable
from functools import partial

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.lobby.deployment import Deployment
from teahouse_server.lobby.matchmaking import Matchmaking
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.presence import Claim, OnlineUser, Presence
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.services import Services
from teahouse_server.settings.schema import Limits, Mode
from teahouse_server.storage import seats
from teahouse_server.storage.accounts import Account
from teahouse_server.table import inputs
from teahouse_server.table.state import Player


class Seating:
    def __init__(
        self,
        services: Services,
        presence: Presence,
        tables: OpenTables,
        matchmaking: Matchmaking,
        deployment: Deployment,
        limits: Limits,
        mode: Mode,
        check_play_for_points: Callable[[Connection, int], None],
    ) -> None:
        """The last is part of an account's claim to a seat where points move, which it may refuse."""
        self._check_play_for_points = check_play_for_points
        self._store = services.store
        self._counters = services.counters
        self._epoch = services.epoch
        self._presence = presence
        self._tables = tables
        self._matchmaking = matchmaking
        self._deployment = deployment
        self._limits = limits
        self._mode = mode

    # Where a user is

    def seat_of(self, user: OnlineUser) -> tuple[Runner, int]:
        place = self._presence.seats.get(user.account_id)
        if place is None:
            raise Refusal(pb.ERROR_CODE_NOT_SEATED, "You have no seat.")
        return self._tables.runners[place.table_id], place.seat

    def table_of(self, user: OnlineUser) -> tuple[Runner, int]:
        """Where the user sits, or watches from no seat."""
        if user.viewing is None:
            return self.seat_of(user)
        runner = self._tables.runners[user.viewing]
        return runner, runner.viewers[user]

    # Logging in and out

    def log_in(self, user: OnlineUser, reply: pb.Reply) -> None:
        """A login takes over the account's connection and its seat."""
        if self._presence.turn_away_if_surplus(user):
            return
        self._presence.log_in(user)
        if place := self._presence.seats.get(user.account_id):
            self._counters.resumes += 1
            reply.welcome.chat.extend(
                self._presence.recent_chat.retell(user.account_id, place.table_id, self._epoch())
            )
            self._tables.runners[place.table_id].add_viewer(user, reply)
        else:
            user.answer(reply)

    def log_out(self, user: OnlineUser) -> None:
        if self._presence.is_current(user):
            self._presence.log_out(user)
            if place := self._presence.seats.get(user.account_id):
                self._tables.runners[place.table_id].tell(inputs.Disconnect(place.seat, user.seen_game))
        self._deployment.user_left(user.account_id, user.login_number)

    # Sitting and watching

    async def sit(self, user: OnlineUser, request: pb.Sit, reply: pb.Reply) -> None:
        self._check_unseated(user)
        await self._deployment.check_seating()
        runner = await self._matchmaking.table_for(request, user)
        self._presence.note_matched(user, request.HasField("room_id") and not request.alone)
        untimed = request.untimed and (self._mode.local or self._mode.development)
        try:
            with self._presence.claiming(user.account_id, runner.id, user.address) as claim:
                await self._claim(user, runner, claim, untimed)
            runner.add_viewer(user, reply)
        finally:
            self._tables.review(runner)

    async def place(self, account_id: int, runner: Runner, sit: Callable[[Player], inputs.Input]) -> None:
        """Seat an account that did not ask, and may be offline."""
        try:
            with self._presence.claiming(account_id, runner.id) as claim:
                game = runner.table.rules.name
                account = await self._store.run(self._place_row, account_id, runner.id, game)
                self._submit_sit(account, runner, claim, sit, wanted=True)
            if user := self._presence.online.get(account_id):
                runner.add_viewer(user, None)
            else:
                runner.tell(inputs.Disconnect(runner.table.seat_of(account_id)))
        finally:
            self._tables.review(runner)

    async def watch(
        self, user: OnlineUser, place: pb.Place, reply: pb.Reply, check_room: Callable[[str], Awaitable[None]]
    ) -> None:
        self._check_unseated(user)
        runner = await self._deployment.go_to(place, user.visibility)
        await check_room(runner.table.state.room.id)
        if not self._presence.is_current(user):
            return
        self._check_unseated(user)  # an organiser may have seated them meanwhile
        if not runner.running:
            raise Refusal(pb.ERROR_CODE_NO_SUCH_TABLE, "The table has just closed.")
        if user.viewing != runner.id and runner.spectators >= self._limits.spectators:
            raise because(pb.CAUSE_TOO_MANY_SPECTATORS, limit=self._limits.spectators)
        runner.add_viewer(user, reply)

    def _check_unseated(self, user: OnlineUser) -> None:
        if user.account_id in self._presence.seats:
            raise seats.already_seated()

    async def _claim(self, user: OnlineUser, runner: Runner, claim: Claim, untimed: bool) -> None:
        """The database grants the seat first; only then does the table hear of it."""
        game, for_points = runner.table.rules.name, runner.table.moves_points
        account = await self._store.run(self._claim_row, user.account_id, runner.id, game, for_points)
        sit = partial(inputs.Sit, untimed=untimed)
        self._submit_sit(account, runner, claim, sit, wanted=self._presence.is_current(user))

    def _submit_sit(
        self,
        account: Account,
        runner: Runner,
        claim: Claim,
        sit: Callable[[Player], inputs.Input],
        *,
        wanted: bool,
    ) -> None:
        try:
            if not (wanted and runner.running):
                raise Refusal(pb.ERROR_CODE_NO_SUCH_TABLE, "The table closed as you were sitting down.")
            coins = account.coins + claim.coins_since
            player = Player(
                account.id, account.name, account.points, coins, account.admin, account.declared_bot
            )
            runner.submit(sit(player))
        except Refusal:
            self._store.run_until_stored(seats.release, account.id, runner.id)
            raise

    def _claim_row(
        self, connection: Connection, account_id: int, table_id: int, game: str, for_points: bool
    ) -> Account:
        self._deployment.check_claim(connection, account_id)
        if for_points:
            self._check_play_for_points(connection, account_id)
        return seats.claim(connection, account_id, table_id, game)

    def _place_row(self, connection: Connection, account_id: int, table_id: int, game: str) -> Account:
        self._deployment.call_to_seat(connection, account_id)
        return seats.claim(connection, account_id, table_id, game)
