"""Going over games: `replay` and `review`, one step at a time; `try`; and `puzzle`."""

import re
from functools import partial

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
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
        self._last_id = ""
        self.commands: dict[str, Command] = {
            "replay": self._replay,
            "review": partial(self._replay, reviewed=True),
            "try": self._try,
            "puzzle": lambda name: practise(client, screen, puzzle_named(name)),
        }

    async def _replay(self, game_id: str, *, reviewed: bool = False) -> None:
        result = await finished_game(self._client, game_id)
        steps, self._last_id = replay_steps(result), result.game.id
        if reviewed:
            add_review(steps, result, await self._client.review(result.game.id))
        self._pager.show_steps(steps)

    async def _try(self, words: str) -> None:
        if not (typed := re.fullmatch(r"(?:([^ ]+) )?([0-9]{1,4})", normalised(words))):
            raise ClientError(StudySay.USAGE_TRY())
        game_id = typed[1] or self._last_id or (await finished_game(self._client, "")).game.id
        point = pb.Practise.Point(game_id=game_id, step=max(0, int(typed[2]) - FIRST_MOVES_STEP))
        await practise(self._client, self._screen, pb.Practise(point=point))


def puzzle_named(name: str) -> pb.Practise:
    """By its id or link, a game's name, or nothing for today's."""
    name = normalised(name).rpartition("/")[2]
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
