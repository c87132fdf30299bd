"""Dou Dizhu as a table sees it."""

from collections.abc import Mapping, Sequence

from teahouse_protocol import pb
from teahouse_protocol.deal import deal, random_first_drawer
from teahouse_server.games.doudizhu import bot, scoring, script, trustee
from teahouse_server.games.doudizhu.game import GRAB_CLOCK, YIELD_CLOCK, DoudizhuGame
from teahouse_server.games.doudizhu.hints import hints
from teahouse_server.games.doudizhu.judge import judge
from teahouse_server.games.doudizhu.study import DoudizhuStudy
from teahouse_server.table.game_api import NOBODY, Absence, Game, Rules, Setup, Study


class DoudizhuRules:
    name = "doudizhu"
    version = 1
    seat_counts = range(3, 5)
    usual_seats = 3
    starts_when_ready = True
    pays_rewards = False
    bots_think = True
    can_be_duplicate = True
    study: Study | None = DoudizhuStudy()
    shortest_s = 30
    tallies: Sequence[str] = ()
    loss_limits: Sequence[str] = ()

    def __init__(self) -> None:
        self.clocks: Mapping[str, float] = {GRAB_CLOCK: 10, YIELD_CLOCK: 15}
        self.options: Mapping[str, int] = {}
        self.largest_options: Mapping[str, int] = {}

    def start(self, setup: Setup) -> Game:
        """The memo is the seat that drew first in the table's last deal, if its result shows one."""
        seats = len(setup.seats)
        if seats not in self.seat_counts or sorted(setup.seats) != list(range(1, seats + 1)):
            raise ValueError(f"Dou Dizhu needs seats 1 to 3 or 1 to 4, not {setup.seats}")
        first_drawer = setup.memo % seats + 1 if setup.memo else random_first_drawer(setup.draw, seats)
        dealt = deal(setup.draw, seats, first_drawer)
        if setup.landlord:  # the same hands, turned so that the marked card is the landlord's
            dealt = deal(
                setup.draw, seats, (first_drawer - 1 + setup.landlord - dealt.marked_seat) % seats + 1
            )
        if setup.script is not None:
            dealt = script.apply(dealt, setup.script.doudizhu, setup.draw)
        if setup.landlord not in (NOBODY, dealt.marked_seat):
            raise ValueError(
                f"The landlord must be the marked seat, {dealt.marked_seat}, not {setup.landlord}"
            )
        return DoudizhuGame(dealt, setup.stake, plain=setup.landlord != NOBODY)

    def memo_after_void(self, view: pb.GameView) -> int:
        return view.doudizhu.first_drawer

    def tallies_of(self, view: pb.GameView, seat: int, won: bool) -> Mapping[str, int]:
        return {}

    def check_script(self, given: pb.GameScript, seats: int) -> None:
        script.check(given.doudizhu, seats)

    def largest_loss(self, stake: int, seats: int, options: Mapping[str, int]) -> int:
        return scoring.largest_loss(stake, seats)

    def hints(self, view: pb.GameView, seat: int) -> pb.Hints:
        return hints(view.doudizhu, seat)

    def absent_move(self, view: pb.GameView, seat: int, why: Absence) -> pb.GameMove:
        """The easy bot plays an offline seat's cards, for its partner's sake. It never grabs or yields."""
        if why is Absence.OFFLINE and view.doudizhu.phase == pb.Doudizhu.PHASE_PLAY:
            return self.bot_move(view, seat, pb.BOT_LEVEL_EASY)
        return trustee.move(view.doudizhu, seat)

    def bot_move(self, view: pb.GameView, seat: int, level: pb.BotLevel.ValueType) -> pb.GameMove:
        return bot.move(view.doudizhu, seat, level)

    def judge(self, case: str) -> tuple[str, str]:
        return judge(case)


RULES: Rules = DoudizhuRules()
