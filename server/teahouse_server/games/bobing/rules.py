"""Bo Bing as a table sees it."""

import re
from collections.abc import Mapping, Sequence

from teahouse_protocol import dice, pb
from teahouse_protocol.refusal import because
from teahouse_server.games.bobing.final import FinalGame
from teahouse_server.games.bobing.game import BobingGame, count_option, reward_option
from teahouse_server.games.bobing.player import SIX_RED, Player
from teahouse_server.games.bobing.rolls import FULL_SET, Cake, classify
from teahouse_server.table.game_api import Absence, Game, Rules, Setup, Study

MOST_SCRIPTED_ROLLS = 200
MOST_OF_A_PRIZE = 200
FINAL_OPTION = "final"

_REWARDS = {
    Cake.YIXIU: 1,
    Cake.ERJU: 2,
    Cake.SIJIN: 4,
    Cake.SANHONG: 8,
    Cake.DUITANG: 16,
    Cake.ZHUANGYUAN: 32,
    SIX_RED: 100,
}


def _roll() -> pb.GameMove:
    return pb.GameMove(bobing=pb.Bobing.Move())


class BobingRules:
    name = "bobing"
    version = 1
    seat_counts = range(2, 21)
    usual_seats = 12
    starts_when_ready = False
    pays_rewards = True
    bots_think = False
    can_be_duplicate = False
    study: Study | None = None
    shortest_s = 120
    tallies: Sequence[str] = tuple(map(str, _REWARDS))
    loss_limits: Sequence[str] = ()

    def __init__(self) -> None:
        self.clocks: Mapping[str, float] = {}
        self.options: Mapping[str, int] = {
            **{reward_option(prize): coins for prize, coins in _REWARDS.items()},
            **{count_option(cake): usual for cake, usual in FULL_SET.items()},
            FINAL_OPTION: 0,
        }
        self.largest_options: Mapping[str, int] = {
            **{count_option(cake): MOST_OF_A_PRIZE for cake in Cake},
            FINAL_OPTION: 1,
        }

    def start(self, setup: Setup) -> Game:
        options = {**self.options, **setup.options}
        script = (setup.script or pb.GameScript()).bobing
        scripted = iter([list(roll.dice) for roll in script.rolls])

        def roll(seat: int, number: int) -> list[int]:
            return next(scripted, None) or dice.roll(setup.draw, seat, number)

        game = FinalGame if options[FINAL_OPTION] else BobingGame
        return game(setup.seats, dice.opening_throw(setup.draw), roll, options, script.first_seat)

    def memo_after_void(self, view: pb.GameView) -> int:
        return 0

    def tallies_of(self, view: pb.GameView, seat: int, won: bool) -> Mapping[str, int]:
        player = Player(seat)
        for shown in view.bobing.players:
            if shown.seat == seat:
                player.cakes.update({cake: getattr(shown.cakes, cake.value) for cake in Cake})
                player.six_red = shown.six_red
        return player.tallies(won=won)

    def check_script(self, given: pb.GameScript, seats: int) -> None:
        rolls = [roll.dice for roll in given.bobing.rolls]
        if len(rolls) > MOST_SCRIPTED_ROLLS or not all(
            len(roll) == dice.DICE and all(1 <= face <= 6 for face in roll) for roll in rolls
        ):
            message = f"The script has at most {MOST_SCRIPTED_ROLLS} rolls, each of six dice from 1 to 6."
            raise because(pb.CAUSE_BAD_SCRIPT, message=message)

    def largest_loss(self, stake: int, seats: int, options: Mapping[str, int]) -> int:
        return 0

    def hints(self, view: pb.GameView, seat: int) -> pb.Hints:
        return pb.Hints(moves=[_roll()])

    def absent_move(self, view: pb.GameView, seat: int, why: Absence) -> pb.GameMove | None:
        return _roll() if why is Absence.TRUSTEE else None

    def bot_move(self, view: pb.GameView, seat: int, level: pb.BotLevel.ValueType) -> pb.GameMove:
        return _roll()

    def judge(self, case: str) -> tuple[str, str]:
        try:
            values = [classify(dice.read_dice(side)) for side in re.split("(?i)over", case)]
        except dice.NoRoll as error:
            return "unreadable", f"{error}."
        match values:
            case [value]:
                return value.kind.name.lower(), ""
            case [first, second] if first.is_claim and second.is_claim:
                return "beats" if first > second else "does-not-beat", ""
            case [_, _]:
                return "illegal", "Only rolls that claim 状元 are ranked against each other."
        return "unreadable", "A case is DICE, or DICE over DICE."


RULES: Rules = BobingRules()
