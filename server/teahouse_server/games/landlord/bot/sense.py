"""What a bot does whatever its weights say, so that it never looks foolish."""

from teahouse_protocol.cards import THREE, TWO
from teahouse_server.games.landlord.bot.endgame import certain_win
from teahouse_server.games.landlord.bot.hidden import Hidden
from teahouse_server.games.landlord.bot.planner import Option, Planner
from teahouse_server.games.landlord.bot.position import Position
from teahouse_server.games.landlord.bot.run_out import run_out
from teahouse_server.games.landlord.search.course import LANDLORD, are_opponents
from teahouse_server.games.landlord.search.move import BOMB, PASS, Move, outlines_in
from teahouse_server.games.landlord.search.packed import CARD, SIZE, counts_of, lowest_rank

_CERTAIN = 99
_NEARLY_OUT = 2
"""In plays for one's own hand, and in cards for a hidden one."""
_SHORT_HAND = 8
"""The search for a certain win is made with no more cards than this, or beside a partner's last card."""


def sensible_options(planner: Planner, position: Position, steps: int) -> list[Option]:
    """The moves that are left to weigh. `steps` bounds the search for a certain win."""
    _, course, hand = position
    to_beat, void, hidden = course.to_beat, position.void, Hidden.of(position)
    if win := sure_win(position, hidden, steps):
        return [(win, (0, b""))]
    if feed := _feed(position):
        return [(feed, (0, b""))]
    options = planner.options(hand, to_beat, void)
    if to_beat:
        options.append((PASS, planner.plan(hand, void)))
    if stops := _stops(position, hidden):
        kept = [option for option in options if option[0] in stops]
        bodies = {(move.pattern, move.strength): move for move in reversed(stops)}
        options = kept or [(move, planner.plan(hand - move.cards, void)) for move in bodies.values()]
        if PASS not in stops:
            return options
    if to_beat and not are_opponents(course.turn, course.owner):
        if _plainly_holds(position, hidden) or _feeds_partner(position, PASS):
            return [option for option in options if option[0] is PASS]
        return [option for option in options if _may_overtake(position, option)]
    if to_beat and _must_contest(position) and any(move.pattern == to_beat.pattern for move, _ in options):
        return [option for option in options if option[0] is not PASS]
    return options


def sure_win(position: Position, hidden: Hidden, steps: int) -> Move | None:
    """A move that wins however the hidden cards lie."""
    if win := run_out(position, hidden):
        return win
    course = position.course
    partner_is_close = course.turn != LANDLORD and 1 in course.sizes[1:]
    if steps and (position.hand & SIZE <= _SHORT_HAND or partner_is_close):
        return certain_win(position, hidden, steps)
    return None


def _feed(position: Position) -> Move | None:
    """The lowest single, for a partner who is next with one card that will probably beat it."""
    variant, course, hand = position
    partner = (course.turn + 1) % course.seats
    if course.to_beat or LANDLORD in (course.turn, partner) or course.sizes[partner] > 1:
        return None
    lowest = lowest_rank(hand)
    return variant.move_of(CARD[lowest]) if _probably_beats(position, partner, lowest) else None


def _probably_beats(position: Position, place: int, rank: int) -> bool:
    """For a place with one card."""
    may_be = counts_of(position.unseen)[: position.course.declined_single[place] + 1]
    return 2 * sum(may_be[rank + 1 :]) > sum(may_be[THREE:])


def _plainly_holds(position: Position, hidden: Hidden) -> bool:
    """Whether the landlord cannot beat a partner's play, going by what both farmers have seen."""
    in_common = hidden._replace(unseen=hidden.unseen + position.hand)
    return not in_common.plays(position.variant, LANDLORD, position.course.to_beat)


def _may_overtake(position: Position, option: Option) -> bool:
    """A partner is never bombed, and keeps a trick that the landlord has too few cards for.

    Its 2s and jokers are beaten only by a hand that is then nearly out.
    """
    (move, (_, rest)), course = option, position.course
    if move is PASS:
        return True
    if move.pattern == BOMB or move.cards & SIZE > course.sizes[LANDLORD]:
        return False
    over_top = course.to_beat is not None and course.to_beat.strength >= TWO
    return not over_top or len(outlines_in(rest)) <= _NEARLY_OUT or course.sizes[LANDLORD] <= _NEARLY_OUT


def _must_contest(position: Position) -> bool:
    """Whether a pass hands the lead to an opponent who is nearly out, with no partner left to speak."""
    course = position.course
    is_last = course.turn in (LANDLORD, course.seats - 1)
    return is_last and course.sizes[course.owner] <= _NEARLY_OUT


def _stops(position: Position, hidden: Hidden) -> list[Move]:
    """If an opponent is down to one play, the moves after which it surely cannot go out at its next turn.

    If there are none, those that give it the least chance. Empty if nobody is about to go out.
    """
    variant, course, hand = position
    about_to = [place for place in position.opponents if hidden.surely_goes_out(variant, place, None)]
    if not about_to:
        return []
    moves = variant.plays(hand, course.to_beat, position.void) + (PASS,) * (course.to_beat is not None)
    risks = [max([_risk(position, hidden, place, move) for place in about_to]) for move in moves]
    least = min(risks)
    return [
        move
        for move, risk in zip(moves, risks, strict=True)
        if risk == least or _feeds_partner(position, move)
    ]


def _risk(position: Position, hidden: Hidden, opponent: int, move: Move) -> int:
    """0 if the opponent cannot go out after the move, and `_CERTAIN` if it surely can.

    Otherwise 1; but if it plays next, the number of ranks that would take it out.
    """
    variant, course, _ = position
    if move is PASS and course.owner == opponent:
        return _CERTAIN
    standing = course.to_beat if move is PASS else move
    if move is PASS and _comes_before(course.turn, course.owner, opponent, course.seats):
        return are_opponents(course.turn, course.owner)  # the trick ends first, and its winner leads
    if hidden.surely_goes_out(variant, opponent, standing):
        return _CERTAIN
    size = hidden.sizes[opponent]
    ways = sum([play.cards & SIZE == size for play in hidden.plays(variant, opponent, standing)])
    return ways if opponent == (course.turn + 1) % course.seats else min(ways, 1)


def _feeds_partner(position: Position, move: Move) -> bool:
    """Whether the move leaves a low single for a partner with one card, who plays before the landlord."""
    _, course, hand = position
    single = course.to_beat if move is PASS else move
    if course.turn == LANDLORD or not single or single.cards & SIZE > 1:
        return False
    if move is not PASS and (course.to_beat or single.strength > lowest_rank(hand)):
        return False
    return any(
        course.sizes[place] == 1 and _probably_beats(position, place, single.strength)
        for place in range(course.turn + 1, course.seats)
    )


def _comes_before(turn: int, place: int, other: int, seats: int) -> bool:
    return (place - turn) % seats < (other - turn) % seats
