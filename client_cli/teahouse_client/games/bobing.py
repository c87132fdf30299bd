"""Bo Bing for the library and the load tester: its view, its dice and its one move."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from google.protobuf.message import Message

from teahouse_protocol import dice, pb
from teahouse_protocol.draw import Draw

_ROLL = pb.GameMove(bobing=pb.Bobing.Move())


class Bobing:
    name = "bobing"
    script_type: type[Message] = pb.Bobing.Script
    usual_seats = 6
    free_to_leave_on_turn = True

    def apply_action(self, view: pb.GameView, action: pb.GameAction) -> None:
        game, act = view.bobing, action.bobing
        game.history.append(act.deed)
        for changed in act.players:
            known = next((player for player in game.players if player.seat == changed.seat), None)
            (game.players.add() if known is None else known).CopyFrom(changed)
        game.stock.CopyFrom(act.stock)
        game.leader, game.settled = act.leader, act.settled

    def history(self, view: pb.GameView) -> Sequence[pb.Bobing.Deed]:
        return view.bobing.history

    def as_action(self, entry: pb.Bobing.Deed) -> pb.GameAction:
        return pb.GameAction(bobing=pb.Bobing.Action(deed=entry))

    def late_joiners(self, view: pb.GameView) -> int:
        return sum(deed.joined for deed in view.bobing.history)

    def first_drawer(self, view: pb.GameView) -> int:
        return 0

    def follows_draw(self, result: pb.GameResult, draw: Draw, drawers_before: Sequence[int]) -> bool:
        game, seats = result.view.bobing, [each.seat for each in result.game.participants]
        starters = list(dict.fromkeys(seats[: len(seats) - self.late_joiners(result.view)]))
        opening = dice.opening_throw(draw)
        first_seat = starters[(sum(opening) - 1) % len(starters)]
        if list(game.opening_dice) != opening or game.first_seat != first_seat:
            return False
        rolls: Counter[int] = Counter()
        for deed in game.history:
            if deed.HasField("rolled"):
                rolls[deed.seat] += 1
                if list(deed.rolled.dice) != dice.roll(draw, deed.seat, rolls[deed.seat]):
                    return False
        return True

    def simple_move(self, table: pb.TableSnapshot, rng: Random) -> pb.GameMove:
        return _ROLL

    def shows_move(self, entry: pb.Bobing.Deed, seat: int, move: pb.GameMove) -> bool:
        return entry.seat == seat and entry.HasField("rolled")


def positions(final: pb.Bobing.View) -> Iterator[pb.Bobing.View]:
    """The cakes and claims before the first deed and after each, as one view that changes in place."""
    late = {deed.seat for deed in final.history if deed.joined}
    view = pb.Bobing.View(opening_dice=final.opening_dice, first_seat=final.first_seat, stock=final.stock)
    for player in final.players:
        _add(view.stock, player.cakes)
        if player.seat not in late:
            view.players.add(seat=player.seat)
    last_claims = {player.seat: player.claim for player in final.players}
    lost_claims: dict[int, pb.Bobing.Player] = {}
    unbeatable = False
    yield view
    for deed in final.history:
        view.history.append(deed)
        known = next((player for player in view.players if player.seat == deed.seat), None)
        player = view.players.add(seat=deed.seat) if known is None else known
        if deed.rolled.kind == pb.Bobing.KIND_GOLDEN_FLOWER and deed.won.duitang:
            for other in view.players:  # it takes those that others hold
                if other.seat != deed.seat:
                    view.stock.duitang += other.cakes.duitang
                    other.cakes.duitang = 0
        _add(player.cakes, deed.won)
        _add(view.stock, deed.won, -1)
        # After the winning 插金花 only a final records claims, and there they stand to the end.
        counts = not unbeatable or deed.rolled == last_claims[deed.seat]
        if deed.rolled.kind >= pb.Bobing.KIND_FOUR_FOURS and counts:
            player.claim.CopyFrom(deed.rolled)
        unbeatable |= deed.seat == final.leader and deed.rolled.kind == pb.Bobing.KIND_GOLDEN_FLOWER
        if deed.returned:
            player.out = pb.Bobing.OUT_UNSPECIFIED
            player.MergeFrom(lost_claims.pop(deed.seat, pb.Bobing.Player()))
        if deed.went_out or deed.rolled.kind == pb.Bobing.KIND_SIX_BLACK:
            player.out = deed.went_out or pb.Bobing.OUT_SIX_BLACK
            returns = any(
                each.returned and each.seat == deed.seat for each in final.history[len(view.history) :]
            )
            if player.HasField("claim") and (returns or deed.seat != final.leader):
                lost_claims[deed.seat] = pb.Bobing.Player(claim=player.claim)
                player.ClearField("claim")
        if len(view.history) == len(final.history):
            _crown(view, final.leader)
        yield view


def _crown(view: pb.Bobing.View, leader: int) -> None:
    """A game's end gives the leader the prizes for 状元, whoever made the last move."""
    for player in view.players:
        if player.seat == leader:
            player.cakes.zhuangyuan += view.stock.zhuangyuan
            view.stock.zhuangyuan = 0


def _add(cakes: pb.Bobing.Cakes, more: pb.Bobing.Cakes, sign: int = 1) -> None:
    for field, count in more.ListFields():
        setattr(cakes, field.name, max(0, getattr(cakes, field.name) + sign * count))
