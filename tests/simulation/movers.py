"""A result's account of who moved, against the journal's."""

from teahouse_protocol import pb
from tests.simulation.complaint import require


def check_movers(result, moves, journalled):
    """`moves` are the history's, each with its step. `journalled` has, by seat, who answered each time."""
    due = []
    for each, share in zip(result.game.participants, result.shares, strict=True):
        steps = [step for step, move in moves if move.seat == each.seat]
        movers = journalled[each.seat]
        if share.escaped and movers[len(steps) :] == ["timeout"]:  # the last one makes no move
            movers = movers[:-1]
        require(len(steps) == len(movers), "the history's moves are not the journal's")
        require(bool(each.bot_level) != bool(each.account_id), "a result mistakes who is a bot")
        for step, mover in zip(steps, movers, strict=True):
            if mover in ("player", "bot"):
                require((mover == "bot") == bool(each.bot_level), "a result mistakes who is a bot")
            else:
                due.append((step, pb.StandIn.Cause.Value(f"CAUSE_{mover.upper()}")))
    told = [(each.step, each.cause) for each in result.movers.stand_ins]
    require(result.HasField("movers") and told == sorted(due), "a result mistakes who moved")
