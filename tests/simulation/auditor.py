"""The auditor. It reads the bytes that cross the server's sockets and the rows that it commits.

It imports nothing of the server's. Messages are judged as they leave, whether or not they arrive.
"""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from teahouse_protocol import pb
from tests.simulation.blame import SLACK_S, Blame
from tests.simulation.books import Books
from tests.simulation.complaint import Complaint, require

_TOO_LATE = {pb.ERROR_CODE_STALE_DECISION, pb.ERROR_CODE_NOT_YOUR_TURN, pb.ERROR_CODE_NOT_SEATED}
_HONEST_REFUSALS = _TOO_LATE | {
    pb.ERROR_CODE_STORAGE_UNAVAILABLE,
    pb.ERROR_CODE_NO_SUCH_TABLE,
    pb.ERROR_CODE_ALREADY_SEATED,
    pb.ERROR_CODE_TABLE_FULL,
    pb.ERROR_CODE_NOT_ENOUGH_COINS,
    pb.ERROR_CODE_BOTS_NOT_ALLOWED,
    pb.ERROR_CODE_GAME_IN_PROGRESS,
    pb.ERROR_CODE_NO_GAME,
    pb.ERROR_CODE_PAUSED,
    pb.ERROR_CODE_STALE_SEED,
}
"""Those that a race can bring on a player who keeps to the rules."""


@dataclass(slots=True, eq=False)
class Transcript:
    """Where one connection's conversation stands."""

    account: int = 0
    closed: bool = False
    pending: dict = field(default_factory=dict)
    """By id: each request, and the service time at which it came."""
    room: pb.Room | None = None
    table_id: int = 0
    seq: int = 0
    seat: int = 0
    game_id: str = ""
    live_seed: bytes = b""


@dataclass(slots=True)
class Announced:
    """All that anybody was told of a game in progress."""

    actions: dict = field(default_factory=dict)
    """By update."""
    views: list = field(default_factory=list)
    """Each with its viewer's seat and its update."""


