"""`connect` and `Client`: one player at one server."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy

from google.protobuf.message import Message

from teahouse_client import events
from teahouse_client.admin import Admin
from teahouse_client.deciding import RETRY_S, Decide, attempt
from teahouse_client.errors import TEMPORARY, ClientError, Closed, Interrupted
from teahouse_client.games import wrap_script
from teahouse_client.net.addresses import Addresses, Authority, trust
from teahouse_client.net.dial import Dial, OpenSocket
from teahouse_client.net.reconnect import Backoff
from teahouse_client.net.trace import Trace
from teahouse_client.queries import Queries, new_key, place_of
from teahouse_client.receipts import Receipt, ReceiptTracker
from teahouse_client.snapshot import own_decision, seat_at
from teahouse_client.strategy import Strategy as Strategy
from teahouse_client.strategy import ask, off_the_loop
from teahouse_client.thinking import Thinker
from teahouse_client.tournaments import Tournaments
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal

_ENTROPY_WAIT_S = 1  # for the others' bytes, before a game is begun without them
FEWEST_PLAYERS = 2
_DEFAULT_BACKOFF = Backoff()


async def connect(
    server: str | Sequence[str] | Dial,
    backoff: Backoff = _DEFAULT_BACKOFF,
    ca: Authority | None = None,
    trace: Trace | None = None,
) -> "Client":
    """Connects to `ws://host:port/ws`, `wss://...` or `host:port`, or to the first of several that answers.

    Certificates are checked against the system's authorities, or those in the PEM file `ca`. Raises
    BadAddress or Unreachable.
    """
    if isinstance(server, Sequence):
        server = Addresses([server] if isinstance(server, str) else server, trust(ca)).dial
    return Client(await server(), server, backoff, trace)


class Client(Queries):
    """A player. It keeps `table` current, and reconnects and resumes by itself when the connection breaks.

        async with await connect("127.0.0.1:9000") as client:
            await client.log_in_as_guest()
            await client.sit("doudizhu-3")
            await client.fill_with_bots()
            result = await client.play_game(lambda table, hints: hints.moves[0])

    What the server refuses raises `Refusal`. Once the session is over, every call raises the
    `ClientError` that ended it.
    """

    def __init__(self, line: OpenSocket, dial: Dial, backoff: Backoff, trace: Trace | None = None) -> None:
        super().__init__(line, dial, backoff, trace)
        self.last_result = pb.GameResult()
        """The last game of yours to end, and empty before any. Unlike the table's, it outlasts your seat."""
        self._game_over = False
        self._thinker = Thinker()
        self.admin = Admin(self)
        self.tournaments = Tournaments(self, self._decider)
        self._offered_for = b""  # a seed hash
        self._offers: set[asyncio.Task[None]] = set()
        self._receipt_tracker = ReceiptTracker()
        self.listen(self._receipt_tracker.on_event)
        self.listen(self._note_ending)
        self.listen(self._confirm_news)
        self.listen(self._offer_entropy)

    async def log_in(self, login: pb.Login) -> pb.Welcome:
        with_hints = pb.Login(hints=True)
        with_hints.MergeFrom(login)
        welcome = await super().log_in(with_hints)
        if self.last_result in welcome.missed:
            self._game_over = False  # that is history, not the end of a game being played
        return welcome

    async def log_in_as_guest(self, name: str = "", *, invitation: str = "", bot: bool = False) -> pb.Welcome:
        """Opens a new account. Keep `token` to come back to it.

        With `bot` it is a program's for good: shown as a bot, seated only where bots may sit,
        and on no leaderboard.
        """
        guest = pb.Login.Guest(name=name, key=new_key(), invitation=invitation, bot=bot)
        return await self.log_in(pb.Login(guest=guest))

    async def log_in_with_token(self, token: str) -> pb.Welcome:
        return await self.log_in(pb.Login(token=token))

    async def log_in_with_password(self, name: str, password: str) -> pb.Welcome:
        return await self.log_in(pb.Login(password=pb.Login.Password(name=name, password=password)))

    async def log_in_with_code(self, code: str, new_password: str = "") -> pb.Welcome:
        """Uses up a code from `create_login_code`, or with a password one from `admin.reset_password`."""
        return await self.log_in(
            pb.Login(code=pb.Login.Code(code=code, key=new_key(), new_password=new_password))
        )

    async def create_login_code(self) -> pb.LoginCode:
        """A secret that logs this account in once, elsewhere. It replaces any earlier one."""
        return (await self.request(pb.ClientMessage(create_login_code=pb.CreateLoginCode()))).login_code

    async def register(self, password: str, name: str = "") -> pb.Account:
        """Gives the guest account a password, and a new name if one is given."""
        register = pb.Register(password=password, name=name)
        return (await self.request(pb.ClientMessage(register=register))).account

    async def get_account(self) -> pb.Account:
        return (await self.request(pb.ClientMessage(get_account=pb.GetAccount()))).account

    async def claim_relief(self) -> pb.Account:
        """The day's relief (救济金), for an account that is short of coins and has no seat."""
        return (await self.request(pb.ClientMessage(claim_relief=pb.ClaimRelief()))).account

    async def delete_account(self, name: str, password: str = "") -> None:
        """Deletes your account for good, and so ends the session. Its name is the confirmation."""
        try:
            await self.request(
                pb.ClientMessage(delete_account=pb.DeleteAccount(name=name, password=password))
            )
        except Closed as closed:
            if closed.code != pb.CLOSE_CODE_DELETED:
                raise

    async def change_password(self, old: str, new: str) -> None:
        """Also revokes every token of the account but this one."""
        change = pb.ChangePassword(old_password=old, new_password=new)
        await self.request(pb.ClientMessage(change_password=change))

    async def log_out(self, everywhere: bool = False) -> None:
        """Revokes the token, or all of the account's. A guest cannot come back."""
        await self.request(pb.ClientMessage(logout=pb.Logout(everywhere=everywhere)))

    async def sit(self, place: str | int, *, alone: bool = False, untimed: bool = False) -> pb.TableSnapshot:
        """Takes a seat in the room with this id, or at the table with this number."""
        sit = pb.Sit(room_id=place) if isinstance(place, str) else pb.Sit(table_id=place)
        sit.alone, sit.untimed = alone, untimed
        return await self._sit(sit)

    async def open_private(
        self,
        game: str,
        *,
        seats: int = 0,
        stake: int = 0,
        turn_s: float = 0,
        late_join: bool = False,
        untimed: bool = False,
    ) -> pb.TableSnapshot:
        """Sits at a new private table, whose `code` lets friends in. A setting of 0 is the game's usual."""
        settings = pb.PrivateTable(
            game=game, seats=seats, stake=stake, turn_ms=round(turn_s * 1000), late_join=late_join
        )
        return await self._sit(pb.Sit(open_private=settings, untimed=untimed))

    async def join_private(self, code: str) -> pb.TableSnapshot:
        return await self._sit(pb.Sit(code=code))

    async def join_party(self, door_code: str = "", table: int = 0) -> pb.TableSnapshot | None:
        """At this table, or the emptiest. None if it is playing: `table` is set once you are admitted."""
        await self.request(pb.ClientMessage(join_party=pb.JoinParty(door_code=door_code, table=table)))
        return self._own_table()

    async def watch(self, where: str | int = "", *, code: str = "") -> None:
        """Makes `table` one that you do not sit at, until you leave or sit, or it closes."""
        place = pb.Place(code=code) if code else place_of(where)
        await self.request(pb.ClientMessage(watch=pb.Watch(place=place)))

    async def say(self, text: str) -> None:
        """Chats at the table. Everyone there, you too, gets a `Chatted` event."""
        await self.request(pb.ClientMessage(say=pb.Say(text=text)))

    async def script(self, script: Message) -> None:
        """Fixes the next game's cards or dice, on a development server. Call it before getting ready."""
        await self.request(pb.ClientMessage(script=wrap_script(script)))

    async def provoke(self, fault: pb.Provoke) -> None:
        """Asks a development server for a missed update, a redirect, a recovery pause or a close code."""
        await self.request(pb.ClientMessage(provoke=fault))

    def receipt(self, game_id: str) -> Receipt | None:
        """What `verify` needs, for a recent game whose hash this client saw beforehand."""
        return self._receipt_tracker.receipts.get(game_id)

    def keep_receipts(self, keep: Callable[[Receipt], None]) -> None:
        """Hands over each receipt as its game begins, for storing. A game's later one replaces it."""
        self._receipt_tracker.listeners.append(keep)

    async def add_bot(self, *, fast: bool = False, easy: bool = False, expert: bool = False) -> None:
        await self.request(_add_bot(fast, easy, expert))

    async def remove_bot(self, seat: int) -> None:
        await self.request(pb.ClientMessage(remove_bot=pb.RemoveBot(seat=seat)))

    async def fill_with_bots(
        self, *, fast: bool = False, easy: bool = False, expert: bool = False, players: int | None = None
    ) -> None:
        """Seats bots until the table is full, or has this many players, whoever else is filling it."""
        wanted = players or self._seated().room.seats
        while len((table := self._seated()).seats) < wanted and not table.HasField("game"):
            try:
                await self._try(_add_bot(fast, easy, expert))
            except Refusal as refusal:
                if refusal.code in (pb.ERROR_CODE_TABLE_FULL, pb.ERROR_CODE_GAME_IN_PROGRESS):
                    return
                raise

    async def ready(self) -> None:
        """Gets ready, adding random bytes to the draw. Does nothing if the game has begun."""
        self._game_over = False
        await self._add_entropy(unless=lambda: self._game_over)

    async def _add_entropy(self, unless: Callable[[], bool] = lambda: False) -> None:
        while not unless() and not (table := self._seated()).HasField("game"):
            seen = table.status.seed_hash
            try:
                await self.request(pb.ClientMessage(ready=self._receipt_tracker.offer(table)))
                return
            except Refusal as refusal:
                if refusal.code == pb.ERROR_CODE_GAME_IN_PROGRESS:
                    return
                if refusal.code != pb.ERROR_CODE_STALE_SEED or self._seated().status.seed_hash == seen:
                    raise

    async def begin(self) -> None:
        """Begins a game (startbp), where games do not start by themselves.

        It returns as well if someone else, or a copy sent over a lost connection, began that game first.
        """
        table = self._seated()
        meant, between_games = table.status.seed_hash, not table.HasField("game")
        if between_games and not table.room.starts_when_ready:
            await self._add_entropy()
            with suppress(TimeoutError):
                async with asyncio.timeout(_ENTROPY_WAIT_S):
                    await self.until(lambda: self._draw_is_complete(meant))
        try:
            await self.request(pb.ClientMessage(begin=pb.Begin(seed_hash=meant)))
        except Refusal as refusal:
            begun = refusal.code in (pb.ERROR_CODE_GAME_IN_PROGRESS, pb.ERROR_CODE_STALE_SEED)
            if not (begun and between_games):
                raise

    async def decision(self) -> int | None:
        """Waits until you may move, and returns the decision's id; or None when your game has ended."""
        await self.until(
            lambda: (
                self._game_over or (self.online and (not (table := self._own_table()) or own_decision(table)))
            )
        )
        if self._game_over:
            self._game_over = False
            return None
        return self._seated().decision.id

    async def hints(self) -> pb.Hints:
        """Some legal answers to your open decision, the most modest first."""
        if (hints := self._session.hints) is not None:
            return deepcopy(hints)
        return (await self.request(pb.ClientMessage(get_hints=pb.GetHints()))).hints

    async def move(self, move: pb.GameMove, decision_id: int) -> pb.MoveAccepted:
        """Answers a decision. It has one effect, however often the connection breaks meanwhile."""
        make = pb.MakeMove(table_id=self._seated().table_id, decision_id=decision_id, move=move)
        return (await self.request(pb.ClientMessage(make_move=make))).move_accepted

    async def set_trustee(self, on: bool) -> None:
        await self.request(pb.ClientMessage(set_trustee=pb.SetTrustee(on=on)))

    async def leave(self, accept: pb.Quote | None = None) -> pb.Quote | None:
        """Stands up or stops watching, and returns None; or stays, and quotes a cost above `accept`."""
        while (reply := await self._try(pb.ClientMessage(leave=pb.Leave(accept=accept)))) is None:
            if self.table is None:
                return None
        return reply.quote if reply.HasField("quote") else None

    async def play_game(self, strategy: Strategy, begin_with: int | None = FEWEST_PLAYERS) -> pb.GameResult:
        """Gets ready and plays one game to its end, through races, pauses and lost connections.

        Where a player has to begin the game, it does so once `begin_with` are seated. With None, and
        at a party, it waits for someone else to.
        """
        return await self.play_through(self._decider(strategy), begin_with)

    def _decider(self, strategy: Strategy) -> Decide:
        async def decide(decision_id: int) -> None:
            hints = await self.hints()
            if (table := self.table) and table.decision.id == hints.decision_id == decision_id:
                move = await ask(off_the_loop(strategy, self._thinker), self, table, hints)
                if move is not None:
                    await self.move(move, decision_id)

        return decide

    async def play_through(self, decide: Decide, begin_with: int | None) -> pb.GameResult:
        """As `play_game`, for a player that makes its own requests: `decide` gets each decision's id."""
        self._game_over = False
        while True:
            try:
                await self._get_game_going(begin_with)
                break
            except Refusal as refusal:
                if refusal.code not in TEMPORARY | {pb.ERROR_CODE_PAUSED, pb.ERROR_CODE_TOO_FEW_PLAYERS}:
                    raise
                await asyncio.sleep(RETRY_S)
        while (decision_id := await self.decision()) is not None:
            await attempt(self, decide, decision_id)
        return self.last_result

    async def _get_game_going(self, begin_with: int | None) -> None:
        def begun() -> bool:
            return self._game_over or self._seated().HasField("game")

        await self._add_entropy(unless=begun)
        if begun() or begin_with is None:
            return
        if (room := self._seated().room).starts_when_ready or room.party or room.tournament:
            return
        await self.until(lambda: begun() or len(self._seated().seats) >= begin_with)
        if not begun():
            await self.begin()

    def _draw_is_complete(self, seed_hash: bytes) -> bool:
        table = self._seated()
        if table.HasField("game") or table.status.seed_hash != seed_hash:
            return True
        return all(seat.ready or not seat.online for seat in table.seats)

    def _offer_entropy(self, event: events.Event) -> None:
        """Where getting ready starts nothing, the player is never asked to, so the client does it."""
        if isinstance(event, events.Synced):
            self._offered_for = b""
        elif not isinstance(event, events.Updated):
            return
        table = event.table
        if table.room.starts_when_ready or table.HasField("game"):
            return
        own = seat_at(table, table.your_seat)
        if own and not own.entropy and self._offered_for != table.status.seed_hash:
            self._offered_for = table.status.seed_hash
            offer = asyncio.create_task(self._offer())
            self._offers.add(offer)
            offer.add_done_callback(self._offers.discard)

    async def _offer(self) -> None:
        try:
            await self._add_entropy()
        except (Refusal, ClientError):
            self._offered_for = b""  # so it is tried again when the table next changes

    async def _sit(self, sit: pb.Sit) -> pb.TableSnapshot:
        while await self._try(pb.ClientMessage(sit=sit)) is None and self._own_table() is None:
            pass
        return self._seated()

    def _own_table(self) -> pb.TableSnapshot | None:
        return None if self.watching else self.table

    def _seated(self) -> pb.TableSnapshot:
        if (table := self._own_table()) is None:
            raise Refusal(pb.ERROR_CODE_NOT_SEATED, "You have no seat.")
        return table

    async def _try(self, message: pb.ClientMessage) -> pb.Reply | None:
        """None if the reply was lost. The session has resumed by then, so `table` shows what happened."""
        try:
            return await self.request(message)
        except Interrupted:
            await self.until(lambda: self.online)
            return None

    def _note_ending(self, event: events.Event) -> None:
        if isinstance(event, events.GameEnded):
            self.last_result = event.result
            self._game_over = True
        elif isinstance(event, events.Ended):
            self._thinker.rest()

    def _confirm_news(self, event: events.Event) -> None:
        if isinstance(event, events.GameEnded | events.Restricted | events.AccountChanged):
            self._session.confirm(self.last_result.game.id)
            self._socket.flush()


def _add_bot(fast: bool, easy: bool, expert: bool) -> pb.ClientMessage:
    if easy and expert:
        raise ValueError("a bot is easy or expert, not both")
    level = pb.BOT_LEVEL_EASY if easy else pb.BOT_LEVEL_EXPERT if expert else pb.BOT_LEVEL_NORMAL
    return pb.ClientMessage(add_bot=pb.AddBot(level=level, fast=fast))
