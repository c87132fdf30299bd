"""Who is online and where they sit."""

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.floor import Floor
from teahouse_server.lobby.runner import Runner, Services
from teahouse_server.lobby.visitor import Link, Visitor
from teahouse_server.settings.schema import Mode
from teahouse_server.table import inputs
from teahouse_server.table.game_api import NOBODY
from teahouse_server.table.state import Hold


class Lobby:
    def __init__(self, floor: Floor, services: Services, mode: Mode) -> None:
        self.floor = floor
        self.services = services
        self.online: dict[int, Visitor] = {}
        """By account."""
        self.links: set[Link] = set()
        """Logged in or not."""
        self.halted = False
        self.mode = mode
        services.store.on_health = self._on_storage_health

    # Presence

    def arrive(self, visitor: Visitor, reply: pb.Reply) -> None:
        """A login takes over the account's connection and its seat."""
        runner = self.floor.seated.get(visitor.account_id)
        if older := self.online.get(visitor.account_id):
            older.present = False
            self.floor.stop_watching(older)
            if runner:
                runner.detach(older, replaced=True)
            older.link.close(pb.CLOSE_CODE_REPLACED, "A newer login has taken this account over.")
        self.online[visitor.account_id] = visitor
        if runner:
            self.services.counters.resumes += 1
            runner.attach(visitor, reply)
        else:
            visitor.outbox = older.outbox if older else None
            visitor.answer(reply)

    def depart(self, visitor: Visitor) -> None:
        if visitor.present:
            visitor.present = False
            del self.online[visitor.account_id]
            self.floor.stop_watching(visitor)
            if runner := self.floor.seated.get(visitor.account_id):
                runner.detach(visitor)

    def dismiss(self, account_id: int, code: pb.CloseCode.ValueType, reason: str) -> None:
        if visitor := self.online.get(account_id):
            visitor.link.close(code, reason)

    # Seats

    def seat_of(self, visitor: Visitor) -> tuple[Runner, int]:
        runner = self.floor.seated.get(visitor.account_id)
        if runner is None:
            raise Refusal(pb.ERROR_CODE_NOT_SEATED, "You have no seat.")
        return runner, runner.viewers[visitor]

    def table_of(self, visitor: Visitor) -> tuple[Runner, int]:
        """Where the visitor sits, or watches from no seat."""
        runner = self.floor.watching.get(visitor)
        return self.seat_of(visitor) if runner is None else (runner, NOBODY)

    # The whole floor

    def halt(self) -> None:
        """Stop every table as it stands, so that closing the connections blames nobody."""
        self.halted = True
        for runner in self.floor.runners.values():
            runner.halt()

    def drain(self, draining: bool) -> None:
        self.floor.house.draining = draining
        self.tell_everyone(pb.ServerMessage(server_status=self.status()))
        for runner in self.floor.runners.values():
            runner.arm()

    def status(self) -> pb.ServerStatus:
        return pb.ServerStatus(
            storage_failing=self.services.store.failing, draining=self.floor.house.draining
        )

    def tell_everyone(self, message: pb.ServerMessage) -> None:
        data = message.SerializeToString()
        for visitor in list(self.online.values()):
            visitor.link.send(data)

    def _on_storage_health(self, failing: bool) -> None:
        self.tell_everyone(pb.ServerMessage(server_status=self.status()))
        for runner in list(self.floor.runners.values()):
            runner.tell(inputs.Pause(Hold.STORAGE) if failing else inputs.Resume(Hold.STORAGE))
