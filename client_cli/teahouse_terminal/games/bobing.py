"""Bo Bing in the terminal: how it looks, and how its one move is typed."""

from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from teahouse_client.games.bobing import positions
from teahouse_protocol import pb
from teahouse_protocol.party import USUAL_QUANTITIES
from teahouse_protocol.spoken import trimmed
from teahouse_terminal.games.bobing_dice import (
    CAKES,
    claim_digits,
    counts,
    large_dice,
    list_cakes,
    name_of,
    small_dice,
)
from teahouse_terminal.games.display import Names
from teahouse_terminal.i18n import Guide, Say, Sentence
from teahouse_terminal.i18n.bobing import BobingSay
from teahouse_terminal.i18n.language import Language, current_language
from teahouse_terminal.text.columns import column
from teahouse_terminal.text.fitting import Aligned

Bobing = pb.Bobing

_NAME_COLUMNS = 16
_STANDING_NAME_COLUMNS = 22
_CAPTION_COLUMNS = 31
_USUAL_SET = dict(zip(CAKES, USUAL_QUANTITIES, strict=False))
_ROLL_WORDS = ("bp", "roll", "博", "博饼", "博一把", "掷", "掷骰子", "摇", "摇骰子", "扔", "扔骰子", "")
_OUT = {
    Bobing.OUT_SIX_BLACK: BobingSay.SIX_BLACK,
    Bobing.OUT_LEFT: BobingSay.HAS_LEFT,
    Bobing.OUT_ESCAPED: BobingSay.HAS_ESCAPED,
    Bobing.OUT_CUT_OFF: BobingSay.WAS_CUT_OFF,
    Bobing.OUT_KICKED: BobingSay.WAS_PUT_OUT,
}
# The other ways out are told when the seat is given up.
_GOING_OUT = {Bobing.OUT_KICKED: BobingSay.PUT_OUT, Bobing.OUT_CUT_OFF: BobingSay.CUT_OFF}


class BobingDisplay:
    aliases: Sequence[str] = ("博饼",)
    plays_for_rewards = True
    leaderboards: Mapping[str, Sentence] = {**CAKES, "six_red": BobingSay.SIX_RED}
    default_leaderboard = "bobing.zhuangyuan"

    def leaving_cost(self, quote: pb.Quote, private: bool) -> str:
        return (Say.QUOTE_REWARDS if quote.coins else Say.QUOTE_ESCAPE)(coins=quote.coins)

    def help(self, view: pb.GameView) -> str:
        return Guide.BB_ROLL()

    def words(self, view: pb.GameView) -> list[str]:
        return [self.write_move(pb.GameMove())]

    def rules(self, room: pb.Room) -> str:
        rewards = {prize: room.options.get(f"reward_{prize}", 0) for prize in (*CAKES, "six_red")}
        sets = {f"{cake}_set": room.options.get(f"count_{cake}", usual) for cake, usual in _USUAL_SET.items()}
        return Guide.BB_RULES(**rewards, **sets)

    def stage(self, view: pb.GameView, names: Names) -> str:
        game = view.bobing
        if not game.opening_dice:  # an export does not have them
            return BobingSay.STARTS(name=names(game.first_seat))
        dice = " + ".join(map(str, game.opening_dice))
        return BobingSay.OPENING(thrower=names(game.players[0].seat), dice=dice, name=names(game.first_seat))

    def action(self, action: pb.GameAction, names: Names) -> Text:
        act, deed = action.bobing, action.bobing.deed
        if deed.HasField("rolled"):
            name = column(names(deed.seat), _NAME_COLUMNS)
            line = Text.assemble(name, " ", small_dice(deed.rolled.dice), "  ", _kind(deed.rolled))
            gain = _gain(deed) or _chase(act, names)
            return line.append(BobingSay.THEN(gain=gain)) if gain else line
        if deed.skipped:
            return Text(BobingSay.SKIPPED(name=names(deed.seat)), "dim")
        sentence = _GOING_OUT.get(deed.went_out)
        return Text(sentence(name=names(deed.seat)) if sentence else "", "yellow")

    def seat_heading(self) -> str:
        return BobingSay.COLUMNS()

    def seat_note(self, view: pb.GameView, seat: int) -> Text:
        game = view.bobing
        player = _player(game, seat)
        *held, _ = counts(player.cakes).values()
        note = Text("".join(f"{count or '.':>2} " for count in held))
        if player.out and seat != game.leader:
            return note + column(Text(BobingSay.IS_OUT(), "red"), 6)
        claim = column(claim_digits(player.claim), 6)
        if seat == game.leader:
            claim.stylize("bold underline")
        return note + claim

    def board(self, view: pb.GameView, own_seat: int, names: Names, brief: bool = False) -> list[Text]:
        game = view.bobing
        lines = []
        last = next((deed for deed in reversed(game.history) if deed.HasField("rolled")), None)
        if last and not brief:
            captions = (Text(names(last.seat), "bold"), _kind(last.rolled), Text(_gain(last)))
            for row, caption in zip(large_dice(last.rolled.dice), captions, strict=True):
                lines.append(Aligned.assemble(row, column(caption, _CAPTION_COLUMNS)))
        return [*lines, _stock(game), _leader(game, names)]

    def latest(self, view: pb.GameView, seat: int) -> Text:
        return Text()

    def replay(self, view: pb.GameView, names: Names) -> Iterator[list[Text]]:
        for game in positions(view.bobing):
            told = Text(self.stage(view, names))
            if game.history:
                deed = game.history[-1]
                told = self.action(pb.GameAction(bobing=Bobing.Action(deed=deed)), names)
                if deed.joined or deed.returned or deed.went_out:
                    told = told or Text((Say.LEFT if deed.went_out else Say.SAT_DOWN)(name=names(deed.seat)))
            yield [
                _over_standings(),
                *(_standing(each, names) for each in game.players),
                _stock(game),
                Text(),
                told,
            ]

    def refusal_fields(self, move: pb.GameMove, view: pb.GameView, seat: int) -> dict[str, str]:
        return {}

    def standings(self, view: pb.GameView, names: Names) -> list[Text]:
        game = view.bobing
        lines = [_over_standings()]
        lines += [_standing(player, names) for player in game.players]
        return [*lines, _stock(game), _leader(game, names)]

    def summary(self, view: pb.GameView, names: Names) -> Text:
        game = view.bobing
        line = Text(BobingSay.CAKES_LEFT(count=f"{sum(counts(game.stock).values()):2}"))
        if game.leader:
            line += Text.assemble(
                " ", claim_digits(_player(game, game.leader).claim), " ", names(game.leader)
            )
        return line

    def question(self, view: pb.GameView) -> str:
        return BobingSay.ASK_ROLL()

    def result(self, result: pb.GameResult, own_seat: int, names: Names) -> list[Text]:
        game = result.view.bobing
        heading = (Say.ENDED_EARLY if result.ending == pb.ENDING_STOPPED else Say.ENDED)(id=result.game.id)
        title = BobingSay.CHAMPION(name=names(game.leader)) if game.leader else BobingSay.NO_CHAMPION()
        coins = {share.seat: share.coins for share in result.shares}
        lines = [_over_standings()]
        for player in game.players:
            line = _standing(player, names, coins[player.seat] if result.rewarded else None)
            if player.seat == own_seat:
                line.stylize("bold")
            lines.append(line)
        if any(counts(game.stock).values()):
            lines.append(_stock(game))
        return [*lines, Text(f"{heading} {title}", "bold")]  # last, or twelve players push it off the screen

    def winnings(self, result: pb.GameResult, seat: int) -> str:
        return list_cakes(counts(_player(result.view.bobing, seat).cakes)) or BobingSay.NO_CAKES()

    def totals(self, tallies: Mapping[str, int]) -> str:
        return BobingSay.TOTALS(
            games=tallies.get("games", 0),
            escapes=tallies.get("escapes", 0),
            six_red=tallies.get("six_red", 0),
            cakes=list_cakes(tallies) or BobingSay.NO_CAKES(),
        )

    def example(self, view: pb.GameView) -> str:
        return self.question(view)

    def read_move(self, text: str, view: pb.GameView) -> pb.GameMove | None:
        return pb.GameMove(bobing=Bobing.Move()) if trimmed(text) in _ROLL_WORDS else None

    def write_move(self, move: pb.GameMove) -> str:
        return "博" if current_language() is Language.CHINESE else "bp"


