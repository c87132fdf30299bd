"""Whether a hand can beat the last classic play, worked out from the view so that no request is needed."""

from teahouse_client.games.hands import ranks_held
from teahouse_protocol import pb
from teahouse_protocol.plays.classic import legal_plays, play_to_beat


def playable(deal: pb.Classic.View, seat: int) -> list[int]:
    """The ranks of one low play that a seat whose cards are in view may make; none if it has to pass."""
    ranks, to_beat = ranks_held(deal, seat), play_to_beat(deal)
    if to_beat is None:
        return [rank for rank in ranks[:3] if rank == ranks[0]]
    return next((list(play.ranks) for play in legal_plays(ranks, to_beat)), [])
