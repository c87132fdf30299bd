"""A game of Dou Dizhu in process: the server's rules, with no table, clock or socket."""

import hashlib
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self, cast

from teahouse_arena.errors import ArenaError, IllegalMove
from teahouse_arena.games import card_notation_of, notation_of
from teahouse_arena.games.exported import Export
from teahouse_arena.games.notation import CardGame, CardNotation
from teahouse_arena.games.positions import Position, cards_gone, whole_deal
from teahouse_arena.games.replaying import replay_cards
from teahouse_arena.turn import Turn
from teahouse_protocol import pb
from teahouse_protocol.cards import read_ranks
from teahouse_protocol.draw import Draw, seed_hash
from teahouse_protocol.refusal import Refusal
from teahouse_server.table.game_api import NOBODY, Outcome, Setup


class Game:
    """Without `roles`, a deal begins at the landlord's first lead, and has no spring or cap."""

    def __init__(self, name: str, *, seats: int | None = None, roles: bool = False) -> None:
        rules = card_notation_of(name).rules
        if seats is not None and seats not in rules.seat_counts:
            raise ArenaError(f"{name} has {' or '.join(map(str, rules.seat_counts))} seats, not {seats}")
        self.name = name
        self.seats = tuple(range(1, (seats or rules.usual_seats) + 1))
        self.roles = roles
        self._id = ""
        self._seed = b""
        self._scripted = False
        self._gone = ""
        self._game: CardGame | None = None

    @classmethod
    def load(cls, record: Mapping[str, Any], moves: int | None = None) -> Self:
        """An exported game: at its end, or ready to go on after so many of its moves."""
        export = Export.read(record)
        game = cls(export.game_with_moves(), seats=len(export.players), roles=export.has_roles)
        game._id, game._seed, game._scripted = export.id, bytes.fromhex(export.seed), export.scripted
        game._game = replay_cards(export, moves)
        if export.landlord:
            game._gone = cards_gone(game._notation, export.hands.values())
        return game

    def reset(
        self,
        seed: int | str,
        *,
        landlord: int | None = None,
        hands: Mapping[int, str] | Mapping[str, str] | None = None,
        kitty: str = "",
    ) -> Turn:
        """Deals, and returns the first turn. Cards that `hands` and `kitty` do not fix come from the seed."""
        if isinstance(seed, Mapping):
            raise ArenaError("a seed is a number or a text; Game.load(record) opens an exported game")
        if landlord is not None:
            if self.roles:
                raise ArenaError("with roles the players settle who is landlord, so none can be given")
            self._check_seat(landlord)
        notation, ranks = self._notation, self._ranks(hands or {})
        whole = whole_deal(notation, len(self.seats), ranks, read_ranks(kitty))
        script = None if whole else self._script(ranks, read_ranks(kitty))
        setup = Setup(self.seats, Draw(_seed_of(seed), {}), script=script)
        if not self.roles:
            holder = whole[1] if whole else NOBODY
            setup = replace(setup, landlord=landlord or holder or notation.usual_landlord(setup))
        game = notation.begin(whole[0], setup) if whole else cast(CardGame, notation.rules.start(setup))
        return self._begin(game, seed, scripted=bool(ranks or kitty))

    def set_up(
        self,
        hands: Mapping[int, str],
        *,
        landlord: int,
        turn: int | None = None,
        to_beat: str = "",
        by: int | None = None,
        yielder: int | None = None,
        kitty: str = "",
    ) -> Turn:
        """Begins in the middle of a deal, at a position as `solve` takes it. Cards in no hand are gone."""
        position = Position(hands, landlord, landlord if turn is None else turn, to_beat, by, yielder)
        game = position.begin(self._notation, Setup(self.seats, Draw(b"", {}), landlord=landlord), kitty)
        gone = cards_gone(self._notation, [*hands.values(), to_beat])
        return self._begin(game, "position", scripted=True, gone=gone)

    def copy(self) -> Self:
        """A game that goes on by itself from here."""
        return copy(self)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _game=self._game and self._game.copy())
        return twin

    def step(self, answer: str) -> Turn | None:
        """Answers for the seat on turn. Returns the next turn, or None once the game is over."""
        if not (seat := self.advance(answer)):
            return None
        return Turn(self.name, self._id, seat, self._dealt().view(seat), gone=self._gone)

    def advance(self, answer: str) -> int:
        """As `step`, but quicker, for it returns only the seat on turn, or 0."""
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
        return game.question.seats[0] if game.question else NOBODY

    def view(self, seat: int) -> Turn:
        """What any seat may know now."""
        self._check_seat(seat)
        return Turn(
            self.name, self._id, seat, self._dealt().view(seat), asked=seat == self.seat, gone=self._gone
        )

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
        return {seat: shares[seat].score if seat in shares else 0 for seat in self.seats}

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

    @property
    def _notation(self) -> CardNotation:
        return card_notation_of(self.name)

    def _begin(self, game: CardGame, seed: int | str, *, scripted: bool, gone: str = "") -> Turn:
        self._game, self._scripted, self._gone = game, scripted, gone
        self._id, self._seed = str(seed), _seed_of(seed)
        return self.view(self.seat)

    def _ranks(self, hands: Mapping[int, str] | Mapping[str, str]) -> dict[int, list[int]]:
        """JSON writes a seat as text."""
        named: dict[Any, int] = {str(seat): seat for seat in self.seats}
        for seat in hands:
            self._check_seat(named.get(seat, seat))
        return {int(seat): read_ranks(cards) for seat, cards in hands.items()}

    def _script(self, hands: Mapping[int, list[int]], kitty: list[int]) -> pb.GameScript | None:
        if not hands and not kitty:
            return None
        script = self._notation.script(hands, kitty)
        try:
            self._notation.rules.check_script(script, len(self.seats))
        except Refusal as refusal:
            raise ArenaError(f"those cards cannot be dealt: {refusal.message}") from None
        return script

    def _check_seat(self, seat: object) -> None:
        if seat not in self.seats:
            raise ArenaError(f"the seats are 1 to {len(self.seats)}, not {seat!r}")

    def _dealt(self) -> CardGame:
        if self._game is None:
            raise ArenaError("no cards are dealt yet; call reset(seed) first")
        return self._game

    def _outcome(self) -> Outcome:
        if (outcome := self._dealt().outcome) is None:
            raise ArenaError("the game is not over yet")
        return outcome


def _seed_of(seed: int | str) -> bytes:
    return hashlib.sha256(str(seed).encode()).digest()


@lru_cache(maxsize=1 << 13)
def _read(game: str, answer: str) -> pb.GameMove:
    """The rules never change a move, so one message serves every time."""
    return notation_of(game).read(answer)
