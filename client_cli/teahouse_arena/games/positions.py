"""Cards that are given instead of dealt: a whole deal, or a position in the middle of one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from teahouse_arena.errors import ArenaError
from teahouse_arena.games.notation import CardGame, CardNotation, Dealt
from teahouse_protocol.cards import DECK, read_ranks, write_ranks
from teahouse_server.games.landlord.search.move import BOMB, Move
from teahouse_server.games.landlord.search.packed import Packed, pack, unpack, without
from teahouse_server.games.landlord.search.solver import Layout
from teahouse_server.games.landlord.search.variant import Variant
from teahouse_server.games.landlord.study.replay import Replay, with_suits
from teahouse_server.table.game_api import NOBODY, Setup

Ranks = Sequence[int]


class Position(NamedTuple):
    hands: Mapping[int, str]
    landlord: int
    turn: int
    to_beat: str
    by: int | None
    """The seat that played `to_beat`."""
    yielder: int | None

    def layout(self, variant: Variant) -> Layout:
        """For the solver. Raises `ArenaError` if there can be no such position."""
        hands, landlord, turn, to_beat, by, yielder = self
        seats = len(hands)
        if seats not in variant.seat_counts or set(hands) != set(range(1, seats + 1)):
            counts = " or ".join(f"1 to {count}" for count in variant.seat_counts)
            raise ArenaError(f"{variant.name} needs a hand for each of the seats {counts}")
        for name, seat in {"landlord": landlord, "turn": turn, "by": by, "yielder": yielder}.items():
            if seat not in hands and (seat is not None or name in ("landlord", "turn")):
                raise ArenaError(f"{name} must be a seat from 1 to {seats}, not {seat!r}")
        if yielder and (variant.name != "doudizhu" or yielder == landlord):
            raise ArenaError("only a farmer in doudizhu can have yielded")
        texts = [*(hands[(landlord - 1 + place) % seats + 1] for place in range(seats)), to_beat]
        *held, played = _packed(variant, [read_ranks(text) for text in texts])
        if not all(held):
            raise ArenaError("a hand is empty, so the deal is over")
        standing = self._standing(variant, played)
        return Layout(tuple(held), (turn - landlord) % seats, standing, ((by or turn) - landlord) % seats)

    def begin(self, notation: CardNotation, setup: Setup, kitty: str) -> CardGame:
        """`kitty` is those of its cards that the landlord still holds."""
        if len(self.hands) != len(setup.seats):
            raise ArenaError(f"give a hand for each of this game's seats, 1 to {len(setup.seats)}")
        self.layout(notation.planner.variant)
        to_beat = read_ranks(self.to_beat)
        hands = {seat: read_ranks(self.hands[seat]) + to_beat * (seat == self.by) for seat in setup.seats}
        dealt = dealt_as(notation, hands, read_ranks(kitty), self.landlord)
        game = notation.begin_position(dealt, setup, self.yielder)
        Replay(notation.kit, game).open_trick(self.by or self.turn, to_beat, self.turn)
        return game

    def _standing(self, variant: Variant, cards: Packed) -> Move | None:
        if bool(cards) != (self.by is not None):
            raise ArenaError("give both the cards to beat and the seat that played them, or neither")
        if not cards:
            return None
        if self.by == self.turn:
            raise ArenaError("a seat does not beat its own play; on lead, give no cards to beat")
        move = variant.move_of(cards)
        if move is None or (move.pattern == BOMB and self.by == self.yielder):
            raise ArenaError(
                f"{write_ranks(unpack(cards))} is not a play that seat {self.by} can make in {variant.name}"
            )
        return move


def whole_deal(
    notation: CardNotation, seats: int, hands: Mapping[int, Ranks], kitty: Ranks
) -> tuple[Dealt, int] | None:
    """The deal, and any seat whose hand was given with the kitty in it. None if cards are left open."""
    held = sum(map(len, hands.values()))
    if len(hands) < seats or len(kitty) != notation.kitty_size:
        return None
    if held not in (len(notation.deck), len(notation.deck) - len(kitty)):
        return None
    holder = max(hands, key=lambda seat: len(hands[seat])) if held == len(notation.deck) else NOBODY
    dealt, due = dealt_as(notation, hands, kitty, holder), notation.hand_sizes(seats)
    if sorted(map(len, dealt.hands.values())) != due:
        raise ArenaError(
            f"without the kitty, the hands of a whole deal have {', '.join(map(str, due))} cards"
        )
    return dealt, holder


def dealt_as(notation: CardNotation, hands: Mapping[int, Ranks], kitty: Ranks, holder: int) -> Dealt:
    """The holder's hand, if there is one, has the kitty in it."""
    if max(map(len, hands.values())) > (most := notation.largest_hand(len(hands))):
        raise ArenaError(f"a hand has at most {most} cards")
    if len(kitty) > notation.kitty_size:
        raise ArenaError(f"the kitty has at most {notation.kitty_size} cards")
    piles = dict(sorted(hands.items()))
    if holder:
        if lacking := without(pack(kitty), pack(piles[holder])):
            raise ArenaError(f"seat {holder} has the kitty, but lacks its {write_ranks(unpack(lacking))}")
        piles[holder] = unpack(pack(piles[holder]) - pack(kitty))
    _packed(notation.planner.variant, [*piles.values(), kitty])
    *cards, kitty_cards = (tuple(sorted(pile)) for pile in with_suits([*piles.values(), kitty]))
    return Dealt(dict(zip(piles, cards, strict=True)), kitty_cards)


def cards_gone(notation: CardNotation, piles: Iterable[str]) -> str:
    """The rest of the deck."""
    left = sum(pack(read_ranks(pile)) for pile in piles)
    return write_ranks(unpack(without(notation.planner.variant.deck, left)))


def _packed(variant: Variant, piles: Sequence[Ranks]) -> list[Packed]:
    if sum(map(len, piles)) > len(DECK):
        raise ArenaError("those are more cards than the game has")
    cards = list(map(pack, piles))
    if surplus := without(sum(cards), variant.deck):
        raise ArenaError(
            f"{variant.name} does not have that many cards: {write_ranks(unpack(surplus))} too many"
        )
    return cards
