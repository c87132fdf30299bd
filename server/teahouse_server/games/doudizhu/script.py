"""A script's hands and marked seat."""

from dataclasses import replace

from teahouse_protocol import pb
from teahouse_protocol.cards import DECK
from teahouse_protocol.deal import KITTY_SIZE, Deal
from teahouse_protocol.draw import Draw
from teahouse_server.games.landlord.script import Dealer

_DEALER = Dealer(DECK, KITTY_SIZE, "Two decks do not hold")


def check(script: pb.Doudizhu.Script, seats: int) -> None:
    _DEALER.check(script, seats, script.marked_seat)


def apply(fair: Deal, script: pb.Doudizhu.Script, draw: Draw) -> Deal:
    hands, kitty = _DEALER.deal(script, {seat: len(hand) for seat, hand in fair.hands.items()}, draw)
    marked = script.marked_seat or fair.marked_seat
    return replace(fair, hands=hands, kitty=kitty, marked_seat=marked, marked_card=hands[marked][0])
