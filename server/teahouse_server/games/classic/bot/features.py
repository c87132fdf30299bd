"""The facts about a move that the normal bot weighs. `weights` has a row for each."""

from math import prod, sqrt

from teahouse_protocol.cards import ACE, BIG_JOKER, SMALL_JOKER, THREE, TWO
from teahouse_protocol.plays.classic import Play
from teahouse_server.games.classic.bot.counting import hidden_hands
from teahouse_server.games.classic.bot.pattern import BOMB, PAIR, SINGLE, Pattern, pattern_of
from teahouse_server.games.classic.bot.plan import Packed, Plan, count_of, pack, plan
from teahouse_server.games.classic.bot.position import Position

Features = dict[str, float]

_CERTAIN = 0.999


class Outlook:
    """A play *holds* if no opponent beats it in kind. A hand *runs out* if all its plays but one hold."""

    def __init__(self, position: Position) -> None:
        hands = hidden_hands(position)
        self._hand = pack(position.hand)
        self._opponents = [hand for seat, hand in hands.items() if position.is_opponent(seat)]
        self._partner = next((hand for seat, hand in hands.items() if not position.is_opponent(seat)), None)
        self._chances: dict[tuple[Pattern, int], tuple[float, float]] = {}
        self._shortest = min(hand.size for hand in self._opponents)
        self._next_size = hands[position.seat % 3 + 1].size
        self._no_bomb = self._chances_of(BOMB, THREE - 1)[0]
        self._last_chance = position.to_beat_seat == position.seat % 3 + 1
        self._leader_near = self._standing_holds = self._standing_lets_out = self._standing_fits = 0.0
        if position.to_beat:
            pattern, rank = pattern_of(position.to_beat), position.to_beat.rank
            self._leader_near = 1 / hands[position.to_beat_seat].size
            self._standing_holds, self._standing_lets_out = self._chances_of(pattern, rank)
            if self._partner:
                self._standing_fits = self._partner.goes_out_on(pattern, rank)

    def of_pass(self) -> Features:
        return self._of_rest(self._hand, plan(self._hand))

    def of_play(self, play: Play, then: Plan) -> Features:
        rest = self._of_rest(self._hand - pack(play.ranks), then)
        pattern = pattern_of(play)
        holds, lets_out = self._chances_of(pattern, play.rank)
        alike = [
            self._chances_of(*each)[0] for each in then.plays if each[0] == pattern and each[1] > play.rank
        ]
        retakes, followers = max(alike, default=0.0), len(alike)
        height = (play.rank - THREE) / (BIG_JOKER - THREE)
        single, pair, bomb = pattern == SINGLE, pattern == PAIR, pattern == BOMB
        control, runs_out, one_play = rest["control"], rest["runs_out"], rest["one_play_left"]
        urgency = 1 / self._shortest
        partner_near = partner_beats = partner_goes_out = 0.0
        if self._partner:
            partner_near = 1 / self._partner.size
            partner_beats = self._partner.beats(pattern, play.rank)
            partner_goes_out = self._partner.goes_out_on(pattern, play.rank)
        return rest | {
            # The play itself.
            "plays": 1.0,
            "height": height,
            "height_squared": height * height,
            "size": len(play.ranks) / 5,
            "single": single,
            "single_height": single * height,
            "pair": pair,
            "triple": pattern.width == 3,
            "run": pattern.length > 1,
            "bomb": bomb,
            "four_with_wings": (pattern.width == 4) - bomb,
            # Keeping the lead.
            "holds": holds,
            "retakes": retakes * (1 - holds),
            "followers": followers,
            "plays_with_control": control,
            "plays_and_runs_out": runs_out,
            "holds_with_control": holds * control,
            "holds_and_runs_out": holds * runs_out,
            "holds_and_goes_out": holds * one_play,
            "wins_for_certain": holds * runs_out * self._no_bomb > _CERTAIN,
            "wins_but_for_bombs": holds * runs_out > _CERTAIN,
            "bomb_with_control": bomb * control,
            # Stopping an opponent.
            "urgency": urgency,
            "holds_urgently": holds * urgency,
            "bomb_urgently": bomb * urgency,
            "height_urgently": height * urgency,
            "lets_out": lets_out,
            "single_to_one_card": single * (self._shortest == 1),
            "single_to_two_cards": single * (self._shortest == 2),
            "pair_to_two_cards": pair * (self._shortest == 2),
            "next_near": 1 / self._next_size,
            "single_to_next_near": single * (1 - height) / self._next_size,
            # The play that stands.
            "leader_near": self._leader_near,
            "holds_over_leader_near": holds * self._leader_near,
            "last_chance": self._last_chance,
            "standing_holds": self._standing_holds,
            "standing_holds_near": self._standing_holds * self._leader_near,
            "standing_lets_out": self._standing_lets_out,
            "standing_fits_partner": self._standing_fits,
            # Helping the partner.
            "partner_near": partner_near,
            "holds_for_partner": holds * partner_near,
            "partner_beats": partner_beats,
            "partner_near_beats": partner_beats * partner_near,
            "partner_goes_out": partner_goes_out,
        }

    def _of_rest(self, hand: Packed, then: Plan) -> Features:
        cost, plays = then
        holds, lets_out = [], []
        winners = weak_singles = weak_pairs = bombs = 0.0
        for pattern, rank in plays:
            chance, risk = self._chances_of(pattern, rank)
            holds.append(chance)
            lets_out.append(risk)
            winners += chance * chance * chance
            if pattern == SINGLE:
                weak_singles += 1 - chance
            elif pattern == PAIR:
                weak_pairs += 1 - chance
            elif pattern == BOMB:
                bombs += 1
        holds.sort()
        turns, weakest = len(plays), holds[0]
        losers = turns - sum(holds)
        margin = winners - losers + 1 - weakest
        runs_out = prod(holds[1:])
        stranded = sum(lets_out) - max(lets_out)
        top_holds = self._chances_of(SINGLE, (hand.bit_length() - 1) // 4)[0]
        return {
            "cost": cost,
            "cost_urgently": cost / self._shortest,
            "turns": turns,
            "root_of_turns": sqrt(turns),
            "losers": losers,
            "winners": winners,
            "weak_singles": weak_singles,
            "weak_pairs": weak_pairs,
            "control": margin / (1 + abs(margin)),
            "runs_out": runs_out,
            "one_play_left": turns == 1,
            "last_play_holds": (turns == 1) * weakest,
            "stranded": stranded,
            "top_card_holds": top_holds,
            "bombs": bombs,
            "aces": count_of(hand, ACE),
            "twos": count_of(hand, TWO),
            "small_joker": count_of(hand, SMALL_JOKER),
            "big_joker": count_of(hand, BIG_JOKER),
        }

    def _chances_of(self, pattern: Pattern, rank: int) -> tuple[float, float]:
        """That a play holds, and that an opponent goes out on it."""
        if (chances := self._chances.get((pattern, rank))) is None:
            holds = safe = 1.0
            for hand in self._opponents:
                holds *= 1 - hand.beats(pattern, rank)
                safe *= 1 - hand.goes_out_on(pattern, rank)
            chances = self._chances[pattern, rank] = holds, 1 - safe
        return chances
