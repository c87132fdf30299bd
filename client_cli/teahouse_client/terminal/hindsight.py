"""Looking back at a finished game: replaying it, verifying it, and keeping it in a file."""

from pathlib import Path

from google.protobuf import text_format
from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.fairness import Check, Verdict, verify
from teahouse_client.receipt_box import ReceiptBox
from teahouse_client.terminal.display import column
from teahouse_client.terminal.games import DISPLAYS
from teahouse_client.terminal.narrator import describe_result
from teahouse_client.terminal.pager import Pager
from teahouse_client.terminal.screen import Screen
from teahouse_client.terminal.typed import Command, normalised
from teahouse_client.words import Say, harmless
from teahouse_protocol import pb

MAX_RECORD_BYTES = 1 << 20

_CHECKS = {
    Check.SEED: Say.CHECK_SEED,
    Check.SEEN: Say.CHECK_SEEN,
    Check.OWN_BYTES: Say.CHECK_OWN_BYTES,
    Check.DRAW: Say.CHECK_DRAW,
}
_MARKS = {
    True: (Say.CHECK_HELD, "green"),
    False: (Say.CHECK_FAILED, "bold red"),
    None: (Say.CHECK_NOT_MADE, "yellow"),
}


class Hindsight:
    def __init__(self, client: Client, screen: Screen, pager: Pager, receipts: ReceiptBox) -> None:
        self._client = client
        self._screen = screen
        self._pager = pager
        self._receipts = receipts
        self.commands: dict[str, Command] = {"replay": self._replay, "verify": self._verify}

    async def _replay(self, game_id: str) -> None:
        steps = replay_steps(await finished_game(self._client, game_id))

        async def step(cursor: str) -> tuple[list[Text], str]:
            place = int(cursor or 0)
            return steps[place], str(place + 1) if place + 1 < len(steps) else ""

        await self._pager.show([], step)

    async def _verify(self, game_id: str) -> None:
        result = await finished_game(self._client, game_id)
        receipts = self._receipts.find(result.game.id, self._client.account.id)
        self._screen.show_page(describe_verdict(result, verify(result, *receipts)))


async def finished_game(client: Client, game_id: str) -> pb.GameResult:
    """Without an id, the last at the table in sight, or else the player's latest."""
    if game_id:
        page = await client.results(game_id=normalised(game_id))
    elif (table := client.table) and table.HasField("last_result"):
        return pb.GameResult.FromString(table.last_result.SerializeToString())
    else:
        page = await client.results(player=client.account.name, size=1)
    if not page.entries:
        raise ClientError(Say.NO_GAME_YET())
    return page.entries[0].result


def replay_steps(result: pb.GameResult) -> list[list[Text]]:
    """The lines of each step: the start, each action, and the result."""
    display = DISPLAYS.get(result.view.WhichOneof("game") or "")
    if display is None:
        raise ClientError(Say.NO_RECORD(id=result.game.id))
    names = {each.seat: harmless(each.name) for each in result.game.participants}
    try:
        steps = [*display.replay(result.view, names.__getitem__), list(describe_result(result, 0))]
    except (LookupError, ValueError):  # a file may hold anything
        raise ClientError(Say.BAD_RECORD(path=result.game.id, cause=Say.RECORD_INCOMPLETE())) from None
    return [
        [Text(Say.REPLAY_STEP(id=result.game.id, step=number, steps=len(steps)), "bold"), *lines]
        for number, lines in enumerate(steps, 1)
    ]


def describe_verdict(result: pb.GameResult, verdict: Verdict) -> list[Text]:
    lines = [Text(Say.VERIFYING(id=result.game.id), "bold"), Text(f"  {result.seed.hex()}", "dim")]
    for check, sentence in _CHECKS.items():
        mark, style = _MARKS[verdict.checks.get(check)]
        lines.append(Text.assemble("  ", column(Text(mark(), style), 8), sentence()))
    if not all(verdict.checks.values()):
        return [*lines, Text(Say.UNFAIR(), "bold red")]
    if not verdict.fair:
        return [
            *lines,
            Text(Say.SCRIPTED() if verdict.scripted else Say.NO_RECORD(id=result.game.id), "bold yellow"),
        ]
    if Check.OWN_BYTES not in verdict.checks:
        return [*lines, Text(Say.FAIR_WITHOUT_BYTES(), "bold yellow")]
    return [*lines, Text(Say.FAIR(), "bold green")]


def save_record(result: pb.GameResult, path: Path) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text_format.MessageToString(result, as_utf8=True, use_short_repeated_primitives=True))
    except FileExistsError:
        raise ClientError(Say.RECORD_EXISTS(path=path)) from None


def read_record(path: Path) -> pb.GameResult:
    with path.open("rb") as file:
        data = file.read(MAX_RECORD_BYTES + 1)
    if len(data) > MAX_RECORD_BYTES:
        raise ClientError(Say.BAD_RECORD(path=path, cause=Say.RECORD_TOO_BIG()))
    try:
        result = text_format.Parse(data.decode("utf-8-sig"), pb.GameResult())
    except (text_format.ParseError, UnicodeError) as error:
        raise ClientError(Say.BAD_RECORD(path=path, cause=str(error)[:200])) from None
    if not result.game.id:
        raise ClientError(Say.BAD_RECORD(path=path, cause=Say.RECORD_INCOMPLETE()))
    return result
