"""Playing a puzzle, or on from a finished deal, a line at a time."""

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_protocol import pb
from teahouse_protocol.cards import rank_of
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.games import display_for
from teahouse_terminal.games.card_faces import grouped, labelled, main_part_first
from teahouse_terminal.i18n import explain
from teahouse_terminal.i18n.study import StudySay
from teahouse_terminal.study.review import line_of
from teahouse_terminal.typed.parsing import normalised
from teahouse_terminal.ui.screen import Screen

View = pb.Doudizhu.View | pb.Classic.View

_MOST_HINTS = 10
_WORDS = {
    word: command
    for command, words in {
        "hint": "hint hints h clue 提示 线索",
        "solution": "solution 答案",
        "undo": "undo 悔棋",
        "retry": "retry 重来",
        "stop": "stop quit leave 停 退出 离开",
    }.items()
    for word in words.split()
}


async def practise(client: Client, screen: Screen, start: pb.Practise) -> None:
    """Until it is won, or the player stops."""
    if _in_a_game(client):
        raise ClientError(StudySay.IN_A_GAME())
    await _Sitting(client, screen, start, await client.practise(start)).run()


def _in_a_game(client: Client) -> bool:
    return bool(client.table and client.table.your_seat and client.table.HasField("game"))


class _Sitting:
    def __init__(self, client: Client, screen: Screen, start: pb.Practise, first: pb.Practice) -> None:
        self._client, self._screen, self._start = client, screen, start
        self._positions = [first]
        self._game = first.view.WhichOneof("game") or ""
        self._display = display_for(self._game)
        self._is_puzzle = first.HasField("puzzle")
        if self._is_puzzle:
            start.puzzle = first.puzzle.id

    @property
    def _now(self) -> pb.Practice:
        return self._positions[-1]

    @property
    def _deal(self) -> View:
        deal: View = getattr(self._now.view, self._game)
        return deal

    async def run(self) -> None:
        puzzle = self._now.puzzle
        if self._is_puzzle:
            self._screen.show(Text(StudySay.PUZZLE(id=puzzle.id, difficulty=puzzle.difficulty), "bold"))
        else:
            self._screen.show(Text(StudySay.PLAYING_ON(id=self._start.point.game_id), "bold"))
        self._show(len(self._now.moves))
        while not self._now.won and (line := await self._screen.read(self._question())) is not None:
            if _in_a_game(self._client):
                raise ClientError(StudySay.GAME_BEGAN())
            if (command := _WORDS.get(normalised(line))) == "stop":
                return
            await self._obey(command, normalised(line))
        if self._now.won:
            self._screen.show(Text(StudySay.WON(), "bold green"))
            if (puzzle := self._now.puzzle).solved:
                self._screen.show(
                    StudySay.COUNT(count=puzzle.solved_count, total=puzzle.total, game=self._game)
                )

    def _question(self) -> str:
        if self._now.puzzle.slipped:
            return StudySay.SLIPPED()
        if not self._now.hints.moves:
            return StudySay.LOST()
        return StudySay.ASK_PUZZLE() if self._is_puzzle else StudySay.ASK()

    async def _obey(self, command: str | None, text: str) -> None:
        if command in ("undo", "retry"):
            del self._positions[1 if command == "retry" else max(1, len(self._positions) - 1) :]
            self._show(0)
        elif command == "solution" and self._is_puzzle:
            self._screen.show(
                Text(StudySay.LINE(line=line_of(self._positions[0].puzzle.solution, self._name)), "cyan")
            )
        elif command == "hint":
            self._screen.show(Text(self._hint(), "cyan"))
        elif self._now.hints.moves and (move := self._display.read_move(text, self._now.view)):
            await self._move(move)
        else:
            self._screen.show(Text(StudySay.NOT_UNDERSTOOD(), "red"))

    def _hint(self) -> str:
        if solution := self._now.puzzle.solution:
            ranks = list(solution[0].ranks)
            return StudySay.HINT_CARD(card=main_part_first(ranks)[0]) if ranks else StudySay.HINT_PASS()
        moves = "  ".join(map(self._display.write_move, self._now.hints.moves[:_MOST_HINTS]))
        return StudySay.HINTS(moves=moves) if moves else self._question()

    async def _move(self, move: pb.GameMove) -> None:
        choice = getattr(move, self._game)
        if choice.WhichOneof("choice") not in ("play", "pass_turn"):
            self._screen.show(Text(StudySay.NOT_UNDERSTOOD(), "red"))
            return
        asked = pb.Practise()
        asked.CopyFrom(self._start)
        asked.moves.extend([*self._now.moves, choice.play])
        try:
            self._positions.append(await self._client.practise(asked))
        except Refusal as refusal:
            fields = self._display.refusal_fields(move, self._now.view, self._now.seat)
            self._screen.show(Text(explain(refusal, **fields), "red"))
        else:
            self._show(len(self._now.moves) - len(asked.moves))

    def _show(self, new_moves: int) -> None:
        deal = self._deal
        for action in deal.history[len(deal.history) - new_moves :]:
            message = pb.GameAction()
            getattr(message, self._game).CopyFrom(action)
            self._screen.show(self._display.action(message, self._name))
        if self._now.won:
            return
        for hand in deal.hands:
            cards = grouped(hand.cards) if hand.cards else Text(StudySay.HIDDEN(count=hand.count), "dim")
            own = f"  < {StudySay.YOU()}" if hand.seat == self._now.seat else ""
            self._screen.show(labelled(self._name(hand.seat), cards + own))
        if deal.HasField("to_beat") and self._now.hints.moves:
            played = main_part_first([rank_of(card) for card in deal.to_beat.played.cards])
            self._screen.show(StudySay.TO_BEAT(cards=f"{self._name(deal.to_beat.seat)} {played}"))

    def _name(self, seat: int) -> str:
        return StudySay.LANDLORD() if seat == self._deal.landlord else StudySay.FARMER(seat=seat)
