"""Classic Dou Dizhu as a table sees it."""

from collections.abc import Mapping, Sequence
from functools import partial

from teahouse_protocol import pb
from teahouse_protocol.classic_deal import DECK, HAND_SIZE, KITTY_SIZE, SEATS, Deal, deal, random_first_bidder
from teahouse_server.games.classic import advice, bot, refusals, scoring
from teahouse_server.games.classic.game import BID_CLOCK, ClassicGame
from teahouse_server.games.classic.study import ClassicStudy
from teahouse_server.games.landlord.judge import judge_case
from teahouse_server.games.landlord.script import Dealer
from teahouse_server.table.game_api import NOBODY, Absence, Game, Rules, Setup, Study

CAP_OPTION = "cap"
USUAL_CAP = 48

_DEALER = Dealer(DECK, KITTY_SIZE, "The deck does not hold")


class ClassicRules:
    name = "classic"
    version = 1
    seat_counts = range(3, 4)
    usual_seats = 3
    starts_when_ready = True
    pays_rewards = False
    bots_think = True
    can_be_duplicate = True
    study: Study | None = ClassicStudy()
    shortest_s = 20
    tallies: Sequence[str] = ()
    loss_limits: Sequence[str] = (CAP_OPTION,)

    def __init__(self) -> None:
        self.clocks: Mapping[str, float] = {BID_CLOCK: 15}
        self.options: Mapping[str, int] = {CAP_OPTION: USUAL_CAP}
        self.largest_options: Mapping[str, int] = {}

    def start(self, setup: Setup) -> Game:
        """The memo is the seat that bid first in the table's last game, if its result shows one."""
        if tuple(sorted(setup.seats)) != SEATS:
            raise ValueError(f"Classic Dou Dizhu needs seats 1 to 3, not {setup.seats}")
        if setup.landlord not in (NOBODY, *SEATS):
            raise ValueError(f"The landlord is a seat from 1 to 3, not {setup.landlord}")
        first_bidder = setup.memo % len(SEATS) + 1 if setup.memo else random_first_bidder(setup.draw)
        if setup.script is None:
            first = deal(setup.draw, 1)
        else:
            first = Deal(*_DEALER.deal(setup.script.classic, dict.fromkeys(SEATS, HAND_SIZE), setup.draw))
            first_bidder = setup.script.classic.first_bidder or first_bidder
        plain = setup.landlord != NOBODY
        contract = scoring.Contract(setup.stake, scoring.NO_CAP if plain else _cap(setup.options))
        redeal = None if setup.duplicate else partial(deal, setup.draw)
        return ClassicGame(first, redeal, setup.landlord or first_bidder, contract, plain=plain)

    def memo_after_void(self, view: pb.GameView) -> int:
        return view.classic.first_bidder

    def tallies_of(self, view: pb.GameView, seat: int, won: bool) -> Mapping[str, int]:
        return {}

    def check_script(self, given: pb.GameScript, seats: int) -> None:
        _DEALER.check(given.classic, seats, given.classic.first_bidder)

    def largest_loss(self, stake: int, seats: int, options: Mapping[str, int]) -> int:
        return scoring.largest_loss(stake, _cap(options))

    def hints(self, view: pb.GameView, seat: int) -> pb.Hints:
        return advice.hints(view.classic, seat)

    def absent_move(self, view: pb.GameView, seat: int, why: Absence) -> pb.GameMove:
        """The easy bot plays for the trustee and for an offline seat, but never bids."""
        if why is not Absence.TIMEOUT and view.classic.phase == pb.Classic.PHASE_PLAY:
            return self.bot_move(view, seat, pb.BOT_LEVEL_EASY)
        return advice.timed_out_move(view.classic, seat)

    def bot_move(self, view: pb.GameView, seat: int, level: pb.BotLevel.ValueType) -> pb.GameMove:
        return bot.move(view.classic, seat, level)

    def judge(self, case: str) -> tuple[str, str]:
        return judge_case(case, refusals.play_of, lambda play: play.kind.name.lower(), refusals.why_not_over)


def _cap(options: Mapping[str, int]) -> int:
    return options.get(CAP_OPTION, USUAL_CAP)


RULES: Rules = ClassicRules()
