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
from tests.simulation.gains import Gains
from tests.simulation.movers import check_movers
from tests.simulation.orders import Orders
from tests.simulation.story import Story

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
_ALSO_HONEST = {
    ("read_board", pb.ERROR_CODE_INTERNAL),  # the storm takes its table away
    ("sit", pb.ERROR_CODE_OUT_OF_GAME),
    ("begin", pb.ERROR_CODE_TOO_FEW_PLAYERS),
    ("administer", pb.ERROR_CODE_TOO_FEW_PLAYERS),
    ("administer", pb.ERROR_CODE_NO_SUCH_SEAT),
}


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
    watching: bool = False
    game_id: str = ""
    steps: int = 0
    """The length of the game's history."""
    live_seed: bytes = b""


class Auditor:
    def __init__(self, database, timeline, games, paying_rooms, daily_gain):
        self.moves = Counter()
        self.endings = Counter()
        """By game and ending."""
        self.rarities = Counter()
        self.checks = Counter()
        self.digest = hashlib.sha256()
        self.blame = Blame(timeline)
        self.orders = Orders(paying_rooms)
        self.books = Books(database, self.blame, self.orders, self.moves)
        self._gains = Gains(daily_gain)
        self._games = games
        self._rooms = {}
        """By id, or for a private table by the table's."""
        self._open = {}
        self._accounts = {}
        """By token."""
        self._announced = defaultdict(Story)
        self._public = {}
        """By table and number: the update, where it is the same for every viewer."""
        self._accepted = {}
        self._too_late = set()
        self._acts_done = set()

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
        message = pb.ServerMessage.FromString(data)
        self.digest.update(message.SerializeToString(deterministic=True))  # a map's order is by chance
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
        link.seq, private, actions = seq, False, []
        for event in update.events:
            match event.WhichOneof("kind"):
                case "action":
                    actions.append(event.action)
                    link.steps += 1
                case "game":
                    link.game_id = event.game.id
                case "view":
                    private = True
                    self._on_view(link, event.view)
                case "result":
                    self._check_stored(event.result)
                    if key in self.orders.unordered_stops:
                        playing = self._games[link.room.game].still_in(event.result.view)
                        require(link.seat not in playing, "a game was stopped with a player there, unasked")
                    link.live_seed = self.books.live_seed(table_id, seq)
                case "timed_out":
                    self.blame.check_timeout(self.books.time_to_answer(table_id, seq), link.room)
                    self._announced[link.game_id].timeouts.add(seq)
                case "vacated" if event.vacated.seat == link.seat:
                    link.table_id = 0
                case "closed":
                    link.table_id = 0
        if actions:
            told = self._announced[link.game_id].actions.setdefault(seq, actions)
            require(told is actions or told == actions, "two viewers were told different things")
        if not private and (first := self._public.setdefault(key, update)) is not update:
            require(first == update, "two viewers were told different things")

    def _on_snapshot(self, link, table):
        key = table.table_id, table.seq
        require(
            key in self.books.entries or key in self.books.headers, "a snapshot was sent before its commit"
        )
        if link.table_id:
            require((link.table_id, link.seq) == key, "a viewer's updates have a gap")
        owners = {seat.number: seat.account_id for seat in table.seats}
        own = next((seat for seat, account in owners.items() if account == link.account), 0)
        require(table.your_seat == own, "a viewer was given another's seat")
        require(own or link.watching, "a table was sent to someone who neither sits nor watches")
        link.table_id, link.seq, link.seat = table.table_id, table.seq, table.your_seat
        link.room = self._rooms.setdefault(table.table_id if table.code else table.room.id, table.room)
        link.game_id = table.game.id
        link.live_seed = self.books.live_seed(table.table_id, table.seq)
        require(hashlib.sha256(link.live_seed).digest() == table.status.seed_hash, "a seed's hash is wrong")
        auto_play = key in self.books.auto_played
        require(table.status.auto_play == auto_play, "auto-play is not as the admin left it")
        require(table.room.party or not auto_play, "the server played for everyone outside a party")
        self.checks["snapshots under auto-play"] += auto_play
        if table.HasField("last_result"):
            self._check_stored(table.last_result)
        if table.HasField("view"):
            self._on_view(link, table.view)

    def _on_view(self, link, view):
        self._games[link.room.game].check_view(view, link.seat, link.room)
        self._announced[link.game_id].views.append((link.seat, link.seq, view))
        link.steps = len(getattr(view, link.room.game).history)
        self.checks["views" if link.seat else "spectators' views"] += 1

    def _check_stored(self, result):
        require(self.books.results.get(result.game.id) == result, "a result was sent that is not stored")

    def _on_reply(self, link, reply, event):
        require(reply.id in link.pending, "a request got a second reply")
        request, _ = link.pending.pop(reply.id)
        asked, kind, code = request.WhichOneof("request"), reply.WhichOneof("result"), reply.error.code
        if kind == "error" and code not in _HONEST_REFUSALS and (asked, code) not in _ALSO_HONEST:
            raise Complaint(f"a sound {asked} was refused with {pb.ErrorCode.Name(code)}")
        if asked == "make_move":
            self._on_verdict(link, request.make_move, reply)
        elif asked == "administer":
            self._on_act(request.administer.key, reply)
        elif kind == "done" and (asked == "watch" or (asked == "leave" and link.watching)):
            link.table_id, link.watching = 0, asked == "watch"
        elif kind == "quote":
            self._announced[link.game_id].quotes[link.steps].append((link.seat, reply.quote))
        elif kind == "welcome":
            self._on_welcome(link, reply.welcome, seated=event == "snapshot")

    def _on_act(self, key, reply):
        if reply.HasField("done"):
            require(key in self.orders.keys, "an act was answered before it was committed")
            self.checks["repeated acts" if key in self._acts_done else "acts"] += 1
            self._acts_done.add(key)
        elif reply.error.code != pb.ERROR_CODE_STORAGE_UNAVAILABLE:
            require(key not in self._acts_done, "a repeated act got another answer")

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

    def _room_of(self, result):
        private = result.room_id == "private"
        return self._rooms[int(result.game.id.partition("-")[0]) if private else result.room_id]

    def _check_result(self, result):
        room = self._room_of(result)
        require(hashlib.sha256(result.seed).digest() == result.game.seed_hash, "a seed's hash is wrong")
        require(result.HasField("view"), "a game failed")
        accounts = {each.seat: each.account_id for each in result.game.participants}
        game = self._games[room.game]
        check_movers(
            result, game.moves(result.view), self.books.movers.pop(result.game.id, defaultdict(list))
        )
        scores = game.scores(result, room)
        require({share.seat: share.score for share in result.shares} == scores, "a game's score is wrong")
        rewarded = self.orders.rewarded[result.game.id]
        require(result.rewarded == rewarded, "a game's rewards do not follow the admin's switch")
        rewards = game.rewards(result, room)
        ending = pb.Ending.Name(result.ending).removeprefix("ENDING_").lower()
        self._gains.check(result, room)
        stakes = pb.STAKES_NONE if result.for_nothing else room.stakes
        if result.for_nothing:
            self.rarities[f"{room.game}: for nothing"] += 1
        if room.id == "private":
            self.rarities[f"{room.game}: at a private table"] += 1
        for share in result.shares:
            points = 0 if stakes == pb.STAKES_NONE else share.score
            coins = share.score if stakes == pb.STAKES_COINS else 0
            reward = rewards[share.seat] if rewarded else 0
            if share.escaped:
                cause = self.blame.check_escape(result.game.id, accounts[share.seat], share, reward, room)
                self.rarities[f"{room.game}: escape by {cause}"] += 1
            else:
                coins += reward
            require((share.points, share.coins) == (points, coins), "a game moved the wrong amounts")
        self.endings[room.game, ending + ", rewarded" * rewarded + ", at a party" * room.party] += 1
        self.rarities.update(f"{room.game}: {name}" for name in game.rarities(result, room))

    def close(self, faults):
        """Once play is over, and every message about every game has been sent."""
        require(not faults, "the server counted a fault")
        require(not any(link.pending for link in self._open), "a request got no reply")
        self.books.close()
        for game_id, result in self.books.results.items():
            room, story = self._room_of(result), self._announced.pop(game_id, Story())
            table_id, number = game_id.split("-")
            story.previous = self.books.results.get(f"{table_id}-{int(number) - 1}")
            self._games[room.game].check_story(result, room, story)
        require(not self._announced, "a game was announced and never settled")
