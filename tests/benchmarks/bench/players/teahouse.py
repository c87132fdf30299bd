"""Teahouse's players: three to a table, deal after deal, one request a move."""

import os

from teahouse_protocol import pb
from teahouse_protocol.cards import BIG_JOKER, rank_of
from tests.benchmarks.bench.players import tactics
from tests.benchmarks.bench.players.driver import SEATS, Table
from tests.benchmarks.bench.players.wire import Failure, Link

ROOM = "doudizhu-3"
WARM_UP_MOVES = range(16, 73)
"""As wide as the average deal under these tactics, 57 moves. It begins above 0 so that the longest first
deals can end in the window too: from 0, a window of 12 moves lacks almost a quarter of its settlements."""


class Client(Link):
    """Logs in, as a new guest unless it has a token. Any refusal fails the run."""

    wants_hints = False

    def __init__(self, loop, token=""):
        super().__init__(loop, "/ws")
        self.token = token
        self.welcomed = False
        self.snapshot = self.hints = None
        self._requests = 0

    def request(self, message):
        self._requests += 1
        message.id = self._requests
        self.send(message.SerializeToString())

    def hear(self, message):
        heard = pb.ServerMessage.FromString(message)
        if self.wants_hints and heard.HasField("hints"):
            self.hints = heard.hints
        match heard.WhichOneof("event"):
            case "update":
                self.updated(heard.update)
            case "snapshot":
                self.shown(heard.snapshot)
            case "chat":
                self.told(heard.chat)
            case "server_status":
                self.status_changed()
            case "greeting":
                login = pb.Login(token=self.token) if self.token else pb.Login(guest=pb.Login.Guest())
                login.hints = self.wants_hints
                self.request(pb.ClientMessage(login=login))
        if heard.HasField("reply"):
            reply = heard.reply
            kind = reply.WhichOneof("result")
            if kind == "error":
                self.refused(reply)
            if kind == "welcome":
                self.welcomed, self.token = True, self.token or reply.welcome.token
            self.answered(kind, reply)

    def shown(self, snapshot):
        self.snapshot = snapshot

    def updated(self, update):
        pass

    def told(self, chat):
        pass

    def status_changed(self):
        pass

    def refused(self, reply):
        raise Failure(f"refused: {pb.ErrorCode.Name(reply.error.code)}: {reply.error.message}")

    def answered(self, kind, reply):
        pass


def hand_in(view, seat):
    hand = [0] * (BIG_JOKER + 1)
    for card in view.hands[seat - 1].cards:
        hand[rank_of(card)] += 1
    return hand


class Player(Client):
    def __init__(self, table):
        super().__init__(table.driver.loop)
        self.table = table
        self.number = self.seq = 0
        self.hand = []

    def shown(self, snapshot):
        self.number, self.seq = snapshot.your_seat, snapshot.seq
        self.table.seated(self, snapshot.table_id)
        self._get_ready(snapshot.status)

    def answered(self, kind, reply):
        if kind == "move_accepted":
            self.table.confirm(reply.move_accepted.seq)
        elif kind == "welcome":
            self.table.welcome()

    def updated(self, update):
        table = self.table
        self.seq += 1
        if update.seq != self.seq:
            raise Failure(f"table {table.id} sent update {update.seq} where {self.seq} was due")
        actor, ended = 0, False
        for event in update.events:
            match event.WhichOneof("kind"):
                case "action":
                    actor = event.action.doudizhu.seat
                case "view":
                    view = event.view.doudizhu
                    self.hand, table.phase, table.landlord = (
                        hand_in(view, self.number),
                        view.phase,
                        view.landlord,
                    )
                case "result":
                    ended = True
                    table.end_deal(self, event.result)
                case "status" if ended:
                    self._get_ready(event.status)
                case "timed_out" | "vacated" | "closed":
                    raise Failure(f"table {table.id} was interrupted: {event}")
        table.heard(update, actor)

    def _get_ready(self, status):
        self.request(pb.ClientMessage(ready=pb.Ready(entropy=os.urandom(32), seed_hash=status.seed_hash)))


class TeahouseTable(Table):
    player = Player

    def __init__(self, driver):
        super().__init__(driver)
        self.id = self.phase = self.landlord = 0
        self.seats = {}
        self._players = [self.player(self) for _ in range(SEATS)]
        self._decision = self._decision_seq = self._informed = 0
        self._mover = self._move_seq = self._unconfirmed = 0
        self._to_beat, self._leader = [], 0

    @property
    def hurried(self):
        return self.phase != pb.Doudizhu.PHASE_PLAY

    def warm_up_moves(self, chance):
        """Leaves the tables at every stage of a deal, so that any window has its share of settlements."""
        return chance.choice(WARM_UP_MOVES)

    def welcome(self):
        if all(player.welcomed for player in self._players):
            self._players[0].request(pb.ClientMessage(sit=pb.Sit(room_id=ROOM, alone=True)))

    def seated(self, player, table_id):
        self.id, self.seats[player.number] = table_id, player
        if player is self._players[0]:
            for other in self._players[1:]:
                other.request(pb.ClientMessage(sit=pb.Sit(table_id=table_id)))

    def end_deal(self, player, result):
        if result.ending != pb.ENDING_PLAYED:
            raise Failure(f"deal {result.game.id} ended as {pb.Ending.Name(result.ending)}")
        self._to_beat = []
        self.driver.deals += player.number == 1

    def heard(self, update, actor):
        seq = update.seq
        if seq > self._decision_seq and update.HasField("decision"):
            self._decision, self._decision_seq, self._informed = update.decision, seq, 0
        if seq == self._decision_seq:
            self._informed += 1
        if not actor:
            self._go_on()
        elif actor == self._mover:
            self.confirm(seq)
        else:
            raise Failure(f"table {self.id} announced a move that seat {actor} did not make")

    def confirm(self, seq):
        """A move is confirmed by each seat's update and by the reply."""
        if seq != self._move_seq:
            raise Failure(f"table {self.id} announced move {self._move_seq} as {seq}")
        self._unconfirmed -= 1
        if not self._unconfirmed:
            self.delivered()
            self._go_on()

    def _go_on(self):
        if self._informed == SEATS and not self._unconfirmed:
            self._informed = 0
            self.open_turn()

    def open_turn(self):
        self.release()

    def send_move(self):
        player = self.seats[self._decision.seats[0]]
        self._mover, self._move_seq, self._unconfirmed = player.number, player.seq + 1, SEATS + 1
        message = pb.ClientMessage()
        request = message.make_move
        request.table_id, request.decision_id = self.id, self._decision.id
        move = request.move.doudizhu
        if self.phase == pb.Doudizhu.PHASE_GRAB:
            move.grab = False
        elif self.phase == pb.Doudizhu.PHASE_YIELD:
            move.yield_role = False
        elif ranks := self._choose(player):
            move.play.ranks.extend(ranks)
            self._to_beat, self._leader = ranks, player.number
            for rank in ranks:
                player.hand[rank] -= 1
        else:
            move.pass_turn.SetInParent()
        player.request(message)

    def _choose(self, player):
        if not self._to_beat or self._leader == player.number:
            return tactics.lead(player.hand)
        if self.landlord not in (player.number, self._leader):
            return []
        return tactics.follow(player.hand, self._to_beat, sum(self.seats[self._leader].hand))
