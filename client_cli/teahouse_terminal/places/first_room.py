"""Going where the command line said, and asking where else if that cannot be done."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError, Closed, Unreachable
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.i18n import explain
from teahouse_terminal.i18n.entry import EntrySay
from teahouse_terminal.options import PlayOptions
from teahouse_terminal.places.seating import choose_rooms
from teahouse_terminal.players.identity import Ask
from teahouse_terminal.ui.screen import Screen


async def ask_until_room_fits(client: Client, options: PlayOptions, ask: Ask | None) -> PlayOptions:
    """For `--web`, which has no lobby of its own to ask in."""
    if ask is None or client.table or options.code or options.no_seat:
        return options
    rooms = await client.rooms()
    while options.game or options.room or options.seats:
        try:
            choose_rooms(rooms, options)
            break
        except ClientError as error:
            word = await ask(EntrySay.ASK_ROOM(), explain(error))
            options = replace(options, game=None, room=word or None, seats=None, bots=False)
    return options


class FirstRoom:
    """The question stands in the lobby, so that any command, such as `relief`, may come before its answer."""

    def __init__(self, client: Client, screen: Screen, options: PlayOptions) -> None:
        self._client = client
        self._screen = screen
        self._options = options
        self._watching = options.watch is not None
        self.command = "watch" if self._watching else "join"
        """The one that takes the answer."""
        self.asking = False
        client.listen(self._note_arrival)

    async def enter(self, go: Callable[[], Awaitable[None]]) -> None:
        """A script cannot be asked, so it gets the error."""
        try:
            await go()
        except (Closed, Unreachable):
            raise
        except (Refusal, ClientError) as error:
            if self._screen.piped or self._options.auto:
                raise
            self._screen.show(Text(explain(error), "red"))
            self.asking = self._client.table is None
            if self.asking:
                question = EntrySay.ASK_WHAT_TO_WATCH if self._watching else EntrySay.ASK_WHERE
                self._screen.show(Text(question(), "bold yellow"))

    def _note_arrival(self, _: object) -> None:
        if self._client.table is not None:
            self.asking = False
