"""Two-deck Dou Dizhu in the terminal: how it looks, and how its moves are typed."""

from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from teahouse_client.games.doudizhu import playable, positions, unseen
from teahouse_client.games.hands import hand_of
from teahouse_protocol import pb
from teahouse_protocol.spoken import trimmed
from teahouse_terminal.games.card_faces import card_name, counter, grouped, labelled, own_hand
from teahouse_terminal.games.display import Names
from teahouse_terminal.games.landlord_game import PASS_WORDS, LandlordGameDisplay, read_selection
from teahouse_terminal.i18n import Guide, Sentence
from teahouse_terminal.i18n.doudizhu import DdzSay
from teahouse_terminal.i18n.language import Language, current_language

Ddz = pb.Doudizhu

_KINDS: Mapping[int, Sentence] = {
    Ddz.KIND_SINGLE: DdzSay.SINGLE,
    Ddz.KIND_PAIR: DdzSay.PAIR,
    Ddz.KIND_TRIPLE: DdzSay.TRIPLE,
    Ddz.KIND_TRIPLE_PAIR: DdzSay.TRIPLE_PAIR,
    Ddz.KIND_PAIR_RUN: DdzSay.PAIR_RUN,
    Ddz.KIND_TRIPLE_RUN: DdzSay.TRIPLE_RUN,
    Ddz.KIND_PLANE: DdzSay.PLANE,
    Ddz.KIND_BOMB: DdzSay.BOMB,
    Ddz.KIND_JOKER_BOMB: DdzSay.JOKER_BOMB,
}
# Each move with the words for it. Hints show the first, or in Chinese the second.
_WORDED = [
    (Ddz.Move(grab=True), ("grab", "抢敞", "g", "抢", "抢地主", "叫", "叫地主")),
    (Ddz.Move(grab=False), ("no", "不抢", "n", "decline", "不抢敞", "不叫")),
    (Ddz.Move(yield_role=True), ("yield", "让庄", "让")),
    (Ddz.Move(yield_role=False), ("keep", "不让", "不让庄")),
    (Ddz.Move(pass_turn=Ddz.Pass()), PASS_WORDS),
]
# Words that mean something only as the answer to one question.
_ANSWERS = {
    Ddz.PHASE_GRAB: {"y": "grab", "yes": "grab"} | dict.fromkeys(PASS_WORDS, "no"),
    Ddz.PHASE_YIELD: {"k": "keep"},
}


class DoudizhuDisplay(LandlordGameDisplay[Ddz.View]):
    aliases: Sequence[str] = ("斗地主", "ddz")
    _kinds = _KINDS
    _totals = DdzSay.TOTALS

    def help(self, view: pb.GameView) -> str:
        match view.doudizhu.phase:
            case Ddz.PHASE_GRAB:
                return Guide.DDZ_GRAB()
            case Ddz.PHASE_YIELD:
                return Guide.DDZ_YIELD()
        return super().help(view)

    def words(self, view: pb.GameView) -> list[str]:
        asked = {
            Ddz.PHASE_GRAB: ["grab", "no", "抢敞", "不抢"],
            Ddz.PHASE_YIELD: ["keep", "yield", "不让", "让庄"],
        }
        return asked.get(view.doudizhu.phase, super().words(view))

    def rules(self, room: pb.Room) -> str:
        return Guide.DDZ_RULES(stake=room.stake)

    def stage(self, view: pb.GameView, names: Names) -> str:
        deal = view.doudizhu
        match deal.phase:
            case Ddz.PHASE_GRAB:
                return _marked(deal, names)
            case Ddz.PHASE_YIELD:
                return DdzSay.TAKES_KITTY(name=names(deal.marked_seat))
            case Ddz.PHASE_PLAY:
                return (DdzSay.OPEN_LANDLORD_IS if deal.open else DdzSay.LANDLORD_IS)(
                    name=names(deal.landlord)
                )
        return ""

    def action(self, action: pb.GameAction, names: Names) -> Text:
        act = action.doudizhu
        name = names(act.seat)
        match act.WhichOneof("deed"):
            case "grabbed":
                return Text((DdzSay.GRABBED if act.grabbed else DdzSay.DECLINED)(name=name))
            case "yielded":
                return Text((DdzSay.YIELDED if act.yielded else DdzSay.KEPT)(name=name))
        return self._play_or_pass(act, names)

    def board(self, view: pb.GameView, own_seat: int, names: Names, brief: bool = False) -> list[Text]:
        deal = view.doudizhu
        lines = []
        if deal.kitty and not brief:
            lines.append(labelled(DdzSay.KITTY(), grouped(deal.kitty)))
        if deal.open and deal.landlord != own_seat and not brief:
            lines.append(labelled(DdzSay.OPEN_HAND(), grouped(hand_of(deal, deal.landlord).cards)))
        if (own_seat or deal.landlord) and not brief:
            lines += counter(unseen(deal))
        return lines + self._to_beat(deal, names) + own_hand(hand_of(deal, own_seat).cards)

    def replay(self, view: pb.GameView, names: Names) -> Iterator[list[Text]]:
        for deal in positions(view.doudizhu):
            told = Text(
                DdzSay.LANDLORD_IS(name=names(deal.landlord)) if deal.landlord else _marked(deal, names)
            )
            if deal.history:
                told = self.action(pb.GameAction(doudizhu=deal.history[-1]), names)
            yield self._replay_step(deal, grouped(deal.kitty), told, names)

    def summary(self, view: pb.GameView, names: Names) -> Text:
        return Text(self.stage(view, names))

    def question(self, view: pb.GameView) -> str:
        match view.doudizhu.phase:
            case Ddz.PHASE_GRAB:
                return DdzSay.ASK_GRAB()
            case Ddz.PHASE_YIELD:
                return DdzSay.ASK_YIELD()
        return super().question(view)

    def example(self, view: pb.GameView) -> str:
        return super().example(view) if view.doudizhu.phase == Ddz.PHASE_PLAY else self.question(view)

    def read_move(self, text: str, view: pb.GameView) -> pb.GameMove | None:
        word = trimmed(text).removeprefix("我")
        word = _ANSWERS.get(view.doudizhu.phase, {}).get(word, word)
        for move, words in _WORDED:
            if word in words:
                return pb.GameMove(doudizhu=move)
        play = read_selection(text)
        return None if play is None else pb.GameMove(doudizhu=Ddz.Move(play=play))

    def write_move(self, move: pb.GameMove) -> str:
        for known, words in _WORDED:
            if move.doudizhu == known:
                return words[1 if current_language() is Language.CHINESE else 0]
        return super().write_move(move)

    def _deal(self, view: pb.GameView) -> Ddz.View:
        return view.doudizhu

    def _selection(self, move: pb.GameMove) -> Ddz.Selection:
        return move.doudizhu.play

    def _playable(self, deal: Ddz.View, seat: int) -> list[int]:
        return playable(deal, seat)

    def _role(self, deal: Ddz.View, seat: int) -> Text:
        if seat == deal.marked_seat and not deal.landlord:
            return Text(DdzSay.IS_MARKED())
        return super()._role(deal, seat)

    def _remark(self, deal: Ddz.View, seat: int) -> str:
        return DdzSay.VOID_BOMBS() if seat == deal.yielder else ""


def _marked(deal: Ddz.View, names: Names) -> str:
    if not deal.marked_card:  # an export does not have it
        return DdzSay.HAS_MARKED(name=names(deal.marked_seat))
    return DdzSay.MARKED(card=card_name(deal.marked_card), name=names(deal.marked_seat))
