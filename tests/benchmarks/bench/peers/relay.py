"""Autobahn, the obvious way: passes each move to the seats of its table. Usage: python relay.py PORT"""

import json
import sys
from collections import defaultdict

from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol
from twisted.internet import reactor

tables = defaultdict(list)


class Seat(WebSocketServerProtocol):
    tcpNoDelay = True  # as in Node; without it, Nagle's algorithm holds messages for 40 ms

    def onOpen(self):
        self.table = tables[self.http_request_path]
        self.number = len(self.table)
        self.table.append(self)
        self.sendMessage(b"seated", isBinary=True)

    def onMessage(self, payload, isBinary):
        move = json.loads(payload)
        moved = json.dumps({"seat": self.number, "tag": move["tag"], "cards": move["cards"]}).encode()
        for seat in self.table:
            seat.sendMessage(moved, isBinary=True)


if __name__ == "__main__":
    factory = WebSocketServerFactory()
    factory.protocol = Seat
    reactor.listenTCP(int(sys.argv[1]), factory, interface="127.0.0.1")
    print("Autobahn is listening", flush=True)
    reactor.run()
