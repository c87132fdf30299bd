"""A blocking client on a real socket that does only as it is told."""

import ssl

from websockets.sync.client import connect

from teahouse_client.snapshot import apply_update
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal


class Raw:
    def __init__(self, server, token="", guest=None, **options):
        self.server = server
        if trust := options.get("ssl"):
            # This client reads in one thread while it writes in another, which OpenSSL does not allow for.
            # It can hang when TLS 1.3's session tickets arrive as the request is being sent.
            trust.maximum_version = ssl.TLSVersion.TLSv1_2
        self.socket = connect(
            options.pop("url", server.url), proxy=None, max_queue=None, close_timeout=0.1, **options
        ).__enter__()
        self.table = None
        self.updates = []
        self._last_id = 0
        self.welcome = self.ask(login=pb.Login(token=token) if token else pb.Login(guest=guest or {})).welcome
        self.token = token or self.welcome.token

    def again(self):
        return Raw(self.server, self.token)

    def post(self, **request):
        self._last_id += 1
        self.socket.send(pb.ClientMessage(id=self._last_id, **request).SerializeToString())
        return self._last_id

    def read(self):
        message = pb.ServerMessage.FromString(self.socket.recv(timeout=20))
        if message.HasField("snapshot"):
            self.table = message.snapshot
        elif message.HasField("update"):
            self.updates.append(message.update)
            assert apply_update(self.table, message.update)
        return message

    def ask(self, **request):
        sent = self.post(**request)
        while (reply := self.read().reply).id != sent:
            pass
        if reply.HasField("error"):
            raise Refusal.from_error(reply.error)
        return reply

    def until(self, condition):
        while not condition(self.table):
            self.read()

    def next_move(self):
        move = self.ask(get_hints={}).hints.moves[0]
        return pb.MakeMove(table_id=self.table.table_id, decision_id=self.table.decision.id, move=move)


def dealt(server, room="doudizhu-3", seats=3):
    players = [Raw(server) for _ in range(seats)]
    for player in players:
        player.ask(sit=pb.Sit(room_id=room))
        player.ask(ready={})
    for player in players:
        player.until(lambda table: table.HasField("game"))
    return players


def on_turn(players):
    for player in players:
        player.ask(get_snapshot={})
    return next((player for player in players if player.table.your_seat in player.table.decision.seats), None)
