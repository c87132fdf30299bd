"""Bo Bing played again from its revealed seed, by the rules alone and with none of the server's code."""

from collections import Counter

from teahouse_protocol import pb
from tests.simulation.complaint import require
from tests.simulation.games import draw

Bobing = pb.Bobing

FULL_SET = {"yixiu": 32, "erju": 16, "sijin": 8, "sanhong": 4, "duitang": 2, "zhuangyuan": 1}

# By the number of 4s, and the most dice that show any one other face.
_KINDS = {
    (0, 4): Bobing.KIND_FOUR_ALIKE,
    (1, 4): Bobing.KIND_FOUR_ALIKE_ONE_FOUR,
    (2, 4): Bobing.KIND_FOUR_ALIKE_TWO_FOURS,
    (0, 5): Bobing.KIND_FIVE_ALIKE,
    (1, 5): Bobing.KIND_FIVE_ALIKE,
    (0, 6): Bobing.KIND_SIX_BLACK,
    (1, 1): Bobing.KIND_STRAIGHT,
}
_BY_FOURS = (
    Bobing.KIND_NOTHING,
    Bobing.KIND_ONE_FOUR,
    Bobing.KIND_TWO_FOURS,
    Bobing.KIND_THREE_FOURS,
    Bobing.KIND_FOUR_FOURS,
    Bobing.KIND_FIVE_FOURS,
    Bobing.KIND_SIX_RED,
)
_EXCEPTIONS = {(1, 1, 4, 4, 4, 4): Bobing.KIND_GOLDEN_FLOWER, (1,) * 6: Bobing.KIND_SIX_RED}
_PRIZES = {
    Bobing.KIND_ONE_FOUR: ["yixiu"],
    Bobing.KIND_TWO_FOURS: ["erju"],
    Bobing.KIND_FOUR_ALIKE: ["sijin"],
    Bobing.KIND_FOUR_ALIKE_ONE_FOUR: ["sijin", "yixiu"],
    Bobing.KIND_FOUR_ALIKE_TWO_FOURS: ["sijin", "erju"],
    Bobing.KIND_THREE_FOURS: ["sanhong"],
    Bobing.KIND_STRAIGHT: ["duitang"],
}
_CLAIMS = (
    Bobing.KIND_FOUR_FOURS,
    Bobing.KIND_FIVE_ALIKE,
    Bobing.KIND_FIVE_FOURS,
    Bobing.KIND_SIX_RED,
    Bobing.KIND_GOLDEN_FLOWER,
)
"""From low to high."""


def quantities(room):
    given = {cake: room.options[f"count_{cake}"] for cake in FULL_SET}
    return (
        dict.fromkeys(FULL_SET, 0) | {"zhuangyuan": given["zhuangyuan"]} if room.options["final"] else given
    )


def read_roll(dice):
    others = Counter(face for face in dice if face != 4)
    fours = 6 - others.total()
    kind = _KINDS.get((fours, max(others.values(), default=0)), _BY_FOURS[fours])
    kind = _EXCEPTIONS.get(tuple(sorted(dice)), kind)
    rank = 0
    if kind in (Bobing.KIND_FOUR_FOURS, Bobing.KIND_FIVE_FOURS):
        rank = sum(others.elements())
    elif kind == Bobing.KIND_FIVE_ALIKE:
        rank = min(dice, key=dice.count)
    return Bobing.Roll(dice=dice, kind=kind, rank=rank)


def _dice(key, label, count):
    words = draw.stream(key, label)
    return [1 + draw.below(words, 6) for _ in range(count)]


