"""A person who plays through the real client session, on one device after another."""

from collections import deque
from math import ceil

from teahouse_client import events
from teahouse_client.errors import TEMPORARY
from teahouse_client.session import Session
from teahouse_client.snapshot import own_decision, seat_at
from teahouse_protocol import pb
from tests.simulation.complaint import Complaint
from tests.simulation.network import Wire

GIVE_UP_CHANCE = 0.03
"""That a player who is cut off, by whichever side, stays away for minutes."""
LEAVE_ON_TURN_CHANCE = 0.002
PRIVATE_CHANCE = 0.12
BEAT_S = 0.5
"""Players act on a common beat, so that their requests meet in one commit and race each other."""


class Device:
    """Drives a session as the client library does. Once put aside it only listens."""

    def __init__(self, player, login):
        self.session = Session()
        self.wire = None
        self.awaited = set()
        self._player = player
        self.session.log_in(login)

    def dial(self):
        player, process = self._player, self._player.machine.process
        if player.device is not self:
            return
        if player.timeline.now < player.offline_until:
            player.timeline.at(player.offline_until, self.dial)
        elif process.listening:
            self.session.connected()
            self.wire = Wire(process, self, player.random)
        else:
            player.timeline.after(player.random.uniform(1, 8), self.dial)

    def request(self, **request):
        self.awaited.add(self.session.request(pb.ClientMessage(**request)))
        self._flush()

    def receive(self, data):
        before = self.session.table
        happened = self.session.receive(data)
        if before is not None and self.session.table is not None and self.session.table is not before:
            self._player.machine.auditor.compare(before, self.session.table)
        self._handle(happened)

    def closed(self, wire, code):
        if wire is self.wire:
            self.wire = None
            self._handle(self.session.closed(code))

    def _handle(self, happened):
        player = self._player
        for event in happened:
            match event:
                case events.Updated():
                    pass
                case events.Answered(request) | events.Abandoned(request):
                    if request.id not in self.awaited:
                        raise Complaint("the client ended a request twice")
                    self.awaited.remove(request.id)
                case events.UpdateMissed():
                    raise Complaint("the client missed an update")
                case events.LoginRefused():
                    player.timeline.after(player.random.uniform(1, 8), self._retry_login)
                case events.Disconnected():
                    player.timeline.after(player.random.uniform(0, 2), self.dial)
                case events.Ended() if self.awaited:
                    raise Complaint("the client ended with a request neither answered nor abandoned")
        self._flush()
        if player.device is self:
            player.notice(happened)

    def _retry_login(self):
        self.session.retry_login()
        self._flush()

    def _flush(self):
        for data in self.session.outgoing():
            self.wire.write(data)


