"""Two players on the same deals, from both sides."""

import statistics
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from teahouse_arena.errors import ArenaError, IllegalMove, PlayerFailed
from teahouse_arena.game import Game
from teahouse_arena.intervals import mean_interval, wilson
from teahouse_arena.turn import Player, Turn

SIDES = ("landlord", "farmer")
SIDES_WITH_ROLES = ("one_seat", "other_seats")


def play_out(game: Game, seat: int, player: Player, others: Player) -> None:
    """To the game's end, with `player` in that seat and `others` everywhere else."""
    turn: Turn | None = game.view(game.seat)
    while turn:
        turn = game.step((player if turn.seat == seat else others)(turn))


@dataclass(frozen=True, slots=True)
class Score:
    """How the player did in one game."""

    side: str
    won: bool
    points: int


@dataclass
class Match:
    """Each deal is played twice: the player has one seat, the landlord's, and then all the others.

    With roles, that one seat moves round from deal to deal, and is whatever the players make it.
    """

    game: Game
    player: Player
    against: Player
    side: str | None = None
    """One of `SIDES`, to play each deal from that side only."""
    landlord: int | None = None
    hands: Mapping[int, str] = field(default_factory=dict)
    kitty: str = ""
    on_game: Callable[[Game, list[int]], None] | None = None
    """Called with each finished game and the player's seats in it."""

    def run(self, deals: int, seed: int | str = 1, first_deal: int = 0) -> dict[str, Any]:
        """The figures. Deal n is that of `game.reset(f"{seed}/{n}")`."""
        if deals < 1:
            raise ArenaError(f"a match has at least one deal, not {deals}")
        return figures_of(self.play(range(first_deal, first_deal + deals), seed))

    def play(self, deals: Iterable[int], seed: int | str) -> Iterator[Score]:
        """Each game's score, as soon as it is played."""
        sides = self._sides()
        for number in deals:
            for side in sides:
                try:
                    score = self._play(seed, number, side)
                except (PlayerFailed, IllegalMove) as error:
                    raise type(error)(f"deal {number} of seed {seed}: {error}") from None
                yield score

    def _sides(self) -> tuple[str, ...]:
        if self.side is None:
            return SIDES_WITH_ROLES if self.game.roles else SIDES
        if self.game.roles:
            raise ArenaError("with roles the players settle who is landlord, so no side can be given")
        if self.side not in SIDES:
            raise ArenaError(f"the sides are {' and '.join(SIDES)}, not {self.side!r}")
        return (self.side,)

    def _play(self, seed: int | str, number: int, side: str) -> Score:
        game, alone = self.game, side in (SIDES[0], SIDES_WITH_ROLES[0])
        game.reset(f"{seed}/{number}", landlord=self.landlord, hands=self.hands, kitty=self.kitty)
        seat = game.seats[number % len(game.seats)] if game.roles else game.landlord
        play_out(game, seat, *((self.player, self.against) if alone else (self.against, self.player)))
        if self.on_game:
            self.on_game(game, [each for each in game.seats if (each == seat) == alone])
        return Score(side, (seat in game.winners) == alone, game.scores[seat] * (1 if alone else -1))


def figures_of(scores: Iterable[Score]) -> dict[str, Any]:
    """The scores are those of whole deals, in order."""
    wins: dict[str, list[float]] = {}
    points: dict[str, list[float]] = {}
    for score in scores:
        wins.setdefault(score.side, []).append(score.won)
        points.setdefault(score.side, []).append(score.points)
    # A deal's two games share their cards, so the deal is the sample. That errs on the wide side.
    figures = _figures("", _by_deal(wins.values()), _by_deal(points.values()))
    for side in wins:
        figures |= _figures(f"{side}_", wins[side], points[side])
    return figures


def _by_deal(sides: Iterable[list[float]]) -> list[float]:
    return [statistics.fmean(games) for games in zip(*sides, strict=True)]


def _figures(prefix: str, wins: list[float], points: list[float]) -> dict[str, Any]:
    return {
        f"{prefix}win_rate": statistics.fmean(wins),
        f"{prefix}win_rate_interval": wilson(wins),
        f"{prefix}points_per_deal": statistics.fmean(points),
        f"{prefix}points_per_deal_interval": mean_interval(points),
    }
