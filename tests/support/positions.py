"""Deals of Dou Dizhu written in card notation, and ways to play them."""

import pytest

from teahouse_protocol import pb
from teahouse_protocol.cards import DECK, rank_of, read_ranks, write_ranks
from teahouse_protocol.deal import Deal
from teahouse_protocol.draw import Draw
from teahouse_protocol.refusal import Refusal
from teahouse_server.games.doudizhu import RULES, moves
from teahouse_server.games.doudizhu.game import DoudizhuGame
from teahouse_server.table.game_api import NOBODY, Setup

WORDS = {
    "grab": moves.grab(True),
    "decline": moves.grab(False),
    "yield": moves.yield_role(True),
    "keep": moves.yield_role(False),
    "pass": moves.pass_turn(),
}


def shuffled(seed, seats, memo=0):
    return RULES.start(Setup(tuple(range(1, seats + 1)), Draw(seed.to_bytes(32, "big"), {}), memo=memo))


def dealt(*hands, kitty="", stake=1):
    """A deal of these hands, in which seat 1 is the marked player."""
    pile = list(DECK)

    def take(text):
        cards = []
        for rank in read_ranks(text):
            cards.append(next(card for card in pile if rank_of(card) == rank))
            pile.remove(cards[-1])
        return tuple(cards)

    cards = {seat: take(hand) for seat, hand in enumerate(hands, 1)}
    return DoudizhuGame(Deal(1, cards, take(kitty), cards[1][0], 1), stake)


def declined(*hands, **terms):
    game = dealt(*hands, **terms)
    return run(game, "decline " * (len(hands) - 1))


def in_play(*hands, **terms):
    """Seat 1 has kept the landlord's role, and leads."""
    return run(declined(*hands, **terms), "keep")


def move(word):
    return WORDS[word] if word in WORDS else moves.play(read_ranks(word))


def spoken(game_move):
    for word, known in WORDS.items():
        if game_move == known:
            return word
    return write_ranks(game_move.doudizhu.play.ranks)


def on_turn(game):
    return game.question.seats[0]


def run(game, script):
    """Each word is the move of the first seat that is asked."""
    for word in script.split():
        game.move(on_turn(game), move(word))
    return game


def hints(game):
    seat = on_turn(game)
    return RULES.hints(game.view(seat), seat)


def hinted(game):
    return [spoken(each) for each in hints(game).moves]


def letters(cards):
    return write_ranks(map(rank_of, cards))


def shown(game, viewer):
    return [letters(hand.cards) for hand in game.view(viewer).doudizhu.hands]


def scores(game):
    shares = game.outcome.shares
    return [shares[seat].score if seat in shares else 0 for seat in game.playing]


def winners(game):
    return sorted(seat for seat, share in game.outcome.shares.items() if share.won)


def everything(game):
    return game.question, game.outcome, [game.view(viewer) for viewer in (NOBODY, *game.playing)]


def refused(game, seat, game_move):
    """The refusal of a move, which must have changed nothing."""
    before = everything(game)
    with pytest.raises(Refusal) as caught:
        game.move(seat, game_move)
    assert everything(game) == before
    return caught.value


def selection(**lists):
    return pb.GameMove(doudizhu=pb.Doudizhu.Move(play=pb.Doudizhu.Selection(**lists)))
