"""Holds a tournament's results to what its entrants saw, and its standings to the rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from teahouse_client.printable import sanitised
from teahouse_protocol import pb

_CLOSE = 1e-4


def problems(
    tournament: pb.Tournament, deals: Sequence[pb.Tournament.Deal], seen: Mapping[str, pb.GameResult]
) -> Iterator[str]:
    if len(deals) != (due := tournament.setup.rounds * tournament.setup.deals):
        yield f"{len(deals)} of the {due} deals were played"
    for deal in deals:
        yield from (f"deal {deal.number}: {each}" for each in _of_deal(deal, seen))
    earned: defaultdict[int, float] = defaultdict(float)
    scores: Counter[int] = Counter()
    for result in (result for deal in deals for result in deal.results):
        earned[result.account_id] += result.matchpoints
        scores[result.account_id] += result.score
    tops = sum(deal.top for deal in deals)
    keys = {
        each.account_id: (round(earned[each.account_id], 4), scores[each.account_id])
        for each in tournament.entrants
    }
    for each in tournament.entrants:
        own = matchpoints, score = keys[each.account_id]
        place = 1 + sum(other > own for other in keys.values())
        gaps = each.matchpoints - matchpoints, each.percent - 100 * matchpoints / (tops or 1)
        if (each.place, each.score) != (place, score) or max(map(abs, gaps)) > 100 * _CLOSE:
            yield f"the standing of {each.name} does not follow from the deals"


def _of_deal(deal: pb.Tournament.Deal, seen: Mapping[str, pb.GameResult]) -> Iterator[str]:
    games = [seen[game_id] for game_id in deal.game_ids if game_id in seen]
    if len({(game.seed, *game.game.duplicate.table_digests) for game in games}) != 1:
        yield "the tables did not have one draw"
    for result in deal.results:
        where, game = (
            f"table {result.table}, seat {result.direction}",
            seen.get(deal.game_ids[result.table - 1]),
        )
        if result.account_id and _as_played(game, result.direction) != (result.account_id, result.score):
            yield f"{where} is not as its players saw it"
        rivals = [each.score for each in deal.results if each.direction == result.direction]
        due = sum(2 * (result.score > score) + (result.score == score) for score in rivals) - 1
        if result.adjustment:
            yield f"the server played for {where}, or its deal is void"
        elif abs(result.matchpoints - due) > _CLOSE:
            yield f"{where} has {result.matchpoints:g} matchpoints, not {due}"


def _as_played(game: pb.GameResult | None, seat: int) -> tuple[int, int] | None:
    if game is None:
        return None
    account_id = next(each.account_id for each in game.game.participants if each.seat == seat)
    return account_id, next(share.score for share in game.shares if share.seat == seat)


def figures(
    tournament: pb.Tournament, deals: Sequence[pb.Tournament.Deal], spreads_s: Mapping[int, float]
) -> dict[str, Any]:
    """`spreads_s` are by deal: from the first entrant's getting their cards to the last's."""
    names = {each.account_id: sanitised(each.name) for each in tournament.entrants}
    return {
        "code": tournament.code,
        "standings": [
            {"name": names[each.account_id]}
            | {field: getattr(each, field) for field in ("place", "matchpoints", "percent", "score")}
            for each in tournament.entrants
        ],
        "deals": [
            {
                "number": deal.number,
                "round": deal.round,
                "top": deal.top,
                "dealt_within_ms": round(1000 * spreads_s.get(deal.number, 0), 1),
                "results": [
                    {"name": names.get(each.account_id, f"Bot {each.direction}")}
                    | {
                        field: getattr(each, field)
                        for field in ("table", "direction", "score", "matchpoints")
                    }
                    for each in deal.results
                ],
            }
            for deal in deals
        ],
    }
