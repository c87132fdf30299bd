"""Dou Dizhu in the terminal: how it looks, and how its moves are typed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from teahouse_client.games.doudizhu import positions, unseen
from teahouse_client.games.doudizhu_following import playable, seat_on_turn
from teahouse_client.i18n import Guide, Say, Sentence
from teahouse_client.i18n.doudizhu import DdzSay
from teahouse_client.i18n.language import (
    Language,
    current_language,
    has_symbols,
)
from teahouse_client.terminal.fitting import Aligned, Essential
from teahouse_client.terminal.games.display import Names, describe_quote
from teahouse_client.terminal.text import column, listed
from teahouse_protocol import pb
from teahouse_protocol.cards import (
    BIG_JOKER,
    RANKS,
    SMALL_JOKER,
    Unreadable,
    rank_of,
    read_ranks,
    suit_of,
    write_ranks,
)
from teahouse_protocol.spoken import trimmed

Ddz = pb.Doudizhu

_LABEL_COLUMNS = 11
_REPLAY_COLUMNS = 20
_ROLE_COLUMNS = 8
_KINDS = {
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
_PASS_WORDS = (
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
# Each move with the words for it. Hints show the first, or in Chinese the second.
_WORDED = [
    (Ddz.Move(grab=True), ("grab", "抢敞", "g", "抢", "抢地主", "叫", "叫地主")),
    (Ddz.Move(grab=False), ("no", "不抢", "n", "decline", "不抢敞", "不叫")),
    (Ddz.Move(yield_role=True), ("yield", "让庄", "让")),
    (Ddz.Move(yield_role=False), ("keep", "不让", "不让庄")),
    (Ddz.Move(pass_turn=Ddz.Pass()), _PASS_WORDS),
]
# Words that mean something only as the answer to one question.
_ANSWERS = {
    Ddz.PHASE_GRAB: {"y": "grab", "yes": "grab"} | dict.fromkeys(_PASS_WORDS, "no"),
    Ddz.PHASE_YIELD: {"k": "keep"},
}


class DoudizhuDisplay:
    aliases: Sequence[str] = ("斗地主", "ddz")
    plays_for_rewards = False
    leaderboards: Mapping[str, Sentence] = {}
    default_leaderboard = "points"

    def leaving_cost(self, quote: pb.Quote, private: bool) -> str:
        return describe_quote(quote, private)

    def help(self, view: pb.GameView) -> str:
        match view.doudizhu.phase:
            case Ddz.PHASE_GRAB:
                return Guide.DDZ_GRAB()
            case Ddz.PHASE_YIELD:
                return Guide.DDZ_YIELD()
        return Guide.DDZ_PLAY() + (f"\n{Guide.DDZ_PASS()}" if view.doudizhu.HasField("to_beat") else "")

    def words(self, view: pb.GameView) -> list[str]:
        asked = {
            Ddz.PHASE_GRAB: ["grab", "no", "抢敞", "不抢"],
            Ddz.PHASE_YIELD: ["keep", "yield", "不让", "让庄"],
        }
        return asked.get(view.doudizhu.phase, ["pass", "不出", "要不起"])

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
            case "played":
                return Text(_describe(DdzSay.PLAYED, act.played, name))
        return Text(DdzSay.PASSED(name=name), "dim")

    def seat_heading(self) -> str:
        return ""

    def seat_note(self, view: pb.GameView, seat: int) -> Text:
        deal = view.doudizhu
        note = Text(set_cell_size(DdzSay.COUNT(count=_hand(deal, seat).count), _LABEL_COLUMNS))
        note.append_text(_role(deal, seat))
        if seat == deal.yielder:
            note.append(DdzSay.VOID_BOMBS())
        note.pad_right(max(0, _LABEL_COLUMNS + _ROLE_COLUMNS - note.cell_len))
        return note

    def board(self, view: pb.GameView, own_seat: int, names: Names, brief: bool = False) -> list[Text]:
        deal = view.doudizhu
        lines = []
        if deal.kitty and not brief:
            lines.append(_labelled(DdzSay.KITTY(), _grouped(deal.kitty)))
        if deal.open and deal.landlord != own_seat and not brief:
            lines.append(_labelled(DdzSay.OPEN_HAND(), _grouped(_hand(deal, deal.landlord).cards)))
        if (own_seat or deal.landlord) and not brief:
            lines += map(Aligned.assemble, _counter(deal))
        if deal.HasField("to_beat"):
            lines.append(_to_beat(deal, names))
        if cards := _hand(deal, own_seat).cards:
            lines.append(Essential.assemble(_labelled(DdzSay.HAND(), _faces(cards))))
            lines.append(Aligned.assemble(_labelled("", _faces(cards, suits=True))))
        return lines

    def latest(self, view: pb.GameView, seat: int) -> Text:
        for act in reversed(view.doudizhu.history):
            if act.ends_trick:
                break
            if act.seat == seat and act.HasField("played"):
                return Text(_main_part_first([rank_of(card) for card in act.played.cards]), "bold")
            if act.seat == seat and act.HasField("passed"):
                return Text(DdzSay.JUST_PASSED(), "dim")
        return Text()

    def replay(self, view: pb.GameView, names: Names) -> Iterator[list[Text]]:
        for deal in positions(view.doudizhu):
            told, actor = Text(_marked(deal, names)), 0
            if deal.history:
                told, actor = (
                    self.action(pb.GameAction(doudizhu=deal.history[-1]), names),
                    deal.history[-1].seat,
                )
            lines = []
            for hand in deal.hands:
                name = column(f"{'>' if hand.seat == actor else ' '} {names(hand.seat)}", _REPLAY_COLUMNS)
                role = column(Text.assemble(f"  {hand.count:2} ", _role(deal, hand.seat)), _REPLAY_COLUMNS)
                lines += [name + _grouped(hand.cards), role + _grouped(hand.cards, suits=True)]
            lines.append(column(f"  {DdzSay.KITTY()}", _REPLAY_COLUMNS) + _grouped(deal.kitty))
            yield [*lines, Text(), told, _to_beat(deal, names) if deal.HasField("to_beat") else Text()]

    def refusal_fields(self, move: pb.GameMove, view: pb.GameView, seat: int) -> dict[str, str]:
        deal, ranks = view.doudizhu, list(move.doudizhu.play.ranks)
        lacking = Counter(ranks) - Counter(map(rank_of, _hand(deal, seat).cards))
        return {
            "cards": _main_part_first(ranks),
            "lacking": write_ranks(lacking.elements()),
            "to_beat": _main_part_first([rank_of(card) for card in deal.to_beat.played.cards]),
            "kind": _KINDS.get(deal.to_beat.played.kind, DdzSay.OTHER_KIND)(),
        }

    def standings(self, view: pb.GameView, names: Names) -> list[Text]:
        seats = [hand.seat for hand in view.doudizhu.hands]
        lines = [Text.assemble(f"{seat:2} ", self.seat_note(view, seat), "  ", names(seat)) for seat in seats]
        return lines + self.board(view, 0, names)

    def summary(self, view: pb.GameView, names: Names) -> Text:
        return Text(self.stage(view, names))

    def question(self, view: pb.GameView) -> str:
        match view.doudizhu.phase:
            case Ddz.PHASE_GRAB:
                return DdzSay.ASK_GRAB()
            case Ddz.PHASE_YIELD:
                return DdzSay.ASK_YIELD()
        deal = view.doudizhu
        if not deal.HasField("to_beat"):
            return DdzSay.ASK_LEAD()
        seat = seat_on_turn(deal)
        must_pass = _hand(deal, seat).cards and not playable(deal, seat)
        return DdzSay.ASK_PASS() if must_pass else DdzSay.ASK_FOLLOW()

    def example(self, view: pb.GameView) -> str:
        deal = view.doudizhu
        if deal.phase != Ddz.PHASE_PLAY or not (ranks := playable(deal, seat_on_turn(deal))):
            return self.question(view)
        sentence = DdzSay.EXAMPLE_FOLLOW if deal.HasField("to_beat") else DdzSay.EXAMPLE_LEAD
        return sentence(cards=_main_part_first(ranks))

    def result(self, result: pb.GameResult, own_seat: int, names: Names) -> list[Text]:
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
            role = _role(result.view.doudizhu, seat)
            role.truncate(9, pad=True)
            start = f"  {set_cell_size(names(seat), columns)} {self.winnings(result, seat)}  "
            lines.append(Text.assemble(start, role, _grouped(_hand(result.view.doudizhu, seat).cards)))
        return lines

    def winnings(self, result: pb.GameResult, seat: int) -> str:
        share = next(share for share in result.shares if share.seat == seat)
        amounts = Say.SHARE_WITH_COINS if share.coins else Say.SHARE
        return amounts(score=f"{share.score:+3}", coins=f"{share.coins:+}")

    def totals(self, tallies: Mapping[str, int]) -> str:
        return DdzSay.TOTALS(**{name: tallies.get(name, 0) for name in ("games", "wins", "escapes")})

    def read_move(self, text: str, view: pb.GameView) -> pb.GameMove | None:
        word = trimmed(text).removeprefix("我")
        word = _ANSWERS.get(view.doudizhu.phase, {}).get(word, word)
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
                return words[1 if current_language() is Language.CHINESE else 0]
        play = move.doudizhu.play
        return _main_part_first([*play.ranks, *map(rank_of, play.cards)])


def _hand(deal: Ddz.View, seat: int) -> Ddz.Hand:
    return next((hand for hand in deal.hands if hand.seat == seat), Ddz.Hand())


def _role(deal: Ddz.View, seat: int) -> Text:
    if seat == deal.landlord:
        return Text.assemble((DdzSay.LANDLORD(), "bold yellow"))
    if deal.landlord:
        return Text(DdzSay.FARMER())
    return Text(DdzSay.IS_MARKED() if seat == deal.marked_seat else "")


def _marked(deal: Ddz.View, names: Names) -> str:
    card = _ranks([deal.marked_card]) + _suit(deal.marked_card).strip()
    return DdzSay.MARKED(card=card, name=names(deal.marked_seat))


def _to_beat(deal: Ddz.View, names: Names) -> Text:
    play = _describe(DdzSay.PLAY_BY, deal.to_beat.played, names(deal.to_beat.seat))
    return column(_labelled(DdzSay.TO_BEAT(), Text(play, "bold")), 80)


def _counter(deal: Ddz.View) -> list[Text]:
    """Where four or more of a rank are unseen, a bomb may be."""
    left = unseen(deal)
    counts = [
        Text(str(left[rank]), "yellow" if left[rank] >= 4 else "") if left[rank] > 0 else Text(".", "dim")
        for rank in RANKS
    ]
    return [
        _labelled(DdzSay.UNSEEN(), Text("  ".join(write_ranks(RANKS)), "dim")),
        _labelled("", Text("  ").join(counts)),
    ]


def _describe(sentence: Sentence, play: Ddz.Play, name: str) -> str:
    kind = _KINDS.get(play.kind, DdzSay.OTHER_KIND)()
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


def _faces(cards: Sequence[int], *, suits: bool = False) -> Text:
    """The same on white, like cards in a fan."""
    row = Text()
    for _, group in groupby(cards, rank_of):
        for card in group:
            ink = "red" if _colour(card) else "black"
            row.append(_suit(card) if suits else _ranks([card]), f"{ink} on bright_white")
        row.append(" ")
    return row[:-1]


def _suit(card: int) -> str:
    if rank_of(card) >= SMALL_JOKER:
        return " "
    return ("♠♥♣♦" if has_symbols() else "shcd")[suit_of(card)]


def _colour(card: int) -> str:
    return "bright_red" if suit_of(card) % 2 or rank_of(card) == BIG_JOKER else ""
