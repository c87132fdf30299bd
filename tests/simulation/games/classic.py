"""All that the simulation knows of classic Dou Dizhu: rooms, choosing a move, and what to ask the referee."""

from collections import Counter, defaultdict

from teahouse_protocol import pb
from tests.simulation.complaint import require
from tests.simulation.games.classic_plays import ROCKET, SHAPES, Classic, beats, ranks_of, read_play
from tests.simulation.games.classic_referee import SEATS, Referee, first_bidder

_PASS = pb.GameMove(classic={"pass_turn": {}})


# Playing


def rooms(random):
    return (
        {"seats": 3, "bots": True},
        {"seats": 3, "stake": 10, "options": {"cap": random.choice((0, 2, 5))}},
        {
            "seats": 3,
            "stakes": "coins",
            **random.choice(({"stake": 10}, {"stake": 99, "options": {"cap": 4}})),
        },
    )


def choose(game_view, seat, random):
    """A legal move. It sheds cards fast, and passes often enough to bring redeals and springs."""
    view = game_view.classic
    if view.phase == Classic.PHASE_BID:
        eager = random.random() < (0.35 if view.deal == 1 else 0.15)
        return pb.GameMove(classic={"bid": random.randint(view.bid + 1, 3) if eager else 0})
    to_beat = ranks_of(view.to_beat.played.cards)
    if to_beat and random.random() < 0.5:
        return _PASS
    plays = list(_some_plays(Counter(ranks_of(view.hands[seat - 1].cards)), random))
    plays = [ranks for ranks in plays if read_play(ranks) and (not to_beat or beats(ranks, to_beat))]
    if not plays:
        return _PASS
    ranks = max(plays, key=lambda ranks: len(ranks) + random.uniform(0, 3))
    return pb.GameMove(classic={"play": {"ranks": ranks}})


def _some_plays(held, random):
    """Every body in the hand, with wings taken at random, which may make it illegal."""
    if all(held[joker] for joker in ROCKET):
        yield ROCKET
    for width, lengths, wing, wings in SHAPES.values():
        for low in held:
            for length in lengths:
                body = range(low, low + length)
                if any(held[rank] < width for rank in body):
                    break
                spare = [
                    rank for rank in held if wing and rank not in body for _ in range(held[rank] // wing)
                ]
                if len(spare) >= wings * length:
                    yield sorted([*body] * width + random.sample(spare, wings * length) * wing)


# Auditing


def check_view(game_view, viewer, room):
    """At once, what needs no seed. `check_story` compares every field."""
    view = game_view.classic
    require({hand.seat for hand in view.hands if hand.cards} <= {viewer}, "a viewer was sent another's cards")
    require(view.landlord or not view.kitty, "a viewer was sent the kitty during the bidding")
    if room.stakes == pb.STAKES_COINS:
        require(room.min_coins == 2 * room.stake * room.options["cap"], "a seat needs the wrong coins")


def still_in(_game_view):
    return SEATS


def moves(game_view):
    return list(enumerate(game_view.classic.history))


def rewards(_result, _room):
    return dict.fromkeys(SEATS, 0)


def _replayed(result, room):
    referee = Referee(result, room)
    for action in result.view.classic.history:
        referee.follow(action)
    return referee


def scores(result, room):
    referee = _replayed(result, room)
    if result.ending == pb.ENDING_VOID:
        return dict.fromkeys(SEATS, 0)
    if result.ending == pb.ENDING_ESCAPE:
        require(not referee.winner, "a game has the wrong ending")
        (escaper,) = (share.seat for share in result.shares if share.escaped)
        return referee.escape_scores(escaper)
    due = referee.scores()
    require(result.ending == pb.ENDING_PLAYED, "a game has the wrong ending")
    require(all(each.won == (due[each.seat] > 0) for each in result.shares), "the wrong side won")
    return due


def check_story(result, room, story):
    """The history against the rules, and everything that was announced against the history."""
    final = result.view.classic
    history = list(final.history)
    require(final.first_bidder == first_bidder(result, story.previous), "the wrong seat bid first")
    for place, action in story.placed_actions("classic"):
        require(history[place : place + 1] == [action], "an announced move was lost")
    for seq in story.timeouts:
        bids = [action for action in story.actions.get(seq, ()) if action.classic.HasField("bid")]
        require(not bids, "silence at the bid counted as a timeout")
    views = defaultdict(list)
    for viewer, _, view in story.views:
        views[len(view.classic.history)].append((viewer, view.classic))
    stood_in = {each.step: each.cause for each in result.movers.stand_ins}
    referee = Referee(result, room)
    for step in range(len(history) + 1):
        for viewer, view in views.pop(step, ()):
            _check_position(view, referee.view(viewer))
        for seat, quote in story.quotes[step]:
            price = -referee.escape_scores(seat)[seat]
            require(max(quote.points, quote.score) == price, "an escape was quoted at the wrong price")
        for action in history[step : step + 1]:
            require(
                step not in stood_in or referee.may_stand_in(action, stood_in[step]),
                "the trustee made the wrong move",
            )
            referee.follow(action)
    require(not views, "an announced move was lost")
    _check_position(final, referee.view(0, over=True))


def _check_position(told, due):
    for name in told.DESCRIPTOR.fields_by_name:
        require(getattr(told, name) == getattr(due, name), f"a view has the wrong {name}")


def rarities(result, room):
    referee = _replayed(result, room)
    kinds = {
        "redeal": referee.deal > 1,
        "three deals of passes": referee.forced,
        "bomb": referee.bombs,
        "spring": referee.spring and referee.winner == referee.landlord,
        "anti-spring": referee.spring and referee.winner != referee.landlord,
        "capped": 0 < room.options["cap"] < referee.uncapped,
        "for coins": room.stakes == pb.STAKES_COINS,
    }
    return [kind for kind, holds in kinds.items() if holds]
