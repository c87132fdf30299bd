"""Finds blunders in a lost deal, from the lines that a seat was shown. It shares no code with the bots.

A win is certain if one way of playing wins however the hidden cards lie, while partners pass. Two kinds are
looked for: a hand of any size that can run out on plays that nobody can beat; and, with few cards left,
any win at all, by trying every way to deal the hidden cards.
"""

from functools import cache
from itertools import combinations

from tests.support.plain_dou_dizhu import DECKS, Play, in_order, minus, plays, read

MOST_OWN, MOST_HIDDEN = 6, 7
"""The cards up to which every deal is tried."""


class Seen:
    """One line of the arena's, with seats numbered from 0."""

    def __init__(self, state):
        self.game, self.hand = state["game"], state["hand"]
        self.seat, self.landlord = state["seat"] - 1, state["landlord"] - 1
        self.sizes = list(state["counts"].values())
        self.void_seat = state.get("yielder", 0) - 1
        made = [(seat - 1, cards) for seat, cards in state["history"] if cards != "pass"]
        self.to_beat = read(self.game, state["to_beat"]) if state["to_beat"] else None
        self.owner = made[-1][0] if self.to_beat else self.seat
        spent = "".join(cards for seat, cards in made if seat == self.landlord)
        self.known = (
            "" if self.seat == self.landlord else state.get("open_hand") or minus(state["kitty"], spent)
        )
        gone = "".join(cards for _, cards in made) + self.hand + self.known
        self.hidden = minus(in_order(DECKS[self.game]), gone)
        self.others = [(self.seat + step) % len(self.sizes) for step in range(1, len(self.sizes))]
        self.opponents = [seat for seat in self.others if self.landlord in (seat, self.seat)]

    def own_plays(self, hand, to_beat):
        return plays(self.game, hand, to_beat, self.seat == self.void_seat)

    def may_beat(self, seat, play):
        known = self.known if seat == self.landlord else ""
        return any(
            len(minus(answer.cards, known)) + len(known) <= self.sizes[seat]
            for answer in plays(self.game, in_order(self.hidden + known), play, seat == self.void_seat)
        )


def has_certain_win(seen):
    small = len(seen.hand) <= MOST_OWN and len(seen.hidden) + len(seen.known) <= MOST_HIDDEN
    return runs_out(seen) or (small and _wins_every_deal(seen))


def runs_out(seen):
    @cache
    def is_safe(kind, power):
        return not any(seen.may_beat(seat, Play(kind, power, "")) for seat in seen.opponents)

    @cache
    def empties(hand, to_beat=None):
        return any(
            play.cards == hand or (is_safe(play.kind, play.power) and empties(minus(hand, play.cards)))
            for play in seen.own_plays(hand, to_beat)
        )

    return empties(seen.hand, seen.to_beat)


def _deals(seen, seats, hidden):
    if not seats:
        yield {}
        return
    known = seen.known if seats[0] == seen.landlord else ""
    for drawn in set(combinations(hidden, seen.sizes[seats[0]] - len(known))):
        for rest in _deals(seen, seats[1:], minus(hidden, drawn)):
            yield {seats[0]: in_order(known + "".join(drawn))} | rest


def _wins_every_deal(seen):
    @cache
    def wins(hand, deals, turn, to_beat, owner):
        """`deals` are those that fit all that has been played. Each is a tuple of hands, by seat."""
        to_beat, following = None if turn == owner else to_beat, (turn + 1) % len(seen.sizes)
        passes = [(hand, deals, following, to_beat, owner)] if to_beat else []
        if turn == seen.seat:
            return any(
                play.cards == hand or wins(minus(hand, play.cards), deals, following, play, turn)
                for play in seen.own_plays(hand, to_beat)
            ) or any(wins(*each) for each in passes)
        after = {}
        for deal in deals:
            for play in plays(seen.game, deal[turn], to_beat, turn == seen.void_seat):
                after.setdefault(play, set()).add(
                    (*deal[:turn], minus(deal[turn], play.cards), *deal[turn + 1 :])
                )
        out = {play for play, left in after.items() if not next(iter(left))[turn]}
        if turn in seen.opponents:
            lines = [(hand, frozenset(left), following, play, turn) for play, left in after.items()]
            return not out and all(wins(*line) for line in lines + passes)
        return {deal[turn] for deal in deals} <= {play.cards for play in out} or any(
            wins(*each) for each in passes
        )

    deals = frozenset(
        tuple(deal.get(seat, "") for seat in range(len(seen.sizes)))
        for deal in _deals(seen, seen.others, seen.hidden)
    )
    return wins(seen.hand, deals, seen.seat, seen.to_beat, seen.owner)


def could_have_stopped(seen, winner):
    """Whether the seat had a play that the winner's last card could not follow, and no partner to feed."""
    before = seen.others[: seen.others.index(winner)]
    if seen.sizes[winner] > 1 or any(seen.sizes[seat] == 1 and seat not in seen.opponents for seat in before):
        return False
    last_cards = [seat for seat in seen.opponents if seen.sizes[seat] == 1]
    return any(
        not any(seen.may_beat(seat, play) for seat in last_cards)
        for play in seen.own_plays(seen.hand, seen.to_beat)
    )


def blunders(decisions, winners):
    """Each kind of blunder that the losers made, with the line at which they made it.

    `decisions` is every state of the play with its answer, and `winners` are numbered from 1.
    """
    found, last_seat = {}, decisions[-1][0]["seat"]
    seats = len(decisions[0][0]["counts"])
    for number, (state, answer) in enumerate(decisions):
        if state["seat"] in winners:
            continue
        seen = Seen(state)
        if has_certain_win(seen):
            found["certain win lost"] = state, answer
        later = [each for each, _ in decisions[number + 1 :]]
        partner_led = any(each["seat"] not in winners and not each["to_beat"] for each in later)
        if len(later) < seats and not partner_led and could_have_stopped(seen, last_seat - 1):
            found["last card not stopped"] = state, answer
    return found


def play_and_check(game, seed, player):
    """A whole deal, with `player` in every seat."""
    turn, decisions = game.reset(seed), []
    while turn:
        answer = player(turn)
        if turn.state["phase"] == "play":
            decisions.append((turn.state, answer))
        turn = game.step(answer)
    return blunders(decisions, game.winners)
