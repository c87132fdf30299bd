"""An exported game, played again by the server's rules. So a record that they refuse is refused."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from teahouse_arena.errors import ArenaError
from teahouse_arena.games import card_notation_of, notation_of
from teahouse_arena.games.exported import Export, Move
from teahouse_arena.games.notation import EVENT, PLAY, CardGame, CardNotation, Dealt
from teahouse_arena.games.positions import dealt_as, whole_deal
from teahouse_protocol import pb
from teahouse_protocol.cards import Unreadable, read_ranks
from teahouse_protocol.refusal import Refusal
from teahouse_server.games.bobing import RULES as BOBING
from teahouse_server.games.bobing.final import FinalGame
from teahouse_server.games.bobing.game import BobingGame, count_option
from teahouse_server.games.bobing.rolls import FULL_SET, PRIZES, Cake, Kind, classify
from teahouse_server.table.game_api import NOBODY, Departure, Game


def final_view(export: Export) -> pb.GameView:
    cards = isinstance(notation_of(export.game_with_moves()), CardNotation)
    game: Game = replay_cards(export) if cards else _replay_dice(export)
    return game.view(NOBODY)


def replay_cards(export: Export, moves: int | None = None) -> CardGame:
    """To its end, or through so many moves."""
    if moves is not None and not (isinstance(moves, int) and 0 <= moves <= len(export.moves)):
        raise ArenaError(f"moves must be from 0 to {len(export.moves)}, not {moves!r}")
    notation = card_notation_of(export.game_with_moves())
    game = notation.begin_export(_dealt(notation, export), export)
    first_play = next((move for move in export.moves if move.phase == PLAY), None)

    def lead_as_set_up(before: Move | None) -> None:
        if export.scripted and before and before is first_play and notation.part(game.view(NOBODY)).landlord:
            game.give_lead(before.seat or export.landlord)

    def make(move: Move) -> None:
        if game.question:
            lead_as_set_up(move)
        game.move(move.seat, notation.read(move.move))

    _make_all(export.moves[:moves], make)
    if moves is None:
        escaper = next((each.seat for each in export.players if each.escaped), NOBODY)
        if game.question and export.ending == "escape" and escaper:
            game.remove(escaper, Departure.ESCAPED)
        _finish(game, export)
        if notation.part(game.view(NOBODY)).landlord != export.landlord:
            raise ArenaError(f"its moves do not make seat {export.landlord} the landlord")
    elif game.question and moves < len(export.moves):
        lead_as_set_up(export.moves[moves])
    return game


def _dealt(notation: CardNotation, export: Export) -> Dealt:
    seats = range(1, len(export.players) + 1)
    if len(seats) not in notation.rules.seat_counts or not set(export.hands) == set(export.seats) == {*seats}:
        raise ArenaError(f"its seats and hands are not those of a game of {export.game}")
    try:
        hands = {seat: read_ranks(cards) for seat, cards in export.hands.items()}
        kitty = read_ranks(export.kitty)
    except Unreadable as error:
        raise ArenaError(str(error)) from None
    if export.scripted and export.landlord and all(hands.values()):  # perhaps a position that was set up
        return dealt_as(notation, hands, kitty, export.landlord)
    if whole := whole_deal(notation, len(seats), hands, kitty):
        return whole[0]
    raise ArenaError("its hands and kitty are not a whole deal")


def _replay_dice(export: Export) -> Game:
    """An export does not say whether it is a final, nor who began if that player left at once."""
    errors = []
    for kind in (BobingGame, FinalGame):
        for first_seat in _possible_first_seats(export):
            try:
                return _roll_again(export, kind, first_seat)
            except ArenaError as error:
                errors.append(error)
    raise errors[0]


def _possible_first_seats(export: Export) -> Iterator[int]:
    yield next((move.seat for move in export.moves if move.phase != EVENT), NOBODY)
    for move in export.moves[: len(export.players)]:
        if move.phase != EVENT:
            return
        yield move.seat


def _roll_again(export: Export, kind: type[BobingGame], first_seat: int) -> Game:
    first_moves = {move.seat: move.move for move in reversed(export.moves)}
    seats = [seat for seat in export.seats if first_moves.get(seat) != "join"]
    if not seats:
        raise ArenaError("nobody was there when it began")
    rolls = iter([list(map(int, move.dice)) for move in export.moves if move.dice])
    options = {**BOBING.options, **{count_option(cake): count for cake, count in _full_set(export).items()}}
    game = kind(seats, (), lambda seat, number: next(rolls), options, first_seat)
    escapers = {each.seat for each in export.players if each.escaped}
    _make_all(export.moves, partial(_make_deed, game, escapers))
    _finish(game, export)
    told = notation_of(BOBING.name).summary(game.view(NOBODY))
    cakes = {str(seat): held for seat, held in export.cakes.items()}
    if (told["leader"], told["cakes"]) != (export.leader, cakes):
        raise ArenaError("its rolls do not win the cakes that it lists")
    return game


def _make_deed(game: BobingGame, escapers: set[int], move: Move) -> None:
    if move.move == "roll" and move.dice:
        game.move(move.seat, pb.GameMove(bobing=pb.Bobing.Move()))
    elif move.move == "skip":
        game.skip(move.seat)
    elif move.move == "join" and move.seat and move.seat not in game.playing:
        game.join(move.seat)
    elif move.move == "out" and move.seat in game.playing:
        game.remove(move.seat, Departure.ESCAPED if move.seat in escapers else Departure.LEFT)
    else:
        raise Refusal(pb.ERROR_CODE_WRONG_MOVE, "That seat cannot do that now.")


def _full_set(export: Export) -> dict[Cake, int]:
    """Without `stock`, a cake that did not run out is taken to have had its usual number."""
    won = {cake: sum(held.get(cake, 0) for held in export.cakes.values()) for cake in Cake}
    if export.stock is not None:
        return {cake: won[cake] + export.stock.get(cake, 0) for cake in Cake}
    kinds = [classify(list(map(int, move.dice))).kind for move in export.moves if move.dice]
    if export.ending == "played" and Kind.SIX_RED not in kinds:
        return won
    wanted = Counter(cake for kind in kinds for cake in PRIZES.get(kind, ()))
    ran_out = {cake for cake in Cake if wanted[cake] > won[cake]}
    if won[Cake.ZHUANGYUAN]:
        ran_out.add(Cake.ZHUANGYUAN)
    if Kind.GOLDEN_FLOWER in kinds:
        ran_out.add(Cake.DUITANG)
    return {cake: won[cake] if cake in ran_out else max(won[cake], FULL_SET[cake]) for cake in Cake}


def _make_all(moves: Sequence[Move], make: Callable[[Move], None]) -> None:
    for number, move in enumerate(moves, 1):
        try:
            make(move)
        except (Refusal, Unreadable) as error:
            cause = error.message if isinstance(error, Refusal) else error
            raise ArenaError(f"move {number}, {move.move[:60]!r} by seat {move.seat}: {cause}") from None


def _finish(game: Game, export: Export) -> None:
    if game.question and export.ending == "stopped":
        game.stop()
    elif game.question and export.ending == "void":
        game.void()
    if game.question:
        raise ArenaError("its moves stop before the game's end")
