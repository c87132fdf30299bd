"""Asking the organiser before an act that costs someone a prize."""

from collections.abc import Awaitable, Callable

from rich.text import Text

from teahouse_client.errors import ClientError
from teahouse_client.organiser import Organiser
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.i18n import PartySay, explain
from teahouse_terminal.typed.parsing import YES, normalised
from teahouse_terminal.ui.screen import Screen


async def with_consent(
    organiser: Organiser, screen: Screen, act: Callable[[Organiser], Awaitable[None]]
) -> None:
    try:
        await act(organiser.carefully)
    except Refusal as refusal:
        if refusal.code != pb.ERROR_CODE_COSTS_A_PRIZE:
            raise
        screen.show(Text(explain(refusal), "bold yellow"))
        if normalised(await screen.read(PartySay.ASK_GO_AHEAD()) or "") not in YES:
            raise ClientError(PartySay.NOT_DONE()) from None
        await act(organiser)
