"""Classic Dou Dizhu in the terminal: how it looks, and how its moves are typed."""

import re
from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from teahouse_client.games.classic import bombs_played, open_bids, positions, present_bids, unseen
from teahouse_client.games.classic_following import playable
from teahouse_client.games.hands import Play, hand_of
from teahouse_protocol import pb
from teahouse_protocol.cards import rank_of, write_ranks
from teahouse_protocol.classic_deal import MOST_DEALS, SEATS
from teahouse_protocol.plays.classic import body_of
from teahouse_protocol.spoken import trimmed
from teahouse_terminal.games.card_faces import counter, grouped, labelled, own_hand
from teahouse_terminal.games.display import Names
from teahouse_terminal.games.landlord_game import PASS_WORDS, LandlordGameDisplay, read_selection
from teahouse_terminal.i18n import Guide, Sentence
from teahouse_terminal.i18n.classic import ClassicSay
from teahouse_terminal.i18n.doudizhu import DdzSay
from teahouse_terminal.i18n.tournament import TournamentSay
from teahouse_terminal.text.columns import listed

Classic = pb.Classic

_KINDS: Mapping[int, Sentence] = {
    Classic.KIND_SINGLE: DdzSay.SINGLE,
    Classic.KIND_PAIR: ClassicSay.PAIR,
    Classic.KIND_TRIPLE: DdzSay.TRIPLE,
    Classic.KIND_TRIPLE_SINGLE: ClassicSay.TRIPLE_SINGLE,
    Classic.KIND_TRIPLE_PAIR: DdzSay.TRIPLE_PAIR,
    Classic.KIND_STRAIGHT: ClassicSay.STRAIGHT,
    Classic.KIND_PAIR_RUN: ClassicSay.PAIR_RUN,
    Classic.KIND_TRIPLE_RUN: ClassicSay.TRIPLE_RUN,
    Classic.KIND_PLANE_SINGLES: ClassicSay.PLANE_SINGLES,
    Classic.KIND_PLANE_PAIRS: ClassicSay.PLANE_PAIRS,
    Classic.KIND_FOUR_SINGLES: ClassicSay.FOUR_SINGLES,
    Classic.KIND_FOUR_PAIRS: ClassicSay.FOUR_PAIRS,
    Classic.KIND_BOMB: DdzSay.BOMB,
    Classic.KIND_ROCKET: ClassicSay.ROCKET,
}
_NUMBERS = {"两": 2, "兩": 2} | {
    word: n for words in ("0123456789", "零一二三四五六七八九") for n, word in enumerate(words)
}
_BID = re.compile(rf"(bid|叫地主|叫分|叫)?[ :,]*([{''.join(_NUMBERS)}]) ?(分|points?)?")
_NO_BID = ("不叫", "不叫分", "不叫地主", "no bid")
_NO_BID_WHEN_ASKED = (*PASS_WORDS, "no", "n", "不抢")
_PASS = Classic.Move(pass_turn=pb.Doudizhu.Pass())
_BAD_BIDS = ("ERROR_CODE_WRONG_MOVE", "ERROR_CODE_TOO_LOW", "ERROR_CODE_INVALID_ARGUMENT")


