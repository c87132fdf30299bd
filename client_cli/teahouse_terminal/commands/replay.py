"""Going over games: `replay` and `review`, one step at a time; `try`; and `puzzle`."""

import re

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.tournaments import code_in
from teahouse_protocol import pb
from teahouse_terminal.finished_games import finished_game, why_no_history
from teahouse_terminal.games import GAME_ALIASES, display_of
from teahouse_terminal.i18n import Say
from teahouse_terminal.i18n.study import StudySay
from teahouse_terminal.study.practice import practise
from teahouse_terminal.study.review import FIRST_MOVES_STEP, add_review
from teahouse_terminal.text.marks import name_of
from teahouse_terminal.typed.parsing import Command, normalised
from teahouse_terminal.ui.event_log import describe_result
from teahouse_terminal.ui.pager import Pager
from teahouse_terminal.ui.screen import Screen


class ReplayCommands:
    def __init__(self, client: Client, screen: Screen, pager: Pager) -> None:
        self._client = client
        self._screen = screen
        self._pager = pager
        self._last = pb.Practise.Point()
        """The game that was last shown, and the seat that was reviewed."""
        self.commands: dict[str, Command] = {
            "replay": self._replay,
            "review": self._review,
            "try": self._try,
            "puzzle": lambda name: practise(client, screen, puzzle_named(name)),
        }

    async def _replay(self, game_id: str) -> None:
        result = await finished_game(self._client, game_id)
        self._pager.show_steps(replay_steps(result))
        self._last = pb.Practise.Point(game_id=result.game.id)

    async def _review(self, words: str) -> None:
        game_id, seat = _game_and_number(words)
        result = await finished_game(self._client, game_id)
        steps = replay_steps(result)
        add_review(steps, result, await self._client.review(result.game.id, seat=seat or 0))
        self._pager.show_steps(steps)
        self._last = pb.Practise.Point(game_id=result.game.id, seat=seat or 0)

    async def _try(self, words: str) -> None:
        game_id, step = _game_and_number(words)
        if step is None:
            raise ClientError(StudySay.USAGE_TRY())
        result = await finished_game(self._client, game_id or self._last.game_id)
        if not 1 <= step <= (last := len(replay_steps(result)) - 1):
            raise ClientError(StudySay.NO_SUCH_STEP(last=last))
        point = pb.Practise.Point(game_id=result.game.id, step=max(0, step - FIRST_MOVES_STEP))
        if point.game_id == self._last.game_id:
            point.seat = self._last.seat
        await practise(self._client, self._screen, pb.Practise(point=point))


def _game_and_number(words: str) -> tuple[str, int | None]:
    """Either may be left out."""
    typed = re.fullmatch(r"(?:(.+) )?([0-9]{1,6})", normalised(words))
    return (typed[1] or "", int(typed[2])) if typed else (words, None)


def puzzle_named(name: str) -> pb.Practise:
    """By its id or link, a game's name, or nothing for today's."""
    name = code_in(name).lower()
    return pb.Practise(
        puzzle={"": "today", "今日": "today", "next": "classic", **GAME_ALIASES}.get(name, name)
    )


def replay_steps(result: pb.GameResult) -> list[list[Text]]:
    """The lines of each step: the start, each action, and the result."""
    display = display_of(result.view)
    if display is None:
        raise ClientError(why_no_history(result))
    names = {each.seat: name_of(each) for each in result.game.participants}
    try:
        steps = [*display.replay(result.view, names.__getitem__), list(describe_result(result, 0))]
    except (LookupError, ValueError):  # a file may hold anything
        raise ClientError(
            Say.BAD_SAVED_GAME(path=result.game.id, cause=Say.SAVED_GAME_INCOMPLETE())
        ) from None
    return [
        [Text(Say.REPLAY_STEP(id=result.game.id, step=number, steps=len(steps)), "bold"), *lines]
        for number, lines in enumerate(steps, 1)
    ]