class Auditor:
    def __init__(self, database, timeline, games):
        self.moves = Counter()
        self.endings = Counter()
        self.checks = Counter()
        self.digest = hashlib.sha256()
        self.blame = Blame(timeline)
        self.books = Books(database, self.blame, self.moves)
        self._games = games
        self._rooms = {}
        self._open = {}
        self._accounts = {}
        """By token."""
        self._announced = defaultdict(Announced)
        self._public = {}
        """By table and number: the update, where it is the same for every viewer."""
        self._accepted = {}
        self._too_late = set()

    # Connections

    def opened(self):
        link = Transcript()
        self._open[link] = None
        return link

    def received(self, link, data):
        request = pb.ClientMessage.FromString(data)
        require(request.id not in link.pending, "the client used a request's id twice")
        link.pending[request.id] = request, self.blame.now
        if request.leave.HasField("accept"):
            self.blame.consented(link.account, request.leave.accept)
        elif request.login.token:
            link.account = self._accounts[request.login.token]

    def dismissed(self, link, code):
        expected = code in (pb.CLOSE_CODE_REPLACED, pb.CLOSE_CODE_RESTARTING)
        require(expected, f"the server closed a link with {pb.CloseCode.Name(code)}")

    def closed(self, link):
        del self._open[link]
        link.closed = True
        self._check_answered(link)
        self.blame.departed(link.account, link)

    def server_gone(self, faults):
        self.blame.server_gone()
        links, self._open = self._open, {}
        for link in links:
            self._check_answered(link)
        require(not faults, "the server counted a fault")

    def _check_answered(self, link):
        """A request may wait behind others, each for a commit or two."""
        patience = SLACK_S * (1 + len(link.pending))
        for _, since in link.pending.values():
            require(self.blame.now - since < patience, "a request got no reply")

    # Messages

    def sent(self, link, data):
        self.digest.update(data)
        message = pb.ServerMessage.FromString(data)
        event = message.WhichOneof("event")
        if event == "update":
            self._on_update(link, message.update)
        if message.HasField("reply"):
            self._on_reply(link, message.reply, event)
        if event == "snapshot":
            self._on_snapshot(link, message.snapshot)
        if link.live_seed and link.live_seed in data:
            raise Complaint("a viewer was sent a live seed")

    def _on_update(self, link, update):
        key = table_id, seq = update.table_id, update.seq
        if table_id != link.table_id or seq != link.seq + 1:
            raise Complaint("a viewer's updates have a gap")
        if key not in self.books.entries:
            raise Complaint("an update was sent before it was committed")
        link.seq, private = seq, False
        for event in update.events:
            match event.WhichOneof("kind"):
                case "action":
                    self._announced[link.game_id].actions.setdefault(seq, event.action)
                case "game":
                    link.game_id = event.game.id
                case "view":
                    private = True
                    self._on_view(link, event.view)
                case "result":
                    self._check_stored(event.result)
                    link.live_seed = self.books.live_seed(table_id, seq)
                case "timed_out":
                    self.blame.check_timeout(self.books.time_to_answer(table_id, seq), link.room)
                case "vacated" if event.vacated.seat == link.seat:
                    link.table_id = 0
        if not private and (first := self._public.setdefault(key, update)) is not update:
            require(first == update, "two viewers were told different things")

    def _on_snapshot(self, link, table):
        require((table.table_id, table.seq) in self.books.entries, "a snapshot was sent before its commit")
        if link.table_id:
            require((link.table_id, link.seq) == (table.table_id, table.seq), "a viewer's updates have a gap")
        owners = {seat.number: seat.account_id for seat in table.seats}
        require(owners.get(table.your_seat) == link.account, "a viewer was given another's seat")
        link.table_id, link.seq, link.seat = table.table_id, table.seq, table.your_seat
        link.room, link.game_id = self._rooms.setdefault(table.room.id, table.room), table.game.id
        link.live_seed = self.books.live_seed(table.table_id, table.seq)
        require(hashlib.sha256(link.live_seed).digest() == table.status.seed_hash, "a seed's hash is wrong")
        if table.HasField("last_result"):
            self._check_stored(table.last_result)
        if table.HasField("view"):
            self._on_view(link, table.view)

    def _on_view(self, link, view):
        self._games[link.room.game].check_secrecy(view, link.seat)
        self._announced[link.game_id].views.append((link.seat, link.seq, view))
        self.checks["views"] += 1

    def _check_stored(self, result):
        require(self.books.results.get(result.game.id) == result, "a result was sent that is not stored")

    def _on_reply(self, link, reply, event):
        require(reply.id in link.pending, "a request got a second reply")
        request, _ = link.pending.pop(reply.id)
        kind = reply.WhichOneof("result")
        if kind == "error" and reply.error.code not in _HONEST_REFUSALS:
            raise Complaint(f"a sound request was refused with {pb.ErrorCode.Name(reply.error.code)}")
        if request.HasField("make_move"):
            self._on_verdict(link, request.make_move, reply)
        elif kind == "welcome":
            self._on_welcome(link, reply.welcome, seated=event == "snapshot")

    def _on_welcome(self, link, welcome, *, seated):
        link.account = welcome.account.id
        if welcome.token:
            self._accounts[welcome.token] = link.account
        if link.closed:
            self.blame.departed(link.account, link)
        else:
            self.blame.arrived(link.account, link)
        for result in welcome.missed:
            self._check_stored(result)
        require(seated or link.account not in self.books.seated, "a seat's loss was told before its commit")

    def _on_verdict(self, link, request, reply):
        decision = link.account, request.table_id, request.decision_id
        move = request.move.SerializeToString()
        first = self._accepted.get(decision)
        if reply.HasField("move_accepted"):
            seq = reply.move_accepted.seq
            entry = self.books.entries.get((request.table_id, seq))
            require(entry, "a move was accepted before it was committed")
            require(entry[:2] == (link.account, request.decision_id), "a move was accepted as another's")
            same = self._accepted.setdefault(decision, (move, seq)) == (move, seq)
            require(same and (decision, move) not in self._too_late, "a repeated move got another answer")
            self.checks["repeated moves"] += first is not None
        elif reply.error.code in _TOO_LATE:
            require(first is None or first[0] != move, "a repeated move got another answer")
            self._too_late.add((decision, move))
            self.checks["late moves"] += 1

    def compare(self, kept, fresh):
        """A client's table, and the snapshot that replaces it."""
        if (kept.table_id, kept.seq) == (fresh.table_id, fresh.seq):
            if kept.decision.HasField("remaining_ms"):
                kept.decision.remaining_ms = fresh.decision.remaining_ms
            require(kept == fresh, "a snapshot plus updates is not a fresh snapshot")
            self.checks["snapshots against updates"] += 1

    # Results

    def committed(self):
        for result in self.books.catch_up():
            self._check_result(result)

    def _check_result(self, result):
        room = self._rooms[result.room_id]
        require(hashlib.sha256(result.seed).digest() == result.game.seed_hash, "a seed's hash is wrong")
        require(result.HasField("view"), "a game failed")
        accounts = {each.seat: each.account_id for each in result.game.participants}
        scores = self._games[room.game].scores(result, room.stake)
        require({share.seat: share.score for share in result.shares} == scores, "a game's score is wrong")
        ending = pb.Ending.Name(result.ending).removeprefix("ENDING_").lower()
        for share in result.shares:
            points = 0 if room.stakes == pb.STAKES_NONE else share.score
            coins = share.score if room.stakes == pb.STAKES_COINS else 0
            require((share.points, share.coins) == (points, coins), "a score moved the wrong amounts")
            if share.escaped:
                ending += " by " + self.blame.check_escape(result.game.id, accounts[share.seat], share, room)
        self.endings[ending] += 1

    def close(self, faults):
        """Once play is over, and every message about every game has been sent."""
        require(not faults, "the server counted a fault")
        require(not any(link.pending for link in self._open), "a request got no reply")
        self.books.close()
        for game_id, result in self.books.results.items():
            told = self._announced.pop(game_id, Announced())
            self._games[self._rooms[result.room_id].game].check_story(result, told.actions, told.views)
        require(not self._announced, "a game was announced and never settled")
