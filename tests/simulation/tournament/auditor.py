"""Works the standings out again, exactly, from the stored games. It shares no code with the server."""

from collections import Counter, defaultdict
from fractions import Fraction

from teahouse_protocol import pb
from tests.simulation.complaint import require

FORTY = Fraction(2, 5)


def history(result):
    return getattr(result.view, result.view.WhichOneof("game")).history


def moves(result, seat):
    """The seat's own, and the server's."""
    stood_in = {each.step for each in result.movers.stand_ins}
    steps = [step for step, action in enumerate(history(result)) if action.seat == seat]
    return len(set(steps) - stood_in), len(stood_in.intersection(steps))


def hands(result):
    deal = getattr(result.view, result.view.WhichOneof("game"))
    played = defaultdict(list)
    for action in deal.history:
        played[action.seat] += action.played.cards
    held = (Counter([*hand.cards, *played[hand.seat]]) for hand in deal.hands)
    with_kitty = (
        cards - Counter(deal.kitty if seat == deal.landlord else ()) for seat, cards in enumerate(held, 1)
    )
    return str([sorted(cards.elements()) for cards in with_kitty] + [deal.kitty])


def check(final, seatings, records, struck, figures):
    """`seatings` are by round, as entrants were told them: each (table, direction) with its account.

    `struck` holds the (deal, table) that the organiser has made void.
    """
    games = defaultdict(dict)
    for result in map(pb.GameResult.FromString, records):
        if result.ending == pb.ENDING_PLAYED:
            games[result.game.duplicate.deal][result.game.duplicate.table] = result
    count, size = final.last_deal.number, final.setup.deals
    require(max(games, default=0) <= count, "a deal was revealed and does not count")
    points, scores, tops = Counter(), Counter(), 0
    for number in range(1, count + 1):
        round_number = (number - 1) // size + 1
        tables, seating = seatings[round_number]
        top = 2 * (tables - 1)
        tops += top
        require(len(set(map(hands, games[number].values()))) <= 1, f"deal {number} differs between tables")
        played = {table: game for table, game in games[number].items() if (number, table) not in struck}
        figures["void at some tables"] += 0 < len(played) < tables
        whole_round = range((round_number - 1) * size + 1, round_number * size + 1)
        for entrant in final.entrants:
            place = next((at for at, account in seating.items() if account == entrant.account_id), None)
            if place is None:
                points[entrant.account_id] += FORTY * top
                figures["deals missed"] += 1
                continue
            table, seat = place
            if table not in played:
                points[entrant.account_id] += Fraction(top, 2)
                continue
            own = played[table].shares[[each.seat for each in played[table].shares].index(seat)].score
            rivals = [s.score for t, g in played.items() for s in g.shares if s.seat == seat and t != table]
            earned = sum(2 if own > each else own == each for each in rivals)
            earned = Fraction((earned + 1) * tables, len(played)) - 1
            in_round = [moves(games[each][table], seat) for each in whole_round if table in games[each]]
            if whole_round[-1] <= count and not any(m for m, _ in in_round) and any(s for _, s in in_round):
                earned = FORTY * top
                figures["deals of an absent round"] += 1
            elif moves(played[table], seat)[1] > 3:
                earned = min(earned, FORTY * top)
                figures["deals stood in for"] += 1
            points[entrant.account_id] += earned
            scores[entrant.account_id] += own
    _check_order(final, points, scores, tops)


def _check_order(final, points, scores, tops):
    placed = [each for each in final.entrants if each.place]
    keys = [
        (each.status == pb.Tournament.STATUS_ENTERED, points[each.account_id], scores[each.account_id])
        for each in placed
    ]
    require(keys == sorted(keys, reverse=True), "the standings are out of order")
    for each, key in zip(placed, keys, strict=True):
        wrong = max(abs(each.matchpoints - key[1]), abs(each.percent - 100 * key[1] / tops))
        require(wrong < 1e-4, f"{each.name} has {each.matchpoints} matchpoints, not {float(key[1])}")
        require((each.place, each.score) == (keys.index(key) + 1, key[2]), f"{each.name} is misplaced")
