"""Requests for reviews and practice. Each is answered when a worker is done, and holds up no other."""

import logging
from collections.abc import Mapping
from functools import partial

from sqlalchemy import Connection
from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.api.rate_limits import HEAVY, USUAL
from teahouse_server.api.request import Request, Route
from teahouse_server.records import history
from teahouse_server.runtime.spare_time import SpareTime
from teahouse_server.storage import solved_puzzles
from teahouse_server.study.desk import Desk
from teahouse_server.table.game_api import Rules, Study

log = logging.getLogger(__name__)

TODAY = "today"
MOST_REVIEWS_WAITING, REVIEW_S = 16, 15
MOST_MOVES_WAITING, MOVE_S = 64, 5
KEPT_REVIEWS = 256


class Studies:
    def __init__(self, games: Mapping[str, Rules], for_moves: SpareTime, for_reviews: SpareTime) -> None:
        """Reviews have a worker of their own, since one takes as long as many bots' moves."""
        self._studies = {name: rules.study for name, rules in games.items() if rules.study}
        self._moves = Desk(for_moves, MOST_MOVES_WAITING, MOVE_S)
        self._reviews = Desk(for_reviews, MOST_REVIEWS_WAITING, REVIEW_S)
        self._kept: dict[tuple[str, int], pb.Reply] = {}
        self.routes = {
            "review_game": Route(self._review_game, HEAVY, lets_moves_by=True),
            "practise": Route(self._practise, 2 * USUAL, lets_moves_by=True),
        }

    async def _review_game(self, request: Request, body: pb.ReviewGame) -> None:
        study, final, seat = await self._finished(request, body.game_id, body.seat)
        if kept := self._kept.get((body.game_id, seat)):
            request.answer_at_once(kept)
            return
        request.context.rate_limits.take("reviews", request.user.account_id)
        done = self._reviews.work_out(request.client.address, partial(_review, study, final, seat))
        _answer_when_done(request, done.addCallback(self._keep, (body.game_id, seat)))

    def _keep(self, reply: pb.Reply, key: tuple[str, int]) -> pb.Reply:
        if reply.HasField("review"):
            self._kept[key] = reply
        if len(self._kept) > KEPT_REVIEWS:
            del self._kept[next(iter(self._kept))]
        return reply

    async def _practise(self, request: Request, body: pb.Practise) -> None:
        request.context.rate_limits.take("practice_moves", request.user.account_id)
        address = request.client.address
        match body.WhichOneof("start"):
            case "point":
                study, final, seat = await self._finished(request, body.point.game_id, body.point.seat)
                done = self._moves.work_out(address, partial(_play_on, study, final, seat, body))
            case "puzzle":
                solved = await request.read(solved_puzzles.of, request.user.account_id)
                study, puzzle_id = self._puzzle(request, body.puzzle, solved)
                done = self._moves.work_out(address, partial(_play_puzzle, study, puzzle_id, body))
                done = Deferred.fromCoroutine(_count(request, request.user.account_id, done, study, solved))
            case _:
                raise because(pb.CAUSE_FIELD_MISSING, field="start")
        _answer_when_done(request, done)

    def _puzzle(self, request: Request, name: str, solved: set[str]) -> tuple[Study, str]:
        if name == TODAY:
            study = max(self._studies.values(), key=lambda each: len(each.puzzle_ids()))
            shuffled = sorted(study.puzzle_ids())
            return study, shuffled[request.context.calendar.day(request.context.epoch()) % len(shuffled)]
        if name in self._studies:
            ids = self._studies[name].puzzle_ids()
            again = ids[request.context.epoch() % len(ids)]  # for one who has solved them all
            return self._studies[name], next((each for each in ids if each not in solved), again)
        for study in self._studies.values():
            if name in study.puzzle_ids():
                return study, name
        raise because(pb.CAUSE_NO_SUCH_PUZZLE, name)

    async def _finished(self, request: Request, game_id: str, seat: int) -> tuple[Study, pb.GameView, int]:
        """Only results are read, so no game in progress can be studied. A seat of 0 becomes the asker's."""
        own_id, asked = request.user.account_id, pb.ListResults(game_id=game_id)
        paging = request.paging(asked.page)

        def read(connection: Connection) -> bytes:
            with_party = request.context.may_see_party(connection, request.client)
            [(record, _, _)], _ = history.list_results(connection, asked, own_id, paging, with_party)
            return record

        in_sight = request.context.tables.runners.get(request.user.viewing or 0)
        result = pb.GameResult.FromString(in_sight.table.state.last_result if in_sight else b"")
        if game_id and result.game.id == game_id:  # which a private table's spectators have been shown
            await request.context.store.flush()
        else:
            result = pb.GameResult.FromString(await request.read(read))
        if (study := self._studies.get(result.view.WhichOneof("game") or "")) is None:
            raise because(pb.CAUSE_NOTHING_TO_STUDY)
        own_seat = next((each.seat for each in result.game.participants if each.account_id == own_id), 0)
        return study, result.view, seat or own_seat


def _review(study: Study, final: pb.GameView, seat: int) -> pb.Reply:
    return pb.Reply(review=study.review(final, seat))


def _play_on(study: Study, final: pb.GameView, seat: int, asked: pb.Practise) -> pb.Reply:
    return pb.Reply(practice=study.play_on(final, seat, asked))


def _play_puzzle(study: Study, puzzle_id: str, asked: pb.Practise) -> pb.Reply:
    return pb.Reply(practice=study.play_puzzle(puzzle_id, asked))


async def _count(
    request: Request, account_id: int, done: Deferred[pb.Reply], study: Study, solved: set[str]
) -> pb.Reply:
    """A puzzle is announced as solved once that is stored."""
    reply = await done
    if reply.HasField("practice"):
        puzzle, ids = reply.practice.puzzle, study.puzzle_ids()
        if reply.practice.won and not puzzle.slipped and puzzle.id not in solved:
            await request.context.store.run(solved_puzzles.add, account_id, puzzle.id)
            solved.add(puzzle.id)
        puzzle.solved, puzzle.solved_count, puzzle.total = (
            puzzle.id in solved,
            len(solved.intersection(ids)),
            len(ids),
        )
    return reply


def _answer_when_done(request: Request, done: Deferred[pb.Reply]) -> None:
    async def answer() -> None:
        try:
            reply = await done
        except Refusal as refusal:
            reply = pb.Reply(error=refusal.to_error())
        except Exception:
            log.exception("A solved puzzle could not be stored")
            reply = pb.Reply(error=because(pb.CAUSE_STUDY_BUSY).to_error())
        if request.still_connected:
            request.answer_at_once(reply)

    Deferred.fromCoroutine(answer())
