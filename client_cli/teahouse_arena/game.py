"""A game of Dou Dizhu in process: the server's rules, with no table, clock or socket."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from teahouse_arena.errors import ArenaError, IllegalMove
from teahouse_arena.games import card_notation_of, notation_of
from teahouse_arena.turn import Turn
from teahouse_protocol import pb
from teahouse_protocol.cards import read_ranks
from teahouse_protocol.draw import Draw, seed_hash
from teahouse_protocol.refusal import Refusal
from teahouse_server.table import game_api
from teahouse_server.table.game_api import NOBODY, Outcome, Setup


class Game:
    """Without `roles`, a deal begins at the landlord's first lead, and has no spring or cap."""

    def __init__(self, name: str, *, seats: int | None = None, roles: bool = False) -> None:
        self._notation = card_notation_of(name)
        rules = self._notation.rules
        if seats is not None and seats not in rules.seat_counts:
            raise ArenaError(f"{name} has {' or '.join(map(str, rules.seat_counts))} seats, not {seats}")
        self.name = name
        self.seats = tuple(range(1, (seats or rules.usual_seats) + 1))
        self.roles = roles
        self._id = ""
        self._seed = b""
        self._scripted = False
        self._game: game_api.Game | None = None

    def reset(
        self,
        seed: int | str,
        *,
        landlord: int | None = None,
        hands: Mapping[int, str] | None = None,
        kitty: str = "",
    ) -> Turn:
        """Deals, and returns the first turn. Cards that `hands` and `kitty` do not fix come from the seed."""
        if landlord is not None:
            if self.roles:
                raise ArenaError("with roles the players settle who is landlord, so none can be given")
            self._check_seat(landlord)
        script = self._script(hands or {}, kitty)
        self._id, self._scripted = str(seed), script is not None
        self._seed = hashlib.sha256(self._id.encode()).digest()
        setup = Setup(self.seats, Draw(self._seed, {}), script=script)
        if not self.roles:
            setup = replace(setup, landlord=landlord or self._notation.usual_landlord(setup))
        self._game = self._notation.rules.start(setup)
        return self.view(self.seat)

    def step(self, answer: str) -> Turn | None:
        """Answers for the seat on turn. Returns the next turn, or None once the game is over."""
        game = self._dealt()
        if game.question is None:
            raise IllegalMove("the game is over; reset(seed) deals another")
        if not isinstance(answer, str):
            raise IllegalMove(f"an answer is a string from turn.legal, not {type(answer).__name__}")
        seat = game.question.seats[0]
        try:
            game.move(seat, _read(self.name, answer))
        except Refusal as refusal:
            raise IllegalMove(f"seat {seat} cannot answer {answer[:60]!r}: {refusal.message}") from None
        if not (seat := self.seat):
            return None
        return Turn(self.name, self._id, seat, game.view(seat))

    def view(self, seat: int) -> Turn:
        """What any seat may know now."""
        self._check_seat(seat)
        return Turn(self.name, self._id, seat, self._dealt().view(seat), asked=seat == self.seat)

    @property
    def seat(self) -> int:
        """The seat on turn, or 0 once the game is over. Where several may answer, the lowest goes first."""
        question = self._dealt().question
        return question.seats[0] if question else NOBODY

    @property
    def landlord(self) -> int:
        """0 until that is settled."""
        return self._notation.part(self._dealt().view(NOBODY)).landlord

    @property
    def winners(self) -> list[int]:
        return sorted(seat for seat, share in self._outcome().shares.items() if share.won)

    @property
    def scores(self) -> dict[int, int]:
        """By seat. They sum to zero."""
        shares = self._outcome().shares
        return {seat: shares[seat].score for seat in self.seats}

    def result(self) -> pb.GameResult:
        """The finished game as a server would give it, but with no participants."""
        winners = self.winners
        return pb.GameResult(
            game=pb.GameInfo(id=self._id, seed_hash=seed_hash(self._seed), scripted=self._scripted),
            ending=self._outcome().ending,
            shares=[
                pb.GameResult.Share(seat=seat, score=score, won=seat in winners)
                for seat, score in self.scores.items()
            ],
            seed=self._seed,
            view=self._dealt().view(NOBODY),
            movers=pb.Movers(),
        )

    def _script(self, hands: Mapping[int, str], kitty: str) -> pb.GameScript | None:
        if not hands and not kitty:
            return None
        for seat in hands:
            self._check_seat(seat)
        ranks = {seat: read_ranks(cards) for seat, cards in hands.items()}
        script = self._notation.script(ranks, read_ranks(kitty))
        try:
            self._notation.rules.check_script(script, len(self.seats))
        except Refusal as refusal:
            raise ArenaError(f"those cards cannot be dealt: {refusal.message}") from None
        return script

    def _check_seat(self, seat: int) -> None:
        if seat not in self.seats:
            raise ArenaError(f"the seats are 1 to {len(self.seats)}, not {seat!r}")

    def _dealt(self) -> game_api.Game:
        if self._game is None:
            raise ArenaError("no cards are dealt yet; call reset(seed) first")
        return self._game

    def _outcome(self) -> Outcome:
        if (outcome := self._dealt().outcome) is None:
            raise ArenaError("the game is not over yet")
        return outcome


@lru_cache(maxsize=1 << 13)
def _read(game: str, answer: str) -> pb.GameMove:
    """The rules never change a move, so one message serves every time."""
    return notation_of(game).read(answer)
