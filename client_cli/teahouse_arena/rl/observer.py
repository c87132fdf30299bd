"""What seats know, as arrays."""

from collections.abc import Sequence

from teahouse_arena.games import card_notation_of
from teahouse_arena.games.notation import CardView
from teahouse_arena.rl.layout import Bits, layout_of
from teahouse_arena.turn import Turn
from teahouse_protocol import pb
from teahouse_protocol.cards import ranks_of, read_ranks
from teahouse_server.games.landlord.search.move import BOMB, Move
from teahouse_server.games.landlord.search.packed import BYTES, SIZE, Packed, counts_of, pack
from teahouse_server.table.game_api import NOBODY

_NO_CARDS = counts_of(0)


class Observer:
    """It begins from seats' own views, and then follows the plays, which everyone sees.

    So no hidden card can be in an observation. Following is several times quicker than reading new views.
    """

    def __init__(self, turns: Sequence[Turn]) -> None:
        """They are of one moment in one game."""
        views = {turn.seat: card_notation_of(turn.game).part(turn.view) for turn in turns}
        view = views[turns[0].seat]  # only for what all seats see
        seats = range(1, len(view.hands) + 1)
        self._layout = layout = layout_of(turns[0].game, len(seats))
        self._marks = [bytes(seat == marked for seat in seats) for marked in (NOBODY, *seats)]
        self._unplayed = layout.variant.deck - pack(read_ranks(turns[0].gone))
        self._played = [0 for _ in seats]
        self._played_counts = [_NO_CARDS for _ in seats]
        self._history = _NO_CARDS * layout.moves
        self._movers = self._marks[NOBODY] * layout.moves
        self._to_beat: Move | None = None
        self._to_beat_by = NOBODY
        self._bombs = 0
        for action in view.history:
            if action.HasField("played") or action.HasField("passed"):
                self._note(action.seat, _packed(action.played.cards))
        self.landlord = view.landlord
        self._sizes = bytearray(hand.count for hand in view.hands)
        self._hands = {seat: _packed(own.hands[seat - 1].cards) for seat, own in views.items()}
        self._kitties = {seat: counts_of(_packed(own.kitty)) for seat, own in views.items()}
        self._roles = self._marks[view.landlord] + self._how_roles_stand(view)
        self._open_hand, self._yielder = 0, NOBODY
        if isinstance(view, pb.Doudizhu.View):
            self._open_hand = _packed(view.hands[view.landlord - 1].cards) if view.open else 0
            self._yielder = view.yielder

    def follow(self, seat: int, cards: Packed) -> None:
        """No cards are a pass."""
        self._note(seat, cards)
        if cards:
            self._sizes[seat - 1] -= cards & SIZE
            self._hands[seat] -= cards
            if self._open_hand and seat == self.landlord:
                self._open_hand -= cards

    def legal(self, seat: int) -> list[Packed]:
        """For the seat on turn, once there is a landlord."""
        plays = self._layout.variant.plays(self._hands[seat], self._to_beat, seat == self._yielder)
        legal = [play.cards for play in plays]
        return [0, *legal] if self._to_beat else legal

    def observe(self, seat: int) -> Bits:
        hand, open_hand = self._hands[seat], self._open_hand
        counts = (
            counts_of(hand),
            counts_of(self._unplayed - hand - (0 if seat == self.landlord else open_hand)),
            self._kitties[seat],
            counts_of(self._to_beat.cards) if self._to_beat else _NO_CARDS,
            *self._played_counts,
            self._history,
            self._movers,
            bytes(self._sizes),
            self._marks[self._to_beat_by],
            self._bombs.to_bytes(),
            self._roles,
            counts_of(open_hand) if open_hand else _NO_CARDS,
        )
        return self._layout.spread(b"".join(counts), seat)

    def _note(self, seat: int, cards: Packed) -> None:
        seats = self._layout.seats
        self._history = counts_of(cards) + self._history[:-BYTES]
        self._movers = self._marks[seat] + self._movers[:-seats]
        if cards and (move := self._layout.variant.move_of(cards)):
            self._unplayed -= cards
            self._played[seat - 1] += cards
            self._played_counts[seat - 1] = counts_of(self._played[seat - 1])
            self._to_beat, self._to_beat_by = move, seat
            self._bombs += move.pattern == BOMB
        elif seat % seats + 1 == self._to_beat_by:
            self._to_beat, self._to_beat_by = None, NOBODY

    def _how_roles_stand(self, view: CardView) -> bytes:
        said = bytearray(len(view.hands))
        if isinstance(view, pb.Classic.View):
            bids = [action for action in view.history if action.HasField("bid")]
            for bid in bids[(view.deal - 1) * len(said) :]:
                said[bid.seat - 1] = bid.bid + 1
            return bytes([*said, view.deal])
        for action in view.history:
            if action.HasField("grabbed"):
                said[action.seat - 1] = not action.grabbed
        return self._marks[view.marked_seat] + said + self._marks[view.yielder]


def _packed(cards: Sequence[int]) -> Packed:
    return pack(ranks_of(cards))
