"""All that the simulation knows of Bo Bing: rooms, the one move, and checking cakes and rewards."""

from msgspec import to_builtins

from teahouse_client.games.bobing import positions as replayed
from teahouse_protocol import pb
from teahouse_server.settings.rooms import PARTY_POLICIES
from tests.simulation.complaint import require
from tests.simulation.games.bobing_referee import FULL_SET, Bobing, Referee, quantities

_ROLL = pb.GameMove(bobing=Bobing.Move())


def rooms(random):
    party = {"policies": to_builtins(PARTY_POLICIES), "single_table": True}
    rewards = {"reward_yixiu": 3, "reward_zhuangyuan": 500}
    return (
        {"seats": 12, "bots": True, "single_table": True},
        {"seats": random.choice((4, 4, 20)), "bots": True, "late_join": True, "options": _counts(random)},
        {"seats": random.choice((5, 20)), **party, "options": _counts(random)},
        {"seats": 3, "single_table": True, "options": rewards | _counts(random)},
        {
            "seats": random.randint(2, 20),
            "late_join": True,
            **random.choice((party, {"bots": True})),
            "options": _counts(random) | {"final": 1},
        },
    )


def _counts(random):
    return {
        f"count_{cake}": random.choice((0, 1, usual, random.randint(2, usual + 4)))
        for cake, usual in FULL_SET.items()
    }


def choose(_game_view, _seat, _random):
    return _ROLL


def check_view(game_view, _viewer, room):
    """Nothing in a view is secret: the dice to come are kept by the seed."""
    _check_conserved(game_view.bobing.players, game_view.bobing.stock, room)


def _check_conserved(players, stock, room):
    heaps = [stock, *(player.cakes for player in players)]
    counts = {cake: sum(getattr(heap, cake) for heap in heaps) for cake in FULL_SET}
    require(counts == quantities(room), "cakes were not conserved")


def still_in(game_view):
    return [player.seat for player in game_view.bobing.players if not player.out]


def moves(game_view):
    history = enumerate(game_view.bobing.history)
    return [(step, deed) for step, deed in history if not (deed.joined or deed.went_out)]


def scores(result, _room):
    return {each.seat: 0 for each in result.game.participants}


def rewards(result, room):
    """By seat: the coins that its cakes are worth, whether or not the game pays them."""
    return {
        player.seat: sum(getattr(player.cakes, cake) * room.options[f"reward_{cake}"] for cake in FULL_SET)
        + player.six_red * room.options["reward_six_red"]
        for player in result.view.bobing.players
    }


def check_story(result, room, story):
    """The history against the rules, and everything that was announced against the history."""
    final = result.view.bobing
    history = list(final.history)
    referee = Referee(result, room)
    positions = [_copy(referee.view)]
    for deed in history:
        referee.follow(deed)
        positions.append(_copy(referee.view))
    referee.crown()
    _check_end(result, referee, room)
    for place, action in story.placed_actions("bobing"):
        require(history[place : place + 1] == [action.deed], "an announced roll was lost")
        _check_position(_applied(positions[place], action), positions[place + 1], room)
    for _, _, game_view in story.views:
        told = game_view.bobing.history
        require(list(told) == history[: len(told)], "an announced roll was lost")
        _check_position(game_view.bobing, positions[len(told)], room)
    _check_replay(final, positions)


def _check_replay(final, due):
    """The client library's replay, which is given no room."""
    due = [*due[:-1], final] if final.history else due
    for shown, position in zip(replayed(final), due, strict=True):
        same = shown.stock == position.stock and _holdings(shown) == _holdings(position)
        require(same, "a replay shows another position")


def _holdings(view):
    return [(player.seat, player.cakes, player.out) for player in view.players]


def _check_end(result, referee, room):
    _check_position(result.view.bobing, referee.view, room)
    ending = pb.ENDING_PLAYED if referee.played_out else pb.ENDING_STOPPED
    require(result.ending == ending, "a game has the wrong ending")
    seats = [player.seat for player in referee.view.players]
    require(seats == [each.seat for each in result.game.participants], "the order of play is wrong")
    for share, player in zip(result.shares, referee.view.players, strict=True):
        due = player.seat == referee.view.leader, player.out == Bobing.OUT_ESCAPED
        require((share.won, share.escaped) == due, "a share does not follow from the game")
    late = any(deed.joined for deed in result.view.bobing.history)
    bots = not all(each.account_id for each in result.game.participants)
    require(not (result.rewarded and (late or bots)), "a rewarded game had a bot or a late joiner")


def _copy(view):
    copy = Bobing.View()
    copy.CopyFrom(view)
    return copy


def _applied(view, action):
    players = {player.seat: player for player in (*view.players, *action.players)}
    return Bobing.View(
        players=players.values(),
        stock=action.stock,
        leader=action.leader,
        settled=action.settled,
        opening_dice=view.opening_dice,
        first_seat=view.first_seat,
    )


def _check_position(told, due, room):
    _check_conserved(told.players, told.stock, room)
    require(told.opening_dice == due.opening_dice, "dice do not follow from the seed")
    require(told.first_seat == due.first_seat, "the wrong seat began")
    require((told.leader, told.settled) == (due.leader, due.settled), "the wrong claim leads")
    require(told.players == due.players and told.stock == due.stock, "a player's standing is wrong")


def rarities(result, room):
    kinds = {
        "final": room.options["final"],
        "unusual quantities": not room.options["final"] and quantities(room) != FULL_SET,
        "over 12 players": len(result.game.participants) > 12,
    }
    deeds = [name for deed in result.view.bobing.history if (name := _rarity(deed))]
    return deeds + [kind for kind, holds in kinds.items() if holds]


def _rarity(deed):
    if deed.rolled.kind >= Bobing.KIND_SIX_BLACK:
        return "roll of " + Bobing.Kind.Name(deed.rolled.kind).removeprefix("KIND_").lower()
    if deed.went_out:
        return "out: " + Bobing.Out.Name(deed.went_out).removeprefix("OUT_").lower()
    return "late joiner" if deed.joined else None
