"""The `verify` command: checks a finished game's draw, and shows the verdict."""

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.fairness import Check, Verdict, verify
from teahouse_protocol import pb
from teahouse_terminal.finished_games import finished_game, why_no_history
from teahouse_terminal.i18n import Say
from teahouse_terminal.players.receipt_store import ReceiptStore
from teahouse_terminal.text.columns import column
from teahouse_terminal.typed.parsing import Command
from teahouse_terminal.ui.screen import Screen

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


class VerifyCommand:
    def __init__(self, client: Client, screen: Screen, receipts: ReceiptStore) -> None:
        self._client = client
        self._screen = screen
        self._receipts = receipts
        self.commands: dict[str, Command] = {"verify": self._verify}

    async def _verify(self, game_id: str) -> None:
        result = await finished_game(self._client, game_id)
        receipts = self._receipts.find(result.game.id, self._client.account.id)
        self._screen.show_page(describe_verdict(result, verify(result, *receipts)))


def describe_verdict(result: pb.GameResult, verdict: Verdict) -> list[Text]:
    lines = [Text(Say.VERIFYING(id=result.game.id), "bold"), Text(f"  {result.seed.hex()}", "dim")]
    for check, sentence in _CHECKS.items():
        mark, style = _MARKS[verdict.checks.get(check)]
        lines.append(Text.assemble("  ", column(Text(mark(), style), 8), sentence()))
    if not all(verdict.checks.values()):
        return [*lines, Text(Say.UNFAIR(), "bold red")]
    if not verdict.consistent:
        return [
            *lines,
            Text(Say.SCRIPTED() if verdict.scripted else why_no_history(result), "bold yellow"),
        ]
    if not verdict.fair:
        return [*lines, Text(Say.ONLY_CONSISTENT(), "bold yellow")]
    if Check.OWN_BYTES not in verdict.checks:
        return [*lines, Text(Say.FAIR_WITHOUT_BYTES(), "bold yellow")]
    return [*lines, Text(Say.FAIR(), "bold green")]
