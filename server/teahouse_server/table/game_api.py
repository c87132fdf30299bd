"""The Game interface: all that a table knows of a game, and all that a game knows of a table.

A game knows what is legal, who must decide, what each viewer may see, and the outcome. It has no
clock, socket or account. The table decides when a seat is absent; the game decides what that means.

- Seats are numbered from 1. `NOBODY` (0) is the viewer who has no seat.
- A game is a pure function of its `Setup` and the calls made on it, so that a journal replays it.
- A call that raises `Refusal` has changed nothing. Any other exception voids the game.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Protocol

from msgspec import Struct

from teahouse_protocol import pb
from teahouse_protocol.draw import Draw

NOBODY = 0
TURN = "turn"
USUAL_TALLIES = ("games", "wins", "escapes")
"""Counted for every game, besides its own."""


@dataclass(frozen=True, slots=True)
class Setup:
    """What a game starts from."""

    seats: tuple[int, ...]
    """In the order their players sat down."""
    draw: Draw
    stake: int = 1
    options: Mapping[str, int] = field(default_factory=dict)
    """The room's values for `Rules.options`; a missing one has its default."""
    memo: int = 0
    """The `Outcome.memo` of the table's last game; 0 at a new table."""
    script: pb.GameScript | None = None
    """One that has passed `Rules.check_script`."""
    landlord: int = NOBODY
    """For comparing bots, in a game that has a landlord: this seat holds the kitty and leads at once.
    Nobody bids, grabs or yields, and no spring or cap counts. A table never sets it."""
    duplicate: bool = False
    """Other tables play the same cards, so they are never dealt again."""


class Question(Struct, frozen=True, gc=False):
    """What the game is waiting for."""

    serial: int
    """Changes with every new question, and not while several seats answer the same one."""
    seats: tuple[int, ...]
    """Those who may still answer."""
    clock: str = TURN
    """Which duration applies: `TURN`, or a key of `Rules.clocks`. Only a turn's timeout counts."""


class Absence(Enum):
    """Why the server is answering for a seat."""

    TRUSTEE = auto()
    OFFLINE = auto()
    TIMEOUT = auto()


class Departure(Enum):
    """Why a seat is leaving a game."""

    LEFT = auto()
    """At no cost, as `Game.escape_cost` or the room allowed."""
    ESCAPED = auto()
    CUT_OFF = auto()
    """A restart cut the player off and they never came back. They are not to blame."""
    KICKED = auto()


@dataclass(frozen=True, slots=True)
class Share:
    """What a game, or an escape from it, means for one seat. The table decides what really moves."""

    score: int = 0
    """Points, and coins in a coin room. A game's scores sum to zero."""
    reward: int = 0
    """Coins from the system account, if the game pays rewards."""
    won: bool = False
    tallies: Mapping[str, int] = field(default_factory=dict)
    """Things to count on the player's profile, by name."""


@dataclass(frozen=True, slots=True)
class Outcome:
    ending: pb.Ending.ValueType
    shares: Mapping[int, Share]
    """By seat; a missing seat has an empty share."""
    memo: int = 0
    """Handed to the table's next game."""
    walkover: bool = False
    """Players could leave at no cost, and all but one did. It adds nothing to their profiles."""


class GameEvents(Struct, frozen=True):
    """What one call on a game has to tell."""

    actions: Sequence[pb.GameAction] = ()
    """The same for every viewer, so they hold nothing hidden."""
    new_views: bool = False
    """The views changed by more than the actions say: each viewer gets theirs afresh."""


