"""Whether an escape was the player's own doing.

Time counts against a player only while the server is up and its database answers: service time.
"""

from collections import defaultdict
from math import inf
from typing import NamedTuple

from tests.simulation.complaint import require

PATIENCE_S = 3
"""A commit that takes longer is the server's failure."""
SLACK_S = 2 * PATIENCE_S + 1
"""The auditor learns of things when they commit, which may be two commits after they happened."""
TIMEOUTS_TO_ESCAPE = 3
_NOT_THEIR_DOING = "a player was charged an escape that was not their doing"


class Spell(NamedTuple):
    since: float
    until: float = inf


class Evidence(NamedTuple):
    """As it stood when a seat may have escaped. A game that outlives the leaver says so only at its end."""

    now: float
    consents: dict
    absences: dict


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
        self._evidence = {}
        """By game and seat."""
        self._pauses = defaultdict(list)
        """By table: the admin's."""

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
        if (absence := self._absences.get(account)) and absence.until == inf:
            self._absences[account] = Spell(absence.since, self.now)

    def departed(self, account, link):
        """A link that broke while logging in counts too, unless another is in place."""
        if self._links.get(account, link) is link:
            self._links.pop(account, None)
            absence = self._absences.get(account)
            if absence is None or absence.until != inf:
                self._absences[account] = Spell(self.now)

    def server_gone(self):
        self.serving(False)
        self._links.clear()
        self._consents.clear()

    def consented(self, account, quote):
        self._consents[account] = (*self._consents.get(account, ()), quote)

    def sat_down(self, account):
        self._consents.pop(account, None)

    def turn_ran_out(self, game_id, seat, lasted):
        self._turns_run_out[game_id, seat].append(lasted)

    def may_have_escaped(self, game_id, seat):
        self._evidence[game_id, seat] = Evidence(self.now, dict(self._consents), dict(self._absences))

    # An admin's pauses

    def paused(self, table_id):
        self._pauses[table_id].append(Spell(self.now))

    def resumed(self, table_id):
        if pauses := self._pauses[table_id]:  # none, if the table opened in a paused room
            pauses[-1] = Spell(pauses[-1].since, self.now)

    def time_in_play(self, table_id, since, until):
        overlaps = (min(until, pause.until) - max(since, pause.since) for pause in self._pauses[table_id])
        return until - since - sum(overlap for overlap in overlaps if overlap > 0)

    # Verdicts

    def check_timeout(self, lasted, room):
        require(not room.party, "a timeout was counted at a party")
        require(lasted >= room.durations.turn_ms / 1000 - SLACK_S, "a timeout was the server's fault")

    def check_escape(self, game_id, account, share, forfeit, room):
        """Gives its cause. `forfeit` is the reward that it cost."""
        require(not room.party, "an escape was charged at a party")
        require((game_id, share.seat) in self._evidence, _NOT_THEIR_DOING)
        now, consents, absences = self._evidence[game_id, share.seat]
        quotes = consents.get(account, ())
        if any(quote.points >= -share.points and quote.coins >= forfeit - share.coins for quote in quotes):
            return "quitting"
        turns = self._turns_run_out[game_id, share.seat][-TIMEOUTS_TO_ESCAPE:]
        if len(turns) == TIMEOUTS_TO_ESCAPE and min(turns) >= room.durations.turn_ms / 1000 - SLACK_S:
            return "timeouts"
        absence = absences.get(account)
        require(absence and absence.until >= now - SLACK_S, _NOT_THEIR_DOING)
        away = self.time_in_play(int(game_id.partition("-")[0]), absence.since, now)
        require(away >= room.durations.grace_ms / 1000 - SLACK_S, _NOT_THEIR_DOING)
        return "absence"
