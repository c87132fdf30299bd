"""A game's players, cakes and deeds, as the protocol's messages. A deed is what one seat did."""

from collections.abc import Mapping, Sequence

from teahouse_protocol import pb
from teahouse_server.games.bobing.player import Player
from teahouse_server.games.bobing.rolls import Cake, RollValue

_Deed = pb.Bobing.Deed
_FIELD_NAMES = {cake: cake.value for cake in Cake}


def rolled(seat: int, dice: Sequence[int], value: RollValue, won: Mapping[Cake, int]) -> pb.Bobing.Deed:
    return _Deed(seat=seat, rolled=_roll(dice, value), won=cakes(won))


def skipped(seat: int) -> pb.Bobing.Deed:
    return _Deed(seat=seat, skipped=True)


def joined(seat: int) -> pb.Bobing.Deed:
    return _Deed(seat=seat, joined=True)


def returned(seat: int) -> pb.Bobing.Deed:
    return _Deed(seat=seat, returned=True)


def went_out(seat: int, why: pb.Bobing.Out.ValueType) -> pb.Bobing.Deed:
    return _Deed(seat=seat, went_out=why)


def player(state: Player) -> pb.Bobing.Player:
    claim = None if state.claim is None else _roll(state.claim.dice, state.claim.value)
    return pb.Bobing.Player(
        seat=state.seat, cakes=cakes(state.cakes), claim=claim, out=state.out, six_red=state.six_red
    )


def cakes(counts: Mapping[Cake, int]) -> pb.Bobing.Cakes:
    return pb.Bobing.Cakes(**{_FIELD_NAMES[cake]: count for cake, count in counts.items()})


def _roll(dice: Sequence[int], value: RollValue) -> pb.Bobing.Roll:
    return pb.Bobing.Roll(dice=dice, kind=pb.Bobing.Kind.ValueType(value.kind), rank=value.rank)
