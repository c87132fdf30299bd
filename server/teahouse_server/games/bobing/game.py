"""One game: the turns, the stock of cakes, and who leads for 状元."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.games.bobing import messages
from teahouse_server.games.bobing.history import History
from teahouse_server.games.bobing.player import Claim, Player
from teahouse_server.games.bobing.rolls import FULL_SET, PRIZES, Cake, Kind, RollValue, classify
from teahouse_server.table.game_api import NOBODY, Departure, GameEvents, Outcome, Question, Share

_OUT = {
    Departure.LEFT: pb.Bobing.OUT_LEFT,
    Departure.ESCAPED: pb.Bobing.OUT_ESCAPED,
    Departure.CUT_OFF: pb.Bobing.OUT_CUT_OFF,
    Departure.KICKED: pb.Bobing.OUT_KICKED,
}
_WALKED_AWAY = (pb.Bobing.OUT_LEFT, pb.Bobing.OUT_ESCAPED, pb.Bobing.OUT_CUT_OFF)


def reward_option(prize: str) -> str:
    return f"reward_{prize}"


def count_option(cake: str) -> str:
    return f"count_{cake}"


class BobingGame:
    _CAKES: Sequence[Cake] = tuple(Cake)

    __slots__ = (
        "_first_seat",
        "_history",
        "_opening_dice",
        "_options",
        "_players",
        "_roll",
        "_stock",
        "_winner",
        "outcome",
        "playing",
        "question",
    )

    def __init__(
        self,
        seats: Sequence[int],
        opening_dice: Sequence[int],
        roll: Callable[[int, int], Sequence[int]],
        options: Mapping[str, int],
        first_seat: int = NOBODY,
    ) -> None:
        """`roll` returns the dice of a seat's nth roll. A script may name the first seat."""
        self._players = {seat: Player(seat) for seat in seats}
        self._opening_dice = opening_dice
        self._first_seat = first_seat if first_seat in seats else seats[(sum(opening_dice) - 1) % len(seats)]
        self._roll = roll
        self._options = options
        self._stock = Counter({cake: options.get(count_option(cake), FULL_SET[cake]) for cake in self._CAKES})
        self._winner: Player | None = None
        """Has won 状元, so later claims do not count."""
        self._history = History()
        self.playing = tuple(seats)
        self.question: Question | None = Question(1, (self._first_seat,))
        self.outcome: Outcome | None = None

    def view(self, viewer: int, *, sealed: bool = False) -> pb.GameView:
        view = pb.Bobing.View(
            players=[messages.player(player) for player in self._players.values()],
            stock=messages.cakes(self._stock),
            leader=self._leading_seat(),
            settled=self._winner is not None,
            opening_dice=self._opening_dice,
            first_seat=self._first_seat,
        )
        self._history.copy_to(view)
        return pb.GameView(bobing=view)

    # Rolling

    def move(self, seat: int, move: pb.GameMove) -> GameEvents:
        turn = self._turn_of(seat)
        if not move.HasField("bobing"):
            raise Refusal(pb.ERROR_CODE_WRONG_MOVE, "That is no answer: in Bo Bing you roll the dice.")
        player = self._players[seat]
        player.rolls += 1
        dice = self._roll(seat, player.rolls)
        value, cakes_before = classify(dice), player.cakes.copy()
        changed = self._play(player, dice, value, turn)
        return self._announce(messages.rolled(seat, dice, value, player.cakes - cakes_before), changed)

    def _play(self, player: Player, dice: Sequence[int], value: RollValue, turn: Question) -> list[Player]:
        """Returns the players whose standing the roll changed."""
        changed = [player]
        if value.kind is Kind.SIX_BLACK:
            self._put_out(player, pb.Bobing.OUT_SIX_BLACK)
        elif value.is_claim and self._winner is None:
            player.claim = Claim(value, -turn.serial, dice)
            if value.kind is Kind.GOLDEN_FLOWER:
                self._award_zhuangyuan(player)
                self._take_all_duitang(player)
                changed = list(self._players.values())
        for cake in PRIZES.get(value.kind, ()):
            self._take(player, cake)

        player.six_red = value.kind is Kind.SIX_RED
        if player.six_red or (self._leader() and self._stock.total() == self._stock[Cake.ZHUANGYUAN]):
            self._end(pb.ENDING_PLAYED)
        else:
            self._pass_turn(turn)
        return changed

    def _take(self, player: Player, cake: Cake) -> None:
        if self._stock[cake]:
            self._stock[cake] -= 1
            player.cakes[cake] += 1

    def _take_all_duitang(self, player: Player) -> None:
        held = sum(holder.cakes.pop(Cake.DUITANG, 0) for holder in self._players.values())
        player.cakes[Cake.DUITANG] = held + self._stock.pop(Cake.DUITANG, 0)

    def _award_zhuangyuan(self, player: Player) -> None:
        self._winner = player
        player.cakes[Cake.ZHUANGYUAN] += self._stock.pop(Cake.ZHUANGYUAN, 0)

    def _leader(self) -> Player | None:
        claims = {player.claim[:2]: player for player in self._players.values() if player.claim}
        return self._winner or (claims[max(claims)] if claims else None)

    def _leading_seat(self) -> int:
        leader = self._leader()
        return leader.seat if leader else NOBODY

    # Turns

    def skip(self, seat: int) -> GameEvents:
        self._pass_turn(self._turn_of(seat))
        return self._announce(messages.skipped(seat), [])

    def join(self, seat: int) -> GameEvents:
        if seat in self._players:
            return self._bring_back(self._players[seat])
        player = self._players[seat] = Player(seat)
        self.playing += (seat,)
        return self._announce(messages.joined(seat), [player])

    def _bring_back(self, player: Player) -> GameEvents:
        if player.out == pb.Bobing.OUT_SIX_BLACK:
            return GameEvents()
        player.out, player.claim = pb.Bobing.OUT_UNSPECIFIED, player.lost_claim
        self.playing += (player.seat,)
        return self._announce(messages.returned(player.seat), [player])

    def _turn_of(self, seat: int) -> Question:
        if self.question is None or seat not in self.question.seats:
            raise Refusal(pb.ERROR_CODE_NOT_YOUR_TURN, "It is not your turn.")
        return self.question

    def _pass_turn(self, turn: Question) -> None:
        order = list(self._players)
        after = order.index(turn.seats[0]) + 1
        following = next((seat for seat in order[after:] + order[:after] if seat in self.playing), None)
        if following is None:
            self._end(pb.ENDING_STOPPED)
        else:
            self.question = Question(turn.serial + 1, (following,))

    # Leaving and ending

    def escape_cost(self, seat: int) -> Share | None:
        if self.question is None or seat in self.question.seats:
            return None
        return Share(reward=self._reward(self._players[seat]))

    def remove(self, seat: int, why: Departure) -> GameEvents:
        player = self._players[seat]
        self._put_out(player, _OUT[why])
        if self.question is not None and seat in self.question.seats:
            self._pass_turn(self.question)
        return self._announce(messages.went_out(seat, player.out), [player])

    def _put_out(self, player: Player, why: pb.Bobing.Out.ValueType) -> None:
        player.out, player.lost_claim = why, player.claim
        if player is not self._winner:
            player.claim = None
        self.playing = tuple(seat for seat in self.playing if seat != player.seat)

    def stop(self) -> GameEvents:
        self._end(pb.ENDING_STOPPED)
        return GameEvents()

    def void(self) -> None:
        self.question, self.outcome = None, Outcome(pb.ENDING_VOID, {})

    def _end(self, ending: pb.Ending.ValueType) -> None:
        if leader := self._leader():
            self._award_zhuangyuan(leader)
        shares = {
            seat: Share(
                reward=0 if player.out == pb.Bobing.OUT_ESCAPED else self._reward(player),
                won=player is leader,
                tallies=player.tallies(won=player is leader),
            )
            for seat, player in self._players.items()
        }
        stayed = sum(player.out not in _WALKED_AWAY for player in self._players.values())
        self.question, self.outcome = None, Outcome(ending, shares, walkover=stayed < 2)

    def _reward(self, player: Player) -> int:
        return sum(self._options[reward_option(prize)] * count for prize, count in player.winnings().items())

    def _announce(self, deed: pb.Bobing.Deed, changed: Iterable[Player]) -> GameEvents:
        self._history.add(deed)
        if self.outcome and self.outcome.ending == pb.ENDING_PLAYED:
            changed = self._players.values()
        action = pb.Bobing.Action(
            deed=deed,
            players=[messages.player(player) for player in changed],
            stock=messages.cakes(self._stock),
            leader=self._leading_seat(),
            settled=self._winner is not None,
        )
        return GameEvents((pb.GameAction(bobing=action),))
