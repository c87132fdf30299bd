"""Whether an escape was the player's own doing.

Time counts against a player only while the server is up and its database answers: service time.
"""

from collections import defaultdict
from dataclasses import dataclass

from tests.simulation.complaint import require

PATIENCE_S = 3
"""A commit that takes longer is the server's failure."""
SLACK_S = 2 * PATIENCE_S + 1
"""The auditor learns of things when they commit, which may be two commits after they happened."""
TIMEOUTS_TO_ESCAPE = 3


@dataclass(slots=True)
class Absence:
    since: float
    until: float | None = None


class Blame:
    def __init__(self, timeline):
        self.in_service = False
        self._timeline = timeline
        self._serving = False
        self._storing = True
        self._served = self._changed = 0.0
        self._links = {}
        """By account: its latest connection, unless the server's end took that away."""
        self._absences = {}
        self._consents = {}
        self._turns_run_out = defaultdict(list)
        """By game and seat: how long each lasted."""

    # Service time

    @property
    def now(self):
        return self._served + (self._timeline.now - self._changed if self.in_service else 0)

    def serving(self, serving):
        self._serving = serving
        self._set_clock()

    def storing(self, storing):
        if storing != self._storing:
            self._storing = storing
            self._set_clock()

    def _set_clock(self):
        self._served, self._changed = self.now, self._timeline.now
        self.in_service = self._serving and self._storing

    # What players did

    def arrived(self, account, link):
        self._links[account] = link
        if (absence := self._absences.get(account)) and absence.until is None:
            absence.until = self.now

    def departed(self, account, link):
        """A link that broke while logging in counts too, unless another is in place."""
        if self._links.get(account, link) is link:
            self._links.pop(account, None)
            absence = self._absences.get(account)
            if absence is None or absence.until is not None:
                self._absences[account] = Absence(self.now)

    def server_gone(self):
        self.serving(False)
        self._links.clear()
        self._consents.clear()

    def consented(self, account, quote):
        self._consents.setdefault(account, []).append(quote)

    def sat_down(self, account):
        self._consents.pop(account, None)

    def turn_ran_out(self, game_id, seat, lasted):
        self._turns_run_out[game_id, seat].append(lasted)

    # Verdicts

    def check_timeout(self, lasted, room):
        require(lasted >= room.durations.turn_ms / 1000 - SLACK_S, "a timeout was the server's fault")

    def check_escape(self, game_id, account, share, room):
        """Gives its cause."""
        quotes = self._consents.get(account, ())
        if any(quote.points >= -share.points and quote.coins >= -share.coins for quote in quotes):
            return "quitting"
        turns = self._turns_run_out[game_id, share.seat][-TIMEOUTS_TO_ESCAPE:]
        if len(turns) == TIMEOUTS_TO_ESCAPE and min(turns) >= room.durations.turn_ms / 1000 - SLACK_S:
            return "timeouts"
        absence = self._absences.get(account)
        require(
            absence
            and (absence.until is None or absence.until >= self.now - SLACK_S)
            and self.now - absence.since >= room.durations.grace_ms / 1000 - SLACK_S,
            "a player was charged an escape that was not their doing",
        )
        return "absence"
