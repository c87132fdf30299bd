"""Dou Dizhu in the terminal: how it looks, and how its moves are typed."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from teahouse_client.terminal.display import Names
from teahouse_client.words import Say
from teahouse_protocol import pb
from teahouse_protocol.cards import (
    BIG_JOKER,
    SMALL_JOKER,
    Unreadable,
    rank_of,
    read_ranks,
    suit_of,
    write_ranks,
)

Ddz = pb.Doudizhu

_LABEL_COLUMNS = 11
_KINDS = {
    Ddz.KIND_SINGLE: Say.DDZ_SINGLE,
    Ddz.KIND_PAIR: Say.DDZ_PAIR,
    Ddz.KIND_TRIPLE: Say.DDZ_TRIPLE,
    Ddz.KIND_TRIPLE_PAIR: Say.DDZ_TRIPLE_PAIR,
    Ddz.KIND_PAIR_RUN: Say.DDZ_PAIR_RUN,
    Ddz.KIND_TRIPLE_RUN: Say.DDZ_TRIPLE_RUN,
    Ddz.KIND_PLANE: Say.DDZ_PLANE,
    Ddz.KIND_BOMB: Say.DDZ_BOMB,
    Ddz.KIND_JOKER_BOMB: Say.DDZ_JOKER_BOMB,
}
_PASS_WORDS = ("pass", "p", "过", "不出", "不要", "要不起")
# Each move with the words for it. Hints show the first.
_WORDED = [
    (Ddz.Move(grab=True), ("grab", "g", "抢", "抢敞")),
    (Ddz.Move(grab=False), ("no", "n", "decline", "不抢")),
    (Ddz.Move(yield_role=True), ("yield", "让", "让庄")),
    (Ddz.Move(yield_role=False), ("keep", "不让")),
    (Ddz.Move(pass_turn=Ddz.Pass()), _PASS_WORDS),
]
# Words that mean something only as the answer to one question.
_ANSWERS = {
    Ddz.PHASE_GRAB: {"y": "grab", "yes": "grab"} | dict.fromkeys(_PASS_WORDS, "no"),
    Ddz.PHASE_YIELD: {"k": "keep"},
}


class DoudizhuDisplay:
    fame = "points"

    def help(self) -> str:
        return Say.DDZ_HELP()

    def rules(self, room: pb.Room) -> str:
        return Say.DDZ_HELP()

    def stage(self, view: pb.GameView, names: Names) -> str:
        deal = view.doudizhu
        match deal.phase:
            case Ddz.PHASE_GRAB:
                card = _ranks([deal.marked_card]) + _suit(deal.marked_card).strip()
                return Say.DDZ_MARKED(card=card, name=names(deal.marked_seat))
            case Ddz.PHASE_YIELD:
                return Say.DDZ_TAKES_KITTY(name=names(deal.marked_seat))
            case Ddz.PHASE_PLAY:
                return (Say.DDZ_OPEN_LANDLORD_IS if deal.open else Say.DDZ_LANDLORD_IS)(
                    name=names(deal.landlord)
                )
        return ""

    def action(self, action: pb.GameAction, names: Names) -> Text:
        act = action.doudizhu
        name = names(act.seat)
        match act.WhichOneof("deed"):
            case "grabbed":
                return Text((Say.DDZ_GRABBED if act.grabbed else Say.DDZ_DECLINED)(name=name))
            case "yielded":
                return Text((Say.DDZ_YIELDED if act.yielded else Say.DDZ_KEPT)(name=name))
            case "played":
                return Text(_describe(Say.DDZ_PLAYED, act.played, name))
        return Text(Say.DDZ_PASSED(name=name), "dim")

    def seat_heading(self) -> str:
        return ""

    def seat_note(self, view: pb.GameView, seat: int) -> Text:
        deal = view.doudizhu
        note = Text(set_cell_size(Say.DDZ_COUNT(count=_hand(deal, seat).count), _LABEL_COLUMNS))
        note.append_text(_role(deal, seat))
        if seat == deal.yielder:
            note.append(f", {Say.DDZ_VOID_BOMBS()}")
        return note

    def board(self, view: pb.GameView, own_seat: int, names: Names) -> list[Text]:
        deal = view.doudizhu
        lines = []
        if deal.kitty:
            lines.append(_labelled(Say.DDZ_KITTY(), _grouped(deal.kitty)))
        if deal.open and deal.landlord != own_seat:
            lines.append(_labelled(Say.DDZ_OPEN_HAND(), _grouped(_hand(deal, deal.landlord).cards)))
        if deal.HasField("to_beat"):
            play = _describe(Say.DDZ_PLAY_BY, deal.to_beat.played, names(deal.to_beat.seat))
            lines.append(_labelled(Say.DDZ_TO_BEAT(), Text(play, "bold")))
        if cards := _hand(deal, own_seat).cards:
            lines.append(_labelled(Say.DDZ_HAND(), _grouped(cards)))
            lines.append(_labelled("", _grouped(cards, suits=True)))
        return lines

    def standings(self, view: pb.GameView, names: Names) -> list[Text]:
        seats = [hand.seat for hand in view.doudizhu.hands]
        lines = [Text.assemble(f"{seat:2} ", self.seat_note(view, seat), "  ", names(seat)) for seat in seats]
        return lines + self.board(view, 0, names)

    def summary(self, view: pb.GameView, names: Names) -> Text:
        return Text(self.stage(view, names))

    def question(self, view: pb.GameView) -> str:
        match view.doudizhu.phase:
            case Ddz.PHASE_GRAB:
                return Say.DDZ_ASK_GRAB()
            case Ddz.PHASE_YIELD:
                return Say.DDZ_ASK_YIELD()
        return Say.DDZ_ASK_FOLLOW() if view.doudizhu.HasField("to_beat") else Say.DDZ_ASK_LEAD()

    def result(self, result: pb.GameResult, own_seat: int, names: Names) -> list[Text]:
        own = next((share for share in result.shares if share.seat == own_seat), None)
        if result.ending == pb.ENDING_ESCAPE:
            sentence = Say.ENDED_BY_ESCAPE
        elif own is None or result.ending != pb.ENDING_PLAYED:
            sentence = Say.ENDED
        else:
            sentence = Say.WON if own.won else Say.LOST
        escapers = ", ".join(names(share.seat) for share in result.shares if share.escaped)
        lines = [Text(sentence(id=result.game.id, names=escapers), "bold")]
        columns = max(cell_len(names(share.seat)) for share in result.shares)
        for seat in (share.seat for share in result.shares):
            role = _role(result.view.doudizhu, seat)
            role.truncate(9, pad=True)
            start = f"  {set_cell_size(names(seat), columns)} {self.winnings(result, seat)}  "
            lines.append(Text.assemble(start, role, _grouped(_hand(result.view.doudizhu, seat).cards)))
        return lines

    def winnings(self, result: pb.GameResult, seat: int) -> str:
        share = next(share for share in result.shares if share.seat == seat)
        amounts = Say.SHARE_WITH_COINS if share.coins else Say.SHARE
        return amounts(score=f"{share.score:+3}", coins=f"{share.coins:+}")

    def record(self, tallies: Mapping[str, int]) -> str:
        return Say.DDZ_RECORD(**{name: tallies.get(name, 0) for name in ("games", "wins", "escapes")})

    def read_move(self, text: str, view: pb.GameView) -> pb.GameMove | None:
        word = _ANSWERS.get(view.doudizhu.phase, {}).get(text, text)
        for move, words in _WORDED:
            if word in words:
                return pb.GameMove(doudizhu=move)
        try:
            ranks = read_ranks(text)
        except Unreadable:
            return None
        return pb.GameMove(doudizhu=Ddz.Move(play=Ddz.Selection(ranks=ranks))) if ranks else None

    def write_move(self, move: pb.GameMove) -> str:
        for known, words in _WORDED:
            if move.doudizhu == known:
                return words[0]
        play = move.doudizhu.play
        return _main_part_first([*play.ranks, *map(rank_of, play.cards)])


def _hand(deal: Ddz.View, seat: int) -> Ddz.Hand:
    return next((hand for hand in deal.hands if hand.seat == seat), Ddz.Hand())


def _role(deal: Ddz.View, seat: int) -> Text:
    if seat == deal.landlord:
        return Text.assemble((Say.DDZ_LANDLORD(), "bold yellow"))
    if deal.landlord:
        return Text(Say.DDZ_FARMER())
    return Text(Say.DDZ_IS_MARKED() if seat == deal.marked_seat else "")


def _describe(sentence: Say, play: Ddz.Play, name: str) -> str:
    kind = _KINDS.get(play.kind, Say.DDZ_OTHER_KIND)()
    return sentence(name=name, cards=_main_part_first([rank_of(card) for card in play.cards]), kind=kind)


def _main_part_first(ranks: Sequence[int]) -> str:
    """Players write 99933, not 33999."""
    return write_ranks(sorted(ranks, key=lambda rank: (-ranks.count(rank), rank)))


def _ranks(cards: Iterable[int]) -> str:
    return write_ranks(map(rank_of, cards))


def _labelled(label: str, content: Text) -> Text:
    return Text.assemble(set_cell_size(label, _LABEL_COLUMNS), content)


def _grouped(cards: Iterable[int], *, suits: bool = False) -> Text:
    """One column for each card and a space between ranks, so that 42 cards fit on a line."""
    groups = [
        Text.assemble(*((_suit(card) if suits else _ranks([card]), _colour(card)) for card in group))
        for _, group in groupby(cards, rank_of)
    ]
    return Text(" ").join(groups)


def _suit(card: int) -> str:
    if rank_of(card) >= SMALL_JOKER:
        return " "
    return ("♠♥♣♦" if sys.stdout.encoding.lower().startswith("utf") else "shcd")[suit_of(card)]


def _colour(card: int) -> str:
    return "bright_red" if suit_of(card) % 2 or rank_of(card) == BIG_JOKER else ""
