"""Who won which prizes in a game, and its progress and big rolls."""

from collections.abc import Iterator
from dataclasses import dataclass

from teahouse_protocol import pb
from teahouse_protocol.party import FINAL, table_number
from teahouse_server.party.setup import RANKS

BIG_ROLLS_TOLD = 5


@dataclass(frozen=True, slots=True)
class Progress:
    """People are given by their accounts, since the organiser may rename them."""

    game_id: str
    stock: pb.Bobing.Cakes
    rolls: int
    leader: int | None
    claim: pb.Bobing.Roll | None
    big_rolls: list[tuple[int, int, pb.Bobing.Roll]]
    """Each with its place in the history and its roller."""

    @classmethod
    def of(cls, info: pb.GameInfo, view: pb.Bobing.View) -> "Progress":
        accounts = _accounts(info)
        big_rolls = []
        for index in reversed(range(len(view.history))):
            deed = view.history[index]
            if deed.rolled.kind >= pb.Bobing.KIND_THREE_FOURS:
                big_rolls.append((index, accounts[deed.seat], deed.rolled))
                if len(big_rolls) == BIG_ROLLS_TOLD:
                    break
        claim = next((player.claim for player in view.players if player.seat == view.leader), None)
        rolls = sum(deed.HasField("rolled") for deed in view.history)
        return cls(info.id, view.stock, rolls, accounts.get(view.leader), claim, big_rolls[::-1])


@dataclass(frozen=True, slots=True)
class FinishedGame:
    id: str
    table: int
    ended_at: int
    players: frozenset[int]
    progress: Progress
    winnings: list[pb.Party.Winning]
    """With no names, and nothing ticked off."""

    @classmethod
    def of(cls, result: pb.GameResult, ended_at: int) -> "FinishedGame | None":
        """None for a void game, and for one that is not the party's."""
        table = table_number(result.room_id)
        if result.ending == pb.ENDING_VOID or table is None:
            return None
        players, progress = (
            frozenset(_accounts(result.game).values()),
            Progress.of(result.game, result.view.bobing),
        )
        return cls(result.game.id, table, ended_at, players, progress, list(_winnings(result, table)))


def _accounts(info: pb.GameInfo) -> dict[int, int]:
    return {each.seat: each.account_id for each in info.participants}


def _winnings(result: pb.GameResult, table: int) -> Iterator[pb.Party.Winning]:
    view, accounts = result.view.bobing, _accounts(result.game)
    winning_deeds = [deed for deed in view.history if deed.won.ByteSize()]
    ranks = [rank for rank in reversed(RANKS) if (rank == pb.Party.RANK_FINAL) == (table == FINAL)]
    for player in view.players:
        own_deeds = [deed for deed in winning_deeds if deed.seat == player.seat]
        for rank in ranks:
            cake = RANKS[rank].cake
            if count := getattr(player.cakes, cake):
                rolls = [deed.rolled for deed in own_deeds if getattr(deed.won, cake)]
                yield pb.Party.Winning(
                    game_id=result.game.id,
                    table=table,
                    account_id=accounts[player.seat],
                    rank=rank,
                    count=count,
                    rolls=[player.claim] if cake == "zhuangyuan" else rolls,
                )
