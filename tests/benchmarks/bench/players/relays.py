"""Players for the servers in peers/, each speaking its framework's wire protocol as its own client does.

A move is two cards and a tag, which every seat must hear back.
"""

import json
from http import HTTPStatus
from http.client import HTTPConnection

from tests.benchmarks.bench.players.driver import SEATS, Table
from tests.benchmarks.bench.players.wire import HOST, PATIENCE_S, TEXT, Failure, Link

WARM_UP_MOVES = 10
"""For each table, so that Node has compiled the hot path."""


class Seat(Link):
    def __init__(self, table, number, path):
        super().__init__(table.driver.loop, path)
        self.table = table
        self.number = number
        self._moves_heard = 0

    def hear_move(self, message):
        self._moves_heard += 1
        if self._moves_heard != self.table.moves or self.table.tag not in message:
            raise Failure(f"expected move {self.table.tag}, and heard {message[:200]}")
        self.table.count_in()


class RelayTable(Table):
    def __init__(self, driver):
        super().__init__(driver)
        self.number = len(driver.tables)
        self.moves = 0
        self.tag = b""
        self._awaited = SEATS
        self._seats = self.dial()

    def dial(self):
        raise NotImplementedError

    def warm_up_moves(self, chance):
        return WARM_UP_MOVES

    def count_in(self):
        """One more seat has joined, or has the move."""
        self._awaited -= 1
        if not self._awaited:
            if self.moves:
                self.delivered()
            self.release()

    def send_move(self):
        seat = self._seats[self.moves % SEATS]
        self.moves += 1
        self.tag, self._awaited = b"m%07d" % self.moves, SEATS
        seat.move(self.tag)


class AutobahnSeat(Seat):
    def hear(self, message):
        if message == b"seated":
            self.table.count_in()
        else:
            self.hear_move(message)

    def move(self, tag):
        self.send(b'{"tag":"%b","cards":[12,14]}' % tag)


class AutobahnTable(RelayTable):
    def dial(self):
        return [AutobahnSeat(self, number, f"/{self.number}") for number in range(SEATS)]


class ColyseusSeat(Seat):
    JOIN_ROOM, ROOM_DATA = 10, 13

    def hear(self, message):
        if message[0] == self.ROOM_DATA:
            self.hear_move(message)
        elif message[0] == self.JOIN_ROOM:
            self.send(bytes([self.JOIN_ROOM]))
            self.table.count_in()
        else:
            raise Failure(f"Colyseus sent {message[:200]}")

    def move(self, tag):
        """In MessagePack: the type "move", then {tag, cards}."""
        self.send(b"%c\xa4move\x82\xa3tag\xa8%b\xa5cards\x92\x0c\x0e" % (self.ROOM_DATA, tag))


class ColyseusTable(RelayTable):
    def dial(self):
        first = self._reserve("create/table")
        places = [first, *(self._reserve(f"joinById/{first['roomId']}") for _ in range(SEATS - 1))]
        return [
            ColyseusSeat(self, number, "/{processId}/{roomId}?sessionId={sessionId}".format_map(place))
            for number, place in enumerate(places)
        ]

    def _reserve(self, method):
        http = HTTPConnection(HOST, self.driver.loop.port, PATIENCE_S)
        http.request("POST", f"/matchmake/{method}", b"{}", {"Content-Type": "application/json"})
        response = http.getresponse()
        body = response.read()
        http.close()
        if response.status != HTTPStatus.OK:
            raise Failure(f"Colyseus refused a seat: {body[:200]}")
        return json.loads(body)


class BoardgameSeat(Seat):
    """Socket.IO over Engine.IO 4: 0 opens, 2 and 3 are ping and pong, 40 joins, and 42 is an event."""

    def hear(self, message):
        if message.startswith(b'42/table,["update"'):
            self.hear_move(message)
        elif message == b"2":
            self.send(b"3", TEXT)
        elif message.startswith(b"0"):
            self.send(b"40/table,", TEXT)
        elif message.startswith(b"40/table"):
            self.send(b'42/table,["sync","%d","%d",null,%d]' % (self.table.number, self.number, SEATS), TEXT)
        elif message.startswith(b'42/table,["sync"'):
            self.table.count_in()
        elif not message.startswith(b'42/table,["matchData"'):
            raise Failure(f"boardgame.io sent {message[:200]}")

    def move(self, tag):
        self.send(
            b'42/table,["update",{"type":"MAKE_MOVE","payload":{"type":"play",'
            b'"args":[{"tag":"%b","cards":[12,14]}],"playerID":"%d"}},%d,"%d","%d"]'
            % (tag, self.number, self.table.moves - 1, self.table.number, self.number),
            TEXT,
        )


class BoardgameTable(RelayTable):
    def dial(self):
        return [BoardgameSeat(self, each, "/socket.io/?EIO=4&transport=websocket") for each in range(SEATS)]
