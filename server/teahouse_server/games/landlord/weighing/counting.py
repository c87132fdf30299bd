"""Card counting (记牌): the chance that a hidden hand beats each play, from the cards seen and its passes."""

from functools import cache
from typing import NamedTuple

import numpy as np

from teahouse_protocol.cards import BIG_JOKER, RANKS, SMALL_JOKER, THREE
from teahouse_protocol.plays.doudizhu import LARGEST_HAND, SMALLEST_BOMB
from teahouse_server.games.landlord.search.course import NEVER_PASSED, pass_kind
from teahouse_server.games.landlord.search.move import BOMB, JOKERS_WIDTH
from teahouse_server.games.landlord.search.packed import SIZE, counts_of
from teahouse_server.games.landlord.search.variant import Variant
from teahouse_server.games.landlord.weighing.batch import Flags, Floats, Ints

_DOUBT_AFTER_PASS = 0.4
_DOUBT_AFTER_PASS_ON_SINGLE = 0.8
"""How much is left of the chance that a seat beats a play, once it has passed on one no higher."""
_TINY = np.float32(1e-6)

NO_PLAY = 0
"""The body of a pass. The chance of beating it stands for the chance of holding any bomb."""


class Bodies:
    """Numbers every body that a game has, and holds what is fixed about them."""

    def __init__(self, variant: Variant) -> None:
        deck = counts_of(variant.deck)
        self.copies = deck[THREE]
        moves = list({move.outline[:3]: move for move in variant.bodies()}.values())
        moves.sort(key=lambda move: move.outline)
        count = len(moves) + 1
        self.index = np.zeros((JOKERS_WIDTH + 1, len(RANKS), RANKS.stop), np.intp)
        """By width, length and top rank."""
        self.needs = np.zeros((self.copies, len(RANKS), count), np.float32)
        """Which groups, by width and rank, make up each body."""
        self.beaten = np.zeros((count, count), np.float32)
        """Whether one body beats another in kind."""
        self.kind = np.zeros(count, np.intp)
        self.top = np.full(count, -NEVER_PASSED, np.intp)
        """With `kind`, which passes cast doubt on beating it."""
        for number, move in enumerate(moves, 1):
            width, length, top, _ = move.outline
            self.index[width, length, top] = number
            if width == JOKERS_WIDTH:
                self.needs[deck[BIG_JOKER] - 1, SMALL_JOKER - THREE :, number] = 1
            else:
                self.needs[width - 1, top - length + 1 - THREE : top + 1 - THREE, number] = 1
            if move.pattern != BOMB:
                self.kind[number], self.top[number] = pass_kind(width, length), top
        widths, lengths, tops, _ = np.array([(0, 1, 0, 0), *[tuple(move.outline) for move in moves]]).T
        self.is_bomb = (widths >= SMALLEST_BOMB) | (widths == 0)
        strength, shape = widths * RANKS.stop + tops, np.where(self.is_bomb, 0, widths * RANKS.stop + lengths)
        self.beaten[:] = (shape[:, None] == shape) & (strength[:, None] > strength)
        self.singles = self.index[1, 1, THREE:]
        self.doubt = np.full(count, _DOUBT_AFTER_PASS, np.float32)
        self.doubt[self.singles] = _DOUBT_AFTER_PASS_ON_SINGLE
        self.ways, self.at_least = _hypergeometric(variant.deck & SIZE, self.copies)


bodies_of = cache(Bodies)


def _hypergeometric(cards: int, copies: int) -> tuple[np.ndarray, Floats]:
    """Binomial coefficients; and by pool, cards drawn, copies in the pool and k, the chance of k or more."""
    ways = np.zeros((cards + 1, 2 * LARGEST_HAND))  # a negative index finds a zero
    ways[:, 0] = 1
    for many in range(1, cards + 1):
        ways[many, 1 : LARGEST_HAND + 1] = (
            ways[many - 1, 1 : LARGEST_HAND + 1] + ways[many - 1, :LARGEST_HAND]
        )
    pool, drawn, there, got = np.ogrid[: cards + 1, : LARGEST_HAND + 1, : copies + 1, : copies + 2]
    exactly = (
        ways[there, got] * ways[np.maximum(pool - there, 0), drawn - got] / np.maximum(ways[pool, drawn], 1)
    )
    return ways, exactly[..., ::-1].cumsum(-1)[..., ::-1].astype(np.float32)


class Hands(NamedTuple):
    """Some seats' hands in each position. All but `unseen` are by position and seat."""

    sizes: Ints
    known: Ints
    unseen: Ints
    """The rest of each hand is drawn from these."""
    passes: Ints
    is_void: Flags


class Counting:
    def __init__(self, bodies: Bodies, hands: Hands) -> None:
        self.bodies = bodies
        self.sizes = hands.sizes.T
        pool, drawn = hands.unseen.sum(-1), hands.sizes - hands.known.sum(-1)
        wanted = np.maximum(np.arange(1, bodies.copies + 2)[:, None] - hands.known[:, :, None], 0)
        _, hand_sizes, copies, ks = bodies.at_least.shape
        cell = ((pool[:, None] * hand_sizes + drawn)[:, :, None] * copies + hands.unseen[:, None]) * ks
        self.at_least = bodies.at_least.take(cell[:, :, None] + wanted)
        """By position, seat, count less one and rank: the chance of so many cards or more."""
        self.beats = self._beats(hands, pool, drawn)
        """By position, seat and body: the chance of beating it in kind."""

    def of(self, rows: Ints, outlines: Ints) -> tuple[Floats, Floats]:
        """By seat and play: the chance that the seat beats the play, and that it goes out by doing so."""
        width, length, top, size = outlines
        body = self.bodies.index[width, length, top]
        sizes = self.sizes[:, rows]
        _, seats, count = self.beats.shape
        beats = self.beats.take((rows * seats + np.arange(seats)[:, None]) * count + body)
        beats *= (sizes >= size) | (width >= size)
        return beats, beats * (sizes == size)

    def _beats(self, hands: Hands, pool: Ints, drawn: Ints) -> Floats:
        """Except for singles, ranks are taken as independent, and nobody as breaking up a bomb."""
        bodies, at_least = self.bodies, self.at_least
        bomb = SMALLEST_BOMB - 1
        live = ~hands.is_void[:, :, None, None]
        groups = at_least[:, :, :-1].copy()
        groups[:, :, :bomb] -= at_least[:, :, bomb, None] * live
        groups[:, :, bomb:] -= at_least[:, :, bomb + 1 :]
        needs = bodies.needs.reshape(-1, len(bodies.kind))
        log_groups = np.log(np.maximum(groups, _TINY)).reshape(-1, len(needs))
        holds = np.exp(np.maximum(log_groups @ needs, -20))  # subnormal numbers are slow
        beats = 1 - np.exp(np.log(np.maximum(1 - holds, _TINY)) @ bodies.beaten).reshape(*drawn.shape, -1)
        beats *= ~(bodies.is_bomb & (hands.is_void | (hands.sizes < 2))[:, :, None])

        up_to = hands.unseen.cumsum(-1)[:, None]
        none_higher = bodies.ways[up_to, drawn[:, :, None]] / bodies.ways[pool[:, None], drawn][:, :, None]
        known_up_to = hands.known.cumsum(-1)
        beats[:, :, bodies.singles] = np.where(known_up_to < known_up_to[:, :, -1:], 1, 1 - none_higher)
        doubted = (hands.passes[:, :, bodies.kind] <= bodies.top) & (drawn > 0)[:, :, None]
        chances: Floats = np.where(doubted, beats * bodies.doubt, beats)
        return chances
