"""A bounded queue of slow work, whose answers go back to the requests that asked for it."""

from collections.abc import Callable
from functools import partial

from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.runtime.spare_time import SpareTime

MOST_FOR_AN_ADDRESS = 8


class Desk:
    def __init__(self, spare_time: SpareTime, most_waiting: int, seconds: float) -> None:
        self._spare_time = spare_time
        self._most_waiting = most_waiting
        self._seconds = seconds
        self._waiting: list[str] = []
        """The address of each."""

    def work_out(self, address: str, work: Callable[[], pb.Reply]) -> Deferred[pb.Reply]:
        """`work` is pickled. Its `Refusal`, or its being too slow, is a reply like any other."""
        if len(self._waiting) >= self._most_waiting or self._waiting.count(address) >= MOST_FOR_AN_ADDRESS:
            raise because(pb.CAUSE_STUDY_BUSY)
        self._waiting.append(address)
        done: Deferred[pb.Reply] = Deferred()

        def finish(reply: pb.Reply | None) -> None:
            self._waiting.remove(address)
            done.callback(reply or pb.Reply(error=because(pb.CAUSE_STUDY_BUSY).to_error()))

        self._spare_time.run(
            [address], lambda: self._spare_time.think(partial(_reply, work), self._seconds, finish)
        )
        return done


def _reply(work: Callable[[], pb.Reply]) -> pb.Reply:
    try:
        return work()
    except Refusal as refusal:
        return pb.Reply(error=refusal.to_error())
