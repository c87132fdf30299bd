"""Keeps a Bo Bing view current, and winds a finished one back."""

from collections.abc import Iterator

from teahouse_protocol import pb


def apply_action(view: pb.Bobing.View, action: pb.Bobing.Action) -> None:
    view.history.append(action.deed)
    for changed in action.players:
        known = next((player for player in view.players if player.seat == changed.seat), None)
        (view.players.add() if known is None else known).CopyFrom(changed)
    view.stock.CopyFrom(action.stock)
    view.leader, view.settled = action.leader, action.settled


def positions(final: pb.Bobing.View) -> Iterator[pb.Bobing.View]:
    """The cakes and claims before the first deed and after each, as one view that changes in place."""
    late = {deed.seat for deed in final.history if deed.joined}
    view = pb.Bobing.View(opening_dice=final.opening_dice, first_seat=final.first_seat, stock=final.stock)
    for player in final.players:
        _add(view.stock, player.cakes)
        if player.seat not in late:
            view.players.add(seat=player.seat)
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
        if deed.rolled.kind >= pb.Bobing.KIND_FOUR_FOURS:
            player.claim.CopyFrom(deed.rolled)
        if deed.went_out or deed.rolled.kind == pb.Bobing.KIND_SIX_BLACK:
            player.out = deed.went_out or pb.Bobing.OUT_SIX_BLACK
        yield view


def _add(cakes: pb.Bobing.Cakes, more: pb.Bobing.Cakes, sign: int = 1) -> None:
    for field, count in more.ListFields():
        setattr(cakes, field.name, max(0, getattr(cakes, field.name) + sign * count))
