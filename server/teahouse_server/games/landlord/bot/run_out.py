"""The commonest certain win: plays that nobody can beat, one after another, and then any last play."""

from collections.abc import Iterable

from teahouse_server.games.landlord.bot.hidden import Hidden
from teahouse_server.games.landlord.bot.position import Position
from teahouse_server.games.landlord.search.move import BOMB, Move, within
from teahouse_server.games.landlord.search.packed import CARD, SIZE, Packed, contains, held, lowest_rank


def run_out(position: Position, hidden: Hidden) -> Move | None:
    """The first play, if the hand can run out. Bombs are kept whole where that will do, for their points."""
    variant, course, hand = position
    if last := variant.going_out(hand, course.to_beat, position.void):
        return last
    safety = _Safety(position, hidden)
    if not (firsts := safety.plays(course.to_beat)):
        return None
    safe = safety.plays(None) if course.to_beat else firsts
    cover = _Cover(safe)
    if not (lasts := cover.last_plays(hand, variant.plays(hand, None, position.void))):
        return None
    by_rank = {bomb.outline[2]: bomb.cards for bomb in safety.bombs[::-1]}
    loose = hand - sum(by_rank.values())
    for first in sorted(within(loose, firsts), key=_plainest):
        if cover.finishes(loose - first.cards, lasts):
            return first
    firsts.sort(key=lambda play: (play.pattern != BOMB, play.cards not in by_rank.values(), _plainest(play)))
    return next((first for first in firsts if cover.finishes(hand - first.cards, lasts)), None)


def _plainest(play: Move) -> tuple[int, int]:
    """The longest and then the highest, since a partner can best see of those that they need no help."""
    return -(play.cards & SIZE), -play.strength


class _Safety:
    """Finds a hand's plays that no opponent may beat."""

    def __init__(self, position: Position, hidden: Hidden) -> None:
        self._position, self._hidden = position, hidden
        variant = position.variant
        theirs = [next(hidden.bombs(variant, place), None) for place in position.opponents]
        self._top_bomb = max([bomb.strength for bomb in theirs if bomb], default=0)
        own = [] if position.void else within(position.hand, variant.bombs)
        self.bombs = [bomb for bomb in own if bomb.strength >= self._top_bomb]
        """From the strongest."""

    def plays(self, to_beat: Move | None) -> list[Move]:
        safe = [bomb for bomb in self.bombs if not to_beat or bomb.beats(to_beat)]
        if self._top_bomb:
            return safe
        variant, _, hand = self._position
        tops = {BOMB: 1 << 16}
        for play in sorted(variant.plays(hand, to_beat, self._position.void), key=lambda play: play.strength):
            if play.pattern not in tops:
                tops[play.pattern] = self._top_answer(play)
            if play.strength >= tops[play.pattern]:
                safe.append(play)
        return safe

    def _top_answer(self, play: Move) -> int:
        hidden, variant = self._hidden, self._position.variant
        return max(
            [
                answer.strength
                for place in self._position.opponents
                if hidden.sizes[place] >= play.cards & SIZE
                for answer in hidden.plays(variant, place, play)
            ],
            default=0,
        )


class _Cover:
    """Splits cards into safe plays. Their order is free, so the lowest rank is placed first."""

    def __init__(self, safe: list[Move]) -> None:
        self._safe = safe
        self._splits: dict[Packed, bool] = {0: True}

    def last_plays(self, hand: Packed, plays: Iterable[Move]) -> list[Move]:
        """Those that leave only safe plays."""
        reached = 0
        for play in self._safe:
            reached |= play.cards
        stranded = sum(
            [count * CARD[rank] for rank, count in held(hand).items() if not reached >> 8 * rank & SIZE]
        )
        return [
            play
            for play in plays
            if contains(play.cards, stranded) and self._splits_up(hand - play.cards, self._safe)
        ]

    def finishes(self, cards: Packed, lasts: list[Move]) -> bool:
        return not cards or any(
            self._splits_up(cards - last.cards, self._safe) for last in within(cards, lasts)
        )

    def _splits_up(self, cards: Packed, safe: list[Move]) -> bool:
        if cards not in self._splits:
            safe, lowest = within(cards, safe), SIZE << 8 * lowest_rank(cards)
            self._splits[cards] = any(
                self._splits_up(cards - play.cards, safe) for play in safe if play.cards & lowest
            )
        return self._splits[cards]
