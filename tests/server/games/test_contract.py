"""What the table may assume of every game."""

import random

import pytest

from teahouse_client.games import apply_action
from teahouse_protocol import pb
from teahouse_protocol.draw import Draw
from teahouse_protocol.refusal import Refusal
from teahouse_server.app import GAMES
from teahouse_server.table.game_api import NOBODY, TURN, Absence, Departure, Setup

SIZES = [
    *(
        (rules, seats, {})
        for rules in GAMES.values()
        for seats in (rules.seat_counts[0], rules.seat_counts[-1])
    ),
    (GAMES["bobing"], 8, {"final": 1}),
    (
        GAMES["bobing"],
        3,
        {"count_yixiu": 9, "count_erju": 0, "count_sijin": 0, "count_duitang": 0, "count_zhuangyuan": 3},
    ),
]


class Match:
    def __init__(self, rules, seats, options, seed):
        self.rules, self.seats, self.chance = rules, range(1, seats + 1), random.Random(seed)
        self.setup = Setup(tuple(self.seats), Draw(self.chance.randbytes(32), {}), stake=2, options=options)
        self.game = rules.start(self.setup)

    def views(self):
        return {viewer: self.game.view(viewer) for viewer in (NOBODY, *self.seats)}

    def any_move(self):
        """A hint, a bot's move or a stand-in's, each made from the seat's view alone."""
        seat = self.chance.choice(self.game.question.seats)
        view = self.game.view(seat)
        return seat, self.chance.choice(
            [
                self.chance.choice(self.rules.hints(view, seat).moves),
                self.rules.bot_move(view, seat, pb.BOT_LEVEL_NORMAL),
                self.rules.absent_move(view, seat, self.chance.choice(list(Absence))),
            ]
        )

    def advance(self, steps):
        for _ in range(steps):
            make(self.game, *self.any_move())
        return self.game


def make(game, seat, move):
    return game.skip(seat) if move is None else game.move(seat, move)


@pytest.fixture(
    params=[(*size, seed) for size in SIZES for seed in range(2)],
    ids=lambda p: "-".join(map(str, (p[0].name, p[1], *list(p[2])[:1], p[3]))),
)
def match(request):
    return Match(*request.param)


def test_it_asks_playing_seats_until_it_ends_and_replays_exactly(match):
    game, twin = match.game, match.rules.start(match.setup)
    while game.outcome is None:
        question = game.question
        assert question.seats
        assert set(question.seats) <= set(game.playing)
        assert question.clock == TURN or question.clock in match.rules.clocks
        seat, move = match.any_move()
        assert make(game, seat, move) == make(twin, seat, move)
        assert (
            game.question is None
            or game.question.serial != question.serial
            or seat not in game.question.seats
        )
    assert (game.question, game.outcome, game.view(NOBODY)) == (None, twin.outcome, twin.view(1))
    shares = game.outcome.shares.values()
    assert sum(share.score for share in shares) == 0
    assert any(share.won for share in shares)
    assert all(-share.score <= match.rules.largest_loss(2, len(match.seats), {}) for share in shares)
    assert all(set(share.tallies) <= set(match.rules.tallies) for share in shares)


def test_its_news_keeps_every_view_current(match):
    kept = match.views()
    while True:
        news = make(match.game, *match.any_move())
        if match.game.outcome:
            break
        for view in kept.values():
            for action in news.actions:
                apply_action(view, action)
        if news.new_views:
            kept = match.views()
        assert kept == match.views()


def test_a_refusal_changes_nothing(match):
    game = match.advance(6)
    before = (game.question, match.views())
    seat, bystander = (
        game.question.seats[0],
        next(each for each in match.seats if each not in game.question.seats),
    )
    foreign = next(pb.GameMove(**{name: {}}) for name in GAMES if name != match.rules.name)
    for who, move, code in [
        (seat, pb.GameMove(), pb.ERROR_CODE_WRONG_MOVE),
        (seat, foreign, pb.ERROR_CODE_WRONG_MOVE),
        (bystander, match.rules.hints(game.view(seat), seat).moves[0], pb.ERROR_CODE_NOT_YOUR_TURN),
    ]:
        with pytest.raises(Refusal) as refusal:
            game.move(who, move)
        assert refusal.value.code == code
    assert (game.question, match.views()) == before


@pytest.mark.parametrize("why", Departure)
def test_after_a_departure_it_has_ended_or_asks_someone_who_is_playing(match, why):
    game = match.advance(6)
    seat = next(each for each in match.seats if each not in game.question.seats)
    quoted = game.escape_cost(seat)
    game.remove(seat, why)
    if game.outcome is None:
        assert set(game.question.seats) <= set(game.playing)
        assert seat not in game.playing or why is Departure.CUT_OFF
        game.stop()
    share = game.outcome.shares.get(seat)
    assert (share.score if share else 0) == (-quoted.score if why is Departure.ESCAPED else 0)


@pytest.mark.parametrize("end", ["stop", "void"])
def test_it_can_be_ended_with_nobody_losing(match, end):
    game = match.advance(6)
    getattr(game, end)()
    assert game.question is None
    assert game.outcome.ending in (
        (pb.ENDING_VOID,) if end == "void" else (pb.ENDING_VOID, pb.ENDING_STOPPED)
    )
    assert not any(share.score for share in game.outcome.shares.values())
    assert game.view(NOBODY) == game.view(1)
