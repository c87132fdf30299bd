"""The `replay` command: a finished game, one step at a time."""

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_protocol import pb
from teahouse_terminal.finished_games import finished_game, why_no_history
from teahouse_terminal.games import display_of
from teahouse_terminal.i18n import Say
from teahouse_terminal.text.marks import name_of
from teahouse_terminal.typed.parsing import Command
from teahouse_terminal.ui.event_log import describe_result
from teahouse_terminal.ui.pager import Pager


class ReplayCommand:
    def __init__(self, client: Client, pager: Pager) -> None:
        self._client = client
        self._pager = pager
        self.commands: dict[str, Command] = {"replay": self._replay}

    async def _replay(self, game_id: str) -> None:
        self._pager.show_steps(replay_steps(await finished_game(self._client, game_id)))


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
