"""The puzzles that are shipped. `python -m teahouse_training.puzzles` writes their files."""

import hashlib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from teahouse_protocol.cards import read_ranks
from teahouse_server.games.landlord.study.replay import Kit, Replay, with_suits

LANDLORDS_SEAT = 1


class Puzzle(NamedTuple):
    """One line of a file. Cards are in the arena's notation."""

    game: str
    difficulty: int
    hands: tuple[str, ...]
    """From the landlord's."""
    seat: int
    to_beat: str
    by: int
    """The seat that played `to_beat`; on lead, the seat itself."""

    @classmethod
    def read(cls, game: str, line: str) -> "Puzzle":
        difficulty, hands, seat, to_beat, by = line.split()
        return cls(game, int(difficulty), tuple(hands.split("/")), int(seat), to_beat.strip("-"), int(by))

    def line(self) -> str:
        return f"{self.difficulty} {'/'.join(self.hands)} {self.seat} {self.to_beat or '-'} {self.by}"

    @property
    def id(self) -> str:
        """It follows from the position, so that new puzzles cannot give an old id another meaning."""
        return hashlib.sha256(f"{self.game} {self.line().partition(' ')[2]}".encode()).hexdigest()[:8]

    def set_up(self, kit: Kit) -> Replay:
        cards = with_suits(
            read_ranks(hand + self.to_beat * (seat == self.by))
            for seat, hand in enumerate(self.hands, LANDLORDS_SEAT)
        )
        replay = Replay(kit, kit.begin(dict(enumerate(cards, LANDLORDS_SEAT)), LANDLORDS_SEAT, None))
        replay.open_trick(self.by, read_ranks(self.to_beat), self.seat)
        return replay


@cache
def puzzles_of(game: str) -> dict[str, Puzzle]:
    """By id, from the easiest."""
    lines = (files(__package__) / f"{game}-puzzles.txt").read_text(encoding="ascii").splitlines()
    return {puzzle.id: puzzle for puzzle in (Puzzle.read(game, line) for line in lines)}
