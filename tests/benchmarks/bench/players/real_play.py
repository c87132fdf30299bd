"""Tables whose players have hints at every turn and chat, some with a spectator."""

from teahouse_protocol import pb
from tests.benchmarks.bench.players.driver import SEATS
from tests.benchmarks.bench.players.teahouse import Client, Player, TeahouseTable
from tests.benchmarks.bench.players.wire import Failure

MOVES_A_LINE = 20
TABLES_A_SPECTATOR = 5
LINE = "快点吧，我等到花儿都谢了"


class Spectator(Client):
    def __init__(self, table):
        super().__init__(table.driver.loop)
        self.table = table
        self.seq = 0

    def answered(self, kind, reply):
        if kind == "welcome":
            self.request(pb.ClientMessage(watch=pb.Watch(place=pb.Place(table_id=self.table.id))))

    def shown(self, snapshot):
        self.seq = snapshot.seq
        self.table.watching = True

    def updated(self, update):
        self.seq += 1
        if update.seq != self.seq:
            raise Failure(f"table {self.table.id} showed update {update.seq} where {self.seq} was due")

    def told(self, chat):
        self.table.unheard_lines -= 1


class RealPlayer(Player):
    wants_hints = True

    def answered(self, kind, reply):
        if kind == "hints":
            self.table.hinted(reply.hints)
        else:
            super().answered(kind, reply)

    def told(self, chat):
        self.table.unheard_lines -= 1


class RealTable(TeahouseTable):
    """A player cannot move without hints, and asks for them at once if they did not come with the turn."""

    player = RealPlayer

    def __init__(self, driver):
        super().__init__(driver)
        self.spectator = None
        self.watching = False
        self.unheard_lines = 0
        self._wants_spectator = len(driver.tables) % TABLES_A_SPECTATOR == 0
        self._moves = len(driver.tables)  # so that the tables do not all speak in the same second

    @property
    def caught_up(self):
        """Everyone has heard every line, and the spectator has seen every update."""
        return not self.unheard_lines and (not self.spectator or self.spectator.seq == self.seats[1].seq)

    def open_turn(self):
        if self._wants_spectator and not self.spectator:
            self.spectator = Spectator(self)
        player = self.seats[self._decision.seats[0]]
        if player.hints is not None:
            self.hinted(player.hints)
        elif self.driver.warm:
            player.request(pb.ClientMessage(get_hints=pb.GetHints()))
        else:
            self.release()

    def hinted(self, hints):
        if hints.decision_id != self._decision.id or not hints.moves:
            raise Failure(f"table {self.id} gave no hints for decision {self._decision.id}")
        self.release()

    def send_move(self):
        super().send_move()
        self._moves += 1
        if self.driver.warm and self._moves % MOVES_A_LINE == 0:
            self.unheard_lines += SEATS + self.watching
            self.seats[self._moves % SEATS + 1].request(pb.ClientMessage(say=pb.Say(text=LINE)))
