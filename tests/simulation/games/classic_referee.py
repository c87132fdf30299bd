"""A classic game played again from its seed, by the rules alone and with none of the server's code."""

from teahouse_protocol import pb
from tests.simulation.complaint import require
from tests.simulation.games import draw
from tests.simulation.games.classic_plays import BOMBS, Classic, beats, ranks_of, read_play, trustee_lead

SEATS = (1, 2, 3)
_DECK = [*range(12, 64), 64, 68]


def first_bidder(result, previous):
    if previous is not None and previous.HasField("view"):
        return previous.view.classic.first_bidder % 3 + 1
    return 1 + draw.below(draw.stream(draw.key_of(result), "first-bidder"), 3)


class Referee:
    def __init__(self, result, room):
        self.history = []
        self.deal = self.landlord = self.winner = self.bombs = 0
        self.spring = self.forced = False
        self._key = draw.key_of(result)
        self._stake, self._cap = room.stake, room.options["cap"]
        self._first_bidder = self._turn = result.view.classic.first_bidder
        self._to_beat = None
        self._plays = dict.fromkeys(SEATS, 0)
        self._deal()

    def _deal(self):
        self.deal += 1
        pile = draw.shuffled(draw.stream(self._key, f"classic/{self.deal}"), _DECK)
        self._hands = {seat: set(pile[17 * (seat - 1) : 17 * seat]) for seat in SEATS}
        self._kitty = sorted(pile[51:])
        self._bids = {}
        self._bid = 0
        self._turn = (self._first_bidder + self.deal - 2) % 3 + 1

    # Moves

    def follow(self, action):
        require(not self.winner, "a game went on after its end")
        require(action.seat == self._turn, "a player moved out of turn")
        require(action.HasField("bid") != bool(self.landlord), "a move was made in the wrong phase")
        self._turn = action.seat % 3 + 1
        ends_trick = False
        if action.HasField("bid"):
            self._hear_bid(action.seat, action.bid)
        elif action.HasField("played"):
            self._play(action)
        else:
            require(self._to_beat is not None, "a player passed on lead")
            ends_trick = self._to_beat.seat == self._turn
        require(action.ends_trick == ends_trick, "a trick ended at the wrong time")
        if ends_trick:
            self._to_beat = None
        self.history.append(action)

    def _hear_bid(self, seat, bid):
        require(bid == 0 or self._bid < bid <= 3, "an illegal bid was accepted")
        self._bids[seat], self._bid = bid, max(bid, self._bid)
        if bid < 3 and len(self._bids) < 3:
            return
        if not self._bid and self.deal < 3:
            self._deal()
            return
        self.forced = not self._bid
        self.landlord = self._turn = max(self._bids, key=self._bids.get)  # of three passes, the first
        self._bid = self._bid or 1
        self._hands[self.landlord].update(self._kitty)

    def _play(self, action):
        play, hand = action.played, self._hands[action.seat]
        ranks = ranks_of(play.cards)
        require(len(hand.intersection(play.cards)) == len(ranks), "a player played cards they did not hold")
        reading = read_play(ranks)
        require(reading, "an illegal play was accepted")
        require((play.kind, play.rank) == reading, "a play was misread")
        if self._to_beat is not None:
            require(beats(ranks, ranks_of(self._to_beat.played.cards)), "a play did not beat the last")
        hand.difference_update(play.cards)
        self._to_beat = action
        self._plays[action.seat] += 1
        self.bombs += play.kind in BOMBS
        if not hand:
            self.winner = action.seat
            by_landlord = self._plays[self.landlord]
            alone = by_landlord == sum(self._plays.values())
            self.spring = alone if self.winner == self.landlord else by_landlord == 1

    def may_stand_in(self, action, cause):
        """Of the action that comes next. The easy bot overtakes a partner only to go out."""
        if not self.landlord:
            return action.bid == 0
        if cause != pb.StandIn.CAUSE_TIMEOUT:
            partners = self._to_beat is not None and self.landlord not in (action.seat, self._to_beat.seat)
            return not partners or len(action.played.cards) in (0, len(self._hands[action.seat]))
        if self._to_beat is not None:
            return action.HasField("passed")
        return ranks_of(action.played.cards) == trustee_lead(ranks_of(self._hands[action.seat]))

    # Amounts

    @property
    def uncapped(self):
        return self._bid * 2 ** (self.bombs + self.spring) if self.landlord else 0

    def _capped(self, multiplier):
        return min(multiplier, self._cap or multiplier)

    def scores(self):
        require(self.winner, "a deal ended with nobody out of cards")
        amount = self._stake * self._capped(self.uncapped) * (1 if self.winner == self.landlord else -1)
        return dict.fromkeys(SEATS, -amount) | {self.landlord: 2 * amount}

    def escape_scores(self, seat):
        price = self._stake * (self._capped(2 * self.uncapped) if self.landlord else 1)
        if self.landlord in (0, seat):
            return dict.fromkeys(SEATS, price) | {seat: -2 * price}
        return dict.fromkeys(SEATS, 0) | {seat: -2 * price, self.landlord: 2 * price}

    # Views

    def view(self, viewer, *, over=False):
        """All that the viewer may know, and no more."""
        in_play = Classic.PHASE_PLAY if self.landlord else Classic.PHASE_BID
        return Classic.View(
            phase=Classic.PHASE_OVER if over else in_play,
            hands=[
                {"seat": seat, "count": len(hand), "cards": sorted(hand) if over or seat == viewer else ()}
                for seat, hand in self._hands.items()
            ],
            first_bidder=self._first_bidder,
            deal=self.deal,
            kitty=self._kitty if over or self.landlord else (),
            landlord=self.landlord,
            bid=self._bid,
            multiplier=self._capped(self.uncapped),
            spring=self.spring,
            to_beat=self._to_beat,
            history=self.history,
            cap=self._cap,
        )
