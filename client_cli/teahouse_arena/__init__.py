"""Bots that users write: the server's own rules in process, matches between players, and play online."""

from teahouse_arena import rl
from teahouse_arena.cards import beats, classify, read_cards, write_cards
from teahouse_arena.errors import ArenaError, IllegalMove, PlayerFailed
from teahouse_arena.game import Game
from teahouse_arena.games.solving import Solution, solve
from teahouse_arena.match import Match
from teahouse_arena.players import easy, expert, first_hint, normal, open_player, random_play
from teahouse_arena.records import read_games
from teahouse_arena.turn import Player, Turn
from teahouse_protocol.cards import Unreadable

__all__ = [
    "ArenaError",
    "Game",
    "IllegalMove",
    "Match",
    "Player",
    "PlayerFailed",
    "Solution",
    "Turn",
    "Unreadable",
    "beats",
    "classify",
    "easy",
    "expert",
    "first_hint",
    "normal",
    "open_player",
    "random_play",
    "read_cards",
    "read_games",
    "rl",
    "solve",
    "write_cards",
]
