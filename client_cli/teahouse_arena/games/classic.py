"""Classic Dou Dizhu as text."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import Any

from teahouse_arena.games.exported import Export
from teahouse_arena.games.notation import (
    PASS,
    PLAY,
    CardGame,
    CardNotation,
    Dealt,
    Step,
    ranks_of,
    scripted_hands,
    write_held,
    write_play,
    write_selection,
)
from teahouse_protocol import pb
from teahouse_protocol.cards import read_ranks
from teahouse_protocol.classic_deal import (
    DECK,
    KITTY_SIZE,
    MOST_DEALS,
    SEATS,
    Deal,
    deal,
    random_first_bidder,
)
from teahouse_protocol.plays.classic import classify, legal_plays, play_to_beat
from teahouse_server.games.classic import RULES
from teahouse_server.games.classic.bot.plan import PLANNER
from teahouse_server.games.classic.game import ClassicGame
from teahouse_server.games.classic.rules import USUAL_CAP
from teahouse_server.games.classic.scoring import NO_CAP, Contract
from teahouse_server.games.classic.study import ClassicStudy
from teahouse_server.table.game_api import Setup

_BID = "bid"
_BIDS = ("bid 0", "bid 1", "bid 2", "bid 3")


class ClassicNotation(CardNotation):
    rules = RULES
    planner = PLANNER
    kit = ClassicStudy()
    deck = DECK
    kitty_size = KITTY_SIZE
    role_answers = _BIDS

    def every_play(self) -> Iterable[Sequence[int]]:
        return (play.ranks for play in legal_plays(ranks_of(DECK), None))

    def begin(self, dealt: Dealt, setup: Setup) -> CardGame:
        seat, plain = setup.landlord or self.usual_landlord(setup), bool(setup.landlord)
        contract = Contract(1, NO_CAP if plain else USUAL_CAP)
        return ClassicGame(Deal(*dealt), partial(deal, setup.draw), seat, contract, plain=plain)

    def begin_export(self, dealt: Dealt, export: Export) -> CardGame:
        if not export.has_roles:
            return self.begin(dealt, export.setup())
        first_bidder = export.moves[0].seat if export.moves else SEATS[0]
        contract = Contract(1, USUAL_CAP if export.cap is None else export.cap)
        if export.ending == "played" and not export.landlord:  # passed out, in a tournament
            return ClassicGame(Deal(*dealt), None, first_bidder, contract)
        passes = len(list(takewhile(lambda move: move.move == _BIDS[0], export.moves)))
        deals = [deal(export.draw(), number) for number in range(1, MOST_DEALS + 1)]
        deals[min(passes // len(SEATS), MOST_DEALS - 1)] = Deal(*dealt)  # only the last deal is exported
        return ClassicGame(deals[0], partial(_nth, deals), first_bidder, contract)

    def part(self, view: pb.GameView) -> pb.Classic.View:
        return view.classic

    def kind(self, ranks: tuple[int, ...]) -> str | None:
        return play.kind.name.lower() if (play := classify(ranks)) else None

    def legal(self, view: pb.GameView, seat: int) -> list[str]:
        part = view.classic
        if part.phase == pb.Classic.PHASE_BID:
            return [_BIDS[0], *_BIDS[part.bid + 1 :]]
        to_beat = play_to_beat(part)
        plays = [
            write_play(play.ranks) for play in legal_plays(ranks_of(part.hands[seat - 1].cards), to_beat)
        ]
        return plays if to_beat is None else [*plays, PASS]

    def read(self, answer: str) -> pb.GameMove:
        move = pb.GameMove()
        if answer == PASS:
            move.classic.pass_turn.SetInParent()
        elif answer in _BIDS:
            move.classic.bid = _BIDS.index(answer)
        else:
            move.classic.play.ranks.extend(read_ranks(answer))
        return move

    def write(self, move: pb.GameMove) -> str:
        match move.classic.WhichOneof("choice"):
            case "bid":
                return f"bid {move.classic.bid}"
            case "pass_turn":
                return PASS
        return write_selection(move.classic.play)

    def steps(self, view: pb.GameView) -> list[Step]:
        return [
            Step(action.seat, _BID, _BIDS[action.bid])
            if action.HasField("bid")
            else Step(action.seat, PLAY, write_held(action.played.cards) or PASS)
            for action in view.classic.history
        ]

    def seen(self, view: pb.GameView, seat: int) -> dict[str, Any]:
        part = view.classic
        bids = [[action.seat, action.bid] for action in part.history if action.HasField("bid")]
        return {
            "phase": pb.Classic.Phase.Name(part.phase).removeprefix("PHASE_").lower(),
            **super().seen(view, seat),
            "bids": bids[(part.deal - 1) * len(SEATS) :],
            "multiplier": part.multiplier,
        }

    def summary(self, final: pb.GameView) -> dict[str, Any]:
        return super().summary(final) | {"bid": final.classic.bid, "cap": final.classic.cap}

    def script(self, hands: Mapping[int, Sequence[int]], kitty: Sequence[int]) -> pb.GameScript:
        script = pb.Classic.Script(hands=scripted_hands(hands), kitty=kitty)
        return pb.GameScript(classic=script)

    def usual_landlord(self, setup: Setup) -> int:
        return random_first_bidder(setup.draw)


def _nth(deals: Sequence[Deal], number: int) -> Deal:
    return deals[number - 1]


NOTATION = ClassicNotation()
