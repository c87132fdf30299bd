"""What the terminal shows alike in both kinds of Dou Dizhu: tricks, roles, results and typed cards."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping
from typing import Generic, TypeVar

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from teahouse_client.games.hands import Action, Play, hand_of, ranks_held, seat_on_turn
from teahouse_protocol import pb
from teahouse_protocol.cards import Unreadable, rank_of, read_ranks, write_ranks
from teahouse_terminal.games.card_faces import LABEL_COLUMNS, grouped, labelled, main_part_first
from teahouse_terminal.games.display import Names, describe_quote
from teahouse_terminal.i18n import Guide, Say, Sentence
from teahouse_terminal.i18n.doudizhu import DdzSay
from teahouse_terminal.text.columns import column, listed

Deal = TypeVar("Deal", pb.Doudizhu.View, pb.Classic.View)

_REPLAY_COLUMNS = 20
_ROLE_COLUMNS = 8
PASS_WORDS = (
    "pass",
    "不出",
    "p",
    "过",
    "过牌",
    "不要",
    "要不起",
    "不出牌",
    "不跟",
    "不管",
    "管不上",
    "压不住",
    "打不过",
)


class LandlordGameDisplay(ABC, Generic[Deal]):
    """It covers the play of the cards. Each game adds how its landlord is chosen."""

    plays_for_rewards = False
    leaderboards: Mapping[str, Sentence] = {}
    default_leaderboard = "points"
    _kinds: Mapping[int, Sentence]
    _totals: Sentence

    @abstractmethod
    def _deal(self, view: pb.GameView) -> Deal: ...

    @abstractmethod
    def _selection(self, move: pb.GameMove) -> pb.Doudizhu.Selection: ...

    @abstractmethod
    def _playable(self, deal: Deal, seat: int) -> list[int]: ...

    @abstractmethod
    def board(self, view: pb.GameView, own_seat: int, names: Names, brief: bool = False) -> list[Text]: ...

    def leaving_cost(self, quote: pb.Quote, private: bool) -> str:
        return describe_quote(quote, private)

    def help(self, view: pb.GameView) -> str:
        return Guide.DDZ_PLAY() + (f"\n{Guide.DDZ_PASS()}" if self._deal(view).HasField("to_beat") else "")

    def words(self, view: pb.GameView) -> list[str]:
        return ["pass", "不出", "要不起"]

    def seat_heading(self) -> str:
        return ""

    def seat_note(self, view: pb.GameView, seat: int) -> Text:
        deal = self._deal(view)
        note = Text(set_cell_size(DdzSay.COUNT(count=hand_of(deal, seat).count), LABEL_COLUMNS))
        note.append_text(self._role(deal, seat))
        note.append(self._remark(deal, seat))
        note.pad_right(max(0, LABEL_COLUMNS + _ROLE_COLUMNS - note.cell_len))
        return note

    def latest(self, view: pb.GameView, seat: int) -> Text:
        for act in reversed(self._deal(view).history):
            if act.ends_trick:
                break
            if act.seat == seat and act.HasField("played"):
                return Text(self._written(act.played), "bold")
            if act.seat == seat and act.HasField("passed"):
                return Text(DdzSay.JUST_PASSED(), "dim")
        return Text()

    def refusal_fields(self, move: pb.GameMove, view: pb.GameView, seat: int) -> dict[str, str]:
        deal, ranks = self._deal(view), list(self._selection(move).ranks)
        lacking = Counter(ranks) - Counter(ranks_held(deal, seat))
        return {
            "cards": main_part_first(ranks),
            "lacking": write_ranks(lacking.elements()),
            "to_beat": self._written(deal.to_beat.played),
            "kind": self._kind(deal.to_beat.played),
        }

    def standings(self, view: pb.GameView, names: Names) -> list[Text]:
        seats = [hand.seat for hand in self._deal(view).hands]
        lines = [Text.assemble(f"{seat:2} ", self.seat_note(view, seat), "  ", names(seat)) for seat in seats]
        return lines + self.board(view, 0, names)

    def question(self, view: pb.GameView) -> str:
        deal = self._deal(view)
        if not deal.HasField("to_beat"):
            return DdzSay.ASK_LEAD()
        seat = seat_on_turn(deal)
        must_pass = hand_of(deal, seat).cards and not self._playable(deal, seat)
        return DdzSay.ASK_PASS() if must_pass else DdzSay.ASK_FOLLOW()

    def example(self, view: pb.GameView) -> str:
        deal = self._deal(view)
        if not (ranks := self._playable(deal, seat_on_turn(deal))):
            return self.question(view)
        sentence = DdzSay.EXAMPLE_FOLLOW if deal.HasField("to_beat") else DdzSay.EXAMPLE_LEAD
        return sentence(cards=main_part_first(ranks))

    def result(self, result: pb.GameResult, own_seat: int, names: Names) -> list[Text]:
        deal = self._deal(result.view)
        own = next((share for share in result.shares if share.seat == own_seat), None)
        if result.ending == pb.ENDING_ESCAPE:
            sentence = Say.ENDED_BY_ESCAPE
        elif own is None or result.ending != pb.ENDING_PLAYED:
            sentence = Say.ENDED
        else:
            sentence = Say.WON if own.won else Say.LOST
        escapers = listed(names(share.seat) for share in result.shares if share.escaped)
        lines = [Text(sentence(id=result.game.id, names=escapers), "bold")]
        columns = max(cell_len(names(share.seat)) for share in result.shares)
        for seat in (share.seat for share in result.shares):
            role = self._role(deal, seat)
            role.truncate(9, pad=True)
            start = f"  {set_cell_size(names(seat), columns)} {self.winnings(result, seat)}  "
            lines.append(Text.assemble(start, role, grouped(hand_of(deal, seat).cards)))
        return lines

    def winnings(self, result: pb.GameResult, seat: int) -> str:
        share = next(share for share in result.shares if share.seat == seat)
        amounts = Say.SHARE_WITH_COINS if share.coins else Say.SHARE
        return amounts(score=f"{share.score:+3}", coins=f"{share.coins:+}")

    def totals(self, tallies: Mapping[str, int]) -> str:
        return self._totals(**{name: tallies.get(name, 0) for name in ("games", "wins", "escapes")})

    def write_move(self, move: pb.GameMove) -> str:
        play: pb.Doudizhu.Selection = self._selection(move)
        return main_part_first([*play.ranks, *map(rank_of, play.cards)])

    def _role(self, deal: Deal, seat: int) -> Text:
        if seat == deal.landlord:
            return Text.assemble((DdzSay.LANDLORD(), "bold yellow"))
        return Text(DdzSay.FARMER() if deal.landlord else "")

    def _remark(self, deal: Deal, seat: int) -> str:
        """What follows a seat's role."""
        return ""

    def _kind(self, play: Play) -> str:
        return self._kinds.get(play.kind, DdzSay.OTHER_KIND)()

    def _written(self, play: Play) -> str:
        return main_part_first([rank_of(card) for card in play.cards])

    def _describe(self, sentence: Sentence, act: Action, names: Names) -> str:
        return sentence(name=names(act.seat), cards=self._written(act.played), kind=self._kind(act.played))

    def _play_or_pass(self, act: Action, names: Names) -> Text:
        if act.HasField("played"):
            return Text(self._describe(DdzSay.PLAYED, act, names))
        return Text(DdzSay.PASSED(name=names(act.seat)), "dim")

    def _to_beat(self, deal: Deal, names: Names) -> list[Text]:
        if not deal.HasField("to_beat"):
            return []
        play = self._describe(DdzSay.PLAY_BY, deal.to_beat, names)
        return [column(labelled(DdzSay.TO_BEAT(), Text(play, "bold")), 80)]

    def _replay_step(self, deal: Deal, kitty: Text, told: Text, names: Names) -> list[Text]:
        actor = deal.history[-1].seat if deal.history else 0
        lines: list[Text] = []
        for hand in deal.hands:
            name = column(f"{'>' if hand.seat == actor else ' '} {names(hand.seat)}", _REPLAY_COLUMNS)
            role = column(Text.assemble(f"  {hand.count:2} ", self._role(deal, hand.seat)), _REPLAY_COLUMNS)
            lines += [name + grouped(hand.cards), role + grouped(hand.cards, suits=True)]
        lines.append(column(f"  {DdzSay.KITTY()}", _REPLAY_COLUMNS) + kitty)
        return [*lines, Text(), told, *(self._to_beat(deal, names) or [Text()])]


def read_selection(text: str) -> pb.Doudizhu.Selection | None:
    """None unless the text is cards."""
    try:
        ranks = read_ranks(text)
    except Unreadable:
        return None
    return pb.Doudizhu.Selection(ranks=ranks) if ranks else None
