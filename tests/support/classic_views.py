"""A classic view from a few words."""

from teahouse_protocol import pb
from teahouse_protocol.cards import read_ranks, write_ranks
from teahouse_server.games.classic import RULES


def _cards(text):
    return [rank * 4 for rank in read_ranks(text)]


def view_of(hand, counts, turns="", kitty=""):
    """The view of the seat on turn, and that seat. Seat 1 is the landlord and began. `-` passes."""
    words = turns.split()
    seat = len(words) % 3 + 1
    view = pb.Classic.View(phase=pb.Classic.PHASE_PLAY, landlord=1, kitty=_cards(kitty))
    for number, count in enumerate(counts, 1):
        view.hands.add(seat=number, count=count, cards=_cards(hand) * (number == seat))
    for number, word in enumerate(words):
        deed = {"passed": {}} if word == "-" else {"played": {"cards": _cards(word)}}
        action = view.history.add(seat=number % 3 + 1, **deed)
        if word != "-" and number >= len(words) - 2:
            view.to_beat.CopyFrom(action)
    return pb.GameView(classic=view), seat


def written(move):
    return write_ranks(move.classic.play.ranks) or "pass"


def bots_move(level, *position):
    return written(RULES.bot_move(*view_of(*position), level))