class Game(Protocol):
    """One deal or dice game. Until it has an outcome it has a question."""

    @property
    def question(self) -> Question | None: ...

    @property
    def outcome(self) -> Outcome | None: ...

    @property
    def playing(self) -> Collection[int]:
        """The seats that are still in the game."""

    def view(self, viewer: int, *, sealed: bool = False) -> pb.GameView:
        """Built field by field from what the viewer may know. An outcome shows all, unless it is `sealed`."""

    def move(self, seat: int, move: pb.GameMove) -> GameEvents:
        """Answer for one of the question's seats, or raise `Refusal`."""

    def skip(self, seat: int) -> GameEvents:
        """Pass over one of the question's seats, or raise `Refusal` if this game has no such thing."""

    def join(self, seat: int) -> GameEvents:
        """Let a seat in late, or back in after it was removed, or raise `Refusal`."""

    def escape_cost(self, seat: int) -> Share | None:
        """What escaping now would lose (`score`, `reward`, as positive numbers); None if leaving is free."""

    def remove(self, seat: int, why: Departure) -> GameEvents:
        """A playing seat departs. The game may end, go on without it, or (cut off) keep it in play."""

    def stop(self) -> GameEvents:
        """End now with nobody to blame: void, or as things stand, as the rules have it."""

    def void(self) -> None:
        """End now as void, so that the view shows everything."""


class Study(Protocol):
    """Going over a kind of game away from the table. All but `puzzle_ids` is slow, and can be pickled.

    `final` is the view in a game's result, and a `seat` of 0 is left to the game. They raise `Refusal`.
    """

    def puzzle_ids(self) -> Sequence[str]:
        """From the easiest."""

    def review(self, final: pb.GameView, seat: int) -> pb.Review: ...

    def play_on(self, final: pb.GameView, seat: int, asked: pb.Practise) -> pb.Practice: ...

    def play_puzzle(self, puzzle_id: str, asked: pb.Practise) -> pb.Practice:
        """What the account has solved is left for the caller to fill in."""


class Rules(Protocol):
    """A kind of game. Bots, trustees and hints are given a seat's view, and so can know no more."""

    name: str
    version: int
    """Raised when a journal written before would replay differently; its game is then void."""
    seat_counts: range
    usual_seats: int
    starts_when_ready: bool
    """True: a game starts once every seat is filled and ready. False: when a player begins it."""
    pays_rewards: bool
    """Whether an admin can turn rewards on."""
    bots_think: bool
    """Above the easy level, a bot's move takes long enough to be chosen in another process."""
    can_be_duplicate: bool
    """Skill decides between those who have the same draw."""
    study: Study | None
    tallies: Sequence[str]
    """The names that a `Share` may count."""
    shortest_s: int
    """About the least that a game takes people, on average. Quicker ones stop counting on their profiles."""
    clocks: Mapping[str, float]
    """Durations of its own, besides `TURN`, with their defaults in seconds."""
    options: Mapping[str, int]
    """Room settings of its own, with their defaults."""
    largest_options: Mapping[str, int]
    """For those that have a lower limit than a room's settings allow in general."""
    loss_limits: Sequence[str]
    """The options that limit a loss, where 0 is no limit. A coin room may not have them at 0."""

    def start(self, setup: Setup) -> Game: ...

    def memo_after_void(self, view: pb.GameView) -> int:
        """The memo that follows a void game, from the view in its result, which may be empty.

        Players can check the next game only against what they were shown.
        """

    def tallies_of(self, view: pb.GameView, seat: int, won: bool) -> Mapping[str, int]:
        """What the seat's `Share` counted, from the view in the game's result."""

    def check_script(self, given: pb.GameScript, seats: int) -> None:
        """Raise `Refusal` unless `start` can honour this script for this game."""

    def largest_loss(self, stake: int, seats: int, options: Mapping[str, int]) -> int:
        """The most that one game can cost one seat. `options` are as in `Setup`."""

    def hints(self, view: pb.GameView, seat: int) -> pb.Hints:
        """For a seat that must decide. The table fills in the decision's id."""

    def absent_move(self, view: pb.GameView, seat: int, why: Absence) -> pb.GameMove | None:
        """The rule sheet's move for an absent seat; None skips it."""

    def bot_move(self, view: pb.GameView, seat: int, level: pb.BotLevel.ValueType) -> pb.GameMove: ...

    def judge(self, case: str) -> tuple[str, str]:
        """The verdict on one line of `teahouse-server judge`, and a reason or an empty string."""