class Player:
    def __init__(self, machine, games, rooms, random):
        self.machine = machine
        self.timeline = machine.timeline
        self.random = random
        self.offline_until = 0.0
        self.idle_until = 0.0
        self.quitting = False
        self.dawdling = False
        """The next move is to be sent as its time runs out."""
        self.moves = deque(maxlen=200)
        self.token = ""
        self.device = None
        self._games = games
        self._rooms = rooms
        self._alarm = None
        self.switch_device()

    @property
    def table(self):
        return self.device.session.table

    @property
    def at_rest(self):
        return self.device.session.current and not self.device.awaited and self.table is None

    def switch_device(self):
        login = pb.Login(token=self.token) if self.token else pb.Login(guest=pb.Login.Guest())
        self.device = Device(self, login)
        self.timeline.after(self.random.random(), self.device.dial)

    def notice(self, happened):
        for event in happened:
            match event:
                case events.Updated():
                    pass
                case events.Answered(request, reply):
                    self._on_reply(request, reply)
                case events.LoggedIn():
                    self.token = self.device.session.token
                case events.Disconnected() if self.machine.stormy and self.random.random() < GIVE_UP_CHANCE:
                    self.machine.tally["player gives up for a while"] += 1
                    self.offline_until = self.timeline.now + self.random.choice((80, 300))
                case events.Ended():  # a slow login from the device that was put aside came in last
                    self.switch_device()
        table = self.table
        if table is None or not table.decision.id or table.your_seat in table.decision.seats:
            self.wake()

    def wake(self):
        if self._alarm is None:
            when = max(self.timeline.now + 0.01, self.idle_until)
            self._alarm = self.timeline.at(ceil(when / BEAT_S) * BEAT_S, self._act)

    def _on_reply(self, request, reply):
        match reply.WhichOneof("result"):
            case "error" if reply.error.code in TEMPORARY or request.HasField("sit"):
                self.idle_until = max(self.idle_until, self.timeline.now + self.random.uniform(1, 8))
            case "done" if request.sit.HasField("open_private") and self.table is not None:
                self.machine.codes.extend([self.table.code] * 2)
            case "quote" if self.quitting:
                self.timeline.after(self.random.uniform(0, 4), self._confirm, self.device, reply.quote)
            case "hints" if self.table is not None and self.table.decision.id == reply.hints.decision_id:
                self.send_move(self._answer(self.random.choice(reply.hints.moves)))

    def _confirm(self, device, quote):
        if device is self.device and self.quitting:
            device.request(leave=pb.Leave(accept=quote))

    def _act(self):
        self._alarm = None
        device, table = self.device, self.table
        if device.awaited or not device.session.current:
            return
        if self.timeline.now < self.idle_until:
            self.wake()
        elif table is None:
            self.quitting = False
            if self.machine.stormy:
                device.request(sit=self._somewhere_to_sit())
        elif not table.HasField("game"):
            self._between_games(table)
        elif own_decision(table):
            self._decide(table)

    def _somewhere_to_sit(self):
        random, codes = self.random, self.machine.codes
        if random.random() > PRIVATE_CHANCE:
            room = random.choice(self._rooms)
            return pb.Sit(room_id=room.id, alone=room.bots and random.random() < 0.08)
        if codes and random.random() < 0.6:
            return pb.Sit(code=codes.pop())
        game = random.choice(("classic", "classic", "doudizhu"))
        return pb.Sit(open_private={"game": game, "stake": random.choice((0, 7)), "turn_ms": 15_000})

    def _between_games(self, table):
        request, chance = self.device.request, self.random.random()
        if not self.machine.stormy or chance < 0.02:
            request(leave=pb.Leave())
        elif not seat_at(table, table.your_seat).ready:
            if seat_at(table, table.your_seat).coins < table.room.min_coins:
                return
            request(ready=pb.Ready(entropy=self.random.randbytes(8), seed_hash=table.status.seed_hash))
        elif (
            not table.room.starts_when_ready
            and not table.room.party
            and len(table.seats) > 1
            and chance > 0.93
        ):
            request(begin=pb.Begin(seed_hash=table.status.seed_hash))
        elif len(table.seats) < table.room.seats or not table.room.starts_when_ready:
            if table.room.bots_allowed and not table.status.rewards and chance < 0.12:
                request(add_bot=pb.AddBot(fast=chance < 0.05))
            self.wake()

    def _decide(self, table):
        chance = self.random.random()
        if chance < 0.02:
            self.device.request(get_hints=pb.GetHints())
            return
        if chance > 1 - LEAVE_ON_TURN_CHANCE:  # free in Bo Bing; in Dou Dizhu it brings a quote
            self.device.request(leave=pb.Leave())
            return
        if chance < 0.04:
            self.device.request(get_snapshot=pb.GetSnapshot())
        move = self._answer(self._games[table.room.game].choose(table.view, table.your_seat, self.random))
        if self.dawdling:
            self.dawdling = False
            delay = max(0, table.decision.remaining_ms / 1000 + self.random.uniform(-1, 0.5))
            self.idle_until = self.timeline.now + delay + BEAT_S
            self.timeline.after(delay, self.send_move, move)
        else:
            self.send_move(move)

    def _answer(self, move):
        return pb.MakeMove(table_id=self.table.table_id, decision_id=self.table.decision.id, move=move)

    def send_move(self, move):
        self.moves.append(move)
        self.device.request(make_move=move)
        if self.machine.stormy and self.random.random() < 0.01:
            self.machine.tally["move sent twice at once"] += 1
            self.device.request(make_move=move)
