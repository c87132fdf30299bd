"""What the terminal needs from each game."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Protocol

from rich.text import Text

from teahouse_protocol import pb
from teahouse_terminal.i18n import AccountSay, Say, Sentence

Names = Callable[[int], str]
"""The name to show for a seat's number."""


def describe_quote(quote: pb.Quote, private: bool = False) -> str:
    """The cost of leaving, in words that suit any game."""
    if not (quote.points or quote.coins):
        return (
            AccountSay.QUOTE_SCORE(score=quote.score)
            if private and quote.score
            else AccountSay.QUOTE_NO_COST()
        )
    return (Say.QUOTE_WITH_COINS if quote.coins else Say.QUOTE)(points=quote.points, coins=quote.coins)


class GameDisplay(Protocol):
    aliases: Sequence[str]
    """What else players call the game, its Chinese name first."""
    plays_for_rewards: bool
    """It is played for rewards that an admin turns on and off, not for a stake and titles."""
    leaderboards: Mapping[str, Sentence]
    """The tallies that only this game keeps, with their labels."""
    default_leaderboard: str
    """The one that is this game's hall of fame."""

    def leaving_cost(self, quote: pb.Quote, private: bool) -> str:
        """What leaving now would cost, at a public or a private table."""

    def help(self, view: pb.GameView) -> str:
        """How to answer the open decision."""

    def words(self, view: pb.GameView) -> list[str]:
        """The answers to it that are words, for completion."""

    def rules(self, room: pb.Room) -> str:
        """The rules in brief, with this room's settings."""

    def stage(self, view: pb.GameView, names: Names) -> str:
        """Where the game has got to. It is logged whenever it changes, unless it is empty."""

    def action(self, action: pb.GameAction, names: Names) -> Text:
        """One line for the log, or an empty one for nothing."""

    def seat_heading(self) -> str:
        """What stands over the seats' notes, if anything."""

    def seat_note(self, view: pb.GameView, seat: int) -> Text:
        """A seat's part in the game, to stand beside its name."""

    def board(self, view: pb.GameView, own_seat: int, names: Names, brief: bool = False) -> list[Text]:
        """What must always be in sight: at most 7 lines of 80 columns, or in brief 3."""

    def latest(self, view: pb.GameView, seat: int) -> Text:
        """What a seat has just done, if that belongs at the end of its line."""

    def replay(self, view: pb.GameView, names: Names) -> Iterator[list[Text]]:
        """A finished game's first position, and the one after each action."""

    def refusal_fields(self, move: pb.GameMove, view: pb.GameView, seat: int) -> dict[str, str]:
        """The fields of a translated refusal of this move; under an error code's name, a whole sentence."""

    def standings(self, view: pb.GameView, names: Names) -> list[Text]:
        """How the game stands, for someone who asks."""

    def summary(self, view: pb.GameView, names: Names) -> Text:
        """The same in a few words, the most telling first."""

    def question(self, view: pb.GameView) -> str:
        """What the open decision asks of this player."""

    def example(self, view: pb.GameView) -> str:
        """What could be typed in answer to it, for a player who was not understood."""

    def result(self, result: pb.GameResult, own_seat: int, names: Names) -> list[Text]:
        """How a game that is not void ended."""

    def winnings(self, result: pb.GameResult, seat: int) -> str:
        """What one seat got from such a game."""

    def totals(self, tallies: Mapping[str, int]) -> str:
        """A player's totals, given by their names without the game's."""

    def read_move(self, text: str, view: pb.GameView) -> pb.GameMove | None:
        """The move that was typed, legal or not; None if the text is no move. Enter alone is empty text."""

    def write_move(self, move: pb.GameMove) -> str:
        """The move as it would be typed."""