class Referee:
    def __init__(self, result, room):
        people = result.game.participants
        self._key = draw.key_of(result)
        self._room = room
        self._final = room.options["final"]
        self._rolls = Counter()
        self._claimants = []
        """In the order of their latest claims."""
        self.played_out = False

        late = sum(deed.joined for deed in result.view.bobing.history)
        starters = [each.seat for each in people[: len(people) - late]]
        opening = _dice(self._key, "opening", 2)
        self.turn = (starters * 6)[sum(opening) - 1]
        self.view = Bobing.View(stock=quantities(room), opening_dice=opening, first_seat=self.turn)
        """Without the history."""
        self._players = {seat: self.view.players.add(seat=seat, cakes={}) for seat in starters}

    @property
    def over(self):
        return self.played_out or self.turn is None

    def follow(self, deed):
        require(not self.over, "a game went on after its end")
        seat, on_turn = deed.seat, deed.seat == self.turn
        if deed.joined:
            require(self._room.late_join and seat not in self._players, "a player joined who may not")
            self._players[seat] = self.view.players.add(seat=seat, cakes={})
            return
        cakes = self._players[seat].cakes
        held = {cake: getattr(cakes, cake) for cake in FULL_SET}
        if deed.went_out:
            require(not self._players[seat].out, "a player went out twice")
            free = on_turn or self._room.party
            require(free or deed.went_out != Bobing.OUT_LEFT, "a player left out of turn at no cost")
            self._put_out(seat, deed.went_out)
        else:
            require(on_turn, "a player moved out of turn")
            if not deed.skipped:
                self._roll(deed)
        self._find_leader()
        cakes_left = any(getattr(self.view.stock, cake) for cake in FULL_SET if cake != "zhuangyuan")
        round_over = False
        if on_turn:
            order = list(self._players)
            circle = (order * 2)[order.index(seat) + 1 :]
            self.turn = next((each for each in circle if not self._players[each].out), None)
            round_over = self.turn is None or self.view.first_seat in circle[: circle.index(self.turn) + 1]
        self.played_out |= bool(self.view.leader) and (round_over if self._final else not cakes_left)
        if self.over:
            self.crown()
        won = Bobing.Cakes(**{cake: getattr(cakes, cake) - before for cake, before in held.items()})
        require(deed.won == won, "a roll took the wrong cakes")

    def crown(self):
        if self.view.leader:
            self.view.settled = True
            self._players[self.view.leader].cakes.zhuangyuan = quantities(self._room)["zhuangyuan"]
            self.view.stock.zhuangyuan = 0

    def _roll(self, deed):
        player = self._players[deed.seat]
        self._rolls[deed.seat] += 1
        dice = _dice(self._key, f"roll/{deed.seat}/{self._rolls[deed.seat]}", 6)
        require(deed.rolled.dice == dice, "dice do not follow from the seed")
        roll = read_roll(dice)
        require(deed.rolled == roll, "a roll was misread")
        for cake in _PRIZES.get(roll.kind, ()):
            self._take(player, cake)
        if roll.kind in _CLAIMS and not self.view.settled:
            self._claim(player, roll)
        if roll.kind == Bobing.KIND_SIX_BLACK:
            self._put_out(deed.seat, Bobing.OUT_SIX_BLACK)
        elif roll.kind == Bobing.KIND_SIX_RED and not self._final:
            player.six_red = self.played_out = True

    def _claim(self, player, roll):
        player.claim.CopyFrom(roll)
        self._claimants = [seat for seat in self._claimants if seat != player.seat] + [player.seat]
        if roll.kind == Bobing.KIND_GOLDEN_FLOWER and not self._final:
            self.view.leader = player.seat
            self.crown()
            self.view.stock.duitang = 0
            for each in self._players.values():
                each.cakes.duitang = quantities(self._room)["duitang"] if each is player else 0

    def _take(self, player, cake):
        if left := getattr(self.view.stock, cake):
            setattr(self.view.stock, cake, left - 1)
            setattr(player.cakes, cake, getattr(player.cakes, cake) + 1)

    def _put_out(self, seat, why):
        self._players[seat].out = why
        if not (self.view.settled and self.view.leader == seat):
            self._players[seat].ClearField("claim")
            self._claimants = [each for each in self._claimants if each != seat]

    def _find_leader(self):
        def worth(seat):
            claim = self._players[seat].claim
            return _CLAIMS.index(claim.kind), claim.rank

        if not self.view.settled:
            self.view.leader = max(self._claimants, key=worth, default=0)  # of equals, the first
