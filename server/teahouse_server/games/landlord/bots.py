"""The normal and expert bots' play, in both games. A move is a function of the seat's view alone."""

from teahouse_protocol import pb
from teahouse_server.games.landlord.bot.planner import Planner
from teahouse_server.games.landlord.bot.position import position_in
from teahouse_server.games.landlord.history import View
from teahouse_server.games.landlord.search.packed import unpack


def ranks_to_play(planner: Planner, view: View, level: pb.BotLevel.ValueType) -> list[int]:
    """For the seat on turn. No ranks are a pass."""
    # Here, so that numpy is loaded by the workers and not by the server.
    from teahouse_server.games.landlord.weighing.choice import choose
    from teahouse_server.games.landlord.weighing.weights import shipped

    fitted = shipped(planner.variant.name, "expert" if level == pb.BOT_LEVEL_EXPERT else "normal")
    return unpack(choose(planner, position_in(view, planner.variant), fitted).cards)
