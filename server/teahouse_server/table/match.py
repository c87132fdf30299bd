"""A game in progress, as its table sees it: who is in it, what is being asked, and what it pays."""

from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec import Struct, field

from teahouse_protocol import pb
from teahouse_protocol.draw import Draw, duplicate_draw, seed_hash
from teahouse_server.table.effects import Settlement
from teahouse_server.table.game_api import NOBODY, Game, Outcome, Question, Rules, Setup, Share
from teahouse_server.table.inputs import Mover
from teahouse_server.table.room import Stakes
from teahouse_server.table.state import Seat, TableState

_CAUSES = {
    Mover.TRUSTEE: pb.StandIn.CAUSE_TRUSTEE,
    Mover.OFFLINE: pb.StandIn.CAUSE_OFFLINE,
    Mover.TIMEOUT: pb.StandIn.CAUSE_TIMEOUT,
    Mover.ADMIN: pb.StandIn.CAUSE_ADMIN,
}
_NONE_ESCAPED: Mapping[int, pb.EscapeCause.ValueType] = {}


class Decision(Struct, gc=False):
    id: int
    """The number of the update that opened it, which replay repeats."""
    question: Question
    opened: int
    """On the turn clock, like the deadline."""
    deadline: int | None
    deserted_ms: int = 0
    """In spells that are over."""


class Duplicate(Struct):
    """What a table keeps of a deal that other tables play too."""

    next_seed: bytes
    ends_at: int
    """On the turn clock. From then on the server moves for everyone."""
    sealed: bool = True
    """Its end shows no card, and no seed."""
    own_moves: Counter[int] = field(default_factory=Counter)
    server_moves: Counter[int] = field(default_factory=Counter)
    """By seat, like `own_moves`."""


class Match:
    __slots__ = (
        "auto_play",
        "decision",
        "deserted_since",
        "duplicate",
        "escaped",
        "for_nothing",
        "game",
        "info",
        "rewarded",
        "room",
        "seed",
        "stand_ins",
        "steps",
        "untimed",
        "visibility",
    )

    game: Game
    decision: Decision

    def __init__(self, state: TableState) -> None:
        """Fix who plays. It exists before `start`, so that a game which fails to start can be void."""
        self.room = state.room
        self.visibility = state.visibility
        self.seed = state.seed
        self.rewarded = state.rewards
        self.for_nothing = state.for_nothing
        self.info = pb.GameInfo(
            id=f"{state.id}-{state.games_begun}", seed_hash=seed_hash(state.seed), scripted=bool(state.script)
        )
        self.escaped: Mapping[int, pb.EscapeCause.ValueType] = _NONE_ESCAPED
        self.steps = 0
        """The actions so far, which is the length of the view's history."""
        self.stand_ins: tuple[tuple[int, Mover], ...] = ()
        self.auto_play = False
        self.duplicate: Duplicate | None = None
        self.deserted_since: int | None = None
        self.untimed = [seat.untimed for seat in state.seats.values() if not seat.bot] == [True]
        for seat in state.seats.values():
            self.enrol(seat)

    def enrol(self, seat: Seat) -> None:
        player = seat.player
        self.info.participants.add(
            seat=seat.number,
            account_id=player.account_id,
            name=player.name,
            entropy=seat.entropy,
            bot_level=seat.bot,
            declared_bot=player.declared_bot,
        )

    def seat_of(self, account_id: int) -> int:
        """Even if they have left it."""
        return next((each.seat for each in self.info.participants if each.account_id == account_id), NOBODY)

    @property
    def sealed(self) -> bool:
        return self.duplicate is not None and self.duplicate.sealed

    @property
    def held_scores(self) -> tuple[int, ...]:
        """By seat from 1, while a duplicate deal waits for the other tables."""
        if self.duplicate is None or (outcome := self.game.outcome) is None:
            return ()
        return tuple(outcome.shares.get(seat, Share()).score for seat in self.game.playing)

    def view(self, viewer: int) -> pb.GameView:
        return self.game.view(viewer, sealed=True) if self.sealed else self.game.view(viewer)

    def note_mover(self, seat: int, mover: Mover) -> None:
        """Of the next action."""
        if self.duplicate is not None:
            (self.duplicate.server_moves if mover in _CAUSES else self.duplicate.own_moves)[seat] += 1
        if mover in _CAUSES:
            self.stand_ins += ((self.steps, mover),)

    def start(self, rules: Rules, memo: int, script: bytes) -> None:
        given = pb.GameScript.FromString(script) if script else None
        entropy = {each.seat: each.entropy for each in self.info.participants}
        shared = self.info.duplicate.table_digests
        draw = duplicate_draw(self.seed, shared) if shared else Draw(self.seed, entropy)
        self.game = rules.start(
            Setup(
                tuple(entropy), draw, self.room.stake, self.room.options, memo, given, duplicate=bool(shared)
            )
        )

    def worth(self, share: Share) -> tuple[int, int]:
        """The points and coins that a share moves at this table."""
        stakes = Stakes.NONE if self.for_nothing else self.room.stakes
        coins = (share.score if stakes is Stakes.COINS else 0) + (share.reward if self.rewarded else 0)
        return 0 if stakes is Stakes.NONE else share.score, coins

    def settle(self, outcome: Outcome, view: pb.GameView | None, present: Iterable[int]) -> Settlement:
        """`present` are the accounts that will hear the result now."""
        if sum(share.score for share in outcome.shares.values()):
            raise ValueError(f"the scores of game {self.info.id} do not sum to zero")
        void = outcome.ending == pb.ENDING_VOID
        result = pb.GameResult(
            game=self.info,
            room_id=self.room.id,
            ending=outcome.ending,
            seed=b"" if self.sealed else self.seed,
            view=None if self.sealed else view,
            rewarded=self.rewarded and not void,
            for_nothing=self.for_nothing and not void,
            movers=pb.Movers(
                stand_ins=[pb.StandIn(step=step, cause=_CAUSES[by]) for step, by in self.stand_ins]
            ),
        )
        tallies = {}
        for each in self.info.participants:
            share = Share() if void else outcome.shares.get(each.seat, Share())
            points, coins = self.worth(share)
            own = result.shares.add(
                seat=each.seat, score=share.score, points=points, coins=coins, won=share.won
            )
            if each.seat in self.escaped and not void:
                own.escaped, own.escape_cause = True, self.escaped[each.seat]
            if each.account_id:
                tallies[each.account_id] = share.tallies
        absent = frozenset(tallies).difference(present)
        return Settlement(self.room.game, self.visibility, result, tallies, absent, outcome.walkover)