class ClassicDisplay(LandlordGameDisplay[Classic.View]):
    aliases: Sequence[str] = (
        "经典",
        "经典斗地主",
        "经典 斗地主",
        "斗地主 经典",
        "一副牌",
        "經典",
        "經典鬥地主",
    )
    _kinds = _KINDS
    _totals = ClassicSay.TOTALS

    def help(self, view: pb.GameView) -> str:
        return Guide.CLASSIC_BID() if _bidding(view) else super().help(view)

    def words(self, view: pb.GameView) -> list[str]:
        if not _bidding(view):
            return super().words(view)
        return ["bid", "pass", "不叫", *(f"叫{bid}分" for bid in open_bids(view.classic))]

    def rules(self, room: pb.Room) -> str:
        cap = room.options.get("cap", 0)
        return Guide.CLASSIC_RULES(stake=room.stake) + (f"\n{ClassicSay.CAP(cap=cap)}" if cap else "")

    def stage(self, view: pb.GameView, names: Names) -> str:
        deal = view.classic
        if deal.phase == Classic.PHASE_BID:
            first = names((deal.first_bidder + deal.deal - 2) % len(SEATS) + 1)
            if deal.deal == 1:
                return ClassicSay.BIDS_FIRST(name=first)
            return (ClassicSay.LAST_DEAL if deal.deal == MOST_DEALS else ClassicSay.REDEAL)(name=first)
        if deal.phase != Classic.PHASE_PLAY:
            return ""
        if bombs_played(deal):
            return ClassicSay.DOUBLED(multiplier=_multiplier(deal))
        sentence = ClassicSay.LANDLORD_IS if any(present_bids(deal).values()) else ClassicSay.MADE_LANDLORD
        return sentence(name=names(deal.landlord), bid=deal.bid, kitty=grouped(deal.kitty).plain)

    def action(self, action: pb.GameAction, names: Names) -> Text:
        act = action.classic
        if not act.HasField("bid"):
            return self._play_or_pass(act, names)
        return Text(
            (ClassicSay.BID if act.bid else ClassicSay.DID_NOT_BID)(name=names(act.seat), bid=act.bid)
        )

    def board(self, view: pb.GameView, own_seat: int, names: Names, brief: bool = False) -> list[Text]:
        deal = view.classic
        lines = []
        if deal.landlord and not brief:
            lines.append(labelled(DdzSay.KITTY(), _kitty_and_multiplier(deal)))
        if (own_seat or deal.landlord) and not brief:
            lines += counter(unseen(deal))
        return lines + self._to_beat(deal, names) + own_hand(hand_of(deal, own_seat).cards)

    def latest(self, view: pb.GameView, seat: int) -> Text:
        if not _bidding(view) or (bid := present_bids(view.classic).get(seat)) is None:
            return super().latest(view, seat)
        return Text(ClassicSay.JUST_BID(bid=bid), "bold") if bid else Text(ClassicSay.NO_BID(), "dim")

    def replay(self, view: pb.GameView, names: Names) -> Iterator[list[Text]]:
        for deal in positions(view.classic):
            told = Text(ClassicSay.BIDS_FIRST(name=names(deal.first_bidder)))
            if deal.history:
                told = self.action(pb.GameAction(classic=deal.history[-1]), names)
                if not (deal.landlord or present_bids(deal)):
                    told.append(f" {self.stage(pb.GameView(classic=deal), names)}")
            elif deal.landlord:
                told = Text(DdzSay.LANDLORD_IS(name=names(deal.landlord)))
            kitty = _kitty_and_multiplier(deal) if deal.kitty else Text(ClassicSay.NOT_KEPT(), "dim")
            yield self._replay_step(deal, kitty, told, names)

    def refusal_fields(self, move: pb.GameMove, view: pb.GameView, seat: int) -> dict[str, str]:
        fields = super().refusal_fields(move, view, seat)
        if _bidding(view):
            fields |= dict.fromkeys(_BAD_BIDS, ClassicSay.CANNOT_BID(question=self.question(view)))
        elif move.classic.HasField("bid"):
            fields["ERROR_CODE_WRONG_MOVE"] = ClassicSay.BIDDING_OVER()
        return fields

    def summary(self, view: pb.GameView, names: Names) -> Text:
        deal = view.classic
        if not deal.landlord:
            return Text(self.stage(view, names))
        return Text(ClassicSay.SUMMARY(name=names(deal.landlord), multiplier=_multiplier(deal)))

    def question(self, view: pb.GameView) -> str:
        if not _bidding(view):
            return super().question(view)
        deal = view.classic
        return (ClassicSay.ASK_HIGHER if deal.bid else ClassicSay.ASK_BID)(
            bid=deal.bid, bids=listed(map(str, open_bids(deal)))
        )

    def example(self, view: pb.GameView) -> str:
        return super().example(view) if view.classic.phase == Classic.PHASE_PLAY else self.question(view)

    def result(self, result: pb.GameResult, own_seat: int, names: Names) -> list[Text]:
        if result.view.classic.one_deal and not result.view.classic.landlord:
            return [Text(TournamentSay.PASSED_OUT(id=result.game.id), "bold")]
        lines, deal = super().result(result, own_seat, names), result.view.classic
        escape = result.ending == pb.ENDING_ESCAPE
        if not (deal.landlord and (escape or result.ending == pb.ENDING_PLAYED)):
            return lines
        causes = [ClassicSay.OF_BID(bid=deal.bid)]
        if bombs := bombs_played(deal):
            causes.append(ClassicSay.OF_BOMBS(factor=2**bombs))
        if deal.spring:
            farmers_won = hand_of(deal, deal.landlord).count
            causes.append(ClassicSay.ANTI_SPRING() if farmers_won else ClassicSay.SPRING())
        reckoning = ClassicSay.RECKONING(multiplier=_multiplier(deal), causes=listed(causes))
        factor = min(2 * deal.multiplier, deal.cap or 2 * deal.multiplier) if escape else deal.multiplier
        unit = sum(abs(share.score) for share in result.shares if share.seat == deal.landlord) // 2
        if factor:
            reckoning += (ClassicSay.SUM_ESCAPED if escape else ClassicSay.SUM)(
                stake=unit // factor, factor=factor, unit=unit
            )
        return [*lines, Text(f"  {reckoning}", "bold yellow" if deal.spring else "")]

    def read_move(self, text: str, view: pb.GameView) -> pb.GameMove | None:
        """A bare number is a bid during the bidding, and a card after it."""
        word = trimmed(text).removeprefix("我")
        if word in _NO_BID or (_bidding(view) and word in _NO_BID_WHEN_ASKED):
            return pb.GameMove(classic=Classic.Move(bid=0))
        if (said := _BID.fullmatch(word)) and (said[1] or said[3] or _bidding(view)):
            return pb.GameMove(classic=Classic.Move(bid=_NUMBERS[said[2]]))
        if word in PASS_WORDS:
            return pb.GameMove(classic=_PASS)
        play = read_selection(text)
        return None if play is None else pb.GameMove(classic=Classic.Move(play=play))

    def write_move(self, move: pb.GameMove) -> str:
        match move.classic.WhichOneof("choice"):
            case "bid":
                return ClassicSay.TYPED_BID(bid=bid) if (bid := move.classic.bid) else ClassicSay.NO_BID()
            case "pass_turn":
                return DdzSay.JUST_PASSED()
        return super().write_move(move)

    def _deal(self, view: pb.GameView) -> Classic.View:
        return view.classic

    def _selection(self, move: pb.GameMove) -> pb.Doudizhu.Selection:
        return move.classic.play

    def _playable(self, deal: Classic.View, seat: int) -> list[int]:
        return playable(deal, seat)

    def _written(self, play: Play) -> str:
        """The body first, even where the wings are a lower triple: 777888999333."""
        assert isinstance(play, Classic.Play)
        body = body_of(play)
        return write_ranks(sorted(map(rank_of, play.cards), key=lambda rank: (rank not in body, rank)))


def _bidding(view: pb.GameView) -> bool:
    return view.classic.phase == Classic.PHASE_BID


def _multiplier(deal: Classic.View) -> str:
    capped = deal.cap and deal.multiplier >= deal.cap
    return ClassicSay.CAPPED(multiplier=deal.multiplier) if capped else str(deal.multiplier)


def _kitty_and_multiplier(deal: Classic.View) -> Text:
    line = grouped(deal.kitty)
    if deal.landlord:
        line.append(f"    {ClassicSay.STANDS_AT(bid=deal.bid, multiplier=_multiplier(deal))}", "bold")
    return line
