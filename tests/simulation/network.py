"""A connection that delivers in order, after a delay, until it is cut."""

from tests.simulation.complaint import Complaint

LATENCIES_S = (0.001, 0.002, 0.003, 0.004, 0.004, 0.004, 0.04, 0.3)
SPIKE_CHANCE, SPIKE_S = 0.002, 4
DEAD_LINK_S = 25
"""Pings find a dead link within this time."""


class Wire:
    """To the server it is a `Link`. Each end learns of a cut in its own time."""

    def __init__(self, process, device, random):
        self.process = process
        self._device = device
        self._random = random
        self._timeline = process.timeline
        self._latency = random.choice(LATENCIES_S)
        self._up_at = self._down_at = 0.0
        self._carrying = True
        self._closing = False
        self._transcript = process.auditor.opened()
        self._session = process.accept(self)

    # The server's end

    def send(self, data):
        process = self.process
        if not process.alive:
            return
        try:
            process.auditor.sent(self._transcript, data)
        except Exception as complaint:
            self._timeline.abort(complaint)
        if not self._closing:
            self._down_at = self._arrival(self._down_at)
            self._timeline.at(self._down_at, self._reach_client, data)
        process.has_sent()

    def close(self, code, _reason):
        if self.process.alive and not self._closing:
            self._closing = True
            self._timeline.at(self._arrival(self._down_at), self._close_reaches_client, code)
            try:
                self.process.auditor.dismissed(self._transcript, code)
                self._server_notices()
            except Complaint as complaint:
                self._timeline.abort(complaint)

    def _reach_server(self, data):
        if self._carrying and self in self.process.wires:
            self.process.auditor.received(self._transcript, data)
            self._session.receive(data)

    def _server_notices(self):
        if self in self.process.wires:
            del self.process.wires[self]
            self.process.auditor.closed(self._transcript)
            self._session.closed()

    # The client's end

    def write(self, data):
        self._up_at = self._arrival(self._up_at)
        self._timeline.at(self._up_at, self._reach_server, data)

    def _reach_client(self, data):
        if self._carrying:
            self._device.receive(data)

    def _close_reaches_client(self, code):
        if self._carrying:
            self._device.closed(self, code)

    # The way between

    def cut(self, *, client_after, server_after):
        """Whatever is on its way is lost."""
        self._carrying = False
        self._timeline.after(client_after, self._device.closed, self, None)
        self._timeline.after(server_after, self._server_notices)

    def orphan(self):
        """The server is gone. What it had sent may still arrive, and so may a reset."""
        if self._random.random() < 0.8:
            self._timeline.at(self._arrival(self._down_at), self._close_reaches_client, None)
        else:
            self.cut(client_after=self._random.uniform(0, DEAD_LINK_S), server_after=0)

    def _arrival(self, previous):
        when = self._timeline.now + self._latency
        if self._random.random() < SPIKE_CHANCE:
            when += self._random.uniform(0, SPIKE_S)
        return when if when > previous else previous
