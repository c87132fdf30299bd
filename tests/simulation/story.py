"""What was announced of one game, and where in its history each action belongs."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field

from teahouse_protocol import pb


@dataclass(slots=True)
class Story:
    actions: dict = field(default_factory=dict)
    """By update: those that it held, in order."""
    views: list = field(default_factory=list)
    """Each with its viewer's seat and its update."""
    quotes: dict = field(default_factory=lambda: defaultdict(list))
    """By the length of the history: each seat that asked the price of an escape, and the answer."""
    timeouts: set = field(default_factory=set)
    """The updates that counted one."""
    previous: pb.GameResult | None = None
    """Of the table's game before."""

    def placed_actions(self, game):
        """A viewer hears every action since their last view, so counting on from any view finds its place."""
        lengths = sorted({(seq, len(getattr(view, game).history)) for _, seq, view in self.views})
        places = {}
        for seq in sorted(self.actions):
            start = bisect_right(lengths, (seq, -1)) - 1
            for action in self.actions[seq]:
                places[start] = places.get(start, lengths[start][1] - 1) + 1
                yield places[start], getattr(action, game)
