"""The `Study` of either game."""

from collections.abc import Callable, Sequence

from teahouse_protocol import pb
from teahouse_protocol.cards import rank_of
from teahouse_protocol.refusal import within
from teahouse_server.games.landlord.bots import ranks_to_play
from teahouse_server.games.landlord.search.packed import unpack
from teahouse_server.games.landlord.search.solver import Solver
from teahouse_server.games.landlord.study.puzzles import puzzles_of
from teahouse_server.games.landlord.study.replay import Kit, Replay

_PUZZLE_STEPS = 1_000_000
"""Far more than any position of a shipped puzzle takes."""


class CardStudy(Kit):
    def puzzle_ids(self) -> Sequence[str]:
        return list(puzzles_of(self.planner.variant.name))

    def review(self, final: pb.GameView, seat: int) -> pb.Review:
        from teahouse_server.games.landlord.study.review import review  # which loads numpy

        return review(self, final, self._seat(final, seat))

    def play_on(self, final: pb.GameView, seat: int, asked: pb.Practise) -> pb.Practice:
        replay, moves = Replay.of_finished(self, final)
        steps = len(self.part(final).history)
        step = within(pb.CAUSE_NOT_IN_THAT_GAME, asked.point.step, range(steps), "step")
        for move in moves[: max(0, step - steps + len(moves))]:
            replay.play(unpack(move.cards))

        def experts_move() -> Sequence[int]:
            return ranks_to_play(self.planner, self.part(replay.game.view(replay.seat)), pb.BOT_LEVEL_EXPERT)

        for made in asked.moves:
            _play(replay, made)
        return self._answer(replay, self._seat(final, seat), asked, experts_move)

    def play_puzzle(self, puzzle_id: str, asked: pb.Practise) -> pb.Practice:
        puzzle = puzzles_of(self.planner.variant.name)[puzzle_id]
        replay, solver = puzzle.set_up(self), Solver(self.planner.variant, _PUZZLE_STEPS)
        wanted, slipped = replay.layout().turn == 0, False
        for made in asked.moves:
            _play(replay, made)
            slipped = slipped or bool(replay.seat and solver.landlord_wins(replay.layout()) != wanted)
        practice = self._answer(
            replay, puzzle.seat, asked, lambda: unpack(solver.best_move(replay.layout()).cards)
        )
        for hand in self.part(practice.view).hands:
            hand.cards[:] = replay.cards(hand.seat)
        told = practice.puzzle
        told.id, told.difficulty = puzzle_id, puzzle.difficulty
        told.slipped = slipped or not (replay.seat or practice.won)
        if replay.seat and not told.slipped:
            layout = replay.layout()
            told.solution.extend(replay.plies(layout.turn, solver.best_line(layout)))
        return practice

    def _seat(self, final: pb.GameView, seat: int) -> int:
        view = self.part(final)
        within(pb.CAUSE_NOT_IN_THAT_GAME, seat or 1, range(1, max(len(view.hands), 1) + 1), "seat")
        return seat or view.landlord

    def _answer(
        self, replay: Replay, seat: int, asked: pb.Practise, others_move: Callable[[], Sequence[int]]
    ) -> pb.Practice:
        practice = pb.Practice(seat=seat, moves=asked.moves)
        while replay.seat not in (0, seat):
            replay.play(practice.moves.add(ranks=others_move()).ranks)
        practice.view.CopyFrom(replay.game.view(seat))
        if outcome := replay.game.outcome:
            practice.won = outcome.shares[seat].won
        else:
            practice.hints.CopyFrom(self.hints(practice.view, seat))
        return practice


def _play(replay: Replay, made: pb.Doudizhu.Selection) -> None:
    replay.play([*made.ranks, *map(rank_of, made.cards)])