def _player(game: Bobing.View, seat: int) -> Bobing.Player:
    return next((player for player in game.players if player.seat == seat), Bobing.Player())


def _kind(roll: Bobing.Roll) -> Text:
    if roll.kind == Bobing.KIND_NOTHING:
        return Text(name_of(roll), "dim")
    return Text(name_of(roll), "bold yellow" if roll.kind >= Bobing.KIND_SIX_BLACK else "")


def _gain(deed: Bobing.Deed) -> str:
    if won := [CAKES[cake]() for cake, count in reversed(counts(deed.won).items()) for _ in range(count)]:
        return BobingSay.TAKES(cakes=" ".join(won))
    if deed.rolled.kind == Bobing.KIND_SIX_BLACK:
        return BobingSay.GOES_OUT()
    return BobingSay.NONE_LEFT() if Bobing.KIND_NOTHING < deed.rolled.kind < Bobing.KIND_SIX_BLACK else ""


def _chase(act: Bobing.Action, names: Names) -> str:
    if act.deed.rolled.kind < Bobing.KIND_FOUR_FOURS or not act.leader:
        return ""
    return (BobingSay.HAS_TITLE if act.settled else BobingSay.LEADS)(name=names(act.leader))


def _stock(game: Bobing.View) -> Text:
    line = Text(BobingSay.STOCK())
    for cake, count in counts(game.stock).items():
        line.append(f"  {CAKES[cake]()} {count}", "bold" if count else "dim")
    return line


def _leader(game: Bobing.View, names: Names) -> Text:
    if not game.leader:
        return Text(BobingSay.NO_CLAIM())
    claim = _player(game, game.leader).claim
    label = BobingSay.SETTLED() if game.settled else BobingSay.LEADING()
    return Text.assemble(label, "  ", claim_digits(claim), " ", _kind(claim), "  ", names(game.leader))


def _over_standings() -> Text:
    return Text(" " * (_STANDING_NAME_COLUMNS + 4) + BobingSay.WIDE_COLUMNS(), "dim")


def _standing(player: Bobing.Player, names: Names, coins: int | None = None) -> Text:
    held = "".join(f"{count or '.':>4} " for count in counts(player.cakes).values())
    notes = [] if coins is None else [Text(Say.COINS_WON(coins=f"{coins:+}"), "green")]
    if player.HasField("claim"):
        notes.append(claim_digits(player.claim))
    if player.six_red:
        notes.append(Text(BobingSay.SIX_RED(), "bold yellow"))
    if player.out:
        notes.append(Text(_OUT.get(player.out, BobingSay.IS_OUT)(), "red"))
    name = column(names(player.seat), _STANDING_NAME_COLUMNS)
    return Text.assemble(f"{player.seat:2} ", name, " ", held, " ", Text(" ").join(notes))
