"""Hints put together as bytes, since building a message for each play costs more than finding the play.

Protobuf parses messages laid end to end as one, joining their repeated fields. A `Hints` of one play ends
with the play's ranks, a byte each, and what comes before them depends only on how many they are.
"""

from collections.abc import Callable, Iterable, Sequence

from teahouse_protocol import pb
from teahouse_protocol.cards import THREE
from teahouse_server.games.landlord.history import View


class HintWriter:
    def __init__(
        self, play: Callable[[Sequence[int]], pb.GameMove], pass_turn: pb.GameMove, largest_play: int
    ) -> None:
        """`play` and `pass_turn` are the game's own moves."""
        self._before_ranks = {
            size: pb.Hints(moves=[play([THREE] * size)]).SerializeToString()[:-size]
            for size in range(1, largest_play + 1)
        }
        self._pass = pb.Hints(moves=[pass_turn]).SerializeToString()
        self._only_pass = pb.Hints(moves=[pass_turn], nothing_beats=True).SerializeToString()

    def hints(self, plays: Iterable[bytes], *, following: bool, nothing_beats: bool = False) -> pb.Hints:
        """Each play is its sorted ranks. A seat that is following may also pass."""
        before_ranks = self._before_ranks
        data = b"".join([before_ranks[len(ranks)] + ranks for ranks in plays])
        if following:
            data += self._only_pass if nothing_beats else self._pass
        return pb.Hints.FromString(data)


def follows_partner(view: View, seat: int) -> bool:
    return view.HasField("to_beat") and view.landlord not in (seat, view.to_beat.seat)
