"""The tournaments that this server runs, the last finished ones that it read, and who follows them."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import cache

from sqlalchemy import Connection
from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.api.request import ConnectionState
from teahouse_server.following import Follower, Followers, News
from teahouse_server.lobby.deployment import Deployment
from teahouse_server.lobby.observer import TableObserver
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.presence import Presence
from teahouse_server.lobby.rooms import Rooms
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.seating import Seating
from teahouse_server.lobby.services import Services
from teahouse_server.lobby.table_pool import TablePool
from teahouse_server.table.effects import Settlement
from teahouse_server.tournaments import setup, stored, views
from teahouse_server.tournaments.director import RETRY_S, Director, moving
from teahouse_server.tournaments.tables import TournamentTables, fetch
from teahouse_server.tournaments.tournament import Tournament

FINISHED_KEPT = 8


class Host(TableObserver):
    def __init__(
        self,
        services: Services,
        presence: Presence,
        rooms: Rooms,
        tables: OpenTables,
        seating: Seating,
        deployment: Deployment,
        random_bytes: Callable[[int], bytes],
    ) -> None:
        self._services = services
        self._presence = presence
        self._rooms = rooms
        self._tables = tables
        self._seating = seating
        self._deployment = deployment
        self._random_bytes = random_bytes
        self._directors: dict[str, Director] = {}
        self._finished: OrderedDict[str, Tournament] = OrderedDict()
        self._shown: dict[str, bytes] = {}
        """By code, each as a ServerMessage, until it changes."""
        self._awaited: dict[int, str] = {}
        """The accounts that another node's tournament waits for, each with the game that keeps it here."""
        self._followers: Followers[Tournament] = Followers(services, presence, self._news_for)
        self.stop_following = self._followers.stop

    # Finding one

    def known(self, code: str) -> Tournament | None:
        director = self._directors.get(code)
        return director.tournament if director else self._finished.get(code)

    async def find(self, code: str, *, go_there: bool) -> Tournament:
        """One that another node runs is read as it is stored, unless the caller is to be redirected."""
        if known := self.known(code):
            return known
        lease = self._services.node.lease
        tournament, is_own = await self._services.store.run(self._read, code, go_there)
        if known := self.known(code):
            return known
        if tournament.is_over:
            self._keep(tournament)
        elif is_own and lease is self._services.node.lease:
            self._run(tournament)
        return tournament

    def director(self, tournament: Tournament) -> Director:
        if tournament.is_over:
            raise because(pb.CAUSE_TOURNAMENT_OVER)
        if tournament.code not in self._directors:
            raise moving()
        return self._directors[tournament.code]

    def _read(self, connection: Connection, code: str, go_there: bool) -> tuple[Tournament, bool]:
        if go_there:
            self._deployment.check_hosted_here(connection, stored.host_of(code))
        is_own = code in stored.hosted(connection, self._services.node.id)
        return stored.load(connection, code, self._services.epoch()), is_own

    def _run(self, tournament: Tournament) -> None:
        room = setup.room_of(
            tournament.id, tournament.code, tournament.setup, self._rooms.games[tournament.setup.game]
        )
        running = TournamentTables(
            tournament, room, self._presence, self._tables, self._seating, self._deployment
        )
        director = Director(
            self._services, self._presence, tournament, running, self._random_bytes, self._changed
        )
        self._directors[tournament.code] = director
        director.wake()

    def _keep(self, finished: Tournament) -> None:
        self._finished[finished.code] = finished
        if len(self._finished) > FINISHED_KEPT:
            self._shown.pop(self._finished.popitem(last=False)[0], None)

    def _changed(self, tournament: Tournament) -> None:
        self._shown.pop(tournament.code, None)
        if tournament.is_over and tournament.code in self._directors:
            del self._directors[tournament.code]
            self._keep(tournament)
        self._followers.changed()

    # Following the node and its tables

    def resume(self) -> None:
        """Run every tournament that is stored as this node's."""
        Deferred.fromCoroutine(self._resume())

    async def _resume(self) -> None:
        try:
            for code in await self._services.store.run(stored.hosted, self._services.node.id):
                await self.find(code, go_there=False)
        except Refusal:
            if not self._services.node.halted:
                self._services.clock.callLater(RETRY_S, self.resume)

    def forget(self) -> None:
        """They are another node's now."""
        for director in self._directors.values():
            director.stopped = True
        for kept in (self._directors, self._finished, self._shown, self._awaited):
            kept.clear()

    def table_changed(self, runner: Runner, pool: TablePool) -> None:
        if director := self._directors.get(runner.table.state.room.policies.event_code):
            director.wake()
            self._followers.changed()

    def work_with_game(self, runner: Runner, settlement: Settlement, now: int) -> None:
        if (self._directors or self._awaited) and not runner.table.state.room.policies.seats_assigned:
            self._services.clock.callLater(0, self._fetch_entrants, runner)

    def _fetch_entrants(self, runner: Runner) -> None:
        for director in list(self._directors.values()):
            director.tables.fetch_from(runner)
        for account_id, game_id in list(self._awaited.items()):
            if self._game_of(account_id) != game_id:
                del self._awaited[account_id]
                fetch(account_id, self._presence, self._tables)

    def account_awaited(self, account_id: int) -> None:
        if game_id := self._game_of(account_id):
            self._awaited[account_id] = game_id
        else:
            fetch(account_id, self._presence, self._tables)

    def _game_of(self, account_id: int) -> str:
        place = self._presence.seats.get(account_id)
        match = self._tables.runners[place.table_id].table.match if place else None
        return match.info.id if match else ""

    def account_changed(self, account_id: int) -> None:
        for tournament in [*(each.tournament for each in self._directors.values()), *self._finished.values()]:
            if account_id in tournament.entrants or account_id == tournament.organiser_id:
                now = self._services.epoch()
                reading = self._services.store.run_until_stored(stored.load, tournament.code, now)
                reading.addCallback(self._take_account, tournament, account_id)

    def _take_account(self, fresh: Tournament, tournament: Tournament, account_id: int) -> None:
        tournament.setup.name, tournament.organiser = fresh.setup.name, fresh.organiser
        if (entrant := tournament.entrants.get(account_id)) and (read := fresh.entrants.get(account_id)):
            entrant.name = read.name
            if read.barred and (director := self._directors.get(tournament.code)):
                director.set_status(account_id, read.status)
        self._changed(tournament)

    # Showing one

    def show(self, tournament: Tournament) -> pb.Tournament:
        return _with_progress(self._whole(tournament), self._progress(tournament)).tournament

    def follow(self, client: ConnectionState, tournament: Tournament) -> None:
        """The caller shows it as it is now."""
        if self.known(tournament.code) is tournament and not tournament.is_over:
            told = self._whole(tournament), self._progress(tournament).SerializeToString()
            self._followers.follow(client, tournament, told, looks=True)

    def _whole(self, tournament: Tournament) -> bytes:
        is_known = self.known(tournament.code) is tournament
        if is_known and tournament.code in self._shown:
            return self._shown[tournament.code]
        data = pb.ServerMessage(tournament=views.whole(tournament)).SerializeToString()
        if is_known:
            self._shown[tournament.code] = data
        return data

    def _progress(self, tournament: Tournament) -> pb.Tournament.Progress:
        message = views.progress(tournament)
        if director := self._directors.get(tournament.code):
            message.playing_tables.extend(director.tables.playing)
            message.offline.extend(each for each in tournament.entered if each not in self._presence.online)
        return message

    async def _news_for(self, due: Sequence[Follower[Tournament]]) -> list[News[Tournament]]:
        @cache
        def now(tournament: Tournament) -> tuple[tuple[bytes, bytes], bytes, bytes]:
            whole, progress = self._whole(tournament), self._progress(tournament)
            return (
                (whole, progress.SerializeToString()),
                _with_progress(whole, progress).SerializeToString(),
                pb.ServerMessage(tournament_progress=progress).SerializeToString(),
            )

        news: list[News[Tournament]] = []
        for each in due:
            told, whole, only_progress = now(each.wish)
            if told != each.told:
                same_standings = isinstance(each.told, tuple) and each.told[0] == told[0]
                news.append(
                    (each, None if each.wish.is_over else told, only_progress if same_standings else whole)
                )
        return news


def _with_progress(whole: bytes, progress: pb.Tournament.Progress) -> pb.ServerMessage:
    message = pb.ServerMessage.FromString(whole)
    message.tournament.progress.CopyFrom(progress)
    return message
